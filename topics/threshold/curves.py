"""The ROC and precision-recall figures, for one model or several."""

from typing import Any

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import coordinates, interval_text, score_text
from cutline.components.live.figures import Trace, figure, guide, line, marker, star, unit_axis
from cutline.components.live.panel import Columns, Figure
from cutline.metrics import Counts
from cutline.metrics.registry import CURVE_METRICS, METRICS
from cutline.metrics.vocabulary import worded

# The x and y of each figure, and how its points are joined. With thresholds ascending, "hv" draws the steps whose
# area is the average precision.
PLOTS = {"roc": ("fpr", "recall", "linear"), "precision_recall": ("recall", "precision", "hv")}
_AREAS = {"roc": "roc_auc", "precision_recall": "average_precision"}
_TITLES = {"fpr": "False positive rate", "recall": "Recall (share caught)", "precision": "Precision (flags right)"}


def curve_points(counts: Counts, prefix: str = "") -> Columns:
    return {f"{prefix}@{key}": coordinates(METRICS[key](counts)) for key in _TITLES}


def curve_lines(counts: Counts) -> Columns:
    """As `curve_points`, but the last step of precision runs on to a recall of 0, where it has no value."""
    points = curve_points(counts)
    precision = points["@precision"]
    last_known = np.maximum.accumulate(np.where(np.isnan(precision), 0, np.arange(len(precision))))
    return points | {"@precision.steps": precision[last_known]}


def curve_trace(plot: str, name: str, index: int, **data: Any) -> Trace:
    x, y, shape = PLOTS[plot]
    hover = f"{METRICS[x].name} %{{x:.3~g}}<br>{METRICS[y].name} %{{y:.3~g}}"
    return line(name, index, hover, shape=shape, **data)


def line_columns(plot: str) -> tuple[str, str]:
    x, y, _ = PLOTS[plot]
    return f"@{x}", "@precision.steps" if y == "precision" else f"@{y}"


def curve_figure(plot: str, traces: list[Trace], prefixes: list[str], prevalence: float) -> Figure:
    x, y, _ = PLOTS[plot]
    no_skill = guide("Guessing", [0, 1], [0, 1] if plot == "roc" else [prevalence] * 2)
    markers = [marker(f"{prefix}@{x}", f"{prefix}@{y}", index) for index, prefix in enumerate(prefixes)]
    drawn = figure([no_skill, *traces], unit_axis(worded(_TITLES[x])), unit_axis(worded(_TITLES[y])), markers)
    drawn["layout"]["showlegend"] = False
    at = (0.75, 0.75) if plot == "roc" else (0.12, prevalence)
    label = {"text": "guessing", "x": at[0], "y": at[1], "showarrow": False, "font": {"color": "--cl-muted"}}
    place = {"xanchor": "left", "yanchor": "top"} if plot == "roc" else {"yanchor": "bottom"}
    drawn["layout"]["annotations"] = [] if np.isnan(prevalence) else [label | place]
    return drawn


def curve_figures(analysis: Analysis) -> dict[str, Figure]:
    """Drawn through the slider's own stops, so that the marker is always on the line."""
    best, figures = analysis.best_policy, {}
    for plot, (x, y, _) in PLOTS.items():
        traces = [curve_trace(plot, analysis.model.name, 0, columns=line_columns(plot))]
        if best is not None:
            point = analysis.outcomes_at(best).point
            traces.append(star(getattr(point, x), getattr(point, y), best, analysis.sign))
        figures[plot] = curve_figure(plot, traces, [""], analysis.curve.prevalence)
        figures[plot]["saved"]["remarks"] = _area_words(analysis, _AREAS[plot])
    return figures


def _area_words(analysis: Analysis, key: str) -> list[str]:
    interval = interval_text(analysis.outcomes.curve_intervals.get(key))
    area = f"{CURVE_METRICS[key].name} {score_text(analysis.outcomes.curve_scores[key])}"
    return [f"{area} (95% interval {interval})" if interval else area]
