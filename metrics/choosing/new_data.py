"""What a threshold chosen on these cases should give on new ones."""

import math
from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter

import numpy as np

from ..arrays import Array, Floats, Mask, floats, ratio
from ..counts import Counts, Stakes
from ..curves.search import NOISE
from ..curves.sweeps import Sweep
from ..goals import aim, catches_needed, plain_limits
from ..inference.folds import bucket_folds
from ..inference.resampling import Histogram, Scale
from ..review import by_handle, cheapest_pair
from .goal_forms import LIMITS, Goal, goal_values

_FOLDS, _REPEATS = 10, 20


def expected_counts(curve: Sweep, table: Histogram, goal: Goal, stakes: Stakes, most_reviews: float | None) -> Counts:
    """Repeated cross-validation: choose without a fold, count on the fold, and pool the counts.

    `table` holds the curve's cases as seen. With `most_reviews`, which may be inf, both thresholds are chosen.
    """
    scale = Scale.of(curve)
    if curve.is_independent:
        parts = table.folds(_FOLDS, _REPEATS)
    else:
        parts, goal = bucket_folds(curve, table, _FOLDS, _REPEATS), _with_plain_limits(curve, goal)
    kept, held_out = (part.counts for part in parts)
    stated = scale(kept).mapped(np.nan_to_num)  # a fold can take every case of a rare class
    if most_reviews is None:
        allowed = _nearest_to_limits(kept, stated, goal.bounds)
        chosen = _highest_best(floats(np.where(allowed, aim(goal, stated, stakes), -math.inf)))
        results = _picked(held_out, chosen)
    else:
        may_review, may_flag = (_nearest_to_limits(kept, stated, limits) for limits in by_handle(goal.bounds))
        pairs = [
            _pair(stated.mapped(itemgetter(fold)), stakes, most_reviews, may_review[fold], may_flag[fold])
            for fold in range(len(may_flag))
        ]
        lower, chosen = np.transpose(pairs)
        results = replace(_picked(held_out, chosen), at_review=_picked(held_out, lower))
    pooled = scale(results.mapped(np.sum))
    if goal.key == "precision":
        return _with_equal_say(pooled, results, _picked(stated, chosen).flagged)
    return pooled


def _with_plain_limits(curve: Sweep, goal: Goal) -> Goal:
    """A fold's totals do not tell what its positives are worth, so a confident recall keeps the whole's margin."""
    limits = list(plain_limits(curve, goal).values())
    first = goal if goal.bound is None else limits.pop(0)
    return replace(first, limits=tuple(limits))


def _pair(at: Counts, stakes: Stakes, most: float, may_review: Mask, may_flag: Mask) -> tuple[int, int]:
    """A fold in which the limits cannot all hold reviews as many as it must."""
    pair = cheapest_pair(at, stakes, most, may_review, may_flag)
    return pair or cheapest_pair(at, stakes, math.inf, may_review, may_flag) or (0, 0)


def _picked(counts: Counts, chosen: Array) -> Counts:
    return counts.mapped(lambda cells: cells[np.arange(len(chosen)), chosen])


def _highest_best(merits: Floats) -> Array:
    is_best = merits >= merits.max(axis=1, keepdims=True) - NOISE
    return np.asarray(merits.shape[1] - 1 - is_best[:, ::-1].argmax(axis=1))


def _nearest_to_limits(kept: Counts, stated: Counts, limits: Iterable[Goal]) -> Mask:
    """In each fold, the thresholds that keep every limit or, where none does, that miss them by least."""
    missed = sum((_shortfall(kept, stated, limit) for limit in limits), np.zeros_like(kept.tp))
    return np.asarray(missed <= missed.min(axis=1, keepdims=True) + NOISE)


def _shortfall(kept: Counts, stated: Counts, limit: Goal) -> Floats:
    """As a share, and 0 where the limit is kept."""
    assert limit.bound is not None
    if limit.confident:
        needed = floats([[min(catches_needed(limit, count), count)] for count in kept.positives[:, 0].tolist()])
        return floats(np.maximum(needed - kept.tp, 0) / np.maximum(kept.positives, 1))
    values = goal_values(limit, stated)
    whole = 1 if LIMITS[limit.key].is_share else stated.total.max()
    gap = np.abs(np.nan_to_num(values) - limit.bound) / whole
    return floats(np.where(limit.is_kept_by(values), 0, gap))


def _with_equal_say(pooled: Counts, results: Counts, flagged: Floats) -> Counts:
    """The same catches, with the false alarms that give each fold's precision an equal say.

    A precision goal can flag ten times as much in one fold as in the next. Pooling lets the bold folds, which are the
    least precise, outvote the rest, and errs further downwards than the naive figure errs upwards.
    """
    say = np.nan_to_num(ratio(1, flagged))
    tp_gain, fp_gain = (ratio((say * cell).sum(), cell.sum()) for cell in (results.tp, results.fp))
    if not (tp_gain > 0 and fp_gain > 0):
        return pooled
    fp = pooled.fp * fp_gain / tp_gain
    amounts = pooled.amounts and _with_false_alarms(pooled.amounts, pooled.amounts.fp * fp / pooled.fp)
    return replace(_with_false_alarms(pooled, fp), amounts=amounts)


def _with_false_alarms(counts: Counts, fp: Floats) -> Counts:
    fp = np.minimum(fp, counts.negatives)
    return Counts.of(tn=counts.negatives - fp, fp=fp, fn=counts.fn, tp=counts.tp)
