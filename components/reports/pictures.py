"""Figures that are whole in themselves, with the threshold drawn in and a caption: for slides, and for Python."""

import json
from contextlib import suppress

from cutline.analysis.analysis import Analysis
from cutline.metrics.vocabulary import worded
from cutline.topics.classes.heatmap import BASES, MOST_CLASSES, heatmap
from cutline.topics.pages import views_for
from cutline.topics.threshold.curves import curve_figures, curve_lines
from cutline.topics.threshold.matrix_figure import matrix_figure
from cutline.topics.threshold.notices import period
from cutline.topics.threshold.slider import threshold_track
from cutline.topics.trend.timeline import NoTrendError

from ..live.captions import caption, handles
from ..live.figures import plain, unmarked
from ..live.panel import Figure, Panel, Section, encode, panel_for
from ..live.stills import in_light_colours, stills
from ..markup import render
from ..render import blocks
from ..wording import in_its_words

_CURVES = {"roc": "ROC curve", "precision_recall": "Precision-recall curve"}
PICTURES = {"matrix": "Confusion matrix"} | _CURVES


@in_its_words
def pictures(analysis: Analysis) -> dict[str, Figure]:
    """The matrix and the two curves, each with the "heading" that the browser draws over it."""
    drawn = _matrix(analysis)
    if analysis.has_threshold:
        drawn |= stills(panel_for(_curves, analysis), analysis)
    return {name: _captioned(figure, analysis) for name, figure in drawn.items()}


def _of_page(analysis: Analysis, path: str) -> dict[str, Figure]:
    drawn = stills(panel_for(views_for(analysis)[path].build, analysis), analysis)
    return {name: _captioned(figure, analysis) for name, figure in drawn.items()}


def figure_of(analysis: Analysis, block: blocks.Figure) -> Figure | None:
    """As plain JSON. Its colours are still variables."""
    found = pictures(analysis) if block.name in PICTURES else _of_page(analysis, block.page)
    figure: Figure | None = json.loads(encode(found.get(block.name)))
    return figure


def _captioned(figure: Figure, analysis: Analysis) -> Figure:
    about, heading = caption(analysis), figure["heading"]
    lines = [*heading.get("caption", ()), *about["facts"], *handles(analysis)]
    return figure | {"heading": heading | {"source": about["source"], "caption": lines}}


@in_its_words
def plotly_figures(analysis: Analysis) -> dict[str, Figure]:
    """Every page's charts by name, each ready for `plotly.graph_objects.Figure`."""
    found = pictures(analysis)
    for path in views_for(analysis):
        with suppress(NoTrendError):
            found |= {name: figure for name, figure in _of_page(analysis, path).items() if name not in found}
    return {name: _titled(figure) for name, figure in in_light_colours(json.loads(encode(found))).items()}


def _titled(figure: Figure) -> Figure:
    layout, title = figure["layout"], plain(unmarked(figure["heading"]["title"]))
    lines = [*figure["heading"]["source"], *figure["heading"]["caption"]]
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
    html = render("charts", titles={key: worded(title) for key, title in _CURVES.items()})
    section = Section(html, lambda at: curve_lines(analysis.outcomes_at(at).counts), curve_figures(analysis))
    return Panel([section], threshold_track(analysis))


def _matrix(analysis: Analysis) -> dict[str, Figure]:
    classes, base = analysis.predictions.classes, analysis.settings.cells
    if analysis.positive is not None:
        figure, counts = matrix_figure(analysis), period(analysis)
    elif analysis.predictions.labels or len(classes) > MOST_CLASSES:
        return {}
    else:
        figure, counts = heatmap(analysis.many_class.matrix, classes, base), ""
    cells = f", {BASES[base]}" if base != "count" else counts and f", cases{counts}"
    return {"matrix": figure | {"heading": {"title": PICTURES["matrix"] + cells}}}
