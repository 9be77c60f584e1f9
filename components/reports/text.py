"""The report for a terminal."""

from collections.abc import Iterator

from cutline.analysis.core import Analysis

from ..formatting import amount_text, counted, exact_text, interval_text
from .blocks import Summary, by_name, metric_name, metric_text
from .summary import summary
from .terminal import printable, table
from .topics import TOPICS

_WIDEST_MATRIX = 20


def text_report(analysis: Analysis) -> bytes:
    blocks = ("\n".join(map(printable, block)) for block in _blocks(summary(analysis)) if block)
    return ("\n\n".join(blocks) + "\n").encode()


def _blocks(report: Summary) -> Iterator[list[str]]:
    truth = f"; the truth is {report['truth']}" if report["truth"] else ""
    yield [f"{report['name']}: {counted(report['rows'], 'row')}, {report['dropped']:,} left out{truth}", _rule(report)]
    if report.get("matrix") is not None and len(classes := report["classes"]) <= _WIDEST_MATRIX:
        cells = ([name, *map(amount_text, row)] for name, row in zip(classes, report["matrix"], strict=True))
        yield table([["Actual \\ predicted", *classes], *cells])
    yield _scores(report)
    if by_class := report.get("per_class"):
        yield by_name("Class", by_class, list(next(iter(by_class.values()))))
    for topic in TOPICS:
        yield from topic.lines(report)
    yield [f"Note: {note}" for note in report["notes"]]


def _rule(report: Summary) -> str:
    if report["positive"] is None:
        return f"Rule: {report['rule']}"
    if report["threshold"] is None:
        return f"Labels only; the positive class is {report['positive']}"
    return f"Flag as {report['positive']} when {report['score']} >= {exact_text(report['threshold'])}"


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
