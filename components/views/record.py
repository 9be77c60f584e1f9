"""The decision record: one page that a manager can sign."""

import math

from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.decision import (
    COST_TOLERANCE,
    flagged_interval,
    is_at_best,
    safe_cost_ratios,
    stability_of,
    value_past_limit,
)
from cutline.analysis.rows import OUTCOMES
from cutline.metrics.groups import FEWEST_TO_JUDGE
from cutline.metrics.intervals import withheld
from cutline.metrics.registry import METRICS

from ..formatting import amount_text, apart_from, counted, exact_text, interval_text, percent_text, text_by_key
from ..markup import render
from .rule import rule
from .steering import period, restatement


def key_results(analysis: Analysis) -> list[str]:
    """The scores that bear on this goal."""
    goal, keys = analysis.goal, ["recall", "precision", "fpr", "flagged_share"]
    keys += ["cost"] if analysis.settings.has_costs else []
    return list(dict.fromkeys([goal.key, *keys] if goal and goal.key in METRICS else keys))


def record(analysis: Analysis) -> Markup:
    stability, at_best = stability_of(analysis), is_at_best(analysis)
    return render(
        "record",
        analysis=analysis,
        names=analysis.names,
        outcomes=OUTCOMES,
        period=period(analysis),
        keys=key_results(analysis),
        intervals=analysis.intervals,
        is_at_best=at_best,
        band=band_words(analysis),
        broken_limit=broken_limit(analysis),
        flagged_interval=flagged_interval(analysis, analysis.threshold),
        stability=stability if at_best and not isinstance(stability, str) else None,
        assumptions=assumptions(analysis),
        rule=rule(analysis),
    )


def assumptions(analysis: Analysis) -> list[str]:
    settings, seen = analysis.settings, analysis.two_class.curve
    found = ["Future cases resemble these, and the model was not trained on them.", restatement(analysis)]
    if settings.prevalence is None:
        found.append(f"{percent_text(seen.prevalence)} of cases are “{analysis.names[1]}”, as in the data.")
    if settings.has_costs:
        amounts = [
            f"a false alarm costs {_money(settings.cost_fp, settings.unit)}",
            f"a miss costs {_money(settings.cost_fn, settings.unit)}",
            *([f"a catch earns {_money(settings.value_tp, settings.unit)}"] if settings.value_tp else []),
            *([f"a correct pass earns {_money(settings.value_tn, settings.unit)}"] if settings.value_tn else []),
        ]
        found.append(f"Each time, {'; '.join(amounts)}.")
    if settings.goal == "fbeta":
        found.append(f"Recall counts {exact_text(settings.beta)} times as much as precision.")
    found += [thin_evidence(analysis, analysis.threshold), withheld(seen) or ""]
    found += [cost_sensitivity(analysis)] if settings.has_costs else []
    return [sentence for sentence in found if sentence]


def thin_evidence(analysis: Analysis, threshold: float) -> str:
    """Restating can blow a handful of rows up into thousands of cases."""
    seen, stated = analysis.two_class.curve, analysis.curve
    false_alarms = seen.at(threshold).fp
    if seen.weighted or false_alarms >= FEWEST_TO_JUDGE or stated.negatives.scale <= 1:
        return ""
    return (
        f"The false alarms are estimated from just {amount_text(false_alarms)} in the data, where each "
        f"“{analysis.names[0]}” case stands for {amount_text(stated.negatives.scale)}. The number "
        f"flagged{period(analysis)} could be {interval_text(flagged_interval(analysis, threshold), 'flagged')}."
    )


def band_words(analysis: Analysis) -> str:
    """Or why there is no band."""
    stability, goal = stability_of(analysis), analysis.goal
    if isinstance(stability, str):
        return "" if analysis.best.shortfall else stability
    low, high = map(exact_text, stability.band)
    if low == high:
        return ""
    if goal and goal.bound is not None:
        return f"With more data, the threshold that just keeps the limit could lie from {low} to {high}."
    return f"The data cannot tell thresholds from {low} to {high} from the best."


def broken_limit(analysis: Analysis) -> str:
    goal, value = analysis.goal, value_past_limit(analysis)
    if goal is None or goal.bound is None or value is None:
        return ""
    shown, limit = (text_by_key(number, goal.key) for number in (value, goal.bound))
    if shown == limit:
        shown, limit = apart_from(value, goal.bound), exact_text(goal.bound)
    return f"It breaks the goal's limit: {shown} against {limit}."


def cost_sensitivity(analysis: Analysis) -> str:
    ratios = safe_cost_ratios(analysis)
    subject = f"Threshold {exact_text(analysis.threshold)}"
    margin = f"within {percent_text(COST_TOLERANCE)} of the least cost"
    if ratios is None:
        return f"{subject} is not {margin} at any price for the two mistakes: another threshold always does better."
    low, high = ratios
    if math.isinf(high):
        span = f"at least {counted(low, 'false alarm')}" if low else "any number of false alarms"
    else:
        span = f"{amount_text(low)} to {counted(high, 'false alarm')}"
    return f"{subject} stays {margin} while one miss costs as much as {span}."


def _money(amount: float, unit: str) -> str:
    return f"{exact_text(amount)} {unit}".strip()
