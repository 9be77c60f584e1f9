"""From a goal to a threshold, with the evidence for it."""

import numpy as np
from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.decision import stability_of
from cutline.metrics.arrays import Floats
from cutline.metrics.goals import Goal, goal_values
from cutline.metrics.registry import METRICS
from cutline.metrics.whatif import change

from ..formatting import amounts, coordinates
from ..live.figures import figure, figure_axis, guide, line, marker, star, threshold_axis
from ..live.panel import Columns, Figure, Panel, Section
from ..markup import render
from .curves import curve_figures, curve_lines
from .record import band_words, cost_sensitivity, key_results, record, thin_evidence
from .steering import period, steering, threshold_track
from .threshold import interval_columns, score_columns

_COUNT_NAMES = {"flagged": "Cases flagged", "false_alarms": "False alarms"}


def decision(analysis: Analysis) -> Panel:
    sections = [answer(analysis), *steering(analysis), evidence(analysis), signed_record()]
    return Panel(sections, threshold_track(analysis))


def answer(analysis: Analysis) -> Section:
    best, curve, stakes = analysis.best, analysis.curve, analysis.settings.stakes
    html = render(
        "answer",
        analysis=analysis,
        best=best,
        point=None if best.threshold is None else curve.at(best.threshold, stakes),
        positive=analysis.names[1],
        period=period(analysis),
        band=band_words(analysis),
        caution="" if best.threshold is None else thin_evidence(analysis, best.threshold),
    )

    def columns(stops: Floats) -> Columns:
        if best.threshold is None:
            return {}
        moved = change(curve.counts(stops), curve.counts(best.threshold), stakes)
        steps = {"flagged": moved.flagged, "caught": moved.caught, "saved": moved.saved}
        sizes = {f"change.{name}": amounts(abs(step)) for name, step in steps.items()}
        return (
            sizes | {f"change.{name}.falls": step < 0 for name, step in steps.items()} | {"moves": moved.flagged != 0}
        )

    return Section(html, columns)


def evidence(analysis: Analysis) -> Section:
    goal, best, curve, stakes = analysis.goal, analysis.best.threshold, analysis.curve, analysis.settings.stakes
    assert goal is not None
    keys, stability = key_results(analysis), stability_of(analysis)
    html = render(
        "evidence",
        keys=keys,
        quantity=_quantity_name(goal),
        best=best,
        at_best=None if best is None else curve.at(best, stakes),
        expected=None if isinstance(stability, str) else stability.expected,
        extremes=[curve.at(threshold, stakes) for threshold in (np.inf, -np.inf)],
    )
    # Wilson's intervals are quick enough for every stop; the bootstrap's follow when the slider rests.
    quick = [key for key in keys if METRICS[key].is_proportion and analysis.settings.prevalence is None]

    def columns(stops: Floats) -> Columns:
        counts = curve.counts(stops)
        drawn = curve_lines(counts) | {"@goal": coordinates(goal_values(goal, counts, stakes))}
        return drawn | score_columns(analysis, stops, keys) | interval_columns(analysis, quick)(stops)

    return Section(
        html,
        columns,
        curve_figures(analysis) | {"goal": _goal_figure(analysis, goal)},
        resting=interval_columns(analysis, keys),
        slots=lambda resting: {"sensitivity": Markup.escape(cost_sensitivity(resting))},
    )


def signed_record() -> Section:
    return Section(Markup('<div data-slot="record"></div>'), slots=lambda resting: {"record": record(resting)})


def _quantity_name(goal: Goal) -> str:
    return _COUNT_NAMES.get(goal.key) or METRICS[goal.key].name


def _goal_figure(analysis: Analysis, goal: Goal) -> Figure:
    axis, best, name = analysis.two_class.axis, analysis.best.threshold, _quantity_name(goal)

    def value_at(threshold: float) -> float:
        return float(goal_values(goal, analysis.curve.counts(threshold), analysis.settings.stakes))

    levels = [("Flag nothing", value_at(np.inf), "dot"), ("Flag everything", value_at(-np.inf), "dash")]
    levels += [] if goal.bound is None else [("Limit", goal.bound, "solid")]
    traces = [guide(label, [0, 1], [level] * 2, dash) for label, level, dash in levels if not np.isnan(level)]
    traces.append(line(name, 0, f"{name} %{{y:,.4~r}}", columns=("position", "@goal"), showlegend=False))
    y_axis = figure_axis(name)
    if best is not None:
        traces.append(star(float(axis.position(best)), value_at(best), best) | {"showlegend": False})
        # Flagging everything can cost a thousand times the best, which would flatten all that matters.
        near = value_at(best) if goal.bound is None else goal.bound
        if near > 0 and max(value_at(-np.inf), value_at(np.inf)) > 30 * near:
            y_axis = figure_axis(f"{name} (log scale)", type="log", dtick=1)
    return figure(traces, threshold_axis(axis), y_axis, [marker("position"), marker("position", "@goal")])
