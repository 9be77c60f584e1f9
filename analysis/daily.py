"""What a policy did on each day, to the rows with a truth and to those without. Changes are judged on this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.curves.ranked import is_flagged
from cutline.metrics.curves.sweeps import are_counts, case_weights
from cutline.metrics.inference.sample import BUCKETS, buckets_of
from cutline.metrics.truths.blanks import BLANK, Tally

from .memo import kept
from .outcomes import Outcomes
from .two_class import TwoClass, among

_NO_DATE = np.iinfo(np.int64).min
_TRUTHS = BLANK + 1
_CHUNK = 1 << 17  # keeps temporaries in the processor's cache


class _Placed(NamedTuple):
    cases: TwoClass
    places: Array  # each row's day, bucket and truth as one number; those with no date have a day after the last
    sums: tuple[Floats | None, Floats | None, Floats | None]  # what each row adds to the three tables of a Tally


@dataclass(frozen=True, eq=False)
class Daily:
    labelled: TwoClass
    unlabelled: TwoClass | None
    as_read: TwoClass  # the labelled rows, without any weights by which they stand for the unlabelled

    @property
    def _parts(self) -> list[TwoClass]:
        return [self.labelled, *filter(None, [self.unlabelled])]

    @cached_property
    def dates(self) -> Array:
        """Those on which there are rows, ascending."""
        found = [np.zeros(0, dtype=np.int64)]
        for part in self._parts:
            for chunk in _day_numbers(part):
                days = chunk if chunk.min(initial=0) != _NO_DATE else chunk[chunk != _NO_DATE]
                if len(days):
                    first = days.min()
                    found.append(first + np.flatnonzero(np.bincount(days - first)))
        return np.unique(np.concatenate(found)).astype("datetime64[D]")

    @property
    def _buckets(self) -> int:
        return BUCKETS if self.labelled.predictions.clusters else 1

    @cached_property
    def _placed(self) -> list[_Placed]:
        numbers = self.dates.view(np.int64)
        before = numbers[0] - 1
        firsts = np.full(numbers[-1] - before + 1, len(numbers), dtype=np.int32)
        firsts[numbers - before] = np.arange(len(numbers))
        firsts *= self._buckets * _TRUTHS
        found = []
        for part, buckets in zip(self._parts, self._buckets_of_rows(), strict=True):
            places = np.concatenate([firsts.take(np.maximum(chunk, before) - before) for chunk in _day_numbers(part)])
            places += part.truth if part is self.labelled else BLANK
            places += buckets * np.int32(_TRUTHS)
            found.append(_Placed(part, places, _sums(part)))
        if self.as_read is not self.labelled:
            found.append(self._stood_for(found[0]))
        return found

    def _stood_for(self, labelled: _Placed) -> _Placed:
        """What the weights add to the rows with a truth comes off the blanks, so that each case counts once."""
        own, weighted = (
            [np.ones(len(labelled.places)) if column is None else column for column in sums]
            for sums in (_sums(self.as_read), labelled.sums)
        )
        weight, cases, squares = (before - after for before, after in zip(own, weighted, strict=True))
        return _Placed(self.labelled, labelled.places - self.labelled.truth + BLANK, (weight, cases, squares))

    def _buckets_of_rows(self) -> Sequence[Array | int]:
        codes = [own.codes[part.rows] for part in self._parts if (own := part.predictions.clusters)]
        if not codes:
            return [0] * len(self._parts)
        together = np.concatenate(codes)
        return np.split(buckets_of(together, len(together)), [len(codes[0])])[: len(codes)]

    def tally(self, whole: Outcomes, least_action: int) -> Tally:
        """For each day and bucket, where a case counts as flagged from this action up."""
        return self._tally(lambda cases: whole.on(cases).actions, floats([least_action]))

    def by_score(self, cuts: Floats) -> Tally:
        """The same with a band of scores in place of the call: from each cut up to the next."""
        return self._tally(lambda cases: cases.values, cuts[1:])

    def _tally(self, values_of: Callable[[TwoClass], Array], cuts: Floats) -> Tally:
        """The last axis has the number of cuts that a row's value reaches."""
        tables = np.zeros((3, len(self.dates) + 1, self._buckets, _TRUTHS, len(cuts) + 1))
        size, step = tables[0].size, max(_CHUNK, tables[0].size)
        for placed in self._placed:
            values = values_of(placed.cases)
            distinct = {id(column): column for column in placed.sums}  # most often all three are the same
            summed = {name: np.zeros(size) for name in distinct}
            for rows in (slice(start, start + step) for start in range(0, len(values), step)):
                cells = np.multiply(placed.places[rows], len(cuts) + 1, dtype=np.intp)
                cells += sum(is_flagged(values[rows], cut).view("u1") for cut in cuts)
                for name, column in distinct.items():
                    summed[name] += np.bincount(cells, among(column, rows), size)
            tables += np.reshape([summed[id(column)] for column in placed.sums], tables.shape)
        return Tally(*tables[:, :-1])


def daily_of(labelled: TwoClass, unlabelled: TwoClass | None, as_read: TwoClass | None = None) -> Daily:
    return _daily(labelled, unlabelled, as_read or labelled)


@kept
def _daily(labelled: TwoClass, unlabelled: TwoClass | None, as_read: TwoClass) -> Daily:
    return Daily(labelled, unlabelled, as_read)


def _day_numbers(part: TwoClass) -> list[Array]:
    """Since 1970, in chunks."""
    assert part.predictions.times is not None
    days = part.predictions.times[part.rows].view(np.int64)
    return np.split(days, range(_CHUNK, len(days), _CHUNK))


def _sums(part: TwoClass) -> tuple[Floats | None, Floats | None, Floats | None]:
    """Counts that are not whole numbers are weights."""
    counts, weights = part.counts, among(part.predictions.weights, part.rows)
    if counts is not None and not are_counts(counts):
        counts, weights = None, case_weights(weights, counts)
    if weights is None:
        return counts, counts, counts
    weight = weights if counts is None else weights * counts
    return weight, floats(weight > 0) if counts is None else counts * (weight > 0), weight * weights
