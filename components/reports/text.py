"""The report for a terminal."""

import math

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import cluster_words
from cutline.topics.decide.blocks import condition_words
from cutline.topics.threshold.blocks import CORNER

from ..formatting import counted, score_text, threshold_text
from ..render.blocks import Chapter, Note, Summary
from ..render.tables import matrix_table, metric_name
from ..render.terminal import printable
from ..render.text import as_text, lines_of
from ..wording import in_its_words
from .chapters import chapters_of, report_of

_HEADLINE = ("precision", "recall", "f1", "roc_auc", "exact_match", "accuracy", "macro_f1", "micro_f1", "mcc")


@in_its_words
def text_report(analysis: Analysis) -> bytes:
    report = report_of(analysis)
    opening = Chapter("data", "Data", [Note([_data(report), _rule(report)])])
    notes = Chapter("notes", "Notes", [Note([f"Note: {note}" for note in report["notes"]])])
    return as_text([opening, *chapters_of(report), notes]).encode()


@in_its_words
def short_report(analysis: Analysis, head: Summary) -> str:
    """A few lines, from the headline alone."""
    lines = [f"{analysis.predictions.name}: {analysis.rows_label}"]
    classes = analysis.predictions.classes if analysis.positive is None else analysis.names
    if analysis.has_threshold and (score := analysis.two_class.score):
        at, review_from = (each if each is None else threshold_text(each, score.sign) for each in analysis.cut)
        own = "each group's own threshold" if analysis.settings.per_group else at
        review = "" if analysis.review_from is None else f"; review from {review_from}"
        lines.append(f"Flag as {classes[1]} when {score.test[0]} {'<=' if score.sign < 0 else '>='} {own}{review}")
    if head["matrix"] is not None:
        lines += lines_of(matrix_table("matrix", "", CORNER, classes, head["matrix"]))
    shown = [key for key in _HEADLINE if not math.isnan(head["scores"].get(key, math.nan))][:4]
    lines.append(", ".join(f"{metric_name(key)} {score_text(head['scores'][key])}" for key in shown))
    return "\n".join(map(printable, lines))


def _data(report: Summary) -> str:
    truth = f"; the truth is {report['truth']}" if report["truth"] else ""
    cases = f"{counted(report['cases'], 'case')} in " if report["cases"] != report["rows"] else ""
    clusters = report.get("clusters")
    of_whom = f" of {cluster_words(clusters['column'], clusters['count'])}" if clusters else ""
    dropped = f"{report['dropped']:,} left out" + " of the whole file" * bool(report["dropped"] and "where" in report)
    return f"{report['name']}: {cases}{counted(report['rows'], 'row')}{of_whom}, {dropped}{truth}"


def _rule(report: Summary) -> str:
    if report["positive"] is None:
        return f"Rule: {report['rule']}"
    if report["threshold"] is None:
        return f"Labels only; the positive class is {report['positive']}"
    return f"Flag as {report['positive']} when {condition_words(report, '>=', '<=')}"
