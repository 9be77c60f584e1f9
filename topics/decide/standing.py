"""How far the best threshold can be trusted, and how the one in force stands to the goal."""

import math
from typing import NamedTuple

from cutline.analysis.analysis import Analysis
from cutline.analysis.grouping import policy_of
from cutline.analysis.optimum import chooses_review
from cutline.metrics import InputError, Point
from cutline.metrics.cautions import Breach, breaches
from cutline.metrics.counts import EVEN_STAKES
from cutline.metrics.stability import Stability, stability
from cutline.metrics.whatif import cost_ratio, cost_ratio_range

COST_TOLERANCE = 0.05


class CostSensitivity(NamedTuple):
    """In false alarms to a miss or, where costs are shares of amounts, in multiples of the stated cost of a miss."""

    stated: float
    safe: tuple[float, float] | None  # None where the threshold is near the least cost at no price


def is_held_out(analysis: Analysis) -> bool:
    """Whether results are reported on other rows than the goal is chosen on."""
    return analysis.chosen_on is not analysis


def is_per_group(analysis: Analysis) -> bool:
    return bool(policy_of(analysis).by_group)


def ignores_band(analysis: Analysis) -> bool:
    """Whether a review band that is set by hand would change the goal's quantity, unknown to the search."""
    return analysis.goal is not None and analysis.goal.key == "cost" and not chooses_review(analysis.settings)


def stability_of(analysis: Analysis) -> Stability | str:
    """The band of plausible thresholds and the results to expect on new data, or why there are none."""
    goal, best, settings = analysis.goal, analysis.best, analysis.settings
    if goal is None or best.shortfall:
        return best.shortfall
    view = analysis.chosen_on
    limit = math.inf if settings.review_limit is None else settings.review_limit
    most_reviews = limit if chooses_review(settings) else None

    def resample() -> Stability | str:
        try:
            return stability(view.curve, goal, settings.stakes, most_reviews)
        except InputError as error:
            return str(error)

    return view.two_class.memo(("stability", view.curve, goal, settings.stakes, most_reviews), resample)


def expected_of(analysis: Analysis) -> dict[str, float] | None:
    """Cross-validated results of the best threshold. Rows that were held out show them directly."""
    if is_held_out(analysis) or is_per_group(analysis):
        return None
    found = stability_of(analysis)
    return None if isinstance(found, str) else found.expected


def band_of(analysis: Analysis) -> tuple[float, float] | None:
    found = stability_of(analysis)
    return None if isinstance(found, str) or is_per_group(analysis) else found.band


def cost_sensitivity(analysis: Analysis) -> CostSensitivity | None:
    """On the rows chosen on. None where it is not one threshold, free of limits, that sets the cost."""
    view, stakes, goal = analysis.chosen_on, analysis.settings.stakes, analysis.goal
    is_confined = bool(goal and goal.limits) or analysis.review_from is not None or chooses_review(analysis.settings)
    if is_confined or not view.rows or is_per_group(analysis):
        return None
    curve, threshold, priced = view.curve, analysis.threshold, stakes if stakes.has_shares else EVEN_STAKES
    key = ("cost ratios", curve, threshold, priced)
    safe = view.two_class.memo(key, lambda: cost_ratio_range(curve, threshold, COST_TOLERANCE, priced))
    return CostSensitivity(1 if stakes.has_shares else cost_ratio(stakes), safe)


def at_best(analysis: Analysis, view: Analysis | None = None) -> Point | None:
    """What the goal's choice does to the rows of `view`, which are those reported on unless it is given."""
    best = analysis.best
    if best.threshold is None:
        return None
    return (view or analysis).curve.at(best.threshold, analysis.settings.stakes, best.review_from)


def is_at_best(analysis: Analysis) -> bool:
    """Whether the thresholds in force treat each case as those that meet the goal do, on both sets of rows."""
    if analysis.best.shortfall:
        return False

    def is_same(view: Analysis) -> bool:
        review_from = None if analysis.best.review_from is None else analysis.review_from
        best = at_best(analysis, view)
        return best is not None and best.outcomes == view.curve.at(analysis.threshold, review_from=review_from).outcomes

    return is_same(analysis) and is_same(analysis.chosen_on)


def breaches_at(analysis: Analysis, threshold: float) -> list[Breach]:
    """The limits that this threshold breaks on the rows reported on; none where each group has its own."""
    goal = analysis.goal
    return [] if goal is None or is_per_group(analysis) else breaches(analysis.curve, goal, threshold)
