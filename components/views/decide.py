"""From a goal to a threshold, with the evidence for it."""

import numpy as np
from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.decision import at_best, expected_of, is_held_out
from cutline.metrics.arrays import Floats
from cutline.metrics.goal_forms import quantity_name
from cutline.metrics.goals import Goal, goal_values
from cutline.metrics.registry import ALL_METRICS

from ..formatting import coordinates
from ..live.figures import figure, figure_axis, guide, line, marker, star, threshold_axis
from ..live.panel import Columns, Figure, Panel, Section
from ..markup import render
from .answer import answer
from .curves import curve_figures, curve_lines
from .decision_words import part, sensitivity_words
from .matrix import matrix_card
from .record import key_results, record
from .steering import steering, threshold_track
from .threshold import interval_columns, overview, score_columns


def decision(analysis: Analysis) -> Panel:
    if analysis.goal is None:
        return Panel([Section(render("no_goal")), *steering(analysis), overview(analysis)], threshold_track(analysis))
    sections = [answer(analysis), *steering(analysis), pictures(analysis), evidence(analysis), signed_record()]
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
        title=f"{_title(goal)} against the threshold",
        rows=part(view) if is_held_out(analysis) else "",
    )

    def columns(stops: Floats) -> Columns:
        lines = {name: coordinates(values) for name, values in _goal_lines(analysis, view, stops).items()}
        return matrix.columns(stops) | curve_lines(analysis.curve.counts(stops)) | lines

    figures = {"precision_recall": curve_figures(analysis)["precision_recall"], "goal": _goal_figure(analysis, view)}
    return Section(html, columns, figures, matrix.resting, matrix.slots)


def evidence(analysis: Analysis) -> Section:
    curve, stakes, keys = analysis.curve, analysis.settings.stakes, key_results(analysis)
    html = render(
        "evidence",
        keys=keys,
        rows=part(analysis) if analysis.report_on else "",
        best=analysis.best,
        at_best=at_best(analysis),
        expected=expected_of(analysis),
        extremes=[curve.at(threshold, stakes) for threshold in (np.inf, -np.inf)],
    )
    # Wilson's intervals are quick enough for every stop; the bootstrap's follow when the slider rests.
    quick = [key for key in keys if ALL_METRICS[key].is_proportion and analysis.settings.prevalence is None]
    return Section(
        html,
        lambda stops: score_columns(analysis, stops, keys) | interval_columns(analysis, quick)(stops),
        resting=interval_columns(analysis, keys),
        slots=lambda resting: {"sensitivity": Markup.escape(sensitivity_words(resting))},
    )


def signed_record() -> Section:
    return Section(Markup('<div data-slot="record"></div>'), slots=lambda resting: {"record": record(resting)})


def _title(goal: Goal) -> str:
    return ALL_METRICS[goal.key].name if goal.key in ALL_METRICS else quantity_name(goal.key).capitalize()


def _goal_lines(analysis: Analysis, view: Analysis, stops: Floats) -> dict[str, Floats]:
    """Of a pair of thresholds, each is moved while the other stays at its best."""
    goal, best, stakes = analysis.goal, analysis.best, analysis.settings.stakes
    assert goal is not None
    lines = {"@goal": goal_values(goal, view.curve.counts(stops, best.review_from), stakes)}
    if best.threshold is not None and best.review_from is not None:
        costs = goal_values(goal, view.curve.counts(best.threshold, stops), stakes)
        lines["@goal.review"] = np.where(stops <= best.threshold, costs, np.nan)
    return lines


def _goal_figure(analysis: Analysis, view: Analysis) -> Figure:
    goal, axis, best, stakes = analysis.goal, analysis.two_class.axis, analysis.best, analysis.settings.stakes
    assert goal is not None
    name, is_pair = _title(goal), best.review_from is not None

    def value_at(threshold: float, review_from: float | None = None) -> float:
        return float(goal_values(goal, view.curve.counts(threshold, review_from), stakes))

    levels = [("Flag nothing", value_at(np.inf), "dot"), ("Flag everything", value_at(-np.inf), "dash")]
    levels += [] if goal.bound is None else [("Limit", goal.bound, "solid")]
    traces = [guide(label, [0, 1], [level] * 2, dash) for label, level, dash in levels if not np.isnan(level)]
    hover = f"{name} %{{y:,.4~r}}"
    traces.append(line("Flag from" if is_pair else name, 0, hover, columns=("position", "@goal"), showlegend=is_pair))
    traces += [line("Review from", 1, hover, columns=("position", "@goal.review"))] if is_pair else []
    y_axis = figure_axis(name)
    if best.threshold is not None:
        reached = value_at(best.threshold, best.review_from)
        for at in {best.threshold, best.threshold if best.review_from is None else best.review_from}:
            traces.append(star(float(axis.position(at)), reached, at) | {"showlegend": False})
        # Flagging everything can cost a thousand times the best, which would flatten all that matters.
        near = reached if goal.bound is None else goal.bound
        if near > 0 and max(value_at(-np.inf), value_at(np.inf)) > 30 * near:
            y_axis = figure_axis(f"{name} (log scale)", type="log", dtick=1)
    markers = [marker("position"), *([] if is_pair else [marker("position", "@goal")])]
    return figure(traces, threshold_axis(axis), y_axis, markers)
