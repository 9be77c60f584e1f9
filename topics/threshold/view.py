"""The main view: matrix, curves and scores at the threshold."""

from collections.abc import Callable, Iterable

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import amounts, by_key, coordinates, scores, shown_counts
from cutline.components.live.figures import figure, line, marker, threshold_axis, unit_axis
from cutline.components.live.panel import BothHandles, Columns, Panel, Section
from cutline.components.markup import render
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.classes import REPORT_KEYS, averages, both_classes, counted_as_zero
from cutline.metrics.intervals import threshold_intervals, withheld
from cutline.metrics.registry import ALL_METRICS, METRICS, metrics_for
from cutline.metrics.review import cost_parts
from cutline.topics.decide.rule import rule_to_copy

from .curves import curve_figures, curve_lines
from .gains import gains
from .matrix import matrix_card
from .slider import steering, threshold_track

MAIN_METRICS = ("precision", "recall", "f1", "specificity", "accuracy", "mcc")
COST_OF_BOTH = {"cost": BothHandles("cost.at_review", 1, "cost.at_threshold")}
_RARE = 0.05
_LOPSIDED = 0.6


def dashboard(analysis: Analysis) -> Panel:
    return Panel(threshold_sections(analysis), threshold_track(analysis))


def threshold_sections(analysis: Analysis) -> list[Section]:
    sections = [*steering(analysis), overview(analysis), pins(), details(analysis)]
    return [*sections, gains(analysis), rule_to_copy()] if analysis.has_threshold else sections


def score_columns(analysis: Analysis, stops: Floats, keys: Iterable[str]) -> Columns:
    counts = analysis.curve.counts(stops)
    return {key: by_key(key, ALL_METRICS[key](counts, analysis.settings.stakes)) for key in keys}


def interval_columns(analysis: Analysis, keys: Iterable[str] = METRICS) -> Callable[[Floats], Columns]:
    def columns(stops: Floats) -> Columns:
        return _as_columns(threshold_intervals(analysis.curve, stops, analysis.settings.stakes, keys))

    return columns


def _as_columns(intervals: dict[str, tuple[Floats, Floats]]) -> Columns:
    return {
        f"{key}.{end}": by_key(key, values)
        for key, ends in intervals.items()
        for end, values in zip(("low", "high"), ends, strict=True)
    }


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
    keys, matrix = _metric_keys(analysis), matrix_card(analysis)
    html = render(
        "overview",
        matrix=matrix.html,
        negative=negative,
        positive=positive,
        tiles=METRICS if is_presenting else MAIN_METRICS,
        lazy_name=lazy_name,
        lazy_accuracy=lazy_accuracy if lazy_accuracy >= _LOPSIDED else None,
        prevalence=curve.prevalence,
        is_rare=0 < curve.prevalence < _RARE,
        is_presenting=is_presenting,
        has_costs=analysis.settings.has_costs,
        unit=analysis.settings.unit,
        **_shared_values(analysis),
    )

    def columns(stops: Floats) -> Columns:
        counts = curve.counts(stops)
        metrics = score_columns(analysis, stops, keys) | cost_terms(analysis, stops)
        return matrix.columns(stops) | metrics | curve_lines(counts)

    figures = curve_figures(analysis) if analysis.has_threshold else {}
    intervals = interval_columns(analysis, keys)
    return Section(html, columns, figures, resting=intervals, band=COST_OF_BOTH, paired=cost_with_review)


def cost_terms(analysis: Analysis, stops: Floats) -> Columns:
    """The columns of COST_OF_BOTH."""
    lower, upper = cost_parts(analysis.curve.counts(stops), analysis.settings.stakes)
    return {"cost.at_review": amounts(lower), "cost.at_threshold": amounts(upper)}


def cost_with_review(analysis: Analysis) -> Columns:
    """The cost of all three actions, in place of the threshold's own, and the intervals that are drawn with it."""
    if analysis.review_from is None:
        return dict.fromkeys(("cost.low", "cost.high"), floats(np.nan))  # so that a band just added shows no interval
    curve, stakes = analysis.curve, analysis.settings.stakes
    cost = curve.at(analysis.threshold, stakes, analysis.review_from).cost
    keys = ["cost", *(key for key in _metric_keys(analysis) if ALL_METRICS[key].needs == "amounts")]
    found = threshold_intervals(curve, analysis.threshold, stakes, keys, analysis.review_from)
    return {"cost": amounts(cost)} | _as_columns(found)


def _metric_keys(analysis: Analysis) -> list[str]:
    """Labels are swept as scores of 0 and 1, which are no probabilities."""
    allowed = metrics_for(analysis.curve.counts(np.inf))
    return [key for key, metric in allowed.items() if analysis.has_threshold or metric.needs != "probability"]


def details(analysis: Analysis) -> Section:
    curve = analysis.curve
    totals = shown_counts(curve.counts(np.inf))
    left_out = MAIN_METRICS if analysis.settings.has_costs else (*MAIN_METRICS, "cost")
    html = render(
        "details",
        others=[key for key in _metric_keys(analysis) if key not in left_out],
        report_keys=REPORT_KEYS,
        classes=zip(analysis.names, (totals["negatives"], totals["positives"]), strict=True),
        total=totals["total"],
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
    chart = figure(traces, threshold_axis(analysis.two_class.axis), unit_axis("Metric"), [marker("position"), *dots])
    return Section(html, columns, {"by_threshold": chart})


def pins() -> Section:
    return Section(Markup('<div data-slot="pins"></div>'), slots=_pin_table)


def _pin_table(analysis: Analysis) -> dict[str, Markup]:
    settings = analysis.settings
    points = [(*pin, analysis.curve.at(pin[1], settings.stakes)) for pin in settings.pins if analysis.has_threshold]
    pinned = [(name, at, point, shown_counts(point.counts)) for name, at, point in points]
    keys = dict.fromkeys([*settings.presented, *(["cost"] if settings.has_costs else [])])
    return {"pins": render("pins", pins=pinned, keys=keys, has_band=analysis.review_from is not None)}
