"""Figures that are whole in themselves, with the threshold drawn in and a caption: for slides, and for Python."""

import json
from contextlib import suppress

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.topics.classes.heatmap import BASES, MOST_CLASSES, heatmap
from cutline.topics.pages import views_for
from cutline.topics.threshold.curves import curve_figures, curve_lines
from cutline.topics.threshold.matrix_figure import matrix_figure
from cutline.topics.threshold.slider import threshold_track
from cutline.topics.trend.timeline import NoTrendError

from ..formatting import score_text
from ..live.captions import caption, handles
from ..live.figures import plain
from ..live.panel import Figure, Panel, Section, encode, panel_for
from ..live.stills import in_light_colours, stills
from ..markup import render

PICTURES = {"matrix": "Confusion matrix", "roc": "ROC curve", "precision_recall": "Precision-recall curve"}
_AREAS = {"roc": ("roc_auc", "AUC"), "precision_recall": ("average_precision", "average precision")}


def pictures(analysis: Analysis) -> dict[str, Figure]:
    """The matrix and the two curves, each with the "heading" that the browser draws over it."""
    drawn, cells = _matrix(analysis), analysis.settings.cells
    titles = {"matrix": PICTURES["matrix"] + ("" if cells == "count" else f", {BASES[cells]}")}
    if analysis.has_threshold:
        drawn |= stills(panel_for(_curves, analysis), analysis)
        for key, (area, name) in _AREAS.items():
            titles[key] = f"{PICTURES[key]}, {name} {score_text(analysis.outcomes.curve_scores[area])}"
    headings = {key: {"title": titles[key], "caption": _caption(analysis)} for key in drawn}
    return {key: figure | {"heading": headings[key]} for key, figure in drawn.items()}


def _caption(analysis: Analysis) -> list[str]:
    return caption(analysis) + handles(analysis)


def plotly_figures(analysis: Analysis) -> dict[str, Figure]:
    """Every page's charts by name, each ready for `plotly.graph_objects.Figure`."""
    found = pictures(analysis)
    for path, view in views_for(analysis).items():
        with suppress(NoTrendError):
            for name, figure in stills(panel_for(view.build, analysis), analysis).items():
                found.setdefault(f"{path}_{name}" if path == "models" and name in PICTURES else name, figure)
    coloured = in_light_colours(json.loads(encode(found)))
    return {name: _titled(figure, _caption(analysis)) for name, figure in coloured.items()}


def _titled(figure: Figure, lines: list[str]) -> Figure:
    layout, title = figure["layout"], plain(Markup(figure["heading"]["title"]).unescape())
    heading = 70 + 20 * len(lines) + (60 if layout["xaxis"].get("side") == "top" else 0)
    layout |= {
        "title": {"text": f"<b>{title}</b>", "subtitle": {"text": "<br>".join(lines)}, "y": 0.95, "x": 0.03},
        "legend": layout["legend"] | {"y": -0.18, "yanchor": "top"},
        "margin": {"l": 70, "r": 30, "t": heading, "b": 60},
        "height": 400 + heading,
        "paper_bgcolor": "white",
    }
    return {"data": figure["data"], "layout": layout}


def _curves(analysis: Analysis) -> Panel:
    html = render("charts", titles={key: PICTURES[key] for key in _AREAS})
    section = Section(html, lambda at: curve_lines(analysis.outcomes_at(at).counts), curve_figures(analysis))
    return Panel([section], threshold_track(analysis))


def _matrix(analysis: Analysis) -> dict[str, Figure]:
    if analysis.positive is not None:
        return {"matrix": matrix_figure(analysis)}
    classes = analysis.predictions.classes
    if analysis.predictions.labels or len(classes) > MOST_CLASSES:
        return {}
    return {"matrix": heatmap(analysis.many_class.matrix, classes, analysis.settings.cells)}
