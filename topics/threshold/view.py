"""The main view: matrix, curves and scores at the threshold."""

from collections.abc import Callable, Iterable

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, Outcomes
from cutline.analysis.policy import ALL_FLAGGED, NO_FLAGS
from cutline.components.formatting import amounts, by_key, coordinates, scores, shown_counts
from cutline.components.live.figures import figure, line, marker, threshold_axis, unit_axis
from cutline.components.live.panel import BothHandles, Columns, Panel, Section
from cutline.components.markup import render
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.classes import REPORT_KEYS, averages, both_classes, counted_as_zero
from cutline.metrics.registry import ALL_METRICS, METRICS, metrics_for
from cutline.metrics.review import cost_parts
from cutline.topics.decide.rule import rule_to_copy
from cutline.topics.truths.view import missing_truths

from .curves import curve_figures, curve_lines
from .gains import gains
from .matrix import matrix_card
from .pins import pins
from .slider import steering, threshold_track

MAIN_METRICS = ("precision", "recall", "f1", "specificity", "accuracy", "mcc")
COST_OF_BOTH = {"cost": BothHandles("cost.at_review", 1, "cost.at_threshold")}
_RARE = 0.05
_LOPSIDED = 0.6


def dashboard(analysis: Analysis) -> Panel:
    return Panel(threshold_sections(analysis), threshold_track(analysis))


def threshold_sections(analysis: Analysis) -> list[Section]:
    if analysis.two_class.unseen:  # which leaves the curves and nearly every metric undefined
        return [*steering(analysis), *missing_truths(analysis), overview(analysis)]
    sections = [*steering(analysis), overview(analysis), *missing_truths(analysis), pins(), details(analysis)]
    return [*sections, gains(analysis), rule_to_copy()] if analysis.has_threshold else sections


def score_columns(outcomes: Outcomes, keys: Iterable[str]) -> Columns:
    """With the two terms of COST_OF_BOTH."""
    lower, upper = cost_parts(outcomes.counts, outcomes.stakes)
    terms = {"cost.at_review": amounts(lower), "cost.at_threshold": amounts(upper)}
    return {key: by_key(key, outcomes.value(key)) for key in keys} | terms


def interval_columns(analysis: Analysis, keys: Iterable[str]) -> Callable[[At], Columns]:
    return lambda at: _as_columns(analysis.outcomes_at(at).intervals(keys))


def _as_columns(intervals: dict[str, tuple[Floats, Floats]]) -> Columns:
    return {
        f"{key}.{end}": by_key(key, values)
        for key, ends in intervals.items()
        for end, values in zip(("low", "high"), ends, strict=True)
    }


def _shared_values(analysis: Analysis) -> dict[str, object]:
    outcomes = analysis.outcomes_at(NO_FLAGS)
    return {
        "has_scores": analysis.has_threshold,
        "stakes": analysis.settings.stakes,
        "curve_scores": outcomes.curve_scores,
        "curve_intervals": outcomes.curve_intervals,
    }


def overview(analysis: Analysis, *, is_presenting: bool = False) -> Section:
    curve = analysis.curve
    if curve.unseen:
        return matrix_card(analysis)
    negative, positive = analysis.names
    always = {negative: NO_FLAGS, positive: ALL_FLAGGED}
    accuracies = {name: analysis.outcomes_at(policy).number("accuracy") for name, policy in always.items()}
    lazy_name, lazy_accuracy = max(accuracies.items(), key=lambda pair: pair[1])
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

    def columns(at: At) -> Columns:
        outcomes = analysis.outcomes_at(at)
        return matrix.columns(at) | score_columns(outcomes, keys) | curve_lines(outcomes.counts)

    figures = curve_figures(analysis) if analysis.has_threshold else {}
    intervals = interval_columns(analysis, keys)
    return Section(html, columns, figures, resting=intervals, band=COST_OF_BOTH, paired=cost_with_review)


def cost_with_review(analysis: Analysis) -> Columns:
    """The cost of all three actions, in place of the threshold's own, and the intervals that are drawn with it."""
    if not analysis.policy.has_band:
        return dict.fromkeys(("cost.low", "cost.high"), floats([np.nan]))  # so that a band just added shows no interval
    keys = ["cost", *(key for key in _metric_keys(analysis) if ALL_METRICS[key].needs == "amounts")]
    return {"cost": amounts(analysis.outcomes.value("cost"))} | _as_columns(analysis.outcomes.intervals(keys))


def _metric_keys(analysis: Analysis) -> list[str]:
    """Labels are swept as scores of 0 and 1, which are no probabilities."""
    allowed = metrics_for(analysis.outcomes_at(NO_FLAGS).counts)
    return [key for key, metric in allowed.items() if analysis.has_threshold or metric.needs != "probability"]


def details(analysis: Analysis) -> Section:
    totals = shown_counts(analysis.outcomes_at(NO_FLAGS).point.counts)
    left_out = MAIN_METRICS if analysis.settings.has_costs else (*MAIN_METRICS, "cost")
    html = render(
        "details",
        others=[key for key in _metric_keys(analysis) if key not in left_out],
        report_keys=REPORT_KEYS,
        classes=zip(analysis.names, (totals["negatives"], totals["positives"]), strict=True),
        total=totals["total"],
        **_shared_values(analysis),
    )

    def columns(at: At) -> Columns:
        counts = analysis.outcomes_at(at).counts
        by_class = both_classes(counts)
        each = {f"class{side}_{key}": scores(METRICS[key](by_class)[side]) for key in REPORT_KEYS for side in (0, 1)}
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
