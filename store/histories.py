"""A decision and its checks on new data. They hold counts and no rows, so they outlive the files, and never expire."""

import time
from dataclasses import dataclass

from . import owners
from .database import new_id, reading, writing
from .errors import StoreError
from .files import checksum_of
from .housekeeping import check_room, tidy

MOST_CHECKS = 1000
_OF_AN_OWNER = "id IN (SELECT item FROM owners WHERE owner = ?)"


@dataclass(frozen=True)
class History:
    id: str
    title: str
    decision: str  # as its file has it
    checks: dict[str, str]  # each one's counts, by its cases; in the order of their making
    changed: float
    is_damaged: bool  # then it has no decision and no checks


def add(owner: str, key: str, title: str, decision: str, cases: str, counts: str) -> str:
    """`key` is equal for one decision wherever it is applied. A check of the same `cases` replaces the earlier one."""
    with writing() as database:
        check_room(database, len(decision) + len(counts))
        query = f"SELECT id FROM histories WHERE key = ? AND {_OF_AN_OWNER} ORDER BY changed DESC"
        (history,) = database.execute(query, (key, owner)).fetchone() or (new_id(),)
        others = "SELECT count(*) FROM checks WHERE history = ? AND cases != ?"
        if database.execute(others, (history, cases)).fetchone()[0] >= MOST_CHECKS:
            raise StoreError(f"A decision can have {MOST_CHECKS:,} checks. Remove one from its history first.")
        database.execute(
            "INSERT INTO histories VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET changed = excluded.changed",
            (history, key, title, decision, checksum_of(decision), time.time()),
        )
        database.execute(
            "INSERT OR REPLACE INTO checks VALUES (?, ?, ?, ?)", (history, cases, counts, checksum_of(counts))
        )
        owners.add(database, owner, history)
    return str(history)


def find(owner: str, key: str) -> History | None:
    return next(iter(_select(f"WHERE key = ? AND {_OF_AN_OWNER}", key, owner)), None)


def owned_by(owner: str) -> list[History]:
    return _select(f"WHERE {_OF_AN_OWNER}", owner)


def listing() -> list[History]:
    return _select("")


def rename(history: str, title: str) -> None:
    with writing() as database:
        database.execute("UPDATE histories SET title = ? WHERE id = ?", (title, history))


def remove_check(history: str, cases: str) -> None:
    with writing() as database:
        database.execute("DELETE FROM checks WHERE history = ? AND cases = ?", (history, cases))


def delete(history: str) -> bool:
    with writing() as database:
        deleted = database.execute("DELETE FROM histories WHERE id = ?", (history,)).rowcount
    tidy()
    return bool(deleted)


def _select(condition: str, *values: str) -> list[History]:
    """The latest first."""
    query = f"SELECT id, title, decision, checksum, changed FROM histories {condition} ORDER BY changed DESC"
    found = []
    with reading() as database:
        database.execute("BEGIN")  # every query sees one moment
        for history, title, decision, checksum, changed in database.execute(query, values).fetchall():
            rows = database.execute(
                "SELECT cases, counts, checksum FROM checks WHERE history = ? ORDER BY rowid", (history,)
            ).fetchall()
            is_whole = checksum_of(decision) == checksum and all(checksum_of(text) == own for _, text, own in rows)
            checks = {cases: counts for cases, counts, _ in rows} if is_whole else {}
            found.append(History(history, title, decision if is_whole else "", checks, changed, not is_whole))
    return found
