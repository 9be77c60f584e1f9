"""Figures for slides: whole in themselves, with a title and the threshold drawn in."""

import numpy as np

from cutline.analysis.core import Analysis
from cutline.analysis.rows import OUTCOMES
from cutline.metrics.counts import CELLS

from ..formatting import exact_text, score_text
from ..live.figures import plain, series_colour
from ..live.panel import Figure
from ..views.curves import PLOTS, curve_figure, curve_lines, curve_trace, line_columns
from ..views.heatmap import BASES, MOST_CLASSES, heatmap
from ..views.steering import all_stops

PICTURES = {"matrix": "Confusion matrix", "roc": "ROC curve", "precision_recall": "Precision-recall curve"}


def pictures(analysis: Analysis) -> dict[str, Figure]:
    cells = analysis.settings.cells
    if analysis.positive is None:
        classes = analysis.predictions.classes
        if len(classes) > MOST_CLASSES:
            return {}
        return {"matrix": _titled(heatmap(analysis.many_class.matrix, classes, cells), "matrix", analysis)}
    order = slice(None, None, -1 if analysis.settings.positives_first else 1)
    captions = np.reshape([f"{cell.upper()} · {OUTCOMES[cell]}" for cell in CELLS], (2, 2))[order, order].tolist()
    matrix = np.array(analysis.point.matrix, dtype=float)[order, order]
    drawn = {"matrix": heatmap(matrix, analysis.names[order], cells, captions)}
    if analysis.has_threshold:
        drawn |= {plot: _curve(analysis, plot) for plot in PLOTS}
    return {key: _titled(figure, key, analysis) for key, figure in drawn.items()}


def _curve(analysis: Analysis, plot: str) -> Figure:
    lines, point = curve_lines(analysis.curve.counts(all_stops(analysis))), analysis.point
    x, y = line_columns(plot)
    x_key, y_key, _ = PLOTS[plot]
    dot = {"mode": "markers", "x": [getattr(point, x_key)], "y": [getattr(point, y_key)], "cliponaxis": False}
    traces = [
        curve_trace(plot, "", 0, x=lines[x], y=lines[y]),
        dot | {"marker": {"size": 18, "color": series_colour(0)}},
    ]
    return curve_figure(plot, traces, [], analysis.curve.prevalence)


def _titled(figure: Figure, key: str, analysis: Analysis) -> Figure:
    facts = [f"threshold {exact_text(analysis.threshold)}"] if analysis.has_threshold else []
    if key == "matrix" and analysis.settings.cells != "count":
        facts.append(BASES[analysis.settings.cells])
    elif key != "matrix":
        area, name = ("roc_auc", "AUC") if key == "roc" else ("average_precision", "average precision")
        facts.append(f"{name} {score_text(analysis.curve_scores[area])}")
    if analysis.settings.is_restated and analysis.positive is not None:
        facts.append("restated")
    subtitle = plain(" · ".join([analysis.title or analysis.predictions.name, *facts]))
    figure["layout"] |= {
        "title": {"text": f"<b>{PICTURES[key]}</b>", "subtitle": {"text": subtitle}, "x": 0.03, "y": 0.95},
        "margin": {
            "l": 130 if key == "matrix" else 80,
            "r": 30,
            "t": 170 if key == "matrix" else 115,
            "b": 30 if key == "matrix" else 70,
        },
        "paper_bgcolor": "white",
    }
    return figure
