"""95% intervals for the metrics of a confusion matrix. They rest on the cases seen, however the curve is restated."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from operator import itemgetter

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Floats, floats, ratio
from .choosing.goal_forms import quantity
from .counts import CELLS, EVEN_STAKES, Cell, Counts, Stakes
from .curves.sweeps import Sweep
from .inference.curve_intervals import auc_caution, curve_intervals
from .inference.distributions import Z95
from .inference.effective import cell_units, effective_share, stretches
from .inference.jackknife import left_out, standard_error
from .inference.outcome_draws import redrawn_outcomes
from .inference.proportions import wilson
from .inference.resampling import CELL_DRAWS, Scale, observed, redrawn_cells
from .registry import ALL_METRICS, metrics_for

__all__ = [
    "COUNT_KEYS",
    "Z95",
    "auc_caution",
    "curve_intervals",
    "threshold_intervals",
    "wilson",
]

Interval = tuple[Floats, Floats]
Cells = tuple[Cell, ...]
Share = Callable[[Cells, Cells], tuple[Floats, Floats]]  # the hits and trials of some cells among others

COUNT_KEYS = ("tp", "fp", "fn", "tn", "flagged")
_CLASSES: tuple[tuple[Cell, ...], ...] = (("tp", "fn"), ("tn", "fp"))
_SUMS: dict[str, tuple[Cell, ...]] = {"flagged": ("tp", "fp"), "false_alarms": ("fp",), **{c: (c,) for c in CELLS}}
_MATRICES_AT_ONCE = 16  # keeps the draws in the processor's cache


def threshold_intervals(
    curve: Sweep,
    thresholds: ArrayLike,
    stakes: Stakes = EVEN_STAKES,
    keys: Iterable[str] | None = None,
    review_from: float | None = None,
) -> dict[str, Interval]:
    """Intervals in the shape of `thresholds`, for metrics and COUNT_KEYS; NaN where undefined."""
    shape, flat = np.shape(thresholds), np.ravel(thresholds)
    stated = curve.counts(flat, review_from)
    keys = tuple(metrics_for(stated) if keys is None else keys)
    seen, scale = observed(curve), Scale.of(curve)
    in_money = [key for key in keys if _needs_outcomes(key, stated, stakes)]
    in_cases = [key for key in keys if key not in in_money]
    if curve.is_independent:
        found = _of_independent(seen.counts(flat), scale, stakes, in_cases)
    else:
        found = _of_sample(curve, flat, stakes, in_cases)
    found |= _of_outcomes(curve, flat, review_from, stakes, in_money)
    around = {key: _around(quantity(key, stated, stakes), found[key]) for key in (*in_cases, *in_money)}
    return {key: (low.reshape(shape), high.reshape(shape)) for key, (low, high) in around.items()}


def _needs_outcomes(key: str, counts: Counts, stakes: Stakes) -> bool:
    """Whether the quantity rests on more than the four counts."""
    if key == "cost":
        return bool(counts.at_review or (counts.amounts and stakes.has_shares))
    return key == "reviewed" or bool(counts.amounts and key in ALL_METRICS and ALL_METRICS[key].needs == "amounts")


def _ends(draws: Floats) -> Floats:
    tail = CELL_DRAWS // 40
    return floats(np.sort(draws)[..., [tail - 1, -tail]])


def _of_independent(seen: Counts, scale: Scale, stakes: Stakes, keys: list[str]) -> dict[str, Interval]:
    def share(cells: Cells, among: Cells) -> tuple[Floats, Floats]:
        return seen.sum_of(cells), seen.sum_of(among)

    direct = {key: found for key in keys if (found := _by_wilson(key, share, scale))}
    return direct | _bootstrapped(seen, scale, stakes, [key for key in keys if key not in direct])


def _of_sample(curve: Sweep, thresholds: Array, stakes: Stakes, keys: list[str]) -> dict[str, Interval]:
    """The same methods, on the effective cases of weighted or clustered rows."""

    def share(cells: Cells, among: Cells) -> tuple[Floats, Floats]:
        others = [cell for cell in among if cell not in cells]
        return effective_share(curve, stretches(cells, thresholds), stretches(others, thresholds))

    scale = Scale.of(curve)
    direct = {key: found for key in keys if (found := _by_wilson(key, share, scale))}
    if not (rest := [key for key in keys if key not in direct]):
        return direct
    seen, units = observed(curve).counts(thresholds), cell_units(observed(curve), thresholds)
    drawn = _bootstrapped(seen, scale, stakes, rest, units)
    if curve.is_clustered:
        for key, inflation in _inflations(curve, thresholds, None, stakes, drawn).items():
            drawn |= _bootstrapped(seen, scale, stakes, [key], units.mapped(partial(np.multiply, inflation)))
    return direct | drawn


def _of_outcomes(
    curve: Sweep, thresholds: Array, review_from: float | None, stakes: Stakes, keys: list[str]
) -> dict[str, Interval]:
    seen, scale = observed(curve), Scale.of(curve)

    def drawn(wanted: list[str], inflations: Floats) -> dict[str, Interval]:
        ends = np.empty((len(wanted), len(thresholds), 2))
        for place, (threshold, inflation) in enumerate(zip(thresholds, inflations, strict=True)):
            draws = scale(redrawn_outcomes(seen, threshold, review_from, inflation))
            ends[:, place] = [_ends(quantity(key, draws, stakes)) for key in wanted]
        return {key: (both[:, 0], both[:, 1]) for key, both in zip(wanted, ends, strict=True)}

    found = drawn(keys, np.ones(len(thresholds))) if keys else {}
    if found and not curve.is_independent:
        for key, inflation in _inflations(curve, thresholds, review_from, stakes, found).items():
            found |= drawn([key], inflation)
    return found


def _inflations(
    curve: Sweep, thresholds: Array, review_from: float | None, stakes: Stakes, drawn: dict[str, Interval]
) -> dict[str, Floats]:
    """How many times larger the units must be, for these intervals to be as wide as the jackknife's."""
    stated, replicates = curve.counts(thresholds, review_from), left_out(curve, thresholds, review_from)
    found = {}
    for key, (low, high) in drawn.items():
        estimate, without_each = quantity(key, stated, stakes), quantity(key, replicates, stakes)
        # Where one bucket holds a whole cell, the unseen units have made the interval wide already.
        error = standard_error(estimate, np.where(np.isnan(without_each), estimate, without_each), curve)
        found[key] = np.fmax(ratio(2 * Z95 * error, high - low) ** 2, 1)
    return found


def _around(estimate: Floats, interval: Interval) -> Interval:
    """Draws never reach an estimate at the end of its range, such as an F1 of 1. An undefined one makes both NaN."""
    return np.minimum(interval[0], estimate), np.maximum(interval[1], estimate)


def _by_wilson(key: str, share: Share, scale: Scale) -> Interval | None:
    """None where the quantity is not a binomial share of the cases seen, or a fixed multiple of one."""
    if key in _SUMS:
        return _count_interval(_SUMS[key], share, scale)
    metric = ALL_METRICS[key]
    if key == "prevalence" and scale.fixed_prevalence:
        return floats(math.nan), floats(math.nan)  # assumed, not measured
    within_class = any(set(metric.below) == set(cells) for cells in _CLASSES)
    if metric.is_proportion and (within_class or not scale.fixed_prevalence):
        return wilson(*share(metric.above, metric.below))
    return None


def _count_interval(cells: Cells, share: Share, scale: Scale) -> Interval | None:
    pools = zip(_CLASSES, (scale.positives, scale.negatives), strict=True)
    for pool, size in pools if scale.fixed_prevalence else [(CELLS, scale.total)]:
        if set(cells) <= set(pool):
            low, high = wilson(*share(cells, pool))
            return low * size, high * size
    return None


def _bootstrapped(
    seen: Counts, scale: Scale, stakes: Stakes, keys: list[str], units: Counts | None = None
) -> dict[str, Interval]:
    ends = {key: np.empty((len(seen.tp), 2)) for key in keys}
    for start in range(0, len(seen.tp) if keys else 0, _MATRICES_AT_ONCE):
        part = slice(start, start + _MATRICES_AT_ONCE)
        draws = scale(redrawn_cells(seen.mapped(itemgetter(part)), units and units.mapped(itemgetter(part))))
        if seen.probability is not None:
            draws = replace(draws, probability=seen.probability[part, None])
        for key in keys:
            ends[key][part] = _ends(quantity(key, draws, stakes))
    return {key: (both[:, 0], both[:, 1]) for key, both in ends.items()}
