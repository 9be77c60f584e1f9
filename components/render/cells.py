"""A table's cells as people read them."""

from collections.abc import Callable

from ..formatting import UNDEFINED, amount_text, cases_text, exact_text, percent_text, score_text
from .blocks import Column, Kind

_WRITERS: dict[Kind, Callable[[float], str]] = {
    "cases": cases_text,
    "money": amount_text,
    "share": percent_text,
    "score": score_text,
    "threshold": exact_text,
}


def cell_text(column: Column, row: int) -> str:
    if column.texts:
        return column.texts[row]
    value, kind = column.values[row], column.kind_at(row)
    if value is None:
        return "" if column.kind in ("text", "threshold", "interval") else UNDEFINED
    if column.kind == "interval":
        return " to ".join(number_text(end, kind) for end in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return str(value) if kind == "text" else number_text(value, kind)


def number_text(value: float | None, kind: Kind) -> str:
    return UNDEFINED if value is None else _WRITERS[kind](value)
