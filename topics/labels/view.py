"""Many labels: one table, weakest first, and a goal that sets every threshold."""

import json

from cutline.analysis.analysis import Analysis
from cutline.analysis.labels import AllLabels, best_by_label, file_thresholds, label_thresholds, shelf_with
from cutline.components.live.figures import figure, figure_axis, series_colour, unit_axis
from cutline.components.live.panel import Figure, Panel, Section
from cutline.components.markup import render
from cutline.metrics.classes import REPORT_KEYS
from cutline.metrics.goals import parse_goal
from cutline.metrics.registry import METRICS
from cutline.topics.groups.charts import tick_labels

_GOALS = ("f1", "mcc", "recall>=0.8", "recall>=0.9", "recall>=0.95", "precision>=0.8", "precision>=0.9", "fpr<=0.01")
_MOST_DRAWN = 20
_MOST_NAMED = 20


def all_labels(analysis: Analysis) -> Panel:
    labels, bests = AllLabels(analysis), best_by_label(analysis)
    each = {key: METRICS[key](labels.counts) for key in REPORT_KEYS} | labels.areas
    in_use, order = label_thresholds(analysis), labels.weakest_first
    wanted = {name: best.threshold for name, best in bests.items() if best.threshold is not None}
    html = render(
        "labels",
        labels=labels,
        names=labels.each.names,
        order=order,
        drawn=min(len(order), _MOST_DRAWN),
        each=each,
        scores=labels.scores,
        incomplete=analysis.rows - int(labels.is_complete.sum()),
        goal=analysis.settings.goal,
        goals={goal: parse_goal(goal).words for goal in _GOALS} | _own_goal(analysis),
        wanted=wanted,
        shelf=None if wanted.items() <= in_use.items() else shelf_with(analysis, wanted),
        unmet=[(name, best.shortfall) for name, best in bests.items() if best.shortfall][:_MOST_NAMED],
        chosen_on="" if analysis.chosen_on is analysis else analysis.chosen_on.scope,
        as_json=json.dumps(file_thresholds(analysis), ensure_ascii=False) if in_use else "",
        is_recalibrated=bool(analysis.settings.recalibrate),
    )
    return Panel([Section(html, figures={"labels": _chart(labels, order[:_MOST_DRAWN])})], None)


def _own_goal(analysis: Analysis) -> dict[str, str]:
    return {analysis.settings.goal: analysis.goal.words} if analysis.goal else {}


def _chart(labels: AllLabels, shown: list[int]) -> Figure:
    places = list(range(len(shown)))
    traces = [
        {
            "mode": "markers",
            "name": METRICS[key].name,
            "x": METRICS[key](labels.counts)[shown].round(4),
            "y": places,
            "marker": {"size": 10, "symbol": symbol, "color": series_colour(index)},
            "hovertemplate": "%{x:.3f}",
            "cliponaxis": False,
        }
        for index, (key, symbol) in enumerate((("precision", "circle"), ("recall", "diamond")))
    ]
    ticks = tick_labels([labels.each.names[index] for index in shown])
    y = figure_axis("", range=(len(shown) - 0.5, -0.5), tickvals=places, ticktext=ticks, fixedrange=True)
    return figure(traces, unit_axis("At each label's own threshold"), y)
