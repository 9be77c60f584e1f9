"""Shared links: snapshots that never change, and last until their owner or the operator deletes them."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from cutline.predictions.model import Predictions

from . import owners
from .cutting import cut_down
from .database import new_id, reading, writing
from .datasets import adding
from .errors import DamageError, StoreError
from .files import checksum_of
from .housekeeping import check_room, tidy
from .working_copies import Headline

# A viewer needs no upload to share a variation, so these bound what viewers can store.
MOST_VARIATIONS = 200
LONGEST_VARIATION = 10_000  # characters of settings, beyond those of the original
_NO_HEADLINE = Headline()


@dataclass(frozen=True)
class Snapshot:
    title: str
    note: str
    settings: Mapping[str, str]
    page: str = ""
    shows_rows: bool = False
    columns: tuple[str, ...] = ()  # of the table: all that a recipient can see or filter on
    author: str = ""  # known only behind a sign-in proxy
    history: str = ""  # the checks of its decision, where its author chose to show them
    headline: Headline = _NO_HEADLINE


@dataclass(frozen=True)
class Link:
    id: str
    dataset: str
    snapshot: Snapshot
    created: float
    is_variation: bool
    is_damaged: bool

    @property
    def author(self) -> str:
        return self.snapshot.author


def share(predictions: Predictions, snapshot: Snapshot, owner: str = "", *, origin: str = "", source: str = "") -> str:
    """Store these predictions with the snapshot's columns and no others, and return the link's id.

    `origin` names what they were cut from. Links of one origin with the same columns share their stored rows.
    `source` is the working copy that the link keeps from expiring.
    """
    with _storing(predictions, snapshot.columns, origin) as (database, dataset):
        return _insert(database, dataset, None, snapshot, owner, source)


def share_variation(
    parent: Link, snapshot: Snapshot, owner: str = "", fewer: Predictions | None = None, *, origin: str = ""
) -> str:
    """It shows no rows or columns that its parent does not, and is deleted with it.

    `fewer` are its own predictions, where it leaves out some of its parent's.
    """
    snapshot = replace(
        snapshot,
        shows_rows=snapshot.shows_rows and parent.snapshot.shows_rows,
        columns=tuple(name for name in snapshot.columns if name in parent.snapshot.columns),
    )
    if fewer is None:
        with writing() as database:
            return _insert(database, parent.dataset, parent, snapshot, owner)
    with _storing(fewer, snapshot.columns, origin) as (database, dataset):
        return _insert(database, dataset, parent, snapshot, owner)


def find(link_id: str) -> Link | None:
    link = next(iter(_select("WHERE id = ?", link_id)), None)
    if link and link.is_damaged:
        raise DamageError("The stored record of this link")
    return link


def exists(link_id: str) -> bool:
    return bool(_select("WHERE id = ?", link_id))


def owned_by(owner: str) -> list[Link]:
    return _select("WHERE id IN (SELECT item FROM owners WHERE owner = ?) ORDER BY created DESC", owner)


def listing() -> list[Link]:
    return _select("ORDER BY created")


def give_headline(link: Link, headline: Headline) -> None:
    """For a link from before format 3."""
    with suppress(StoreError), writing() as database:
        database.execute("UPDATE links SET headline = ? WHERE id = ?", (json.dumps(headline), link.id))


def delete(link_id: str) -> bool:
    """Its source's time starts again, or that could expire on the spot."""
    with writing() as database:
        query = "UPDATE working_copies SET visited = ? WHERE id IN (SELECT source FROM links WHERE id = ?)"
        database.execute(query, (time.time(), link_id))
        deleted = database.execute("DELETE FROM links WHERE id = ?", (link_id,)).rowcount
    tidy()
    return bool(deleted)


@contextmanager
def _storing(
    predictions: Predictions, columns: tuple[str, ...], origin: str
) -> Iterator[tuple[sqlite3.Connection, str]]:
    """The transaction in which to record the link, and its dataset's id."""
    dataset = owners.digest(json.dumps([origin, columns]))[:32] if origin else new_id()
    with writing() as database:
        if database.execute("SELECT 1 FROM datasets WHERE id = ?", (dataset,)).fetchone():
            yield database, dataset
            return
    with adding(dataset, cut_down(predictions, columns)) as database:
        yield database, dataset


def _check_variation(database: sqlite3.Connection, parent: Link, snapshot: Snapshot) -> None:
    variations, original_length = database.execute(
        """WITH RECURSIVE
            above AS (SELECT id, parent FROM links WHERE id = ?
                      UNION SELECT links.id, links.parent FROM links JOIN above ON links.id = above.parent),
            original AS (SELECT id FROM above WHERE parent IS NULL),
            below AS (SELECT id FROM original UNION SELECT links.id FROM links JOIN below ON links.parent = below.id)
        SELECT (SELECT count(*) - 1 FROM below), (SELECT total(length(settings)) FROM links WHERE id IN original)""",
        (parent.id,),
    ).fetchone()
    if variations >= MOST_VARIATIONS:
        raise StoreError(
            f"A link can have {MOST_VARIATIONS} variations, and this one has them. Pass on this page's address instead."
        )
    if len(json.dumps(dict(snapshot.settings))) > original_length + LONGEST_VARIATION:
        raise StoreError("These settings are too long to share. Go back to the shared view, and change less.")


def _insert(
    database: sqlite3.Connection, dataset: str, parent: Link | None, snapshot: Snapshot, owner: str, source: str = ""
) -> str:
    if parent:
        _check_variation(database, parent, snapshot)
    link_id, settings, columns = new_id(), json.dumps(dict(snapshot.settings)), json.dumps(snapshot.columns)
    texts = (snapshot.title, snapshot.note, settings, snapshot.page)
    checksum = _checksum(dataset, settings, columns, int(snapshot.shows_rows), snapshot.history)
    rest = (snapshot.shows_rows, time.time(), snapshot.author, columns, checksum, source)
    check_room(database, sum(map(len, texts)) + len(snapshot.history))
    try:
        database.execute(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (link_id, dataset, parent and parent.id, *texts, *rest, json.dumps(snapshot.headline), snapshot.history),
        )
    except sqlite3.IntegrityError as error:
        raise StoreError("This data has just been deleted, so it cannot be shared.") from error
    owners.add(database, owner, link_id)
    return link_id


def _select(condition: str, *values: str) -> list[Link]:
    with reading() as database:
        database.row_factory = sqlite3.Row
        return [_link(row) for row in database.execute(f"SELECT * FROM links {condition}", values)]


def _link(row: sqlite3.Row) -> Link:
    checked = (row[name] for name in ("dataset", "settings", "columns", "shows_rows", "history"))
    is_damaged = row["checksum"] != _checksum(*checked)
    snapshot = Snapshot(
        title=row["title"],
        note=row["note"],
        settings={} if is_damaged else json.loads(row["settings"]),
        page=row["page"],
        shows_rows=bool(row["shows_rows"]),
        columns=() if is_damaged else tuple(json.loads(row["columns"])),
        author=row["author"],
        history=row["history"],
        headline=Headline(*json.loads(row["headline"])),
    )
    return Link(row["id"], row["dataset"], snapshot, row["created"], row["parent"] is not None, is_damaged)


def _checksum(dataset: str, settings: str, columns: str, shows_rows: int, history: str) -> str:
    """Of all that decides a link's numbers, and what else it shows."""
    return checksum_of(f"{dataset}{settings}{columns}{shows_rows}{history}")
