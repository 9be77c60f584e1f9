"""95% intervals for the metrics of a confusion matrix. They rest on the cases seen, however the curve is restated."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, floats, ratio
from .counts import CELLS, EVEN_STAKES, Cell, Counts, Stakes
from .curve_intervals import auc_caution, curve_intervals
from .distributions import Z95
from .goal_forms import quantity
from .outcome_draws import redrawn_outcomes
from .point import Point
from .registry import ALL_METRICS, METRICS, Metric, metrics_for
from .resampling import CELL_DRAWS, Scale, observed, redrawn_cells, withheld
from .sweeps import Sweep

__all__ = [
    "COUNT_KEYS",
    "Z95",
    "auc_caution",
    "curve_intervals",
    "point_intervals",
    "proportion_interval",
    "threshold_intervals",
    "wilson",
    "withheld",
]

Interval = tuple[Floats, Floats]

COUNT_KEYS = ("tp", "fp", "fn", "tn", "flagged")
_CLASSES: tuple[tuple[Cell, ...], ...] = (("tp", "fn"), ("tn", "fp"))
_SUMS: dict[str, tuple[Cell, ...]] = {"flagged": ("tp", "fp"), "false_alarms": ("fp",), **{c: (c,) for c in CELLS}}
_MATRICES_AT_ONCE = 16  # keeps the draws in the processor's cache


def wilson(successes: ArrayLike, trials: ArrayLike) -> Interval:
    """Wilson's score interval; NaN where there are no trials."""
    successes, trials = floats(successes), floats(trials)
    middle = successes + Z95**2 / 2
    reach = Z95 * np.sqrt(np.maximum(ratio(successes * (trials - successes), trials), 0) + Z95**2 / 4)
    low, high = (middle - reach) / (trials + Z95**2), (middle + reach) / (trials + Z95**2)
    some = trials > 0
    return floats(np.where(some & (successes == 0), 0, low)), floats(np.where(some & (successes == trials), 1, high))


def proportion_interval(metric: Metric, counts: Counts) -> Interval:
    """Wilson's interval for a proportion of the registry. `counts` must be as observed."""
    if not metric.is_proportion:
        raise ValueError(f"{metric.key} is not a proportion.")
    return wilson(counts.sum_of(metric.above), counts.sum_of(metric.below))


def threshold_intervals(
    curve: Sweep,
    thresholds: ArrayLike,
    stakes: Stakes = EVEN_STAKES,
    keys: Iterable[str] | None = None,
    review_from: float | None = None,
) -> dict[str, Interval]:
    """Intervals in the shape of `thresholds`, for metrics and COUNT_KEYS; NaN where undefined or withheld."""
    shape, flat = np.shape(thresholds), np.ravel(thresholds)
    stated = curve.counts(flat, review_from)
    keys = tuple(metrics_for(stated) if keys is None else keys)
    if withheld(curve):
        return {key: (np.full(shape, math.nan), np.full(shape, math.nan)) for key in keys}
    seen, scale = observed(curve), Scale.of(curve)
    in_money = [key for key in keys if _needs_outcomes(key, stated, stakes)]
    found = _intervals(seen.counts(flat), stated, scale, stakes, tuple(key for key in keys if key not in in_money))
    if in_money:
        draws = (scale(redrawn_outcomes(seen, threshold, review_from)) for threshold in flat)
        ends = floats([[_ends(quantity(key, drawn, stakes)) for key in in_money] for drawn in draws])
        for key, both in zip(in_money, ends.reshape(len(flat), len(in_money), 2).transpose(1, 2, 0), strict=True):
            found[key] = _around(quantity(key, stated, stakes), (both[0], both[1]))
    return {key: (low.reshape(shape), high.reshape(shape)) for key, (low, high) in found.items()}


def _needs_outcomes(key: str, counts: Counts, stakes: Stakes) -> bool:
    """Whether the quantity rests on more than the four counts."""
    if key == "cost":
        return bool(counts.at_review or (counts.amounts and stakes.has_shares))
    return key == "reviewed" or bool(counts.amounts and key in ALL_METRICS and ALL_METRICS[key].needs == "amounts")


def _ends(draws: Floats) -> Floats:
    tail = CELL_DRAWS // 40
    return floats(np.sort(draws)[..., [tail - 1, -tail]])


def point_intervals(point: Point, keys: Iterable[str] = METRICS) -> dict[str, tuple[float, float]]:
    """The same for one matrix of observed cases, neither weighted nor restated; NaN if it cannot be one."""
    cells = floats(point.matrix)
    if not cells.any() or (cells % 1).any():
        return dict.fromkeys(keys, (math.nan, math.nan))
    counts = Counts.of(tn=[point.tn], fp=[point.fp], fn=[point.fn], tp=[point.tp])
    found = _intervals(counts, counts, Scale(point.tp + point.fn, point.tn + point.fp), point.stakes, tuple(keys))
    return {key: (low.item(), high.item()) for key, (low, high) in found.items()}


def _intervals(
    seen: Counts, stated: Counts, scale: Scale, stakes: Stakes, keys: tuple[str, ...]
) -> dict[str, Interval]:
    direct = {key: found for key in keys if (found := _by_wilson(key, seen, scale))}
    found_by_key = direct | _bootstrapped(seen, scale, stakes, [key for key in keys if key not in direct])
    return {key: _around(quantity(key, stated, stakes), found_by_key[key]) for key in keys}


def _around(estimate: Floats, interval: Interval) -> Interval:
    """Draws never reach an estimate at the end of its range, such as an F1 of 1. An undefined one makes both NaN."""
    return np.minimum(interval[0], estimate), np.maximum(interval[1], estimate)


def _by_wilson(key: str, seen: Counts, scale: Scale) -> Interval | None:
    """None where the quantity is not a binomial share of the cases seen, or a fixed multiple of one."""
    if key in _SUMS:
        return _count_interval(_SUMS[key], seen, scale)
    metric = ALL_METRICS[key]
    if key == "prevalence" and scale.fixed_prevalence:
        return np.full_like(seen.tp, math.nan), np.full_like(seen.tp, math.nan)  # assumed, not measured
    within_class = any(set(metric.below) == set(cells) for cells in _CLASSES)
    if metric.is_proportion and (within_class or not scale.fixed_prevalence):
        return proportion_interval(metric, seen)
    return None


def _count_interval(cells: tuple[Cell, ...], seen: Counts, scale: Scale) -> Interval | None:
    pools = zip(_CLASSES, (scale.positives, scale.negatives), strict=True)
    for pool, size in pools if scale.fixed_prevalence else [(CELLS, scale.total)]:
        if set(cells) <= set(pool):
            low, high = wilson(seen.sum_of(cells), seen.sum_of(pool))
            return low * size, high * size
    return None


def _bootstrapped(seen: Counts, scale: Scale, stakes: Stakes, keys: list[str]) -> dict[str, Interval]:
    ends = {key: np.empty((len(seen.tp), 2)) for key in keys}
    for start in range(0, len(seen.tp) if keys else 0, _MATRICES_AT_ONCE):
        part = slice(start, start + _MATRICES_AT_ONCE)
        draws = scale(redrawn_cells(Counts(seen.tn[part], seen.fp[part], seen.fn[part], seen.tp[part])))
        if seen.probability is not None:
            draws = replace(draws, probability=seen.probability[part, None])
        for key in keys:
            ends[key][part] = _ends(quantity(key, draws, stakes))
    return {key: (both[:, 0], both[:, 1]) for key, both in ends.items()}
