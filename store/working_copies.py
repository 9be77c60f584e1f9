"""An analyst's own copy of an upload, which expires when nobody visits it."""

import time
from contextlib import suppress
from dataclasses import dataclass

from cutline.predictions.model import Predictions

from .database import StoreError, reading, writing
from .datasets import adding, new_id, oldest_live_visit, tidy

_VISIT_RESOLUTION_SECONDS = 600


@dataclass(frozen=True)
class WorkingCopy:
    id: str
    dataset: str


def keep(predictions: Predictions, *, replacing: str | None = None) -> WorkingCopy:
    """Store an upload. A corrected reading replaces the earlier one, so that "delete now" leaves none behind."""
    copy_id = replacing or new_id()
    with adding(predictions) as (database, dataset):
        database.execute("INSERT OR REPLACE INTO working_copies VALUES (?, ?, ?)", (copy_id, dataset, time.time()))
    if replacing:
        tidy()
    return WorkingCopy(copy_id, dataset)


def visit(copy_id: str) -> WorkingCopy | None:
    """None if it is unknown, deleted or expired. A visit starts its time again."""
    with reading() as database:
        query = "SELECT dataset, visited FROM working_copies WHERE id = ? AND visited >= ?"
        found = database.execute(query, (copy_id, oldest_live_visit())).fetchone()
    if not found:
        return None
    dataset, visited = found
    if visited < time.time() - _VISIT_RESOLUTION_SECONDS:
        with suppress(StoreError), writing() as database:  # a full disk must not stop anyone reading
            database.execute("UPDATE working_copies SET visited = ? WHERE id = ?", (time.time(), copy_id))
    return WorkingCopy(copy_id, dataset)


def delete(copy_id: str) -> bool:
    with writing() as database:
        deleted = database.execute("DELETE FROM working_copies WHERE id = ?", (copy_id,)).rowcount
    tidy()
    return bool(deleted)


def listing() -> list[tuple[str, str, int, float]]:
    """For the operator: each copy's id, file name, bytes and last visit."""
    with reading() as database:
        return database.execute(
            """SELECT w.id, name, bytes, visited FROM working_copies w JOIN datasets d ON d.id = dataset
               WHERE visited >= ? ORDER BY visited""",
            (oldest_live_visit(),),
        ).fetchall()
