"""A check in words: the goal, then what changed, then what to do."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.class_names import spoken_name
from cutline.analysis.decision_file import SavedDecision
from cutline.components.formatting import amount_text, cases_text, percent_text, threshold_text
from cutline.metrics.over_time.goal_check import Bound, LimitCheck
from cutline.metrics.over_time.shift import COST, WITH_REVIEWS, is_worse, verdict
from cutline.metrics.registry import ALL_METRICS
from cutline.metrics.vocabulary import in_sentence, worded

from .changes import ThenNow
from .checks import Check

STANDINGS = {True: "met", False: "missed", None: "too early"}
_HEADLINES = {
    True: "The goal is met.",
    False: "The goal is missed.",
    None: "It is too early to say if the goal is met.",
}
_NOUNS = {"flagged": "Cases flagged", "false_alarms": "False alarms", "reviewed": "Cases reviewed"}


def described(key: str) -> tuple[str, str]:
    """A metric's name and meaning."""
    if key == COST:
        return "Cost per case", "At the decision's own costs"
    if key == WITH_REVIEWS:
        return worded("Recall with reviews"), "Positives that are flagged or go to review"
    return ALL_METRICS[key].name, ALL_METRICS[key].meaning


def goal_words(found: ThenNow) -> str:
    """Empty for a goal without a limit, which can be neither met nor missed."""
    check = found.check
    if not check.limits:
        return ""
    if check.met and is_worse(found.shifts):
        return "The goal is met, but the results are worse than they were."
    is_narrow = check.met is False and not _is_clear_miss(check)
    return "The goal is missed, though by no more than chance." if is_narrow else _HEADLINES[check.met]


def _is_clear_miss(check: Check) -> bool:
    return any(each.met is False and each.beyond_chance for each in check.limits)


def limit_name(limit: Bound) -> str:
    return _NOUNS.get(limit.key) or ALL_METRICS[limit.key].name


def bound_text(limit: Bound) -> str:
    bound = f"{limit.bound:,.10g}" if limit.is_count else f"{100 * limit.bound:.10g}%"
    return f"at {'least' if limit.is_floor else 'most'} {bound}"


def limit_value(each: LimitCheck) -> str:
    """With enough digits that a near miss does not read as the limit."""
    if each.value is None:
        return "not known"
    scale, decimals, sign = (1, 0, "") if each.limit.is_count else (100, 1, "%")
    is_kept = each.limit.is_kept_by(each.value)
    while decimals < 9 and each.limit.is_kept_by(round(scale * each.value, decimals) / scale) != is_kept:
        decimals += 1
    return f"{scale * each.value:,.{decimals}f}".removesuffix(".0") + sign


def limit_words(each: LimitCheck, check: Check) -> str:
    is_monthly = each.limit.is_count and bool(check.months or check.volume)
    whole = {month.name: month.is_whole for month in check.months}
    when = " a month" * is_monthly
    if each.period:
        when = f" in {each.period}" + " so far" * (not whole[each.period])
        when += f", the highest of {len(whole)} months" * (len(whole) > 1 and each.met is not None)
    standing = STANDINGS[each.met].capitalize()
    if each.met is not None and not each.beyond_chance:
        standing += ", though close to the limit" if each.met else ", though by no more than chance"
    value = "not known yet" if each.value is None else limit_value(each) + when
    return f"{limit_name(each.limit)}: {value}, against {bound_text(each.limit)}{' a month' * is_monthly}. {standing}."


def basis_words(found: ThenNow) -> str:
    check, stated = found.check, found.saved.goal.get("prevalence")
    if check.kind == "sample":
        volume = f" and {amount_text(check.volume)} cases a month" if check.volume else ""
        return (
            f"This is a sample like the decision's, so the limits are restated to {percent_text(stated or 0)} "
            f"positives{volume}. Then and now are as observed."
        )
    words = "The numbers are as observed."
    if check.results.is_weighted:
        words = "The numbers are estimates, from weighted rows."
    if check.volume:
        words = f"Limits in cases are for {amount_text(check.volume)} cases a month. The rest is as observed."
    if check.kind == "population":
        words += worded(
            " The decision was made on a sample with another share of positives, so only recall is compared."
        )
    return words


def _sign(saved: SavedDecision) -> int:
    return -1 if saved.policy.form == "negated" and not saved.policy.recalibration else 1


def policy_words(saved: SavedDecision) -> str:
    policy = saved.policy
    plain = spoken_name(policy.positive, str(saved.roles.get("truth", "")))
    positive, sign = dict(saved.rows.get("called", ())).get(policy.positive, plain), _sign(saved)
    test = f"{policy.score[1:]} ≤" if sign < 0 else f"{'recalibrated ' * bool(policy.recalibration)}{policy.score} ≥"
    threshold = "each group's own threshold" if policy.by_group else threshold_text(policy.threshold, sign)
    review = "" if policy.review_from is None else f", and review from {threshold_text(policy.review_from, sign)}"
    return f"Flag as “{positive}” when {test} {threshold}{review}"


def drift_words(found: ThenNow) -> str:
    if not (drift := found.drift) or (found.check.has_truths and not drift.changed):
        return ""
    if not drift.changed:
        return f"The scores show no notable drift (PSI {drift.psi:.2f})."
    sign = _sign(found.saved)
    return (
        f"The scores have drifted (PSI {drift.psi:.2f}): {percent_text(drift.now)} of cases score "
        f"at {'most' if sign < 0 else 'least'} {threshold_text(drift.score, sign)}, "
        f"against {percent_text(drift.then)} then."
    )


def advice_words(found: ThenNow) -> str:
    check = found.check
    if found.is_same_data or not check.is_same_filter:
        return ""
    if _is_clear_miss(check) and found.shortfall:
        return "Loosen a limit, or improve the model."
    if _is_clear_miss(check):
        return "Choose the threshold again." if check.has_truths else "Flag fewer cases, or raise the limit."
    if check.met is False:
        return "Keep the threshold, and check the next file. If it misses again, choose with a margin."
    if (check.limits and check.met is None) or not check.has_truths or found.awaiting:
        return "Keep the threshold for now, and check again when more cases or truths are in."
    if check.limits and is_worse(found.shifts):
        return "Keep the threshold for now, and find out what has changed in the cases or the model."
    if check.limits or verdict(found.shifts) == "steady":
        return "Keep the threshold."
    return "See whether another threshold would now do better."


def has_band(saved: SavedDecision) -> bool:
    return saved.policy.review_from is not None or bool(saved.policy.review_by_group)


def shift_name(key: str, saved: SavedDecision) -> str:
    """A decision's own recall counts what reviewers find, and the one that is compared here does not."""
    return described(key)[0] + " by flags alone" * (key == "recall" and has_band(saved))


def value_text(value: float, key: str) -> str:
    return amount_text(value) if key == COST else percent_text(value)


def verdict_words(found: ThenNow) -> str:
    if found.is_same_data:
        return "These are the very cases that the decision was made on, so there is nothing to compare."
    if not found.check.is_same_filter:
        return "Then and now are filtered differently, so their differences are not tested."
    if found.lacks_spreads:
        return "This decision does not say how sure its weighted results are. Save it again to have differences tested."
    if verdict(found.shifts) == "untested":
        return "It is too early to say."
    moves = [
        f"{in_sentence(shift_name(key, found.saved))} {'rose' if shift.now > shift.then else 'fell'} "
        f"from {value_text(shift.then, key)} to {value_text(shift.now, key)}"
        for key, shift in found.shifts.items()
        if shift.is_real
    ]
    if moves:
        return f"It has changed by more than chance: {'; '.join(moves)}."
    if found.awaiting:
        return f"No sign of change so far. For {_named(found.awaiting)}, it is too early to say."
    return "No sign of change: then and now differ by no more than chance would explain."


def waiting_words(found: ThenNow) -> str:
    then, now = found.then, found.now
    if not found.check.has_truths:
        return f"No truths were found, in “{found.saved.roles.get('truth')}” or under another name."
    if not (then.unlabelled or now.unlabelled):
        return ""
    words = f"Cases with no truth: {amount_text(then.unlabelled)} then, {amount_text(now.unlabelled)} now."
    if None not in (then.unlabelled_flagged, now.unlabelled_flagged):
        words += " They count in the share flagged."
    if found.awaiting:
        words += f" Whether {_named(found.awaiting)} changed depends on how they turn out."
    return words


def _named(keys: list[str]) -> str:
    *others, last = (in_sentence(described(key)[0]) for key in keys)
    return f"{', '.join(others)} and {last}" if others else last


def again_words(analysis: Analysis, found: ThenNow) -> str:
    if found.again is None:
        return f"On this data the goal cannot be met. {found.shortfall}" if analysis.goal else ""
    best, kept = found.again.best, found.again.kept
    if best.outcomes == kept.outcomes:
        return "Choosing again on this data would treat every case the same."
    has_reviews = best.at_review or kept.at_review
    changes = [
        _difference(float(best.counts.after_review.tp - kept.counts.after_review.tp), "catches"),
        _difference(best.fp - kept.fp, "false alarms"),
        *([_difference(float(best.counts.reviewed - kept.counts.reviewed), "reviews")] if has_reviews else []),
    ]
    saved, unit = kept.cost - best.cost, f" {analysis.settings.unit}".rstrip()
    if analysis.settings.has_costs:
        changes.append(f"{amount_text(abs(saved))}{unit} {'less' if saved >= 0 else 'more'} in costs")
    new = (
        "new thresholds for the groups"
        if analysis.settings.per_group
        else threshold_text(found.again.threshold, analysis.sign)
    )
    if best.counts.reviewed and found.again.review_from is not None:
        new += f", with review from {threshold_text(found.again.review_from, analysis.sign)}"
    flattered = " A threshold flatters itself on the rows that it is picked on." * (analysis.chosen_on is analysis)
    policy = found.saved.policy
    afresh = ", on a recalibration fitted afresh," if policy.recalibration and policy.by_group else ""
    return f"Choosing again on this data{afresh} gives {new}: {', '.join(changes)}.{flattered}"


def _difference(cases: float, noun: str) -> str:
    if not cases:
        return f"as many {noun}"
    singular = noun.removesuffix("es" if noun == "catches" else "s")
    return f"{cases_text(abs(cases))} {'more' if cases > 0 else 'fewer'} {singular if round(abs(cases)) == 1 else noun}"
