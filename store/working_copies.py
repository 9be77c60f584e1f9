"""An analyst's own copy of an upload, as it was left. Without a title, a goal or a link, it expires when unvisited."""

import json
import sqlite3
import time
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

from . import owners
from .database import new_id, reading, writing
from .datasets import NO_CHOICES, adding
from .errors import StoreError
from .housekeeping import EXPIRY_DAYS, LASTS, oldest_live_visit, tidy

_VISIT_RESOLUTION_SECONDS = 600


class Headline(NamedTuple):
    """What My work says of a view, so that it need open no data."""

    decision: str = ""
    numbers: str = ""


@dataclass(frozen=True)
class Left:
    """Where its owner left off."""

    page: str
    settings: Mapping[str, str]  # as an address spells them
    headline: Headline


@dataclass(frozen=True)
class WorkingCopy:
    id: str
    dataset: str
    name: str
    title: str  # empty until its owner gives one
    left: Left
    size: int  # in bytes
    visited: float
    expires: float | None
    columns_used: frozenset[str]  # in an owner's filters and groupings: those that the address may name for anyone
    is_unclaimed: bool  # it was stored in format 1, which had no owners


def keep(
    predictions: Predictions, sources: Sequence[Source] = (), choices: Choices = NO_CHOICES, *, owner: str = ""
) -> WorkingCopy:
    """Store an upload, with the files that it was read from, if any, and what the user said about them."""
    copy_id, dataset = new_id(), new_id()
    with adding(dataset, predictions, sources, choices) as database:
        query = "INSERT INTO working_copies (id, dataset, visited) VALUES (?, ?, ?)"
        database.execute(query, (copy_id, dataset, time.time()))
        owners.add(database, owner, copy_id)
    return _just_stored(copy_id)


def replace(
    copy_id: str, predictions: Predictions, sources: Sequence[Source] = (), choices: Choices = NO_CHOICES
) -> WorkingCopy:
    """A corrected reading takes the earlier one's place, so that deleting it leaves none behind."""
    dataset = new_id()
    try:
        with adding(dataset, predictions, sources, choices) as database:
            query = "UPDATE working_copies SET dataset = ?, visited = ? WHERE id = ?"
            if not database.execute(query, (dataset, time.time(), copy_id)).rowcount:
                raise StoreError("This data has been deleted. Load the file again to go on.")
    finally:
        tidy()
    return _just_stored(copy_id)


def hand_over(
    predictions: Predictions, sources: Sequence[Source] = (), choices: Choices = NO_CHOICES
) -> dict[str, str]:
    """The query of an address that opens this data as its owner, in any dashboard on the same storage folder."""
    copy = keep(predictions, sources, choices)
    return {"data": copy.id, "owner": owners.key_for(copy.id)}


def find(copy_id: str) -> WorkingCopy | None:
    """None if it is unknown, deleted or expired."""
    return next(iter(_select("AND working_copies.id = ?", copy_id)), None)


def visit(copy_id: str, visitor: str = "") -> WorkingCopy | None:
    """A visit starts its time again, and gives a copy from format 1 its owner."""
    copy = find(copy_id)
    if copy and copy.is_unclaimed and visitor:
        with writing() as database:
            query = "UPDATE working_copies SET is_unclaimed = 0 WHERE id = ? AND is_unclaimed"
            if database.execute(query, (copy_id,)).rowcount:
                owners.add(database, visitor, copy_id)
    if copy and copy.visited < time.time() - _VISIT_RESOLUTION_SECONDS:
        with suppress(StoreError), writing() as database:  # a full disk must not stop anyone reading
            database.execute("UPDATE working_copies SET visited = ? WHERE id = ?", (time.time(), copy_id))
    return copy


def note_columns_used(copy: WorkingCopy, columns: Set[str]) -> None:
    if not columns <= copy.columns_used:
        with suppress(StoreError), writing() as database:
            used = json.dumps(sorted(copy.columns_used | columns))
            database.execute("UPDATE working_copies SET columns_used = ? WHERE id = ?", (used, copy.id))


def leave(copy: WorkingCopy, left: Left) -> None:
    if left != copy.left:
        query = "UPDATE working_copies SET (page, settings, headline, has_goal, visited) = (?, ?, ?, ?, ?) WHERE id = ?"
        view = (left.page, json.dumps(dict(left.settings)), json.dumps(left.headline))
        with suppress(StoreError), writing() as database:
            database.execute(query, (*view, bool(left.settings.get("goal")), time.time(), copy.id))


def rename(copy_id: str, title: str) -> None:
    """It counts as a visit, or a copy that loses its title could expire on the spot."""
    with writing() as database:
        database.execute("UPDATE working_copies SET title = ?, visited = ? WHERE id = ?", (title, time.time(), copy_id))


def delete(copy_id: str) -> bool:
    with writing() as database:
        deleted = database.execute("DELETE FROM working_copies WHERE id = ?", (copy_id,)).rowcount
    tidy()
    return bool(deleted)


def listing() -> list[WorkingCopy]:
    return _select("ORDER BY visited")


def owned_by(owner: str) -> list[WorkingCopy]:
    return _select("AND working_copies.id IN (SELECT item FROM owners WHERE owner = ?) ORDER BY visited DESC", owner)


def _just_stored(copy_id: str) -> WorkingCopy:
    copy = find(copy_id)
    if copy is None:
        raise StoreError("This data has just been deleted.")
    return copy


def _select(condition: str, *values: str) -> list[WorkingCopy]:
    query = f"""
        SELECT working_copies.*, name, {LASTS} AS lasts,
               (SELECT total(bytes) FROM files WHERE files.dataset = datasets.id) AS size
        FROM working_copies JOIN datasets ON datasets.id = dataset WHERE (visited >= ? OR lasts) {condition}"""
    with reading() as database:
        database.row_factory = sqlite3.Row
        return [_copy(row) for row in database.execute(query, (oldest_live_visit(), *values))]


def _copy(row: sqlite3.Row) -> WorkingCopy:
    return WorkingCopy(
        id=row["id"],
        dataset=row["dataset"],
        name=row["name"],
        title=row["title"],
        left=Left(row["page"], json.loads(row["settings"]), Headline(*json.loads(row["headline"]))),
        size=int(row["size"]),
        visited=row["visited"],
        expires=None if row["lasts"] else row["visited"] + EXPIRY_DAYS * 86400,
        columns_used=frozenset(json.loads(row["columns_used"])),
        is_unclaimed=bool(row["is_unclaimed"]),
    )
