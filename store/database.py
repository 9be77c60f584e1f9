"""The private folder, its SQLite database and the format version."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_data_path

from cutline.metrics import InputError

FORMAT_VERSION = 1

_SCHEMA = (
    """CREATE TABLE datasets (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL, bytes INTEGER NOT NULL)""",
    """CREATE TABLE working_copies (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets, visited REAL NOT NULL)""",
    """CREATE TABLE links (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets,
        parent TEXT REFERENCES links ON DELETE CASCADE, owner_digest TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL, note TEXT NOT NULL, settings TEXT NOT NULL, page TEXT NOT NULL,
        shows_rows INTEGER NOT NULL, created REAL NOT NULL)""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class StoreError(InputError):
    """The store cannot do what was asked. What it held before is unharmed."""


def home() -> Path:
    return Path(os.environ.get("CUTLINE_HOME") or user_data_path("cutline", appauthor=False)).expanduser()


def rows_folder() -> Path:
    return home() / "rows"


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"Cutline could not use its storage folder: {cause}. Existing links are unharmed.") from error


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
    database = sqlite3.connect(path, timeout=30, isolation_level=None)
    try:
        database.execute("PRAGMA foreign_keys = ON")
        database.execute("PRAGMA secure_delete = ON")
        _bring_up_to_date(database)
    except BaseException:
        database.close()
        raise
    return database


def _bring_up_to_date(database: sqlite3.Connection) -> None:
    if _version(database) == 0:
        with database:
            database.execute("BEGIN IMMEDIATE")
            for statement in _SCHEMA if _version(database) == 0 else ():
                database.execute(statement)
    if _version(database) > FORMAT_VERSION:
        raise StoreError("The stored data was written by a newer Cutline. Upgrade Cutline to open it.")


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
