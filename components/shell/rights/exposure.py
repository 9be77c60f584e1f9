"""Which of the table's columns someone other than the owner gets to use."""

from collections.abc import Collection, Iterable
from contextlib import suppress

import polars as pl

from cutline.analysis.conditions import parse_condition
from cutline.analysis.policy import Pin
from cutline.analysis.settings import Settings
from cutline.metrics import InputError
from cutline.predictions.model import Predictions
from cutline.store.cutting import id_columns

_FEW_ROWS = 100  # in so few, amounts such as incomes are often all different too


def columns_named(settings: Settings, columns: Collection[str]) -> frozenset[str]:
    """Those of `columns` that the filter, the grouping and the pins use."""
    named = {settings.group, settings.crossed, *(name for pin in pins_in(settings) for name in pin.group_columns)}
    for text in settings.where:
        with suppress(InputError):  # the page says what is wrong with it
            named.add(parse_condition(text, columns).column)
    return frozenset(named.intersection(columns))


def pins_in(settings: Settings) -> list[Pin]:
    """On every scale, and the cuts that are held."""
    shelved = [*settings.shelf, *(entry for _, shelf in settings.other_scales for entry in shelf)]
    return [*settings.pins, *(pin for entry in shelved for pin in entry.pins), *filter(None, [settings.held])]


def category_columns(predictions: Predictions) -> frozenset[str]:
    """The groups and the split, whose values every viewer is shown anyway."""
    return frozenset([*predictions.groups, *([predictions.split.column] if predictions.split else [])])


def identifying(predictions: Predictions, columns: Iterable[str]) -> list[str]:
    """Ids and free text. A filter or a grouping on one would give out single rows."""
    suspects = sorted(set(columns) - category_columns(predictions) - {predictions.choices.time})
    table = predictions.table
    table.frame(suspects)  # in one pass
    return [name for name in suspects if name in id_columns(predictions) or _tells_rows_apart(table.compact(name))]


def _tells_rows_apart(cells: pl.Series) -> bool:
    filled = cells.drop_nulls()
    if cells.dtype.is_integer():
        return len(filled) > _FEW_ROWS and filled.n_unique() == len(filled)
    if cells.dtype.is_numeric() or cells.dtype.is_temporal() or cells.dtype == pl.Boolean:
        return False
    return 2 * filled.n_unique() > len(filled)
