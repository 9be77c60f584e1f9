"""What a reader should be warned of at a threshold: limits that it breaks, and counts that rest on few cases."""

import math
from typing import NamedTuple

from ..arrays import Mask, floats
from ..counts import Counts
from ..curves.search import NOISE
from ..curves.sweeps import Sweep
from ..inference.resampling import observed
from ..intervals import threshold_intervals
from .goal_forms import RECALLS, Goal, goal_values

_FEW_FALSE_ALARMS = 30


class Breach(NamedTuple):
    limit: Goal
    value: float
    is_beyond_chance: bool | None  # None where there is no interval to tell by


def breaches(curve: Sweep, goal: Goal, threshold: float, review_from: float | None = None) -> list[Breach]:
    """The goal's limits that are broken here. It is beyond chance where the whole interval breaks them too."""
    found, counts = [], curve.counts(threshold, review_from)
    for limit in goal.bounds:
        value = goal_values(limit, counts)
        if not limit.is_kept_by(value):
            at = review_from if review_from is not None and limit.key in RECALLS else threshold
            ends = floats(threshold_intervals(curve, at, keys=[limit.key])[limit.key])
            is_beyond_chance = None if math.isnan(ends.sum()) else not limit.is_kept_by(ends).any()
            found.append(Breach(limit, float(value), is_beyond_chance))
    return found


def has_too_many_reviews(counts: Counts, review_limit: float | None) -> Mask:
    return counts.reviewed > (math.inf if review_limit is None else review_limit) + NOISE * counts.total


def has_thin_evidence(curve: Sweep, threshold: float) -> bool:
    """Whether restating blows a handful of false alarms up into many."""
    if curve.weighted or curve.negatives.scale <= 1:
        return False
    return observed(curve).at(threshold).fp < _FEW_FALSE_ALARMS
