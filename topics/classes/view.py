"""More than two classes: the matrix, the report, and how much can be accepted without a look."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.many_class import ManyClass
from cutline.analysis.outcomes import At, thresholds_of
from cutline.analysis.two_class import among
from cutline.components.formatting import coordinates, percents, shown_counts
from cutline.components.live.figures import figure, figure_axis, line, marker, unit_axis
from cutline.components.live.panel import Columns, Panel, Section, Track
from cutline.components.markup import render
from cutline.metrics import Sweep
from cutline.metrics.classes import REPORT_KEYS, counted_as_zero, shares, worst_confusions
from cutline.metrics.curves.axis import axis_for
from cutline.metrics.registry import METRICS
from cutline.metrics.slices.weakest import Weakest, weakest, weakest_first
from cutline.topics.models.view import ranked
from cutline.topics.threshold.slider import SliderWords, heading, slider

from .heatmap import BASES, MOST_CLASSES, heatmap


def all_classes(analysis: Analysis) -> Panel:
    accepted = analysis.many_class.acceptance
    sections = [_summary(analysis), *([heading("Models"), ranked()] if len(analysis.models_compared) > 1 else [])]
    if accepted is None:
        return Panel(sections, None)
    marks = (analysis.least_confidence,)
    track = Track(accepted, axis_for(accepted), lambda resting: resting.least_confidence, marks, "confidence")
    words = SliderWords("Least confidence", "Accept the answer when", "confidence", "right", "wrong")
    automatic = [heading("How much can be handled automatically?"), slider(track, words), _acceptance(accepted)]
    return Panel([*sections, *automatic], track, "has-late-slider")


def weakest_class(judged: ManyClass) -> Weakest:
    counts = among(judged.predictions.counts, judged.rows)
    return weakest(judged.by_class, observed=len(judged.truth) if counts is None else float(counts.sum()))


def _summary(analysis: Analysis) -> Section:
    judged, classes = analysis.many_class, analysis.predictions.classes
    by_class, order = judged.by_class, weakest_first(judged.by_class)
    each = {key: METRICS[key](by_class) for key in REPORT_KEYS} | (judged.areas if judged.model.class_scores else {})
    row_shares = shares(judged.matrix, "row")
    is_drawn = len(classes) <= MOST_CLASSES
    html = render(
        "classes",
        judged=judged,
        classes=classes,
        order=order,
        each=each,
        scores=judged.scores,
        support=by_class.positives,
        weakest=weakest_class(judged),
        counted_as_zero=counted_as_zero(by_class),
        confusions=[
            (*cell, judged.matrix[cell], row_shares[cell])
            for cell in worst_confusions(judged.matrix, 12 if is_drawn else 50)
        ],
        bases=BASES if is_drawn else (),
    )
    figures = {f"matrix_{base}": heatmap(judged.matrix, classes, base) for base in BASES if is_drawn}
    return Section(html, figures=figures)


def _acceptance(accepted: Sweep) -> Section:
    def columns(at: At) -> Columns:
        counts = accepted.counts(thresholds_of(at))
        handled, accuracy = METRICS["flagged_share"](counts), METRICS["precision"](counts)
        shown = shown_counts(counts)
        return {
            "handled": percents(handled),
            "handled_right": percents(accuracy),
            "accepted": shown["flagged"],
            "accepted_wrong": shown["fp"],
            "referred": shown["unflagged"],
            "@handled": coordinates(handled),
            "@right": coordinates(accuracy),
        }

    trace = line("Accuracy", 0, "Handled %{x:.1%}<br>Right %{y:.1%}", columns=("@handled", "@right"))
    axes = unit_axis("Share handled automatically"), figure_axis("Accuracy on those")
    return Section(
        render("acceptance"), columns, {"acceptance": figure([trace], *axes, [marker("@handled", "@right")])}
    )
