"""Comparing a rate between two sets of cases, some of which have no truth.

Blanks that the two sets have alike, or that are plainly a random draw, are left out. The rest could be of either class,
so they put a range on the rate (Lee's bounds), and only a difference between the ranges counts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Mask, floats, ratio
from ..counts import CELLS, Counts
from ..inference.distributions import Z95
from ..inference.likelihood import two_rates_deviance
from ..registry import METRICS

NEEDS_NO_TRUTH = "flagged_share"
BLANK = 2  # on the axis of the truth
_ENOUGH_TO_TELL = 5  # blanks expected on each side of the threshold, for none there to be a surprise
_FEW = 30  # blanks, whose being alike in two sets cannot be shown


class Rate(NamedTuple):
    hits: Floats
    trials: Floats

    @property
    def value(self) -> Floats:
        return ratio(self.hits, self.trials)

    def where(self, chosen: Mask, other: "Rate") -> "Rate":
        return Rate(*(np.where(chosen, *both) for both in zip(self, other, strict=True)))


class Range(NamedTuple):
    low: Rate
    high: Rate


@dataclass(frozen=True, eq=False)
class Tally:
    """What a policy did. The last two axes are the truth (negative, positive, blank) and the call (pass, flag)."""

    weight: Floats  # what the rows stand for
    cases: Floats  # what was seen
    squares: Floats  # of each case's weight

    def mapped(self, function: Callable[[Floats], Floats]) -> "Tally":
        return Tally(function(self.weight), function(self.cases), function(self.squares))

    def rate(self, key: str) -> Rate:
        return rate_of(key, self.weight)

    @property
    def has_blanks(self) -> bool:
        return bool(self.cases[..., BLANK, :].any())


def table_of(counts: Counts, passed: Floats | float = 0, flagged: Floats | float = 0) -> Floats:
    """A matrix and the blanks beside it, in a Tally's layout."""
    cells = np.stack(np.broadcast_arrays(*(getattr(counts, cell) for cell in CELLS), passed, flagged), axis=-1)
    return floats(cells.reshape(*cells.shape[:-1], 3, 2))


def rate_of(key: str, table: Floats) -> Rate:
    """Among the cases with a truth; the share flagged needs none, so every case counts in it."""
    if key == NEEDS_NO_TRUTH:
        return Rate(table[..., 1].sum(axis=-1), table.sum(axis=(-1, -2)))
    counts = Counts(table[..., 0, 0], table[..., 0, 1], table[..., 1, 0], table[..., 1, 1])
    return Rate(counts.sum_of(METRICS[key].above), counts.sum_of(METRICS[key].below))


def ranges(key: str, one: Tally, other: Tally) -> tuple[Range, Range]:
    """How low and how high each set's rate could be, for comparing it with the other's."""
    if key == NEEDS_NO_TRUTH or not (one.has_blanks or other.has_blanks):
        return Range(one.rate(key), one.rate(key)), Range(other.rate(key), other.rate(key))
    return _range(key, one, unexplained(one, other)), _range(key, other, unexplained(other, one))


def nearest(one: Range, other: Range) -> tuple[Rate, Rate]:
    """The ends that face each other. Where the ranges meet, the same rate twice."""
    is_under, is_over = one.high.value < other.low.value, one.low.value > other.high.value
    return one.high.where(is_under, one.low), other.low.where(is_under, other.high.where(is_over, one.low))


def unexplained(own: Tally, other: Tally) -> Floats:
    """On each side of the threshold, the weight of the blanks that `own` has beyond the other's share of them."""
    (blank, whole), (other_blank, other_whole) = _blanks(own.cases), _blanks(other.cases)
    differs = (two_rates_deviance(blank, whole, other_blank, other_whole) > Z95**2).any(axis=-1)
    is_few = (blank + other_blank).sum(axis=-1) < _FEW
    is_explained = ~(differs | is_few) | (_is_random(own.cases) & _is_random(other.cases))
    blank_weight, whole_weight = _blanks(own.weight)
    excess = np.maximum(blank_weight - whole_weight * np.nan_to_num(_blanks(other.weight).value), 0)
    return floats(np.where(blank == whole, blank_weight, np.where(is_explained[..., None], 0, excess)))


def _blanks(table: Floats) -> Rate:
    """On each side of the threshold."""
    return Rate(table[..., BLANK, :], table.sum(axis=-2))


def _is_random(cases: Floats) -> Mask:
    """Whether blanks are flagged as often as the rest, and are many enough for that to mean something."""
    blank, whole = _blanks(cases)
    expected = whole.min(axis=-1) * ratio(blank.sum(axis=-1), whole.sum(axis=-1))
    is_even = two_rates_deviance(blank[..., 0], whole[..., 0], blank[..., 1], whole[..., 1]) < Z95**2
    return np.asarray(~blank.any(axis=-1) | (is_even & (expected >= _ENOUGH_TO_TELL)))


def _range(key: str, tally: Tally, open_weight: Floats) -> Range:
    """A rate is at its ends when each side's blanks are all of one class."""
    low = high = tally.rate(key)
    for truths in product((0, 1), repeat=2):
        filled = tally.weight.copy()
        for call, truth in enumerate(truths):
            filled[..., truth, call] += open_weight[..., call]
        rate = rate_of(key, filled)
        low, high = rate.where(rate.value < low.value, low), rate.where(rate.value > high.value, high)
    return Range(low, high)
