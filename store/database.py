"""The private folder and its SQLite database."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from .errors import StoreError, storage_errors
from .files import home, rows_folder, sync_folder
from .migration import FORMAT_VERSION, STEPS


def new_id() -> str:
    """128 random bits. Hexadecimal, so that mail programs and shells leave it whole."""
    return secrets.token_hex(16)


@contextmanager
def reading() -> Iterator[sqlite3.Connection]:
    with storage_errors(), closing(_connect()) as database:
        yield database


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """One transaction, which shuts out every other writer, in this process or another, until it ends."""
    with reading() as database, database:
        database.execute("BEGIN IMMEDIATE")
        yield database


def _connect() -> sqlite3.Connection:
    path = home() / "cutline.sqlite"
    if not path.exists():
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        rows_folder().mkdir(mode=0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT, 0o600))
        sync_folder(home().parent)
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    try:
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA synchronous = EXTRA")  # or a power cut could undo the last commit
        _bring_up_to_date(database)
        database.execute("PRAGMA foreign_keys = ON")  # only now, or replacing a table would delete what refers to it
    except BaseException:
        database.close()
        raise
    return database


def _bring_up_to_date(database: sqlite3.Connection) -> None:
    """In one transaction, so that a kill halfway leaves the earlier format whole."""
    if _version(database) < FORMAT_VERSION:
        with database:
            database.execute("BEGIN IMMEDIATE")
            while (version := _version(database)) < FORMAT_VERSION:
                STEPS[version](database)
                database.execute(f"PRAGMA user_version = {version + 1}")
    if _version(database) > FORMAT_VERSION:
        raise StoreError("The stored data was written by a newer Cutline. Upgrade Cutline to open it.")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
