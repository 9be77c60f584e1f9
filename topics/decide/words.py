"""The sentences that the Decide page, the record and the reports share."""

import math

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.volume import dates_in_view
from cutline.components.formatting import (
    amount_text,
    apart_from,
    cases_text,
    counted,
    exact_text,
    interval_text,
    percent_text,
    threshold_text,
)
from cutline.components.live.captions import policy_text
from cutline.metrics.choosing.cautions import Breach, has_thin_evidence
from cutline.metrics.choosing.goal_forms import LIMITS, quantity_name
from cutline.metrics.counts import Cell
from cutline.metrics.over_time.months import length_in_months
from cutline.metrics.vocabulary import worded
from cutline.topics.calibration.view import fitting_words
from cutline.topics.threshold.notices import period, restatement

from .standing import (
    band_of,
    breaches_of,
    cost_sensitivity,
    ignores_band,
    is_held_out,
    reviews_too_many,
    stability_of,
)

RIGHT_REVIEWS = "Reviewers are assumed to decide rightly."
FLAGS_ALONE = "Recall and the cost count reviews; the other metrics judge the flags."
BAND_IGNORED = "That best takes no account of the review band. Give a review a cost, and both thresholds are chosen."
_PRICED: dict[Cell, str] = {
    "fp": "a false alarm costs",
    "fn": "a miss costs",
    "tp": "a catch earns",
    "tn": "a correct pass earns",
}


def goal_words(analysis: Analysis) -> str:
    goal, settings = analysis.goal, analysis.settings
    assert goal is not None
    words = goal.words
    if settings.review_limit is not None:
        words += f", reviewing at most {counted(settings.review_limit, 'case')}"
    if _has_limit_in_cases(analysis) and settings.volume:
        words += f" (of {amount_text(settings.volume)} a month)"
    return f"{words}{', within each group' if analysis.policy.group_cuts else ''}."


def _has_limit_in_cases(analysis: Analysis) -> bool:
    limits = analysis.goal.bounds if analysis.goal else ()
    return analysis.settings.review_limit is not None or any(not LIMITS[limit.key].is_share for limit in limits)


def part(view: Analysis) -> str:
    """Such as "test rows"."""
    return f"{view.part_words(view.report_on)} rows".strip()


def band_words(analysis: Analysis) -> str:
    """Or why there is no band."""
    stability, band, goal = stability_of(analysis), band_of(analysis), analysis.goal
    if isinstance(stability, str):
        return "" if analysis.best.shortfall else stability
    if goal is None or band is None or band[0] == band[1]:
        return ""
    subject = "best threshold" if goal.bound is None or goal.limits else "threshold that just keeps the limit"
    low, high = (threshold_text(end, analysis.sign) for end in band[:: analysis.sign])
    return f"With more data, the {subject} could lie anywhere from {low} to {high}."


def ignored_band_words(analysis: Analysis) -> str:
    return BAND_IGNORED if ignores_band(analysis) and analysis.policy.has_band else ""


def breach_words(analysis: Analysis, outcomes: Outcomes) -> list[str]:
    """A sentence for each limit that is broken on the rows reported on."""
    where = f" on the {part(analysis)}" if analysis.report_on else ""
    found = [
        _breach(each, policy_text(outcomes.policy, analysis.sign) + where)
        for each in breaches_of(analysis.goal, outcomes)
    ]
    if (most := analysis.settings.review_limit) is not None and reviews_too_many(analysis, outcomes):
        reviewed = _beside(outcomes.number("reviewed"), most, is_share=False) + ", "
        size = "in some group " if outcomes.policy.group_cuts else reviewed
        found.append(f"The number reviewed{where} is {size}above the limit of {amount_text(most)}.")
    return found


def _breach(breach: Breach, at: str) -> str:
    limit, form = breach.limit, LIMITS[breach.limit.key]
    assert limit.bound is not None
    opening = f"At {at}, the {quantity_name(limit.key)} is"
    if math.isnan(breach.value):
        return f"{opening} undefined, so its limit of {limit.bound_words} is not kept."
    value = _beside(breach.value, limit.bound, is_share=form.is_share)
    chance = {True: ": more than chance explains", False: ", though chance could explain that", None: ""}
    side = "below" if form.sign == ">=" else "above"
    return f"{opening} {value}, {side} the limit of {limit.bound_words}{chance[breach.is_beyond_chance]}."


def _beside(value: float, bound: float, *, is_share: bool) -> str:
    """With enough digits to be told from the bound."""
    text = percent_text if is_share else amount_text
    if text(value) != text(bound):
        return text(value)
    return f"{apart_from(100 * value, 100 * bound)}%" if is_share else apart_from(value, bound)


def has_thin_false_alarms(outcomes: Outcomes) -> bool:
    curve, thresholds, _ = outcomes.swept
    return has_thin_evidence(curve, thresholds.item())


def thin_evidence(analysis: Analysis, outcomes: Outcomes) -> str:
    if not has_thin_false_alarms(outcomes):
        return ""
    low, high = outcomes.intervals(["flagged"])["flagged"]
    could_be = interval_text((low.item(), high.item()), "flagged")
    return (
        f"The false alarms are estimated from just {amount_text(outcomes.as_observed.number('fp'))} in the "
        f"data, where each “{analysis.names[0]}” case stands for {amount_text(outcomes.multipliers.negatives)}."
        + (f" The number flagged{period(analysis)} could be {could_be}." if could_be else "")
    )


def sensitivity_words(analysis: Analysis) -> str:
    found, stakes = cost_sensitivity(analysis), analysis.settings.stakes
    if found is None:
        return ""
    where = f" on the {part(analysis.chosen_on)}" if is_held_out(analysis) else ""
    subject = f"Threshold {threshold_text(analysis.policy.cut.flag_from, analysis.sign)}{where} is"
    if found.safe is None:
        return f"{subject} not among the cheapest, whatever a miss costs."
    low, high = found.safe
    if math.isinf(high) and not low:
        return f"{subject} among the cheapest, whatever a miss costs."
    span = f"at least {amount_text(low)}" if math.isinf(high) else f"{amount_text(low)} to {amount_text(high)}"
    if stakes.has_shares:
        only = "" if low <= 1 <= high else "only "
        return f"{subject} among the cheapest {only}if misses cost {span} times what is stated."
    sentence = f"{subject} among the cheapest if one miss is as bad as {span} false alarms."
    if not analysis.settings.has_costs or math.isnan(found.stated):
        return sentence
    earnings = ", counting the earnings that each loses" if stakes.value_tp or stakes.value_tn else ""
    return f"{sentence} The stated costs make that {amount_text(found.stated)}{earnings}."


def cost_words(analysis: Analysis) -> str:
    settings = analysis.settings
    prices = {cell: settings.stakes.price(cell) for cell in _PRICED}
    terms = [
        f"{_PRICED[cell]} {price.words(settings.unit)}"
        for cell, price in prices.items()
        if any(price) or cell in ("fp", "fn")
    ]
    if settings.cost_review is not None:
        terms.append(f"a review costs {exact_text(settings.cost_review)} {settings.unit}".strip())
    elif analysis.policy.has_band:
        terms.append("a review is free, as no cost was given")
    return f"Each time, {'; '.join(terms)}."


def assumptions(analysis: Analysis) -> list[str]:
    settings, seen = analysis.settings, analysis.two_class.curve
    split, premise = analysis.predictions.split, "Future cases resemble these, and the model was not trained on them."
    if split and set(split.training) & set(analysis.report_on or split.training):
        premise = "Future cases resemble these. They include training rows, which flatter the model."
    found = [premise, restatement(analysis)]
    if analysis.population.prevalence is None:
        found.append(f"{percent_text(seen.prevalence)} of cases are “{analysis.names[1]}”, as in the data.")
    if settings.has_costs:
        found.append(cost_words(analysis))
    if analysis.policy.has_band:
        found.append(f"{RIGHT_REVIEWS} {worded(FLAGS_ALONE)}")
    if settings.goal == "fbeta":
        found.append(worded(f"Recall counts {exact_text(settings.beta)} times as much as precision."))
    found += [sizes_differ(analysis), fitting_words(analysis), thin_evidence(analysis, analysis.outcomes)]
    found += [sensitivity_words(analysis) if settings.has_costs else ""]
    return [sentence for sentence in found if sentence]


def sizes_differ(analysis: Analysis) -> str:
    """A limit in cases means another share of each part, and is easily taken for one month's."""
    view = analysis.chosen_on
    if not (_has_limit_in_cases(analysis) and view.rows) or analysis.settings.volume:
        return ""
    if math.isclose(view.curve.total, analysis.curve.total):
        months = round(length_in_months(dates_in_view(view)) or 0)
        advice = "For one month's, give the cases a month."
        return f"A limit in cases is for all {months} months together. {advice}" if months > 1 else ""
    return (
        f"A limit in cases applies to the {counted(view.curve.total, 'case')} of the {part(view)}, and the "
        f"{part(analysis)} have {cases_text(analysis.curve.total)}. Give the cases a month to put both on one scale."
    )
