"""What a filter on one column can choose from: its values, or the ends of its range."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import quoted
from cutline.predictions.groups import MISSING_GROUP, as_groups
from cutline.predictions.model import Predictions

from .cell_text import as_text

_FEW_NUMBERS = 12  # no more than these are offered one by one
_MOST_VALUES = 1000
_SAMPLE_ROWS = 100_000


@dataclass(frozen=True)
class Values:
    names: tuple[str, ...]  # an empty one stands for a missing cell
    is_complete: bool = True


@dataclass(frozen=True)
class Span:
    lowest: Any
    highest: Any

    @property
    def is_dates(self) -> bool:
        return isinstance(self.lowest, date)


def options_for(predictions: Predictions, column: str) -> Values | Span:
    if column == predictions.choices.time and predictions.times is not None:
        return _of_ordered(pl.Series(predictions.times))
    group = predictions.groups.get(column)
    if group and column not in predictions.table.columns:
        return _of_names(group.names)
    cells = predictions.table.compact(column)
    if cells.dtype.is_nested():
        raise InputError(f"The column {quoted(column)} holds lists, so it cannot be filtered on.")
    if cells.dtype in (pl.Date, pl.Datetime):
        return _of_ordered(cells.dt.date())
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return _of_ordered(cells.fill_nan(None) if cells.dtype.is_float() else cells)
    if group is None and cells.head(_SAMPLE_ROWS).n_unique() > _MOST_VALUES:
        return _commonest(cells)
    try:
        group = group or as_groups(cells)
    except InputError:
        return _commonest(cells)
    return _commonest(cells) if group.bounds else _of_names(group.names)


def _of_names(names: tuple[str, ...]) -> Values:
    offered = tuple("" if name == MISSING_GROUP else name for name in names[:_MOST_VALUES])
    return Values(offered, len(names) <= _MOST_VALUES)


def _commonest(cells: pl.Series) -> Values:
    texts = as_text(cells.head(_SAMPLE_ROWS)).str.strip_chars().fill_null("").alias("text")
    counted = texts.value_counts().sort("count", "text", descending=[True, False])
    return Values(tuple(counted["text"].head(_MOST_VALUES)), is_complete=False)


def _of_ordered(cells: pl.Series) -> Values | Span:
    is_few = cells.head(_SAMPLE_ROWS).n_unique() <= _FEW_NUMBERS and cells.n_unique() <= _FEW_NUMBERS
    if cells.null_count() == len(cells) or (is_few and cells.dtype != pl.Date):
        texts = as_text(cells.unique().sort(nulls_last=True)).fill_null("")
        return Values(tuple(text.removesuffix(".0") for text in texts))
    return Span(cells.min(), cells.max())
