"""How far the best threshold can be trusted, and how the one in force stands to the goal."""

from typing import NamedTuple

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import kept
from cutline.analysis.optimum import Aim
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.two_class import TwoClass
from cutline.metrics import InputError, Stakes, Sweep
from cutline.metrics.choosing.cautions import Breach, breaches, has_too_many_reviews
from cutline.metrics.choosing.goal_forms import LIMITS, Goal
from cutline.metrics.counts import EVEN_STAKES
from cutline.metrics.curves.restating import multiplied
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


def ignores_band(analysis: Analysis) -> bool:
    """Whether a review band that is set by hand would change the goal's quantity, unknown to the search."""
    return analysis.goal is not None and analysis.goal.key == "cost" and analysis.settings.most_reviews is None


def stability_of(analysis: Analysis) -> Stability | str:
    """The band of plausible thresholds and the results to expect on new data, or why there are none."""
    if analysis.goal is None or analysis.best.shortfall:
        return analysis.best.shortfall
    return _resampled(analysis.chosen_on.two_class, analysis.aim)


@kept
def _resampled(cases: TwoClass, aim: Aim) -> Stability | str:
    try:
        return stability(multiplied(cases.curve, aim.multipliers), aim.goal, aim.stakes, aim.most_reviews)
    except InputError as error:
        return str(error)


def expected_of(analysis: Analysis) -> dict[str, float] | None:
    """Cross-validated results of the best threshold. Rows that were held out show them directly."""
    if is_held_out(analysis) or analysis.policy.group_cuts:
        return None
    found = stability_of(analysis)
    return None if isinstance(found, str) else found.expected


def band_of(analysis: Analysis) -> tuple[float, float] | None:
    found = stability_of(analysis)
    return None if isinstance(found, str) or analysis.policy.group_cuts else found.band


def cost_sensitivity(analysis: Analysis) -> CostSensitivity | None:
    """On the rows chosen on. None where it is not one threshold, free of limits, that sets the cost."""
    view, stakes, goal, policy = analysis.chosen_on, analysis.settings.stakes, analysis.goal, analysis.policy
    if (goal and goal.limits) or analysis.has_reviews or policy.group_cuts or not view.rows:
        return None
    safe = _safe_ratios(view.two_class, view.curve, policy.cut.flag_from, stakes if stakes.has_shares else EVEN_STAKES)
    return CostSensitivity(1 if stakes.has_shares else cost_ratio(stakes), safe)


@kept
def _safe_ratios(_: TwoClass, curve: Sweep, threshold: float, stakes: Stakes) -> tuple[float, float] | None:
    return cost_ratio_range(curve, threshold, COST_TOLERANCE, stakes)


def at_best(analysis: Analysis) -> Outcomes | None:
    """What the goal's choice does to the rows reported on."""
    best = analysis.best_policy
    return analysis.outcomes_at(best) if best else None


def is_at_best(analysis: Analysis) -> bool:
    """Whether the policy in force has the outcomes of the one that meets the goal, on both sets of rows."""
    best = analysis.best_policy
    if best is None or (analysis.best.shortfall and not best.group_cuts):
        return False
    return all(
        view.outcomes_at(best).point.outcomes == view.outcomes_at(analysis.policy).point.outcomes
        for view in (analysis, analysis.chosen_on)
    )


def breaches_of(goal: Goal | None, outcomes: Outcomes) -> list[Breach]:
    """The limits that are broken. One in cases holds within each group that has its own cut, and not of their sum."""
    if goal is None:
        return []
    curve, thresholds, review_from = outcomes.swept
    found = breaches(curve, goal, thresholds.item(), review_from)
    return [each for each in found if LIMITS[each.limit.key].is_share or not outcomes.policy.group_cuts]


def reviews_too_many(analysis: Analysis, outcomes: Outcomes) -> bool:
    each = outcomes.by(analysis.grouping.categories) if outcomes.policy.group_cuts else outcomes
    return bool(has_too_many_reviews(each.counts, analysis.settings.review_limit).any())
