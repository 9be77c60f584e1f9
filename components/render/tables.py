"""Tables from the shapes that the JSON report repeats: a result for each name, lists side by side, and a matrix."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS
from cutline.metrics.vocabulary import in_sentence

from ..formatting import count_text, exact_text, is_amount, shown_counts
from .blocks import Column, Kind, Summary, Table

_WIDEST_MATRIX = 20
_AVERAGES = ("macro", "weighted", "micro", "samples")
# The keys of a result that are no metric of the registry.
_FIELDS: dict[str, tuple[str, Kind]] = {
    "rows": ("Rows", "cases"),
    "cases": ("Cases", "cases"),
    "support": ("Support", "cases"),
    "threshold": ("Threshold", "threshold"),
    "tn": ("Correct passes", "cases"),
    "fp": ("False alarms", "cases"),
    "fn": ("Misses", "cases"),
    "tp": ("Catches", "cases"),
    "review_from": ("Review from", "threshold"),
    "review_negatives": ("Negatives reviewed", "cases"),
    "review_positives": ("Positives reviewed", "cases"),
    "p_value": ("p", "score"),
    "negated": ("", "text"),
}
_TURNED_HEADINGS = {"Scores from": "Scores up to"}


def metric_name(key: str) -> str:
    if described := ALL_METRICS.get(key) or CURVE_METRICS.get(key):
        return described.name
    if key == "review_recall":
        return metric_name("recall")
    average, _, rest = key.partition("_")
    if average in _AVERAGES and rest:
        return f"{average.capitalize()} {in_sentence(metric_name(rest))}"
    return key.replace("_", " ").capitalize()


def metric_kind(key: str) -> Kind:
    if key == "cost":
        return "money"
    return "cases" if is_amount(key) else "score"


def main_metrics(report: Summary) -> list[str]:
    if report["positive"] is None:
        return ["accuracy", "macro_f1", "mcc"]
    return ["recall", "precision", "fpr", "flagged_share"]


def caught(result: Summary) -> float | None:
    """Recall as people read it: a positive that goes to review is caught too."""
    recall: float | None = (result.get("review") or result["scores"])["recall"]
    return recall


def names(key: str, heading: str, values: Iterable[str]) -> Column:
    return Column(key, heading, "text", list(values))


def metric_names(keys: Iterable[str]) -> Column:
    keys = list(keys)
    return Column("metric", "Metric", "text", keys, texts=[metric_name(key) for key in keys])


def results_table(
    name: str,
    title: str,
    index: Column | None,
    results: Iterable[Summary],
    shown: Sequence[str] | None = None,
    fields: Mapping[str, tuple[str, Kind]] | None = None,
) -> Table:
    """A row for each result, with a column for all that it holds. `fields` names the keys that are no metric."""
    rows = [dict(_flat(result)) for result in results]
    keys = dict.fromkeys(key for row in rows for key in row)
    columns = [_column(key, [row.get(key) for row in rows], _FIELDS | dict(fields or {})) for key in keys]
    table = Table(name, title, columns, index, shown)
    return _with_reviews(table, rows) if "review_recall" in keys else table


def _flat(result: Summary) -> Iterator[tuple[str, Any]]:
    for key, value in result.items():
        if key == "matrix":
            if value and len(value) == 2:
                yield from zip(CELLS, [*value[0], *value[1]], strict=True)
        elif key.endswith("intervals"):
            yield from ((f"{key.removesuffix('intervals')}{each}_interval", ends) for each, ends in value.items())
        elif isinstance(value, dict):
            yield from ((each if key == "scores" else f"{key}_{each}", number) for each, number in value.items())
        else:
            yield key, value


def _column(key: str, values: list[Any], fields: Mapping[str, tuple[str, Kind]]) -> Column:
    if key in fields:
        return Column(key, *fields[key], values)
    if key.endswith("_interval"):
        metric = key.removesuffix("_interval")
        return Column(
            key, f"{metric_name(metric)}, 95% interval", "interval", values, [metric_kind(metric)] * len(values)
        )
    is_text = any(isinstance(value, str | bool | list) for value in values)
    return Column(key, metric_name(key), "text" if is_text else metric_kind(key), values)


def _with_reviews(table: Table, rows: list[Summary]) -> Table:
    """People read the recall that counts reviews, and are told which numbers do not."""
    columns = []
    for column in table.columns:
        if column.key == "review_recall":
            column = replace(column, values=[row.get("review_recall", row["recall"]) for row in rows])
        elif column.key == "review_from":  # the JSON has the threshold itself where there is no band
            starts = zip(column.values, (row.get("threshold") for row in rows), strict=True)
            column = replace(column, texts=["" if at in (None, end) else exact_text(at) for at, end in starts])
        elif column.key.removesuffix("_interval") in CAUGHT:
            column = replace(column, heading=f"{column.heading}, flags alone")
        columns.append(column)
    shown = table.shown and ["review_recall" if key == "recall" else key for key in table.shown]
    return replace(table, columns=columns, shown=shown)


def for_people(table: Table, *, negated: bool) -> Table:
    """With a negated score in the file's own numbers. Where the rows are models, each says whether its score is."""
    own = next((column.values for column in table.columns if column.key == "negated"), [negated] * table.height)
    columns = [_turned(each, own) if any(own) and _is_score(each) else each for each in table.columns if each.heading]
    return replace(table, columns=columns)


def _is_score(column: Column) -> bool:
    return column.kind == "threshold" or column.key == "mean_score"


def _turned(column: Column, negated: Sequence[bool]) -> Column:
    values = [
        0.0 - at if is_negated and at is not None else at for at, is_negated in zip(column.values, negated, strict=True)
    ]
    texts = [text and exact_text(at) for text, at in zip(column.texts, values, strict=False)]
    return replace(column, heading=_TURNED_HEADINGS.get(column.heading, column.heading), values=values, texts=texts)


def lists_table(name: str, title: str, lists: Summary, fields: Mapping[str, tuple[str, Kind]]) -> Table:
    columns = [Column(key, heading, kind, lists[key]) for key, (heading, kind) in fields.items()]
    return Table(name, title, columns, is_detail=True)


def matrix_table(
    name: str, title: str, corner: str, classes: Sequence[str], matrix: Sequence[Sequence[float]]
) -> Table:
    kind: Kind = "money" if name == "amounts" else "cases"
    columns = [Column(each, each, kind, cells) for each, cells in zip(classes, zip(*matrix, strict=True), strict=True)]
    if len(classes) == 2:
        texts = [[count_text(count) for count in row] for row in rounded_together(matrix)]
        columns = [replace(column, texts=own) for column, own in zip(columns, zip(*texts, strict=True), strict=True)]
    index = names("actual", corner, classes)
    return Table(name, title, columns, index, across="predicted", is_detail=len(classes) > _WIDEST_MATRIX)


def rounded_together(matrix: Sequence[Sequence[float]]) -> list[list[float]]:
    """So that weighted or restated counts add up as shown."""
    (tn, fp), (fn, tp) = matrix
    shown = shown_counts(Counts.of(tn=tn, fp=fp, fn=fn, tp=tp))
    return [[float(shown[cell]) for cell in row] for row in (CELLS[:2], CELLS[2:])]
