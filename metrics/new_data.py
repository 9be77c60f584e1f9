"""What a threshold chosen on these cases should give on new ones."""

import math

import numpy as np

from .arrays import Array, Floats, floats, ratio
from .counts import CELLS, Counts, Stakes
from .goal_forms import Goal
from .goals import catches_needed, merit
from .registry import METRICS
from .resampling import Histogram, Scale
from .search import NOISE

_FOLDS, _REPEATS = 10, 20


def expected_counts(table: Histogram, scale: Scale, goal: Goal, stakes: Stakes) -> Counts:
    """Repeated cross-validation: choose without a fold, count on the fold, and pool the counts."""
    kept, held_out = (part.counts for part in table.folds(_FOLDS, _REPEATS))
    stated = scale(kept)
    chosen = _highest_best(_sure_merits(kept, goal) if goal.confident else _merits(stated, goal, stakes))
    results = _picked(held_out, chosen)
    pooled = scale(Counts.of(**{cell: getattr(results, cell).sum() for cell in CELLS}))
    if goal.key == "precision":
        return _with_equal_say(pooled, results, _picked(stated, chosen).flagged)
    return pooled


def _picked(counts: Counts, chosen: Array) -> Counts:
    return Counts.of(**{cell: getattr(counts, cell)[np.arange(len(chosen)), chosen] for cell in CELLS})


def _highest_best(merits: Floats) -> Array:
    is_best = merits >= merits.max(axis=1, keepdims=True) - NOISE
    return np.asarray(merits.shape[1] - 1 - is_best[:, ::-1].argmax(axis=1))


def _merits(kept: Counts, goal: Goal, stakes: Stakes) -> Floats:
    merits = merit(goal, kept, stakes)
    if goal.key != "precision":
        return merits
    in_reach = np.isfinite(merits).any(axis=1, keepdims=True)
    return floats(np.where(in_reach, merits, np.nan_to_num(METRICS["precision"](kept))))


def _sure_merits(kept: Counts, goal: Goal) -> Floats:
    needed = floats([[min(catches_needed(goal, count), count)] for count in kept.positives[:, 0].tolist()])
    return floats(np.where(kept.tp >= needed, -kept.tp, -math.inf))


def _with_equal_say(pooled: Counts, results: Counts, flagged: Floats) -> Counts:
    """The same catches, with the false alarms that give each fold's precision an equal say.

    A precision goal can flag ten times as much in one fold as in the next. Pooling lets the bold folds, which are the
    least precise, outvote the rest, and errs further downwards than the naive figure errs upwards.
    """
    say = np.nan_to_num(ratio(1, flagged))
    tp_gain, fp_gain = (ratio((say * cell).sum(), cell.sum()) for cell in (results.tp, results.fp))
    if not (tp_gain > 0 and fp_gain > 0):
        return pooled
    fp = np.minimum(pooled.fp * fp_gain / tp_gain, pooled.negatives)
    return Counts.of(tn=pooled.negatives - fp, fp=fp, fn=pooled.fn, tp=pooled.tp)
