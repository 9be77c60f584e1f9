"""What acting on the scores gains: net benefit for probabilities, and gains from the top score down."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, floats, ratio
from ..counts import Counts
from ..registry import ALL_METRICS
from .matching import matching_thresholds
from .sweeps import Sweep


def net_benefit(curve: Sweep, thresholds: ArrayLike) -> Floats:
    """`curve` holds probabilities."""
    return ALL_METRICS["net_benefit"](curve.counts(thresholds))


def net_benefit_of_all(curve: Sweep, thresholds: ArrayLike) -> Floats:
    """Of flagging every case, at the odds of each threshold. That of flagging none is 0."""
    return ALL_METRICS["net_benefit"](replace(curve.counts(-math.inf), probability=floats(thresholds)))


@dataclass(frozen=True, eq=False)
class Deciles:
    """From the top score down. A tie is never split, so a step can pass its tenth, and there can be fewer than ten."""

    thresholds: Floats
    counts: Counts  # of all cases down to each threshold

    @property
    def rate_within(self) -> Floats:
        """The share positive among the cases that each step adds."""
        return ratio(np.diff(self.counts.tp, prepend=0.0), np.diff(self.counts.flagged, prepend=0.0))


def deciles(curve: Sweep) -> Deciles:
    thresholds = np.unique(matching_thresholds(curve, "flagged_share", np.arange(1, 11) / 10))[::-1]
    return Deciles(thresholds, curve.counts(thresholds))
