"""A filter's conditions, such as `region=south` and `age>=40`, and the rows that meet them."""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Mask
from cutline.predictions.errors import listed, quoted
from cutline.predictions.groups import MISSING_GROUP, as_groups
from cutline.predictions.labels import key, polarity
from cutline.predictions.model import Categories, Predictions

_SIGN = re.compile(r"!=|>=|<=|==|=|>|<")
_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_WORDS = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}
_DATE_WORDS = {">=": "is from", "<=": "is up to", ">": "is after", "<": "is before"}
_DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$)-?\d*,\d+")  # 1,250 could be either, and is refused


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str  # a key of _WORDS
    value: str  # with = and !=, an empty one stands for a missing cell

    def __str__(self) -> str:
        gap = " " if self.value.startswith("=") else ""
        return f"{self.column}{self.sign}{gap}{self.value}"

    @property
    def verb(self) -> str:
        is_date = re.fullmatch(r"\d{4}-\d\d-\d\d", self.value)
        return (_WORDS | _DATE_WORDS if is_date else _WORDS)[self.sign]


def edge_text(value: float, *, is_date: bool) -> str:
    if is_date:
        return (date(1970, 1, 1) + timedelta(math.ceil(value))).isoformat()
    return np.format_float_positional(value, trim="-")


def filter_columns(predictions: Predictions) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*predictions.table.columns, *predictions.groups]))


def parse_condition(text: str, columns: Collection[str]) -> Condition:
    """The columns tell where the name ends, as it may hold a sign itself: `P (Churn=Yes)>=0.5`."""
    signs = list(_SIGN.finditer(text))
    if not signs:
        raise InputError(f"The filter {quoted(text)} cannot be read. Write it like region=south or age>=40.")
    spellings = {name.casefold(): name for name in columns} | {name: name for name in columns}
    for sign in signs:
        name, value = text[: sign.start()].strip(), text[sign.end() :].strip()
        if column := spellings.get(name) or spellings.get(name.casefold()):
            return Condition(column, sign[0].replace("==", "="), "" if value == MISSING_GROUP else value)
    others = f" The columns are {listed(columns)}." if columns else ""
    raise InputError(f"There is no column {quoted(text[: signs[0].start()])} to filter on.{others}")


def parse_conditions(where: Iterable[str], predictions: Predictions) -> list[Condition]:
    columns = filter_columns(predictions)
    return [parse_condition(text, columns) for text in where]


def clauses(conditions: Iterable[Condition]) -> list[list[Condition]]:
    """All clauses must hold, and any one condition in a clause: several = on one column are alternatives."""
    found: dict[object, list[Condition]] = {}
    for condition in dict.fromkeys(conditions):
        found.setdefault(condition.column if condition.sign == "=" else condition, []).append(condition)
    return list(found.values())


def in_words(conditions: Iterable[Condition]) -> str:
    """As in "region is south or east and age is at least 40"."""
    phrases = []
    for clause in clauses(conditions):
        values = " or ".join(condition.value or "missing" for condition in clause)
        phrases.append(f"{clause[0].column} {clause[0].verb} {values}")
    return " and ".join(phrases)


def matching(conditions: list[Condition], predictions: Predictions) -> Mask:
    named = [condition.column for condition in conditions if condition.column in predictions.table.columns]
    predictions.table.frame(named)  # one pass over the file for all of them
    chosen = np.ones(predictions.rows, dtype=bool)
    for clause in clauses(conditions):
        chosen &= reduce(np.logical_or, _met(clause, predictions))
    return chosen


def is_unknown(condition: Condition, predictions: Predictions) -> bool:
    """Whether it names a text that no row has."""
    column = _column(condition, predictions) if condition.sign in ("=", "!=") and condition.value else None
    return isinstance(column, Categories) and not _in_category(column, condition).any()


def _met(clause: list[Condition], predictions: Predictions) -> Iterable[Mask]:
    column = _column(clause[0], predictions)
    for condition in clause:
        sign = "=" if condition.sign == "!=" else condition.sign
        if isinstance(column, Categories):
            met = _in_category(column, condition)
        else:
            met = _compared(column, sign, condition).fill_null(False).to_numpy()
        yield ~met if condition.sign == "!=" else met


def _column(condition: Condition, predictions: Predictions) -> pl.Series | Categories:
    """Text is compared as it is grouped, so that a group's name selects exactly that group."""
    name, is_equality = condition.column, condition.sign in ("=", "!=")
    if name == predictions.choices.time and predictions.times is not None:
        return pl.Series(name, predictions.times)
    group = predictions.groups.get(name)
    if group and (name not in predictions.table.columns or (is_equality and condition.value in group.names)):
        return group
    cells = predictions.table.compact(name)
    if cells.dtype.is_nested():
        raise InputError(f"The column {quoted(name)} holds lists, so it cannot be filtered on.")
    if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Date, pl.Datetime) or not cells.count():
        return cells
    try:
        group = group or as_groups(cells)
    except InputError:  # as many values as an id has
        return cells.cast(pl.String)
    return cells.cast(pl.String) if group.bounds else group


def _in_category(column: Categories, condition: Condition) -> Mask:
    if condition.sign not in ("=", "!="):
        raise _not_ordered(condition)
    wanted = key(condition.value or MISSING_GROUP)
    return np.array([key(name) == wanted for name in column.names]).take(column.codes)


def _compared(cells: pl.Series, sign: str, condition: Condition) -> pl.Series:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    if not condition.value and sign == "=":
        return cells.is_null()
    if cells.null_count() == len(cells):  # so it has no type to refuse by
        return cells.is_not_null()
    if cells.dtype.is_numeric():
        return pl.Series(_TESTS[sign](cells, _number(condition)))
    if cells.dtype.is_temporal():
        return pl.Series(_TESTS[sign](cells.dt.date(), _date(condition)))
    if sign != "=":
        raise _not_ordered(condition)
    if cells.dtype == pl.Boolean:
        if (side := polarity(condition.value)) is None:
            raise InputError(f"{quoted(condition.column)} is true or false, and never {quoted(condition.value)}.")
        return cells == side
    return cells.str.strip_chars() == condition.value


def _number(condition: Condition) -> float:
    text = "".join(sign for sign in condition.value.replace("−", "-") if unicodedata.category(sign) != "Sc").strip()
    if re.fullmatch(r"-?\d{1,3}(,\d{3})+\.\d+", text):  # as a cell of money is shown
        text = text.replace(",", "")
    if re.fullmatch(r"-?\d{1,18}", text):
        return int(text)  # an id can be too long for a float
    digits = text.removesuffix("%").strip()
    try:
        number = float(
            (digits.replace(",", ".") if _DECIMAL_COMMA.fullmatch(digits) else digits) + "e-2" * ("%" in text)
        )
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(
            f"{quoted(condition.column)} holds numbers. Write {quoted(condition.value)} as a plain one: 1250.5."
        )
    return number


def _date(condition: Condition) -> date:
    try:
        return date.fromisoformat(condition.value)
    except ValueError:
        raise InputError(
            f"{quoted(condition.column)} holds dates. Write {quoted(condition.value)} as year-month-day: 2026-03-09."
        ) from None


def _not_ordered(condition: Condition) -> InputError:
    return InputError(
        f"{quoted(condition.column)} is not numbers or dates, so use = or != on it, not {condition.sign}."
    )
