"""Can the scores be read as probabilities?"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, floats
from .intervals import wilson
from .ranked import Ranked
from .sweeps import Sweep


@dataclass(frozen=True, eq=False)
class Reliability:
    """One entry for each band of scores that has any cases. The interval is NaN under sampling weights."""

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

    @property
    def bands_off(self) -> int:
        """Bands whose average score lies outside the interval of what happened."""
        return int(((self.mean_score < self.low) | (self.mean_score > self.high)).sum())


def reliability(curve: Sweep, starts: Floats) -> Reliability:
    """Each band runs from its start up to the next; the first start must not be above the lowest score."""
    (hits, hit_scores), (others, other_scores) = (_by_band(side, starts) for side in (curve.positives, curve.negatives))
    used = hits + others > 0
    hits, cases = hits[used], (hits + others)[used]
    low, high = np.full((2, len(cases)), np.nan) if curve.weighted else wilson(hits, cases)
    return Reliability(starts[used], cases, (hit_scores + other_scores)[used] / cases, hits / cases, low, high)


def _by_band(side: Ranked, starts: Floats) -> tuple[Floats, Floats]:
    """The cases in each band, and the sum of their scores."""
    cuts = side.ranks(starts)
    weighted = side.scores if side.weights is None else side.scores * side.weights
    sums = [part.sum(dtype=np.float64) for part in np.split(weighted, cuts)[1:]]
    return -np.diff(side.from_rank(cuts), append=0.0), floats(sums) * side.scale
