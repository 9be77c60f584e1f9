"""The report for a terminal."""

import math
from collections.abc import Iterator, Sequence

from cutline.analysis.analysis import Analysis
from cutline.metrics.counts import CELLS, Counts
from cutline.topics import requirements
from cutline.topics.reporting import TOPICS

from ..formatting import amount_text, count_text, counted, exact_text, interval_text, percent_text, shown_counts
from ..render.blocks import Summary, by_name, metric_name, metric_text
from ..render.terminal import printable, table
from .summary import summary

_WIDEST_MATRIX = 20
_HEADLINE = ("precision", "recall", "f1", "roc_auc", "exact_match", "accuracy", "macro_f1", "micro_f1", "mcc")


def text_report(analysis: Analysis) -> bytes:
    blocks = ("\n".join(map(printable, block)) for block in _blocks(summary(analysis)) if block)
    return ("\n\n".join(blocks) + "\n").encode()


def short_report(analysis: Analysis, head: Summary) -> str:
    """A few lines, from the headline alone."""
    lines = [f"{analysis.predictions.name}: {analysis.rows_label}"]
    classes = analysis.predictions.classes if analysis.positive is None else analysis.names
    if analysis.has_threshold and (score := analysis.two_class.score):
        own = "each group's own threshold" if analysis.settings.per_group else exact_text(analysis.threshold)
        review = "" if analysis.review_from is None else f"; review from {exact_text(analysis.review_from)}"
        lines.append(f"Flag as {classes[1]} when {score.label} >= {own}{review}")
    if head["matrix"] is not None:
        lines += _matrix("Actual \\ predicted", classes, head["matrix"])
    shown = [key for key in _HEADLINE if not math.isnan(head["scores"].get(key, math.nan))][:4]
    lines.append(", ".join(f"{metric_name(key)} {metric_text(head['scores'][key], key)}" for key in shown))
    return "\n".join(map(printable, lines))


def _matrix(corner: str, classes: Sequence[str], matrix: Sequence[Sequence[float]]) -> list[str]:
    if len(classes) > _WIDEST_MATRIX:
        return []
    texts = [list(map(amount_text, row)) for row in matrix]
    if len(classes) == 2:  # rounded together, so that restated counts add up as shown
        (tn, fp), (fn, tp) = matrix
        shown = shown_counts(Counts.of(tn=tn, fp=fp, fn=fn, tp=tp))
        texts = [[count_text(float(shown[cell])) for cell in row] for row in (CELLS[:2], CELLS[2:])]
    cells = ([name, *row] for name, row in zip(classes, texts, strict=True))
    return table([[corner, *classes], *cells])


def _blocks(report: Summary) -> Iterator[list[str]]:
    truth = f"; the truth is {report['truth']}" if report["truth"] else ""
    cases = f"{counted(report['cases'], 'case')} in " if report["cases"] != report["rows"] else ""
    yield [
        f"{report['name']}: {cases}{counted(report['rows'], 'row')}, {report['dropped']:,} left out{truth}",
        _rule(report),
    ]
    for key, corner in (("matrix", "Actual \\ predicted"), ("amounts", "In amounts")):
        if report.get(key) is not None:
            yield _matrix(corner, report["classes"], report[key])
    if review := report.get("review"):
        negative, positive = report["classes"]
        yield [
            f"Review from {exact_text(review['from'])}: {amount_text(review['positives'])} “{positive}” and "
            f"{amount_text(review['negatives'])} “{negative}”. The cost assumes that reviewers decide rightly."
        ]
    if accepted := report.get("acceptance"):
        yield [
            f"Answers with a confidence of {exact_text(accepted['least_confidence'])} or more are "
            f"{percent_text(accepted['handled'])} of all, and {percent_text(accepted['accuracy'])} of them are right."
        ]
    yield _scores(report)
    if by_class := report.get("per_class"):
        yield by_name("Class", by_class, list(next(iter(by_class.values()))))
    for topic in (*TOPICS, requirements):
        yield from topic.lines(report)
    yield [f"Note: {note}" for note in report["notes"]]


def _rule(report: Summary) -> str:
    if report["positive"] is None:
        return f"Rule: {report['rule']}"
    if report["threshold"] is None:
        return f"Labels only; the positive class is {report['positive']}"
    threshold = "each group's own threshold" if report.get("per_group") else exact_text(report["threshold"])
    return f"Flag as {report['positive']} when {report['score']} >= {threshold}"


def _scores(report: Summary) -> list[str]:
    scores, reasons = report["scores"], report.get("undefined", {})
    rows = [
        [metric_name(key), metric_text(score, key), interval_text(report["intervals"].get(key), key)]
        for key, score in scores.items()
    ]
    header, *lines = table([["Metric", "Value", "95% interval"], *rows])
    return [
        header,
        *(line + (f"  ({reasons[key]})" if key in reasons else "") for key, line in zip(scores, lines, strict=True)),
    ]
