"""The threshold at which another model does the same job as this one."""

import numpy as np

from .arrays import Floats, floats
from .decimals import as_written, flag_nothing
from .registry import METRICS
from .sweeps import Sweep

_SLACK = 1 - 1e-12  # sums of the same weights in another order differ in their last bits


def matching_thresholds(curve: Sweep, key: str, targets: Floats) -> Floats:
    """The highest thresholds at which `key` ("recall" or "flagged_share") reaches each target. Ties are not split."""
    best = np.full(len(targets), -np.inf)
    for side in (curve.positives, curve.negatives):
        if not len(side.scores):
            continue
        # Bisect every target at once for the last score that still reaches it.
        low, high = np.full(len(targets), -1), np.full(len(targets), len(side.scores))
        while (high - low > 1).any():
            middle = np.maximum((low + high) // 2, 0)
            reaches = METRICS[key](curve.counts(side.scores[middle])) >= targets * _SLACK
            low, high = np.where(reaches, middle, low), np.where(reaches, high, middle)
        found = floats([as_written(score) for score in side.scores[low]])
        best = np.where(low >= 0, np.maximum(best, found), best)
    return np.where(targets > 0, best, flag_nothing(curve))
