"""Stored rows. A dataset never changes, and lasts as long as a working copy or a link refers to it."""

import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from cutline.predictions.model import Predictions

from .database import StoreError, reading, rows_folder, storage_errors, writing
from .packing import pack, unpack

DEFAULT_CAP_GB = 20
EXPIRY_DAYS = 7
_ABANDONED_SECONDS = 3600


def new_id() -> str:
    """128 random bits. Hexadecimal, so that mail programs and shells leave it whole."""
    return secrets.token_hex(16)


def oldest_live_visit() -> float:
    return time.time() - EXPIRY_DAYS * 86400


@contextmanager
def adding(predictions: Predictions) -> Iterator[tuple[sqlite3.Connection, str]]:
    """Store the rows, and open the transaction in which the caller records who refers to them.

    The file is complete and on disk before any record names it, so a crash can leave only a stray file.
    """
    tidy()
    dataset = new_id()
    table, description = pack(predictions)
    text = json.dumps(description)
    draft = _path(dataset).with_suffix(".draft")
    try:
        with storage_errors():
            size = _write(table, draft) + len(text)
        with writing() as database:
            check_room(database, size)
            draft.rename(_path(dataset))
            _sync_folder()
            database.execute("INSERT INTO datasets VALUES (?, ?, ?, ?)", (dataset, predictions.name, text, size))
            yield database, dataset
    finally:
        draft.unlink(missing_ok=True)


def load(dataset: str) -> Predictions:
    with reading() as database:
        found = database.execute("SELECT description FROM datasets WHERE id = ?", (dataset,)).fetchone()
        if not found:
            raise StoreError("This data has just been deleted.")
        try:
            return unpack(pl.read_parquet(_path(dataset), glob=False), json.loads(found[0]))
        except pl.exceptions.PolarsError as error:
            raise StoreError("The stored file for this data is damaged. Load the original file again.") from error


def cap_bytes() -> float:
    setting = os.environ.get("CUTLINE_MAX_GB") or DEFAULT_CAP_GB
    try:
        return float(setting) * 1e9
    except ValueError as error:
        raise StoreError(f"CUTLINE_MAX_GB must be a number of gigabytes, not {setting!r}.") from error


def check_room(database: sqlite3.Connection, size: int) -> None:
    (used,) = database.execute(
        """SELECT (SELECT total(bytes) FROM datasets)
                + (SELECT total(length(title) + length(note) + length(settings)) FROM links)"""
    ).fetchone()
    if used + size > cap_bytes():
        raise StoreError(
            f"Cutline's storage is full (its cap is {cap_bytes() / 1e9:g} GB), so this was not saved. "
            "Delete data that you no longer need, or ask whoever runs Cutline to raise CUTLINE_MAX_GB."
        )


def tidy() -> None:
    """Remove expired working copies, rows that nothing refers to, and files that a crash left behind."""
    with writing() as database:
        database.execute("DELETE FROM working_copies WHERE visited < ?", (oldest_live_visit(),))
        database.execute(
            "DELETE FROM datasets WHERE id NOT IN (SELECT dataset FROM working_copies UNION SELECT dataset FROM links)"
        )
    # Files go only once their records are gone for good, and under the lock that a save holds while it renames.
    with writing() as database:
        kept = {dataset for (dataset,) in database.execute("SELECT id FROM datasets")}
        for path in rows_folder().glob(f"{_ID_PATTERN}.parquet"):
            if path.stem not in kept:
                path.unlink()
        for path in rows_folder().glob(f"{_ID_PATTERN}.draft"):
            with suppress(FileNotFoundError):  # its own save may have just removed it
                if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    path.unlink()


_ID_PATTERN = "[0-9a-f]" * 32


def _path(dataset: str) -> Path:
    return rows_folder() / f"{dataset}.parquet"


def _write(table: pl.DataFrame, path: Path) -> int:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        try:
            table.write_parquet(file, compression="lz4", statistics=False)
        except pl.exceptions.PolarsError as error:  # how Polars reports a full disk
            raise OSError(str(error).rpartition(": ")[2]) from error
        file.flush()
        os.fsync(file.fileno())
    return path.stat().st_size


def _sync_folder() -> None:
    if os.name == "posix":
        folder = os.open(rows_folder(), os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
