"""Many classes at once, and each class's own results."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from cutline.components.formatting import exact_text, percent_text
from cutline.components.render.blocks import Block, Column, Figure, Summary, Table, Verdict
from cutline.components.render.cells import number_text
from cutline.components.render.tables import matrix_table, names, results_table
from cutline.metrics.arrays import floats
from cutline.metrics.classes import worst_confusions
from cutline.topics.threshold.blocks import CORNER

_MOST_CONFUSIONS = 8


def outcomes(report: Summary) -> Iterator[Block]:
    if report["positive"] is not None or report["matrix"] is None:
        return
    right = number_text(report["scores"]["accuracy"], "share")
    headline = f"The model is right on {right} of cases, among {len(report['classes']):,} classes"
    sentences = [f"{headline}."]
    if (accepted := report.get("acceptance")) and accepted["least_confidence"]:
        handled, accurate = percent_text(accepted["handled"]), number_text(accepted["accuracy"], "share")
        sentences.append(
            f"Answers with a confidence of {exact_text(accepted['least_confidence'])} or more are {handled} of all, "
            f"and {accurate} of them are right."
        )
    yield Verdict(sentences, headline)
    yield Figure("matrix")
    if (confusions := _worst_confusions(report)).height:
        yield confusions
    yield matrix_table("matrix", "Confusion matrix", CORNER, report["classes"], report["matrix"])


def _worst_confusions(report: Summary) -> Table:
    classes, matrix = report["classes"], report["matrix"]
    cells = worst_confusions(floats(matrix), _MOST_CONFUSIONS)
    columns = [
        names("actual", "Actual", (classes[truth] for truth, _ in cells)),
        names("predicted", "Taken for", (classes[predicted] for _, predicted in cells)),
        Column("cases", "Cases", "cases", [matrix[truth][predicted] for truth, predicted in cells]),
    ]
    return Table("confusions", "Worst confusions", columns)


def blocks(report: Summary) -> Iterator[Block]:
    if not (by_class := report.get("per_class")):
        return
    table = results_table("classes", "Classes", names("class", "Class", by_class), by_class.values())
    if weakest := report.get("weakest"):
        own = by_class[weakest["class"]]
        found, right = (number_text(own[key], "share") for key in ("recall", "precision"))
        sentence = f"Of the “{weakest['class']}” cases, {found} are found."
        if own["precision"] is not None:
            sentence += f" Of the cases called that, {right} are right."
        yield Verdict([sentence], f"The weakest class is “{weakest['class']}”")
        table = replace(table, key_rows=weakest_first(by_class.values(), lambda each: each["f1"]))
    yield table


def weakest_first(results: Iterable[Summary], f1: Callable[[Summary], float]) -> list[int]:
    """Those with no cases come last."""
    f1s = [f1(each) if each["support"] else math.inf for each in results]
    return sorted(range(len(f1s)), key=f1s.__getitem__)
