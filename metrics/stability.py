"""How far to trust a chosen threshold: which others are as good, and what it should give on new data."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Array, Floats, Mask, floats
from .counts import CELLS, EVEN_STAKES, Counts, Stakes
from .decimals import as_written, flag_nothing, shortest_between
from .errors import InputError
from .goal_forms import LIMITS, Goal, quantity
from .goals import best_threshold, catches_needed, merit
from .intervals import COUNT_KEYS, threshold_intervals
from .ranked import Ranked, in_units_of
from .registry import METRICS
from .resampling import Scale, Table, landmarks, observed, scores_at, withheld
from .search import NOISE
from .sweeps import Sweep

_FOLDS, _REPEATS = 10, 20
_DRAWS = 200
_SPREAD, _NEARBY = 200, 100
_CLEARLY_WORSE = 2.0


@dataclass(frozen=True)
class Stability:
    band: tuple[float, float]  # the thresholds that the data cannot tell from the best
    expected: dict[str, float]  # cross-validated, by the keys of METRICS and COUNT_KEYS


def stability(curve: Sweep, goal: Goal, stakes: Stakes = EVEN_STAKES) -> Stability:
    if reason := withheld(curve):
        raise InputError(reason)
    best = best_threshold(curve, goal, stakes)
    seen, scale = observed(curve), Scale.of(curve)
    if min(seen.positives.total, seen.negatives.total) < 2:
        raise InputError("How stable the threshold is cannot be told from fewer than two cases of each class.")
    table = _table_around(seen, best)
    at_best = int(np.searchsorted(table.thresholds, in_units_of(table.thresholds, best)))
    if goal.bound is None:
        plausible = _as_good(table, at_best, scale, goal, stakes)
    else:
        plausible = _near_the_limit(curve, table, goal)
    plausible[at_best] = True
    expected = _cross_validated(table, scale, goal, stakes)
    return Stability(
        _band(curve, table, plausible), {key: float(quantity(key, expected, stakes)) for key in (*METRICS, *COUNT_KEYS)}
    )


def _table_around(seen: Sweep, best: float) -> Table:
    cuts = [landmarks(seen.positives, _SPREAD), _nearby(seen.positives, best, _NEARBY)]
    cuts += [landmarks(seen.negatives, _SPREAD // 4), _nearby(seen.negatives, best, _NEARBY // 4)]
    return Table.of(seen, *cuts, in_units_of(seen.span, [best]))


def _nearby(side: Ranked, threshold: float, size: int) -> Array:
    steps = np.rint(np.geomspace(1, side.total, size))
    return scores_at(side, side.total - side.at_least(threshold) + np.concatenate([-steps, steps - 1]))


def _as_good(table: Table, at_best: int, scale: Scale, goal: Goal, stakes: Stakes) -> Mask:
    merits = merit(goal, scale(table.counts), stakes)
    draws = merit(goal, scale(table.redrawn(_DRAWS).counts), stakes)
    with np.errstate(invalid="ignore"):
        spread = (draws - draws[:, [at_best]]).std(axis=0)
        return np.asarray(merits[at_best] - merits <= _CLEARLY_WORSE * spread + NOISE)


def _near_the_limit(curve: Sweep, table: Table, goal: Goal) -> Mask:
    low, high = threshold_intervals(curve, table.thresholds, keys=[goal.key])[goal.key]
    worst, most = (low, high) if LIMITS[goal.key].sign == ">=" else (high, low)
    way = slice(None, None, -1 if goal.key == "recall" else 1)
    maybe, surely = goal.is_kept_by(most)[way], goal.is_kept_by(worst)[way]
    plausible = np.logical_or.accumulate(maybe) & ~np.logical_or.accumulate(surely)
    plausible[np.argmax(surely) if surely.any() else -1] = True
    return plausible[way]


def _band(curve: Sweep, table: Table, plausible: Mask) -> tuple[float, float]:
    first, last = np.flatnonzero(plausible)[[0, -1]]
    low, high = (min(as_written(table.thresholds[end]), flag_nothing(curve)) for end in (first, last))
    return shortest_between(as_written(table.thresholds[first - 1]), low) if first else low, high


def _cross_validated(table: Table, scale: Scale, goal: Goal, stakes: Stakes) -> Counts:
    kept, held_out = table.folds(_FOLDS, _REPEATS)
    merits = _fold_merits(kept.counts, scale, goal, stakes)
    chosen = merits.shape[1] - 1 - (merits >= merits.max(axis=1, keepdims=True) - NOISE)[:, ::-1].argmax(axis=1)
    results = held_out.counts
    return scale(Counts.of(**{c: getattr(results, c)[np.arange(len(chosen)), chosen].sum() for c in CELLS}))


def _fold_merits(kept: Counts, scale: Scale, goal: Goal, stakes: Stakes) -> Floats:
    if goal.confident:
        needed = floats([[min(catches_needed(goal, count), count)] for count in kept.positives[:, 0].tolist()])
        return floats(np.where(kept.tp >= needed, -kept.tp, -math.inf))
    return merit(goal, scale(kept), stakes)
