"""How far to trust a chosen threshold: which others are as good, and what it should give on new data."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .choosing.bands import band
from .choosing.goal_forms import Goal, as_read
from .choosing.new_data import expected_counts
from .counts import EVEN_STAKES, Stakes
from .curves.ranked import Ranked, in_units_of
from .curves.sweeps import Sweep
from .errors import InputError
from .goals import best_threshold
from .inference.resampling import Histogram, observed, quantile_scores, scores_at
from .intervals import COUNT_KEYS
from .registry import metrics_for
from .review import best_thresholds

_SPREAD = 200  # thresholds taken from all over the positives
_NEARBY = 100  # and from each side of the best one


@dataclass(frozen=True)
class Stability:
    band: tuple[float, float] | None  # where the population's best threshold may lie; None for a pair of thresholds
    expected: dict[str, float]  # on new data, by the keys of the metrics and COUNT_KEYS, and `reviewed` for a pair


def stability(curve: Sweep, goal: Goal, stakes: Stakes = EVEN_STAKES, most_reviews: float | None = None) -> Stability:
    """With `most_reviews`, which may be inf, the goal chooses both thresholds."""
    is_pair = most_reviews is not None
    best = best_thresholds(curve, goal, stakes, most_reviews) if is_pair else (best_threshold(curve, goal, stakes),)
    seen = observed(curve)
    if min(side.total for side in _counted(seen)) < 2:
        raise InputError("How stable the threshold is cannot be told from fewer than two cases of each class.")
    table = table_around(seen, best)
    expected = expected_counts(curve, table, goal, stakes, most_reviews)
    keys = (*metrics_for(expected), *COUNT_KEYS, *(["reviewed"] if is_pair else []))
    return Stability(
        None if is_pair else band(curve, table, best[0], goal, stakes),
        {key: float(as_read(key, expected, stakes)) for key in keys},
    )


def _counted(seen: Sweep) -> tuple[Ranked, Ranked]:
    """The positives and the negatives in whole cases or else in rows, since weights can be in any unit."""
    if seen.is_independent:
        return seen.positives, seen.negatives
    return Ranked(seen.positives.scores), Ranked(seen.negatives.scores)


def table_around(seen: Sweep, best: tuple[float, ...]) -> Histogram:
    """Finest near the best thresholds, where their rivals are. Optima lie at positives' scores, so they get most."""
    positives, negatives = _counted(seen)
    cuts = [quantile_scores(positives, _SPREAD), quantile_scores(negatives, _SPREAD // 4)]
    for threshold in best:
        cuts += [_nearby(positives, threshold, _NEARBY), _nearby(negatives, threshold, _NEARBY // 4)]
    return Histogram.of(seen, *cuts, in_units_of(seen.span, [_lowest_flagged(seen, threshold) for threshold in best]))


def _lowest_flagged(seen: Sweep, threshold: float) -> float:
    """A shortened threshold lies between two scores, where a cut would pass for a threshold of its own."""
    flagged = (side.scores[int(side.ranks(threshold)) :] for side in (seen.positives, seen.negatives))
    return min((float(scores[0]) for scores in flagged if len(scores)), default=np.inf)


def _nearby(side: Ranked, threshold: float, size: int) -> Array:
    steps = np.rint(np.geomspace(1, max(side.total, 1), size))
    return scores_at(side, side.total - side.at_least(threshold) + np.concatenate([-steps, steps - 1]))
