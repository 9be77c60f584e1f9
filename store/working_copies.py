"""An analyst's own copy of an upload, which expires when nobody visits it."""

import json
import time
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass

from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

from . import owners
from .database import new_id, reading, writing
from .datasets import NO_CHOICES, adding
from .errors import StoreError
from .housekeeping import oldest_live_visit, tidy

_VISIT_RESOLUTION_SECONDS = 600


@dataclass(frozen=True)
class WorkingCopy:
    id: str
    dataset: str
    name: str
    size: int  # in bytes
    visited: float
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
    return next(iter(_select("AND copy.id = ?", copy_id)), None)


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


def delete(copy_id: str) -> bool:
    with writing() as database:
        deleted = database.execute("DELETE FROM working_copies WHERE id = ?", (copy_id,)).rowcount
    tidy()
    return bool(deleted)


def listing() -> list[WorkingCopy]:
    return _select("ORDER BY visited")


def owned_by(owner: str) -> list[WorkingCopy]:
    return _select("AND copy.id IN (SELECT item FROM owners WHERE owner = ?) ORDER BY visited DESC", owner)


def _just_stored(copy_id: str) -> WorkingCopy:
    copy = find(copy_id)
    if copy is None:
        raise StoreError("This data has just been deleted.")
    return copy


def _select(condition: str, *values: str) -> list[WorkingCopy]:
    query = f"""
        SELECT copy.id, dataset, name, (SELECT total(bytes) FROM files WHERE files.dataset = copy.dataset),
               visited, columns_used, is_unclaimed
        FROM working_copies copy JOIN datasets ON datasets.id = dataset WHERE visited >= ? {condition}"""
    with reading() as database:
        found = database.execute(query, (oldest_live_visit(), *values)).fetchall()
    return [
        WorkingCopy(copy_id, dataset, name, int(size), visited, frozenset(json.loads(used)), bool(is_unclaimed))
        for copy_id, dataset, name, size, visited, used, is_unclaimed in found
    ]
