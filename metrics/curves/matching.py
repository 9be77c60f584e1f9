"""The threshold at which another model does the same job as this one."""

import numpy as np

from ..arrays import Array, Floats
from ..registry import METRICS
from .decimals import flag_nothing, shortened
from .ranked import Ranked
from .sweeps import Sweep

_SLACK = 1 - 1e-12  # sums of the same weights in another order differ in their last bits


def matching_thresholds(curve: Sweep, key: str, targets: Floats) -> Floats:
    """Thresholds that flag the fewest cases with which `key` ("recall" or "flagged_share") reaches each target."""
    sides = [side for side in (curve.positives, curve.negatives) if len(side.scores)]
    highest = np.max([_highest_reaching(curve, side, key, targets) for side in sides], axis=0)
    is_found = (targets > 0) & np.isfinite(highest)
    thresholds = np.full(len(targets), flag_nothing(curve))
    thresholds[is_found] = shortened(curve, highest[is_found])
    return thresholds


def _highest_reaching(curve: Sweep, side: Ranked, key: str, targets: Floats) -> Array:
    """Bisects for every target at once; -inf where no score of this class reaches it."""
    low, high = np.full(len(targets), -1), np.full(len(targets), len(side.scores))
    while (high - low > 1).any():
        middle = np.maximum((low + high) // 2, 0)
        reaches = METRICS[key](curve.counts(side.scores[middle])) >= targets * _SLACK
        low, high = np.where(reaches, middle, low), np.where(reaches, high, middle)
    return np.where(low >= 0, side.scores[low], -np.inf)
