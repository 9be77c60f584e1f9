"""The cap on stored size, and the removal of what has expired or is no longer referred to."""

import os
import sqlite3
import time
from contextlib import suppress

from .database import writing
from .errors import StoreError
from .files import NAME_PATTERN, rows_folder

DEFAULT_CAP_GB = 20
EXPIRY_DAYS = 7
_ABANDONED_SECONDS = 3600
_ITEMS = "SELECT id FROM working_copies UNION ALL SELECT id FROM links UNION ALL SELECT id FROM histories"
# Of a working copy: whether it never expires.
LASTS = "(title != '' OR has_goal OR working_copies.id IN (SELECT source FROM links))"


def oldest_live_visit() -> float:
    return time.time() - EXPIRY_DAYS * 86400


def cap_bytes() -> float:
    setting = os.environ.get("CUTLINE_MAX_GB") or DEFAULT_CAP_GB
    try:
        return float(setting) * 1e9
    except ValueError as error:
        raise StoreError(f"CUTLINE_MAX_GB must be a number of gigabytes, not {setting!r}.") from error


def check_room(database: sqlite3.Connection, size: int) -> None:
    (used,) = database.execute(
        """SELECT (SELECT total(bytes) FROM (SELECT DISTINCT name, bytes FROM files))
                + (SELECT total(length(description)) FROM datasets)
                + (SELECT total(length(title) + length(note) + length(settings) + length(history)) FROM links)
                + (SELECT total(length(settings)) FROM working_copies)
                + (SELECT total(length(decision)) FROM histories)
                + (SELECT total(length(counts)) FROM checks)"""
    ).fetchone()
    if used + size > cap_bytes():
        raise StoreError(
            f"Cutline's storage is full (its cap is {cap_bytes() / 1e9:g} GB), so this was not saved. Nothing was "
            "removed. Delete what you no longer need under My work, or ask whoever runs Cutline to raise "
            "CUTLINE_MAX_GB."
        )


def tidy() -> None:
    """Remove expired working copies and keys, rows that nothing refers to, and files that a crash left behind."""
    with writing() as database:
        database.execute(f"DELETE FROM working_copies WHERE visited < ? AND NOT {LASTS}", (oldest_live_visit(),))
        database.execute(f"DELETE FROM keys WHERE expires < ? OR item NOT IN ({_ITEMS})", (time.time(),))
        database.execute(f"DELETE FROM owners WHERE item NOT IN ({_ITEMS})")
        database.execute(
            "DELETE FROM datasets WHERE id NOT IN (SELECT dataset FROM working_copies UNION SELECT dataset FROM links)"
        )
    # Files go only once their records are gone for good, and under the lock that a save holds while it renames.
    with writing() as database:
        # The second query spares a format 1 file whose record could not be migrated.
        query = "SELECT name FROM files UNION SELECT id || '.parquet' FROM datasets"
        kept = {name for (name,) in database.execute(query)}
        for path in rows_folder().glob(f"{NAME_PATTERN}.*"):
            if path.suffix in {".parquet", ".source"} and path.name not in kept:
                path.unlink()
            elif path.suffix == ".draft":
                with suppress(FileNotFoundError):  # its own save may have just removed it
                    if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                        path.unlink()
