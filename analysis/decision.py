"""How far the best threshold can be trusted."""

from cutline.metrics import InputError
from cutline.metrics.goals import goal_values
from cutline.metrics.intervals import threshold_intervals
from cutline.metrics.stability import Stability, stability
from cutline.metrics.whatif import cost_ratio_range

from .core import Analysis

COST_TOLERANCE = 0.05


def stability_of(analysis: Analysis) -> Stability | str:
    """The band of equally good thresholds and the results to expect on new data, or why there are none."""
    goal, stakes, best = analysis.goal, analysis.settings.stakes, analysis.best
    if goal is None or best.shortfall:
        return best.shortfall

    def resample() -> Stability | str:
        try:
            return stability(analysis.curve, goal, stakes)
        except InputError as error:
            return str(error)

    return analysis.two_class.memo(("stability", analysis.curve, goal, stakes), resample)


def safe_cost_ratios(analysis: Analysis) -> tuple[float, float] | None:
    curve, threshold = analysis.curve, analysis.threshold
    key = ("cost ratios", curve, threshold)
    return analysis.two_class.memo(key, lambda: cost_ratio_range(curve, threshold, COST_TOLERANCE))


def is_at_best(analysis: Analysis) -> bool:
    """Whether the threshold in force flags the same cases as the one that meets the goal."""
    best = analysis.best
    if best.threshold is None or best.shortfall:
        return False
    return analysis.curve.at(best.threshold).matrix == analysis.point.matrix


def value_past_limit(analysis: Analysis) -> float | None:
    """The goal's quantity at the threshold in force, if that breaks the goal's limit."""
    goal = analysis.goal
    if goal is None or goal.bound is None:
        return None
    value = goal_values(goal, analysis.point.counts, analysis.settings.stakes)
    return None if goal.is_kept_by(value) else float(value)


def flagged_interval(analysis: Analysis, threshold: float) -> tuple[float, float]:
    low, high = threshold_intervals(analysis.curve, threshold, keys=["flagged"])["flagged"]
    return float(low), float(high)
