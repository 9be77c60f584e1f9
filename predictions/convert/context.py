"""What is known of each case beside its truth and scores: its groups, its part of a split, its amount and its date."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import AmbiguousError, counted, quoted
from ..formats.dates import as_dates
from ..formats.requests import ReadAs
from ..groups import MISSING_GROUP, as_categories, as_groups
from ..join.cells import typed
from ..join.columns import Column
from ..labels import spellings
from ..model import Categories, Predictions, Split
from ..plan import Plan
from .amounts import read_amounts
from .rows import Rows
from .split import as_split, is_split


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
            if isinstance(error, AmbiguousError) and role == "amount":
                notes.append(f"{error} Until then it is not used: choose it as the amount to say which.")
            elif role == "amount" or isinstance(error, AmbiguousError):  # else they were no dates after all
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
        amounts=read("amount", lambda cells: read_amounts(cells, predictions, rows)),
        times=read("time", lambda cells: _times(cells, rows)),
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


def _times(cells: pl.Series, rows: Rows) -> Array:
    day_first = rows.plan.choices.day_first
    if isinstance(cells.dtype, pl.Categorical):  # each day is read once
        spelled = spellings(cells)
        dates = as_dates(pl.Series(cells.name, spelled.texts), day_first).gather(spelled.codes)
    else:
        dates = as_dates(cells, day_first)
    if not dates.count():
        raise InputError(f"{quoted(cells.name)} holds no dates.")
    if undated := (dates if rows.labelled is None else dates.filter(rows.labelled)).null_count():
        rows.loaded.notes.append(f"{quoted(cells.name)} has no date in {counted(undated)}, which no period includes.")
    return dates.to_numpy()
