"""How far to trust a chosen threshold: which others are as good, and what it should give on new data."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .bands import band
from .counts import EVEN_STAKES, Stakes
from .errors import InputError
from .goal_forms import Goal, quantity
from .goals import best_threshold
from .intervals import COUNT_KEYS
from .new_data import expected_counts
from .ranked import Ranked, in_units_of
from .registry import METRICS
from .resampling import Histogram, Scale, observed, quantile_scores, scores_at, withheld
from .sweeps import Sweep

_SPREAD = 200  # thresholds taken from all over the positives
_NEARBY = 100  # and from each side of the best one


@dataclass(frozen=True)
class Stability:
    band: tuple[float, float]  # the thresholds that the data cannot tell from the best
    expected: dict[str, float]  # on new data, by the keys of METRICS and COUNT_KEYS


def stability(curve: Sweep, goal: Goal, stakes: Stakes = EVEN_STAKES) -> Stability:
    if reason := withheld(curve):
        raise InputError(reason)
    best = best_threshold(curve, goal, stakes)
    seen = observed(curve)
    if min(seen.positives.total, seen.negatives.total) < 2:
        raise InputError("How stable the threshold is cannot be told from fewer than two cases of each class.")
    table = _table_around(seen, best)
    expected = expected_counts(table, Scale.of(curve), goal, stakes)
    return Stability(
        band(curve, table, best, goal, stakes),
        {key: float(quantity(key, expected, stakes)) for key in (*METRICS, *COUNT_KEYS)},
    )


def _table_around(seen: Sweep, best: float) -> Histogram:
    """Finest near the best threshold, where its rivals are. Optima lie at positives' scores, so they get most."""
    cuts = [quantile_scores(seen.positives, _SPREAD), _nearby(seen.positives, best, _NEARBY)]
    cuts += [quantile_scores(seen.negatives, _SPREAD // 4), _nearby(seen.negatives, best, _NEARBY // 4)]
    return Histogram.of(seen, *cuts, in_units_of(seen.span, [best if best <= seen.span[1] else np.inf]))


def _nearby(side: Ranked, threshold: float, size: int) -> Array:
    steps = np.rint(np.geomspace(1, side.total, size))
    return scores_at(side, side.total - side.at_least(threshold) + np.concatenate([-steps, steps - 1]))
