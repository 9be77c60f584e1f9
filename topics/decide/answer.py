"""The Decide page's first sentence: the best threshold, what it does, and what moving there would change."""

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.grouping import policy_point
from cutline.components.formatting import amounts
from cutline.components.live.panel import Columns, Section
from cutline.components.markup import render
from cutline.metrics import Point
from cutline.metrics.arrays import Floats
from cutline.metrics.goal_forms import RECALLS
from cutline.metrics.whatif import change
from cutline.topics.threshold.slider import period

from .record import shown_outcomes
from .standing import at_best, ignores_band, is_held_out, is_per_group
from .words import (
    BAND_IGNORED,
    RIGHT_REVIEWS,
    band_words,
    breach_words,
    goal_words,
    part,
    sizes_differ,
    thin_evidence,
)

_FOUND_IS_CAUGHT = f"{RIGHT_REVIEWS} What they find counts as caught here."


def answer(analysis: Analysis) -> Section:
    best, curve, by_group = analysis.best, analysis.curve, is_per_group(analysis)
    point = policy_point(analysis) if by_group else at_best(analysis)
    is_pair = not by_group and best.review_from is not None and best.review_from != best.threshold
    cautions = []
    if best.threshold is not None:
        cautions = [] if best.shortfall else breach_words(analysis, best.threshold, best.review_from)
        cautions += [sizes_differ(analysis), thin_evidence(analysis, best.threshold)]
    html = render(
        "answer",
        settings=analysis.settings,
        best=best,
        by_group=by_group,
        is_decided=analysis.decided is not None,
        is_pair=is_pair,
        point=point,
        shown=point and shown_outcomes(point),
        final=point and Point.of(point.counts.after_review),
        is_held_back=_is_held_back(analysis),
        positive=analysis.names[1],
        period=period(analysis),
        chosen_on=part(analysis.chosen_on) if is_held_out(analysis) else "",
        reported_on=part(analysis) if is_held_out(analysis) else "",
        asides=[f"Goal: {goal_words(analysis)}", band_words(analysis), _FOUND_IS_CAUGHT if is_pair else ""],
        band_ignored=BAND_IGNORED if ignores_band(analysis) else "",
        cautions=list(filter(None, cautions)),
    )
    if best.threshold is None or by_group:
        return Section(html)
    threshold = best.threshold

    def columns(stops: Floats) -> Columns:
        moved = change(curve.counts(stops), curve.counts(threshold), analysis.settings.stakes)
        steps = {"flagged": moved.flagged, "caught": moved.caught, "saved": moved.saved}
        sizes = {f"change.{name}": amounts(abs(step)) for name, step in steps.items()}
        falls = {f"change.{name}.falls": step < 0 for name, step in steps.items()}
        chosen_on = analysis.chosen_on.curve
        moves = (moved.flagged != 0) | (chosen_on.counts(stops).flagged != chosen_on.counts(threshold).flagged)
        return sizes | falls | {"moves": np.asarray(moves)}

    return Section(html, columns, slots=_paired_change)


def _is_held_back(analysis: Analysis) -> bool:
    """Whether it is a limit that keeps the best threshold from catching anything."""
    goal, best = analysis.goal, at_best(analysis, analysis.chosen_on)
    wants_catches = goal is not None and goal.bound is not None and goal.key not in RECALLS
    return wants_catches and best is not None and not best.tp and best.fn > 0 and not analysis.best.shortfall


def _paired_change(resting: Analysis) -> dict[str, Markup]:
    """With a review band in play, the change depends on both handles, so it is worked out where they rest."""
    best, settings = resting.best, resting.settings
    assert best.threshold is not None
    review_from = resting.review_from if best.review_from is None else best.review_from
    moved = change(resting.point.counts, resting.curve.counts(best.threshold, review_from), settings.stakes)
    return {"change": render("paired_change", moved=moved, resting=resting, settings=settings, period=period(resting))}
