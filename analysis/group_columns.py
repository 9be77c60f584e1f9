"""Which columns the rows are grouped by, the groups that they form, and the filter that selects one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import listed, quoted
from cutline.predictions.groups import MANY_VALUES, MISSING_GROUP, as_groups
from cutline.predictions.limits import MAX_GROUPS
from cutline.predictions.model import Categories, Predictions
from cutline.predictions.names import mentions

from .analysis import Analysis
from .conditions import Condition, filter_columns
from .spare_columns import OTHER_OUTPUT, SpareColumn, edge_text, lasting_memo, spare_columns, spare_names

CROSS = " × "
_USUAL_GROUPS = frozenset({"race", "ethnicity", "sex", "gender", "region", "country", "site", "channel", "segment"})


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
    cells = predictions.table[column]
    return as_groups(cells.dt.date() if cells.dtype == pl.Datetime else cells)  # a filter compares whole days


def group_columns(analysis: Analysis) -> tuple[str, ...]:
    """None, one, or two that are crossed. Unless one is chosen, the first with the role; the split comes last."""
    predictions, settings = analysis.predictions, analysis.settings
    if predictions.labels and analysis.positive is None:
        return ()
    split = {predictions.split.column} if predictions.split else set()
    known, usual = {*filter_columns(predictions), *split}, sorted(predictions.groups, key=lambda name: name in split)
    first = settings.group if settings.group in known else next(iter(usual), None)
    if first is None:
        return ()
    return (first, settings.crossed) if settings.crossed in known - {first} else (first,)


def grouping_of(analysis: Analysis) -> Grouping:
    columns = group_columns(analysis)
    return lasting_memo(analysis)(("grouping", columns), lambda: Grouping.of(analysis.predictions, columns))


def is_by_part(analysis: Analysis) -> bool:
    split = analysis.predictions.split
    return split is not None and split.column in group_columns(analysis)


def can_be_grouped(predictions: Predictions) -> bool:
    """Without reading any column."""
    return bool(predictions.groups or predictions.split or spare_names(predictions))


def suitable_columns(analysis: Analysis) -> list[str]:
    """To offer, the likeliest first: those with the role, then a few labels, then numbers, then many labels."""
    predictions, spare = analysis.predictions, spare_columns(analysis)
    usable = [column.name for column in sorted(spare.usable, key=_unsuitability)]
    scores = [name for name, reason in spare.left_out.items() if reason == OTHER_OUTPUT]
    split = [predictions.split.column] if predictions.split else []
    return list(dict.fromkeys([*predictions.groups, *usable, *split, *scores, *group_columns(analysis)]))


def _unsuitability(column: SpareColumn) -> tuple[bool, ...]:
    is_mostly_missing = column.labels[:1] == (MISSING_GROUP,)
    is_usual = mentions(column.name, _USUAL_GROUPS)
    return len(column.labels) > MANY_VALUES, is_mostly_missing, column.feature.is_ordered, not is_usual


def narrowed(analysis: Analysis, conditions: Sequence[Condition]) -> list[str]:
    """The filter in force, and these too. An earlier = on the same column would be read as an alternative."""
    settled = {condition.column for condition in conditions if condition.sign == "="}
    kept = [each for each in analysis.conditions if not (each.sign == "=" and each.column in settled)]
    return [str(condition) for condition in dict.fromkeys([*kept, *conditions])]
