"""What happened at each level of the score: the table behind a calibration curve."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Array, Floats, floats
from ..curves.decimals import as_written, shortened, shortest_between
from ..curves.ranked import Ranked
from ..curves.sweeps import Sweep
from ..inference.effective import Effective, Stretch, effective_share
from ..inference.proportions import wilson

_BANDS = 10
_TENTHS = np.arange(_BANDS) / _BANDS
_FEW_SCORES = 30


@dataclass(frozen=True, eq=False)
class Reliability:
    """One entry for each band of scores that has any cases."""

    start: Floats
    cases: Floats
    mean_score: Floats
    observed: Floats
    low: Floats
    high: Floats

    @property
    def mean_gap(self) -> float:
        """Expected calibration error."""
        return float(np.average(abs(self.observed - self.mean_score), weights=self.cases))

    @property
    def overall(self) -> tuple[float, float]:
        """The average score, and the share that was positive."""
        return (
            float(np.average(self.mean_score, weights=self.cases)),
            float(np.average(self.observed, weights=self.cases)),
        )


def reliability(curve: Sweep, starts: Floats) -> Reliability:
    """Each band runs from its start up to the next; the first start must not be above the lowest score."""
    (hits, hit_scores), (others, other_scores) = (_by_band(side, starts) for side in (curve.positives, curve.negatives))
    used = hits + others > 0
    hits, cases = hits[used], (hits + others)[used]
    low, high = wilson(*effective_in_bands(curve, starts[used]))
    return Reliability(starts[used], cases, (hit_scores + other_scores)[used] / cases, hits / cases, low, high)


def effective_in_bands(curve: Sweep, starts: Floats) -> Effective:
    """What each band's share of positives rests on."""
    ends = np.append(starts[1:], math.inf)
    return effective_share(curve, [Stretch(True, starts, ends)], [Stretch(False, starts, ends)])


def band_sums(side: Ranked, values: Array, starts: Floats) -> Floats:
    """The sum in each band of `values`, which has an entry for each of the class's scores."""
    cuts = side.ranks(starts)
    is_filled = np.diff(cuts, append=len(values)) > 0
    sums = np.zeros(len(starts))
    sums[is_filled] = np.add.reduceat(values, cuts[is_filled], dtype=np.float64)
    return sums


def _by_band(side: Ranked, starts: Floats) -> tuple[Floats, Floats]:
    """The cases in each band, and the sum of their scores."""
    if side.weights is None:
        return abs(np.diff(side.at_least(starts), append=0.0)), band_sums(side, side.scores, starts) * side.scale
    cases, sums = (band_sums(side, values, starts) for values in (side.weights, side.scores * side.weights))
    return cases * side.scale, sums * side.scale


class Slices(NamedTuple):
    """Probabilities in a few thousand slices, each of one class and so narrow that its middle stands for its cases."""

    scores: Floats
    truth: Floats
    cases: Floats

    @classmethod
    def of(cls, curve: Sweep) -> Self:
        parts = []
        for truth, side in enumerate((curve.negatives, curve.positives)):
            edges = np.unique(np.append(side.ranks(_slice_starts()), len(side.scores)))
            middles = (floats(side.scores[edges[:-1]]) + side.scores[edges[1:] - 1]) / 2
            parts.append([middles, np.full(len(middles), truth), -np.diff(side.from_rank(edges))])
        table = np.hstack(parts)
        return cls(*table[:, np.argsort(table[0])])


@cache
def _slice_starts() -> Floats:
    """0.005 apart in the logit around one half, and wider towards the ends. 0 and 1 each have their own."""
    logits = np.sinh(np.arange(-7.25, 4.3, 0.005))
    ends = [0, 1, float(np.finfo(np.float32).smallest_subnormal), math.ulp(0)]
    return floats(np.union1d(1 / (1 + np.exp(-logits)), ends))


def probability_bands(slices: Slices) -> Floats:
    """Tenths, or narrower bands where the scores are crowded. The truth has no say, so they are fair to test on."""
    scores, spread = slices.scores, slices.cases * slices.scores * (1 - slices.scores)
    by_tenth = np.histogram(scores, np.append(_TENTHS, 1), weights=spread)[0]
    if by_tenth.max() <= spread.sum() / 3 or np.ptp(scores) == 0:
        return _TENTHS
    along = (np.cumsum(spread) / spread.sum() + (scores - scores[0]) / np.ptp(scores)) / 2
    lows, highs = (np.interp(_TENTHS[1:] + side, along, scores).tolist() for side in (-0.03, 0.03))
    return floats(np.unique([0, *map(shortest_between, lows, highs)]))


def score_bands(curve: Sweep) -> Floats:
    """For scores on any scale: each of them if they are few, as deciles and grades are, else tenths of the cases."""
    sides = (curve.positives, curve.negatives)
    sample = np.unique(np.concatenate([curve.span, *(side.quantiles(np.linspace(0, 1, 2001)) for side in sides)]))
    if len(sample) <= _FEW_SCORES:
        sample = np.union1d(*(side.distinct()[0] for side in sides))
    if len(sample) <= _FEW_SCORES:
        return floats([as_written(score) for score in sample])
    below = 1 - curve.counts_in_hand(sample).flagged / curve.total
    return shortened(curve, np.unique(sample.take(np.searchsorted(below, _TENTHS - 1e-12), mode="clip")))
