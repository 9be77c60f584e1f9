"""The groups that one or two columns form, and the filter that selects each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import listed, quoted
from cutline.predictions.groups import MISSING_GROUP, as_groups
from cutline.predictions.limits import MAX_GROUPS
from cutline.predictions.model import Categories, Predictions

from .conditions import Condition, edge_text

CROSS = " × "


@dataclass(frozen=True, eq=False)
class Grouping:
    """For every row of the predictions."""

    categories: Categories
    columns: dict[str, Categories]
    labels: dict[str, tuple[str, ...]]  # for each group, its label in each column

    @classmethod
    def of(cls, predictions: Predictions, names: Sequence[str]) -> "Grouping":
        columns = {name: _categories(predictions, name) for name in names}
        if len(columns) == 1:
            (only,) = columns.values()
            return cls(only, columns, {name: (name,) for name in only.names})
        first, second = columns.values()
        pairs, codes = np.unique(first.codes.astype(np.int32) * len(second.names) + second.codes, return_inverse=True)
        if len(pairs) > MAX_GROUPS:
            raise InputError(f"{listed(names)} cross into {len(pairs):,} groups; the limit is {MAX_GROUPS:,}.")
        labels: dict[str, tuple[str, ...]] = {}
        for one, other in (divmod(pair, len(second.names)) for pair in pairs.tolist()):
            own = (first.names[one], second.names[other])
            labels[CROSS.join(quoted(label) if "×" in label else label for label in own)] = own
        return cls(Categories(tuple(labels), codes.astype(np.int16)), columns, labels)

    @property
    def title(self) -> str:
        return CROSS.join(self.columns)

    def conditions(self, group: str, predictions: Predictions) -> list[Condition]:
        found = []
        for (column, categories), label in zip(self.columns.items(), self.labels[group], strict=True):
            if label in categories.bounds and column in predictions.table.columns:
                is_date = _holds_dates(predictions, column)
                low, high = (edge_text(end, is_date=is_date) for end in categories.bounds[label])
                found += [Condition(column, ">=", low), Condition(column, "<=", high)]
            else:
                found.append(Condition(column, "=", "" if label == MISSING_GROUP else label))
        return found


def _holds_dates(predictions: Predictions, column: str) -> bool:
    return column == predictions.choices.time or predictions.table[column].dtype.is_temporal()


def _categories(predictions: Predictions, column: str) -> Categories:
    if predictions.split and column == predictions.split.column:
        return predictions.split.parts
    if column in predictions.groups:
        return predictions.groups[column]
    if column == predictions.choices.time and predictions.times is not None:
        return as_groups(pl.Series(column, predictions.times))
    cells = predictions.table.compact(column)
    return as_groups(cells.dt.date() if cells.dtype == pl.Datetime else cells)  # a filter compares whole days
