"""Whether a decision that was made on other data still holds on this."""

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import amount_text, exact_text, percent_text
from cutline.components.live.panel import Panel, Section
from cutline.components.markup import render
from cutline.metrics import Point
from cutline.metrics.cautions import has_too_many_reviews
from cutline.metrics.registry import ALL_METRICS
from cutline.metrics.shift import COST, intervals_of, verdict

from .changes import ThenNow, then_now

_DESCRIBED = {key: (metric.name, metric.meaning) for key, metric in ALL_METRICS.items()} | {
    COST: ("Cost per case", "At the decision's own costs")
}


def comparison(analysis: Analysis) -> Panel:
    return Panel([then_beside_now(analysis)], None)


def then_beside_now(analysis: Analysis) -> Section:
    found = then_now(analysis)
    html = render(
        "then_now",
        found=found,
        analysis=analysis,
        headline=verdict_words(found),
        waiting=waiting_words(found),
        again=again_words(analysis, found),
        described=_DESCRIBED,
        value_text=_value_text,
        points=[Point.of(sample.counts) for sample in (found.then, found.now)],
        intervals=[{} if found.lacks_spreads else intervals_of(found.then), intervals_of(found.now)],
    )
    return Section(html)


def _value_text(value: float, key: str) -> str:
    return amount_text(value) if key == COST else percent_text(value)


def verdict_words(found: ThenNow) -> str:
    if found.is_same_data:
        return "These are the very cases that the decision was made on, so there is nothing to compare."
    if not found.is_same_filter:
        return "Then and now are filtered differently, so their differences are not tested."
    if found.lacks_spreads:
        return "This decision does not say how sure its weighted results are. Save it again to have differences tested."
    if verdict(found.shifts) == "untested":
        return "It is too early to say."
    moves = [
        f"{_DESCRIBED[key][0].lower()} {'rose' if shift.now > shift.then else 'fell'} "
        f"from {_value_text(shift.then, key)} to {_value_text(shift.now, key)}"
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
    if not (then.unlabelled or now.unlabelled):
        return ""
    words = f"Cases with no truth: {amount_text(then.unlabelled)} then, {amount_text(now.unlabelled)} now."
    if None not in (then.unlabelled_flagged, now.unlabelled_flagged):
        words += " They count in the share flagged."
    if found.awaiting:
        words += f" Whether {_named(found.awaiting)} changed depends on how they turn out."
    return words


def _named(keys: list[str]) -> str:
    *others, last = (_DESCRIBED[key][0].lower() for key in keys)
    return f"{', '.join(others)} and {last}" if others else last


def again_words(analysis: Analysis, found: ThenNow) -> str:
    if found.again is None:
        return f"On this data the goal cannot be met. {analysis.best.shortfall}" if analysis.goal else ""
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
    new = "new thresholds for the groups" if analysis.settings.per_group else exact_text(found.again.threshold)
    if best.counts.reviewed and found.again.review_from is not None:
        new += f", with review from {exact_text(found.again.review_from)}"
    flattered = " A threshold flatters itself on the rows that it is picked on." * (analysis.chosen_on is analysis)
    policy = found.saved.policy
    afresh = ", on a recalibration fitted afresh," if policy.recalibration and policy.by_group else ""
    is_over = has_too_many_reviews(kept.counts, analysis.settings.review_limit)
    over = " The saved policy sends more to review than the limit allows." if is_over else ""
    return f"Choosing again on this data{afresh} gives {new}: {', '.join(changes)}.{over}{flattered}"


def _difference(cases: float, noun: str) -> str:
    if not cases:
        return f"as many {noun}"
    singular = noun.removesuffix("es" if noun == "catches" else "s")
    return f"{amount_text(abs(cases))} {'more' if cases > 0 else 'fewer'} {singular if abs(cases) == 1 else noun}"
