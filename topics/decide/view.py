"""From a goal to a threshold, with the evidence for it."""

from dataclasses import replace

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, thresholds_of
from cutline.analysis.policy import ALL_FLAGGED, NO_FLAGS
from cutline.components.formatting import coordinates
from cutline.components.live.panel import Columns, Panel, Section
from cutline.components.markup import render
from cutline.metrics.registry import ALL_METRICS
from cutline.topics.threshold.curves import curve_figures, curve_lines
from cutline.topics.threshold.matrix import matrix_card
from cutline.topics.threshold.slider import steering, threshold_track
from cutline.topics.threshold.view import COST_OF_BOTH, cost_with_review, interval_columns, overview, score_columns

from .answer import answer
from .chart import goal_figure, goal_lines, goal_title
from .record import key_results, record
from .rule import rule_to_copy
from .standing import at_best, expected_of, is_at_best, is_held_out
from .words import FLAGS_ALONE, breach_words, part, sensitivity_words


def decision(analysis: Analysis) -> Panel:
    if analysis.goal is None:
        sections = [Section(render("no_goal")), *steering(analysis), overview(analysis), rule_to_copy()]
    else:
        sections = [answer(analysis), *steering(analysis), pictures(analysis), evidence(analysis)]
        sections += [rule_to_copy(), signed_record()]
    return Panel(sections, threshold_track(analysis))


def pictures(analysis: Analysis, *, with_matrix: bool = True) -> Section:
    """The goal's quantity is drawn on the rows that it is chosen on, where the star is at its best."""
    goal = analysis.goal
    assert goal is not None
    view = analysis.chosen_on if analysis.chosen_on.rows else analysis
    matrix = matrix_card(analysis) if with_matrix else Section(Markup())
    html = render(
        "decide_pictures",
        matrix=matrix.html,
        title=f"{goal_title(goal)} against the threshold",
        rows=part(view) if is_held_out(analysis) else "",
    )

    def columns(at: At) -> Columns:
        lines = {name: coordinates(values) for name, values in goal_lines(analysis, view, thresholds_of(at)).items()}
        return matrix.columns(at) | curve_lines(analysis.outcomes_at(at).counts) | lines

    figures = {"precision_recall": curve_figures(analysis)["precision_recall"], "goal": goal_figure(analysis, view)}
    return replace(matrix, html=html, columns=columns, figures=figures)


def evidence(analysis: Analysis) -> Section:
    keys, extremes = key_results(analysis), [analysis.outcomes_at(policy) for policy in (NO_FLAGS, ALL_FLAGGED)]
    html = render(
        "evidence",
        keys=keys,
        flags_alone=FLAGS_ALONE,
        rows=part(analysis) if analysis.report_on else "",
        best=analysis.best,
        at_best=at_best(analysis),
        expected=expected_of(analysis),
        extremes=extremes,
        dearest=max(abs(outcomes.number("cost")) for outcomes in extremes),
    )
    # Wilson's intervals are quick enough for every stop; the bootstrap's follow when the slider rests.
    quick = [key for key in keys if ALL_METRICS[key].is_proportion and analysis.settings.prevalence is None]
    return Section(
        html,
        lambda at: score_columns(analysis.outcomes_at(at), keys) | interval_columns(analysis, quick)(at),
        resting=interval_columns(analysis, keys),
        band=COST_OF_BOTH,
        paired=cost_with_review,
        slots=_where_it_rests,
    )


def _where_it_rests(resting: Analysis) -> dict[str, Markup]:
    broken = [] if is_at_best(resting) else breach_words(resting, resting.outcomes)  # the answer tells of the best's
    return {"breaches": Markup.escape(" ".join(broken)), "sensitivity": Markup.escape(sensitivity_words(resting))}


def signed_record() -> Section:
    return Section(Markup('<div data-slot="record"></div>'), slots=lambda resting: {"record": record(resting)})
