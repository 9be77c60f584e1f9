"""Shared links: snapshots that never change, and last until their owner or the operator deletes them."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Mapping
from dataclasses import dataclass

from cutline.predictions.model import Predictions

from .database import StoreError, reading, writing
from .datasets import adding, check_room, new_id, tidy


@dataclass(frozen=True)
class Snapshot:
    title: str
    note: str
    settings: Mapping[str, str]
    page: str = ""
    shows_rows: bool = False


@dataclass(frozen=True)
class Link:
    id: str
    dataset: str
    snapshot: Snapshot
    created: float


@dataclass(frozen=True)
class NewLink:
    id: str
    owner_key: str  # only its digest is stored


def share(source: str | Link | Predictions, snapshot: Snapshot) -> NewLink:
    """Share a stored dataset by its id, a variation on a link, or predictions that are not stored yet.

    A variation shows rows only if its original does, and is deleted with it.
    """
    if isinstance(source, Predictions):
        with adding(source) as (database, dataset):
            return _insert(database, dataset, None, snapshot)
    with writing() as database:
        if isinstance(source, Link):
            return _insert(database, source.dataset, source, snapshot)
        return _insert(database, source, None, snapshot)


def find(link_id: str) -> Link | None:
    return next(iter(_select("WHERE id = ?", link_id)), None)


def owned_by(owner_key: str) -> Link | None:
    return next(iter(_select("WHERE owner_digest = ?", _digest(owner_key))), None)


def listing() -> list[Link]:
    return _select("ORDER BY created")


def delete(link_id: str) -> bool:
    with writing() as database:
        deleted = database.execute("DELETE FROM links WHERE id = ?", (link_id,)).rowcount
    tidy()
    return bool(deleted)


def _insert(database: sqlite3.Connection, dataset: str, parent: Link | None, snapshot: Snapshot) -> NewLink:
    link = NewLink(new_id(), new_id())
    texts = (snapshot.title, snapshot.note, json.dumps(dict(snapshot.settings)), snapshot.page)
    shows_rows = snapshot.shows_rows and (parent is None or parent.snapshot.shows_rows)
    check_room(database, sum(map(len, texts)))
    try:
        database.execute(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (link.id, dataset, parent and parent.id, _digest(link.owner_key), *texts, shows_rows, time.time()),
        )
    except sqlite3.IntegrityError as error:
        raise StoreError("This data has just been deleted, so it cannot be shared.") from error
    return link


def _select(condition: str, *values: str) -> list[Link]:
    with reading() as database:
        query = f"SELECT id, dataset, title, note, settings, page, shows_rows, created FROM links {condition}"
        return [
            Link(link_id, dataset, Snapshot(title, note, json.loads(settings), page, bool(shows_rows)), created)
            for link_id, dataset, title, note, settings, page, shows_rows, created in database.execute(query, values)
        ]


def _digest(owner_key: str) -> str:
    return hashlib.sha256(owner_key.encode()).hexdigest()
