"""The report for a terminal."""

import math
from collections.abc import Iterator

from cutline.analysis.core import Analysis
from cutline.metrics.registry import CURVE_METRICS, METRICS

from ..formatting import amount_text, counted, exact_text, interval_text, percent_text, text_by_key
from ..views.groups import GROUP_SCORES
from .summary import Summary, summary
from .terminal import printable, table

_WIDEST_MATRIX = 20
_DESCRIBED = METRICS | CURVE_METRICS


def text_report(analysis: Analysis) -> bytes:
    blocks = ("\n".join(map(printable, block)) for block in _blocks(summary(analysis)) if block)
    return ("\n\n".join(blocks) + "\n").encode()


def _blocks(report: Summary) -> Iterator[list[str]]:
    truth = f"; the truth is {report['truth']}" if report["truth"] else ""
    yield [f"{report['name']}: {counted(report['rows'], 'row')}, {report['dropped']:,} left out{truth}", _rule(report)]
    if len(classes := report["classes"]) <= _WIDEST_MATRIX:
        cells = ([name, *map(amount_text, row)] for name, row in zip(classes, report["matrix"], strict=True))
        yield table([["Actual \\ predicted", *classes], *cells])
    yield _scores(report)
    yield _by_name("Class", report["per_class"], list(report["per_class"][classes[0]]))
    yield _decision(report["decision"], report["notes"]) if report.get("decision") else []
    shown = ["accuracy", "macro_f1", "mcc"] if report["positive"] is None else list(GROUP_SCORES)
    areas = [] if report["positive"] is None else ["roc_auc", "average_precision"]
    yield _by_name(report["group_column"], {name: group["scores"] for name, group in report["groups"].items()}, shown)
    yield _by_name("Model", {name: model["scores"] for name, model in report["models"].items()}, shown + areas)
    yield report["comparison"]["verdicts"] if report["comparison"] else []
    yield [f"Note: {note}" for note in report["notes"]]


def _rule(report: Summary) -> str:
    if report["positive"] is None:
        return f"Rule: {report['rule']}"
    if report["threshold"] is None:
        return f"Labels only; the positive class is {report['positive']}"
    return f"Flag as {report['positive']} when {report['score']} >= {exact_text(report['threshold'])}"


def _name(key: str) -> str:
    return _DESCRIBED[key].name if key in _DESCRIBED else key.replace("_", " ").capitalize().replace("f1", "F1")


def _value(value: float | None, key: str) -> str:
    return amount_text(value or 0) if key == "support" else text_by_key(math.nan if value is None else value, key)


def _scores(report: Summary) -> list[str]:
    scores, reasons = report["scores"], report.get("undefined", {})
    rows = [
        [_name(key), _value(score, key), interval_text(report["intervals"].get(key), key)]
        for key, score in scores.items()
    ]
    header, *lines = table([["Score", "Value", "95% interval"], *rows])
    return [
        header,
        *(line + (f"  ({reasons[key]})" if key in reasons else "") for key, line in zip(scores, lines, strict=True)),
    ]


def _by_name(heading: str, entries: Summary, keys: list[str]) -> list[str]:
    rows = [[name, *(_value(scores[key], key) for key in keys)] for name, scores in entries.items()]
    return table([[heading, *map(_name, keys)], *rows]) if rows else []


def _decision(decision: Summary, notes: list[str]) -> list[str]:
    lines = [f"Goal: {decision['words']}.", f"Best threshold: {exact_text(decision['best_threshold'])}"]
    lines += decision["verdicts"]
    if expected := decision["expected"]:
        recall, precision = percent_text(expected["recall"]), percent_text(expected["precision"])
        lines.append(f"Expected of the best on new data: recall {recall}, precision {precision}.")
    lines += [*decision["assumptions"], f"Python: {decision['python']}", f"SQL: {decision['sql']}", decision["caveat"]]
    return [line for line in lines if line and line not in notes]
