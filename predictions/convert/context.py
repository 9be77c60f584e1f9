"""What is known of each case beside its truth and scores: its groups, its part of a split, its amount and its date."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Floats

from ..errors import AmbiguousError, counted, listed, quoted
from ..formats.dates import as_dates
from ..formats.numbers import says_no_value
from ..formats.requests import ReadAs
from ..groups import MISSING_GROUP, as_categories, as_groups
from ..infer.plan import Plan
from ..join.cells import numbers, typed
from ..join.columns import Column
from ..labels import spellings
from ..model import Categories, Predictions, Split
from .rows import Rows
from .split import as_split, is_split

_CURRENCY = r"\p{Sc}|^\s*[A-Z]{1,3}\b|\b[A-Z]{3}\s*$|\bkr\b\.?"


def with_context(predictions: Predictions, rows: Rows) -> Predictions:
    plan, notes = rows.plan, rows.loaded.notes

    def read(role: str, convert: Callable[[pl.Series], Array]) -> Array | None:
        """A column that was only recognised never sinks a file."""
        if not plan.name_of(role):
            return None
        try:
            return convert(rows.cells(plan.request(role)))
        except InputError as error:
            if plan.is_chosen(role):
                raise
            if role == "amount" or isinstance(error, AmbiguousError):  # else they were no dates after all
                notes.append(f"{quoted(plan.name_of(role))} could not be read as the {role}. Choose it to see why.")
            plan.roles[role] = ()
            return None

    def group(column: Column) -> Categories:
        wanted = plan.group_request(column)
        cells, european = rows.cells(wanted), plan.files.is_european(column.name)
        return as_groups(typed(cells, european, plan.choices.day_first) if wanted.form == ReadAs.AS_IS else cells)

    groups = {column.name: group(column) for column in plan["groups"]}
    split = plan.name_of("split")
    return replace(
        predictions,
        groups=groups,
        split=Split(split, groups.get(split) or as_categories(rows.cells(plan.request("split")))) if split else None,
        amounts=read("amount", lambda cells: _amounts(cells, rows.lines, plan.files.is_european(cells.name), notes)),
        times=read("time", lambda cells: _times(cells, plan.choices.day_first, notes)),
    )


def with_parts(predictions: Predictions, plan: Plan, notes: list[str]) -> Predictions:
    """Says which part is which, among the rows that have a truth."""
    if (split := predictions.split) is None:
        return predictions
    names = [name for name in split.parts.names if name != MISSING_GROUP]
    found = as_split(split.column, split.parts)
    is_borne_out = plan.is_from_the_warehouse or is_split(split.column, names)
    if plan.is_chosen("split") or (is_borne_out and len(split.parts.names) > 1):
        return replace(predictions, split=found)
    if found.training == split.parts.names:
        notes.append(f"Going by {quoted(split.column)}, these are all training rows, which flatter a model.")
    plan.roles["split"] = ()
    if plan.is_chosen("groups"):
        return replace(predictions, split=None)
    plan.roles["groups"] = tuple(name for name in plan.roles["groups"] if name != split.column)
    return replace(predictions, split=None, groups={name: predictions.groups[name] for name in plan.roles["groups"]})


def _times(cells: pl.Series, day_first: bool | None, notes: list[str]) -> Array:
    if isinstance(cells.dtype, pl.Categorical):  # each day is read once
        spelled = spellings(cells)
        dates = as_dates(pl.Series(cells.name, spelled.texts), day_first).gather(spelled.codes)
    else:
        dates = as_dates(cells, day_first)
    if not dates.count():
        raise InputError(f"{quoted(cells.name)} holds no dates.")
    if dates.has_nulls():
        notes.append(f"{quoted(cells.name)} has no date in {counted(dates.null_count())}, which no period includes.")
    return dates.to_numpy()


def _amounts(cells: pl.Series, lines: Array, european: bool, notes: list[str]) -> Floats:
    name = quoted(cells.name)
    if cells.dtype == pl.String:
        cells = _written_amounts(cells, lines, european)
    elif not cells.dtype.is_numeric():
        raise InputError(f"The column {name} does not hold one number in each row.")
    values = cells.cast(pl.Float64).to_numpy()
    if values.min() >= 0 and 0 < values.max() < np.inf:
        return values
    is_known = np.isfinite(values)
    if not (amounts := np.where(is_known, np.abs(values), 0)).any():
        raise InputError(f"{name} holds no amounts other than zero.")
    if missing := len(values) - int(is_known.sum()):
        notes.append(f"The amount in {name} is missing in {counted(missing)}, where it counts as 0.")
    if negative := int((is_known & (values < 0)).sum()):
        notes.append(f"The amount in {name} is negative in {counted(negative)}, where it counts by its size.")
    return amounts


def _written_amounts(cells: pl.Series, lines: Array, european: bool) -> pl.Series:
    """Such as $1,200.50, 99 EUR, or an accountant's (15.00)."""
    plain = cells.cast(pl.Float64, strict=False)
    if plain.null_count() == cells.null_count() and not european:
        return plain
    signs = cells.filter(~says_no_value(cells)).str.extract(r"(\p{Sc}|\b[A-Z]{3}\b)").drop_nulls().unique().sort()
    if len(signs) > 1:
        raise InputError(f"{quoted(cells.name)} mixes the currencies {listed(signs)}. Convert them to one.")
    text = cells.str.replace_all(_CURRENCY, "").str.replace(r"^\s*\((.*)\)\s*$", "-$1").str.replace(r"-\s+", "-")
    values = numbers(text, european, pl.Series(lines))
    unread = (values.is_null() & ~says_no_value(cells)).arg_true() if values.has_nulls() else pl.Series()
    if len(unread) > len(cells) // 5:
        example = f"{quoted(cells[unread[0]])} on line {lines[unread[0]]:,}"
        raise InputError(f"{counted(len(unread), 'cell')} of {quoted(cells.name)} are not numbers, such as {example}.")
    return values
