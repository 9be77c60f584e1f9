"""What a policy did on each day, to the rows with a truth and to those without. Changes are judged on this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.inference.sample import BUCKETS, buckets_of
from cutline.metrics.ranked import is_flagged
from cutline.metrics.sweeps import are_counts, case_weights
from cutline.metrics.truths.blanks import BLANK, Tally

from .memo import kept
from .outcomes import Outcomes
from .two_class import TwoClass, among

_NO_DATE = np.iinfo(np.int64).min
_TRUTHS = BLANK + 1


class _Placed(NamedTuple):
    cases: TwoClass
    places: Array  # each row's day, bucket and truth as one number; those with no date have a day after the last
    sums: tuple[Floats | None, Floats | None, Floats | None]  # what each row adds to the three tables of a Tally


@dataclass(frozen=True, eq=False)
class Daily:
    labelled: TwoClass
    unlabelled: TwoClass | None

    @property
    def _parts(self) -> list[TwoClass]:
        return [self.labelled, *filter(None, [self.unlabelled])]

    @cached_property
    def dates(self) -> Array:
        """Those on which there are rows, ascending."""
        found = [np.zeros(0, dtype=np.int64)]
        for part in self._parts:
            days = _day_numbers(part)
            days = days if days.min(initial=0) != _NO_DATE else days[days != _NO_DATE]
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
            places = firsts.take(np.maximum(_day_numbers(part), before) - before)
            places += part.truth if part is self.labelled else BLANK
            found.append(_Placed(part, places + buckets * np.int32(_TRUTHS), _sums(part)))
        return found

    def _buckets_of_rows(self) -> Sequence[Array | int]:
        codes = [own.codes[part.rows] for part in self._parts if (own := part.predictions.clusters)]
        if not codes:
            return [0] * len(self._parts)
        together = np.concatenate(codes)
        return np.split(buckets_of(together, len(together)), [len(codes[0])])[: len(codes)]

    def tally(self, whole: Outcomes, least_action: int) -> Tally:
        """For each day and bucket, where a case counts as flagged from this action up."""
        return self._tally([whole.on(part).actions >= least_action for part in self._parts], 2)

    def by_score(self, cuts: Floats) -> Tally:
        """The same with a band of scores in place of the call: from each cut up to the next."""
        bands = []
        for part in self._parts:
            values = part.values
            bands.append(sum((is_flagged(values, cut).view("u1") for cut in cuts[1:]), np.zeros(len(values), "u1")))
        return self._tally(bands, len(cuts))

    def _tally(self, codes: Sequence[Array], count: int) -> Tally:
        tables = np.zeros((3, len(self.dates) + 1, self._buckets, _TRUTHS, count))
        for placed, own in zip(self._placed, codes, strict=True):
            cells = np.multiply(placed.places, count, dtype=np.intp)
            cells += own
            distinct = {id(column): column for column in placed.sums}  # most often all three are the same
            summed = {name: np.bincount(cells, column, tables[0].size) for name, column in distinct.items()}
            tables += np.reshape([summed[id(column)] for column in placed.sums], tables.shape)
        return Tally(*tables[:, :-1])


@kept
def daily_of(labelled: TwoClass, unlabelled: TwoClass | None = None) -> Daily:
    return Daily(labelled, unlabelled)


def _day_numbers(part: TwoClass) -> Array:
    assert part.predictions.times is not None
    return part.predictions.times[part.rows].view(np.int64)


def _sums(part: TwoClass) -> tuple[Floats | None, Floats | None, Floats | None]:
    """Counts that are not whole numbers are weights."""
    counts, weights = part.counts, among(part.predictions.weights, part.rows)
    if counts is not None and not are_counts(counts):
        counts, weights = None, case_weights(weights, counts)
    if weights is None:
        return counts, counts, counts
    weight = weights if counts is None else weights * counts
    return weight, floats(weight > 0) if counts is None else counts * (weight > 0), weight * weights
