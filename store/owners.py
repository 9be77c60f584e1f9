"""Who owns each working copy, link and history, and the secret keys that make their holder an owner too.

Only digests are stored, so the database gives away nobody's cookie and no key.
"""

import hashlib
import sqlite3
import time

from .database import new_id, reading, writing

CARRYING_MINUTES = 15


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def add(database: sqlite3.Connection, owner: str, item: str) -> None:
    if owner:
        database.execute("INSERT OR IGNORE INTO owners VALUES (?, ?)", (owner, item))


def owns(owner: str, item: str) -> bool:
    with reading() as database:
        return bool(database.execute("SELECT 1 FROM owners WHERE owner = ? AND item = ?", (owner, item)).fetchone())


def has_work(owner: str) -> bool:
    with reading() as database:
        return bool(database.execute("SELECT 1 FROM owners WHERE owner = ?", (owner,)).fetchone())


def key_for(item: str) -> str:
    """It works for as long as the item lasts."""
    key = new_id()
    with writing() as database:
        database.execute("INSERT INTO keys VALUES (?, ?, NULL)", (digest(key), item))
    return key


def key_for_work_of(owner: str) -> str:
    """For all that this owner has at present, and for a short time. It takes nothing from whoever uses it."""
    key = new_id()
    with writing() as database:
        database.execute(
            "INSERT INTO keys SELECT ?, item, ? FROM owners WHERE owner = ?",
            (digest(key), time.time() + CARRYING_MINUTES * 60, owner),
        )
    return key


def claim(key: str, owner: str) -> bool:
    """Whether the key opened anything."""
    with writing() as database:
        query = "SELECT item FROM keys WHERE key = ? AND (expires IS NULL OR expires >= ?)"
        items = database.execute(query, (digest(key), time.time())).fetchall()
        for (item,) in items:
            add(database, owner, item)
    return bool(items)
