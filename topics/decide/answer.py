"""The Decide page's first sentence: the best threshold, what it does, and what moving there would change."""

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, Outcomes
from cutline.analysis.policy import Pin
from cutline.components.formatting import amounts, shown_counts, shown_outcomes
from cutline.components.live.captions import policy_text
from cutline.components.live.panel import Columns, Section
from cutline.components.markup import render
from cutline.metrics.arrays import Floats
from cutline.metrics.choosing.goal_forms import RECALLS
from cutline.topics.threshold.notices import period

from .standing import at_best, ignores_band, is_held_out
from .words import BAND_IGNORED, RIGHT_REVIEWS, band_words, breach_words, goal_words, part, sizes_differ, thin_evidence


def answer(analysis: Analysis) -> Section:
    best, proposed = analysis.best, at_best(analysis)
    by_group = bool(proposed and proposed.policy.group_cuts)
    is_pair = bool(proposed and proposed.policy.has_band)
    cautions = []
    if proposed:
        cautions = [] if best.shortfall and not by_group else breach_words(analysis, proposed)
        cautions += [sizes_differ(analysis), thin_evidence(analysis, proposed)]
    html = render(
        "answer",
        settings=analysis.settings,
        best=best,
        sign=analysis.sign,
        pin=proposed and Pin("", *proposed.policy.cut),
        by_group=by_group,
        is_held=bool(analysis.settings.held),
        is_pair=is_pair,
        proposed=proposed,
        shown=proposed and shown_outcomes(proposed.point),
        is_held_back=_is_held_back(analysis),
        positive=analysis.names[1],
        period=period(analysis),
        chosen_on=part(analysis.chosen_on) if is_held_out(analysis) else "",
        reported_on=part(analysis) if is_held_out(analysis) else "",
        asides=[f"Goal: {goal_words(analysis)}", band_words(analysis), RIGHT_REVIEWS if is_pair else ""],
        band_ignored=BAND_IGNORED if ignores_band(analysis) else "",
        cautions=list(filter(None, cautions)),
    )
    if proposed is None:
        return Section(html)

    def columns(at: At) -> Columns:
        steps = _steps(proposed.under(at), proposed)
        sizes = {f"change.{name}": abs(step) for name, step in steps.items()}
        falls = {f"change.{name}.falls": step < 0 for name, step in steps.items()}
        differs = proposed.under(at).counts.flagged != proposed.counts.flagged
        here, there = (analysis.chosen_on.outcomes_at(each).counts.flagged for each in (at, proposed.policy))
        return sizes | falls | {"moves": np.asarray(differs | (here != there))}

    return Section(html, columns, slots=_at_rest)


def _steps(current: Outcomes, proposed: Outcomes) -> dict[str, Floats]:
    """Between the numbers as they are shown, so that a reader's own subtraction agrees."""

    def shown(outcomes: Outcomes) -> dict[str, Floats]:
        upper, lower = shown_counts(outcomes.counts), shown_counts(outcomes.counts.after_review)
        saved = -amounts(outcomes.value("cost"))
        return {"flagged": upper["flagged"], "catches": lower["tp"], "saved": saved}

    before = shown(current)
    return {name: np.round(after - before[name], 9) + 0.0 for name, after in shown(proposed).items()}


def _is_held_back(analysis: Analysis) -> bool:
    """Whether it is a limit that keeps the best threshold from catching anything."""
    goal, best = analysis.goal, analysis.best_policy
    if goal is None or goal.bound is None or goal.key in RECALLS or best is None or analysis.best.shortfall:
        return False
    point = analysis.chosen_on.outcomes_at(best).point
    return not point.tp and point.fn > 0


def _at_rest(resting: Analysis) -> dict[str, Markup]:
    """With a review band in play, the change depends on both handles, so it is worked out where they rest."""
    proposed = at_best(resting)
    assert proposed is not None
    moved = {name: step.item() for name, step in _steps(resting.outcomes, proposed).items()}
    moved["reviewed"] = shown_outcomes(proposed.point)["reviewed"] - shown_outcomes(resting.point)["reviewed"]
    start = policy_text(resting.policy, resting.sign).removeprefix("threshold ")
    return {
        "change": render("paired_change", moved=moved, start=start, resting=resting, period=period(resting)),
        "reason": Markup.escape(resting.settings.reason and f"Why: {resting.settings.reason}"),
    }
