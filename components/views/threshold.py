"""The main view: matrix, curves and scores at the threshold."""

from collections.abc import Callable, Iterable

import numpy as np
from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.rows import OUTCOMES
from cutline.metrics.arrays import Floats
from cutline.metrics.classes import REPORT_KEYS, averages, both_classes, counted_as_zero, shares
from cutline.metrics.counts import CELLS
from cutline.metrics.intervals import auc_caution, threshold_intervals, withheld
from cutline.metrics.registry import METRICS

from ..formatting import by_key, coordinates, percents, scores
from ..live.figures import figure, line, marker, threshold_axis, unit_axis
from ..live.panel import Columns, Panel, Section
from ..markup import render
from .curves import curve_figures, curve_lines
from .steering import steering, threshold_track

MAIN_SCORES = ("precision", "recall", "f1", "specificity", "accuracy", "mcc")
_RARE = 0.05
_LOPSIDED = 0.6


def dashboard(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis), overview(analysis), pins(), details(analysis)], threshold_track(analysis))


def score_columns(analysis: Analysis, stops: Floats, keys: Iterable[str]) -> Columns:
    counts = analysis.curve.counts(stops)
    return {key: by_key(key, METRICS[key](counts, analysis.settings.stakes)) for key in keys}


def interval_columns(analysis: Analysis, keys: Iterable[str] = METRICS) -> Callable[[Floats], Columns]:
    def columns(stops: Floats) -> Columns:
        found = threshold_intervals(analysis.curve, stops, analysis.settings.stakes, keys)
        return {
            f"{key}.{end}": by_key(key, values)
            for key, ends in found.items()
            for end, values in zip(("low", "high"), ends, strict=True)
        }

    return columns


def _shared_values(analysis: Analysis) -> dict[str, object]:
    return {
        "has_scores": analysis.has_threshold,
        "stakes": analysis.settings.stakes,
        "curve_scores": analysis.curve_scores,
        "curve_intervals": analysis.curve_intervals,
    }


def overview(analysis: Analysis, *, is_presenting: bool = False) -> Section:
    curve = analysis.curve
    negative, positive = analysis.names
    lazy_name, lazy_accuracy = max(
        (negative, curve.at(np.inf).accuracy), (positive, curve.at(-np.inf).accuracy), key=lambda pair: pair[1]
    )
    html = render(
        "overview",
        negative=negative,
        positive=positive,
        outcomes=OUTCOMES,
        tiles=METRICS if is_presenting else MAIN_SCORES,
        lazy_name=lazy_name,
        lazy_accuracy=lazy_accuracy if lazy_accuracy >= _LOPSIDED else None,
        prevalence=curve.prevalence,
        is_rare=0 < curve.prevalence < _RARE,
        is_restated=analysis.settings.is_restated,
        is_presenting=is_presenting,
        auc_caution=auc_caution(curve),
        **_shared_values(analysis),
    )

    def columns(stops: Floats) -> Columns:
        counts = curve.counts(stops)
        matrix = np.array([[counts.tn, counts.fp], [counts.fn, counts.tp]])
        cell_shares = {
            f"{cell}.{base}": percents(share)
            for base in ("row", "column", "total")
            for cell, share in zip(CELLS, shares(matrix, base).reshape(4, -1), strict=True)
        }
        return cell_shares | score_columns(analysis, stops, METRICS) | curve_lines(counts)

    figures = curve_figures(analysis) if analysis.has_threshold else {}
    return Section(html, columns, figures, resting=interval_columns(analysis))


def details(analysis: Analysis) -> Section:
    curve = analysis.curve
    html = render(
        "details",
        others=[key for key in METRICS if key not in MAIN_SCORES and (key != "cost" or analysis.settings.has_costs)],
        report_keys=REPORT_KEYS,
        classes=zip(analysis.names, (curve.negatives.total, curve.positives.total), strict=True),
        total=curve.total,
        withheld=withheld(curve),
        **_shared_values(analysis),
    )

    def columns(stops: Floats) -> Columns:
        counts = curve.counts(stops)
        by_class = both_classes(counts)
        each = {f"class{side}.{key}": scores(METRICS[key](by_class)[side]) for key in REPORT_KEYS for side in (0, 1)}
        means = {key: scores(values) for key, values in averages(by_class).items() if "micro" not in key}
        return each | means | {"counted_as_zero": counted_as_zero(by_class), "@f1": coordinates(METRICS["f1"](counts))}

    if not analysis.has_threshold:
        return Section(html, columns)
    traces = [
        line(METRICS[key].name, index, f"{METRICS[key].name} %{{y:.3f}}", columns=("position", f"@{key}"))
        for index, key in enumerate(REPORT_KEYS)
    ]
    dots = [marker("position", f"@{key}", index) for index, key in enumerate(REPORT_KEYS)]
    chart = figure(traces, threshold_axis(analysis.two_class.axis), unit_axis("Score"), [marker("position"), *dots])
    return Section(html, columns, {"by_threshold": chart})


def pins() -> Section:
    return Section(Markup('<div data-slot="pins"></div>'), slots=_pin_table)


def _pin_table(analysis: Analysis) -> dict[str, Markup]:
    settings = analysis.settings
    pinned = [
        (name, at, analysis.curve.at(at, settings.stakes)) for name, at in settings.pins if analysis.has_threshold
    ]
    keys = dict.fromkeys([*settings.presented, *(["cost"] if settings.has_costs else [])])
    return {"pins": render("pins", pins=pinned, keys=keys)}
