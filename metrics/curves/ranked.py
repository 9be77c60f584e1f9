"""One class's scores in order: the place where "flag when score >= threshold" is written."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, Mask, floats
from ..threads import each_at_once

_CHUNK = 1 << 16  # keeps temporaries in the processor's cache


def in_units_of(scores: Array, thresholds: ArrayLike) -> Array:
    """Thresholds at the scores' precision, as NumPy and pandas compare them: a float32 0.7 meets 0.7."""
    with np.errstate(over="ignore"):
        return np.asarray(thresholds, dtype=scores.dtype)


def is_flagged(scores: Array, threshold: float) -> Mask:
    """The rule row by row; `Ranked.ranks` is the same rule on sorted scores."""
    return scores >= in_units_of(scores, threshold)


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    starts = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return np.flatnonzero(starts)


def values_where(values: Array, chosen: Mask) -> Array:
    """A stretch at a time, as NumPy would first list every chosen row, which doubles the memory to be touched."""
    if len(values) <= _CHUNK:
        return values.compress(chosen)
    own, filled = np.empty(np.count_nonzero(chosen), values.dtype), 0
    for start in range(0, len(values), _CHUNK):
        part = values[start : start + _CHUNK].compress(chosen[start : start + _CHUNK])
        own[filled : filled + len(part)] = part
        filled += len(part)
    return own


def in_order(rows: Array, scores: Array, *beside: Array) -> list[Array]:
    """These rows' scores, ascending, and the other columns in that order.

    Sorting values is several times faster than argsort, so each row's number rides in the last bits of its score. That
    leaves only near ties out of order, which are then sorted by themselves.
    """
    keys = np.asarray(scores.take(rows), dtype=np.float64)
    keys += 0.0  # so that -0.0 is 0.0
    low_bits, bits = (1 << len(scores).bit_length()) - 1, keys.view(np.int64)
    bits &= ~low_bits
    bits |= rows
    keys.sort()
    bits &= low_bits
    columns = each_at_once(lambda column: column.take(bits), (scores, *beside), len(rows))
    near = _near_ties(columns[0], low_bits)
    mended = near[np.argsort(columns[0][near], kind="stable")]
    for column in columns:
        column[near] = column[mended]
    return columns


def _near_ties(scores: Array, low_bits: int) -> Array:
    """The places of each run that is out of order, in scores that are sorted but for their low bits."""
    fallen = floats(scores[1:][scores[1:] < scores[:-1]]) + 0.0
    if not len(fallen):
        return np.empty(0, np.intp)
    runs = np.unique(fallen.view(np.int64) & ~low_bits)
    bounds = runs.view(np.float64), (runs | low_bits).view(np.float64)
    starts = scores.searchsorted(np.sort(np.minimum(*bounds)))
    ends = scores.searchsorted(np.sort(np.maximum(*bounds)), side="right")
    lengths = ends - starts
    places = np.sort(np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths))
    return places[run_starts(places)]  # the runs on either side of zero can overlap


def sums_from_each(terms: Floats) -> Floats:
    """The sum from each index on, and 0 for the index past the end."""
    sums = np.zeros(len(terms) + 1)
    np.cumsum(terms[::-1], out=sums[-2::-1])
    return sums


def _frozen(values: Array) -> Array:
    values.flags.writeable = False
    return values


@dataclass(frozen=True, eq=False)
class Ranked:
    """Ascending float32 or float64 scores. `weights`, all above zero, is None where each is one case."""

    scores: Array
    weights: Floats | None = None
    scale: float = 1.0  # multiplies every count, to restate the class at another prevalence or volume
    amounts: Floats | None = None  # what one case with each score is worth
    _sums: dict[int, Floats] = field(default_factory=dict, init=False, repr=False)  # by power

    @classmethod
    def select(cls, scores: Array, chosen: Mask, weights: Floats | None, amounts: Floats | None = None) -> Self:
        if weights is None and amounts is None:
            own = values_where(scores, chosen)
            own.sort()  # sorting values is several times faster than argsort
            return cls(_frozen(own))
        rows = np.flatnonzero(chosen if weights is None else chosen & (weights > 0))
        beside = {name: each for name, each in {"weights": weights, "amounts": amounts}.items() if each is not None}
        own, *ordered = map(_frozen, in_order(rows, scores, *beside.values()))
        found = dict(zip(beside, ordered, strict=True))
        return cls(own, found.get("weights"), amounts=found.get("amounts"))

    def at_scale(self, scale: float) -> Self:
        scaled = replace(self, scale=scale)
        vars(scaled)["_sums"] = self._sums  # the same at any scale, and slow to rebuild
        return scaled

    def _sums_from(self, power: int) -> Floats:
        """From each index on, the sum over the cases of their amount to this power: 0 counts them."""
        if power not in self._sums:
            terms = self.weights
            if power and self.amounts is not None:
                terms = self.amounts**power if terms is None else self.amounts**power * terms
            assert terms is not None
            self._sums[power] = sums_from_each(terms)
        return self._sums[power]

    def amount_from_rank(self, ranks: ArrayLike, power: int = 1) -> Floats:
        """The summed amounts of the cases at each index of `scores` and after it."""
        assert self.amounts is not None
        return floats(self._sums_from(power)[np.asarray(ranks)] * self.scale)

    @cached_property
    def largest_amount(self) -> float:
        return 0.0 if self.amounts is None else float(self.amounts.max(initial=0))

    def from_rank(self, ranks: ArrayLike) -> Floats:
        """The cases at each index of `scores` and after it."""
        ranks = np.asarray(ranks)
        cases = len(self.scores) - ranks if self.weights is None else self._sums_from(0).take(ranks)
        return floats(cases * self.scale)

    @cached_property
    def total(self) -> float:
        return float(self.from_rank(0))

    def ranks(self, thresholds: ArrayLike) -> Array:
        """The index of the first score that each threshold flags."""
        return np.asarray(np.searchsorted(self.scores, in_units_of(self.scores, thresholds), side="left"))

    def at_least(self, thresholds: ArrayLike) -> Floats:
        """The cases flagged at each threshold."""
        return self.from_rank(self.ranks(thresholds))

    def at_least_and_above(self, values: Array) -> tuple[Floats, Floats]:
        """The cases scoring at least each ascending value, and strictly more. Only ties need the second search."""
        if not (len(self.scores) and len(values)):
            return np.zeros(len(values)), np.zeros(len(values))
        first, last = self.scores.searchsorted(values[0]), self.scores.searchsorted(values[-1], side="right")
        near = self.scores[first:last]  # a short stretch stays in the processor's cache
        ranks = first + near.searchsorted(values)
        at_least = self.from_rank(ranks)
        tied = np.flatnonzero(self.scores.take(ranks, mode="clip") == values)
        if not len(tied):
            return at_least, at_least
        above = at_least.copy()
        above[tied] = self.from_rank(first + near.searchsorted(values[tied], side="right"))
        return at_least, above

    def distinct(self) -> tuple[Array, Floats]:
        """Each distinct score, ascending, and the cases that score at least that."""
        return self.distinct_in(range(len(self.scores)))

    def stretches(self) -> Iterator[range]:
        """Of ranks, each short enough for the processor's cache. Ties stay together."""
        start = 0
        while start < len(self.scores):
            last = self.scores[min(start + _CHUNK // 2, len(self.scores)) - 1]
            end = int(self.scores.searchsorted(last, side="right"))
            yield range(start, end)
            start = end

    def distinct_in(self, stretch: range) -> tuple[Array, Floats]:
        starts = stretch.start + run_starts(self.scores[stretch.start : stretch.stop])
        return self.scores.take(starts), self.from_rank(starts)

    def quantiles(self, shares: Floats) -> Array:
        """The score below which each share of the cases lies; empty for an empty class."""
        if not len(self.scores):
            return self.scores
        if self.weights is None:
            ranks = (shares * len(self.scores)).astype(np.intp)
        else:
            cases = self._sums_from(0)
            ranks = len(self.scores) - np.searchsorted(cases[::-1], (1 - shares) * cases[0])
        return self.scores.take(ranks, mode="clip")

    def sum_of(self, function: Callable[[Floats], Floats]) -> float:
        """The sum of `function(score)` over the cases."""
        total = 0.0
        for start in range(0, len(self.scores), _CHUNK):
            part = slice(start, start + _CHUNK)
            terms = function(floats(self.scores[part]))
            total += float((terms if self.weights is None else terms * self.weights[part]).sum())
        return total * self.scale
