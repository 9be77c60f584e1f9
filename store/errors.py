"""What the store says when it fails. No message names a path on the server."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from cutline.metrics import InputError

_DAMAGED_DATABASE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class StoreError(InputError):
    """The store cannot do what was asked."""


class DamageError(StoreError):
    """What is stored is not what was written."""

    def __init__(self, what: str = "The stored copy of this data") -> None:
        super().__init__(
            f"{what} is damaged or missing, so nothing is shown from it. "
            "Load the original file again, or ask whoever runs Cutline to restore a backup."
        )


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED_DATABASE:
            raise StoreError(
                "Cutline's list of stored data is damaged. Whoever runs Cutline must restore its storage folder "
                "from a backup, or move that folder away to start afresh."
            ) from error
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"Cutline could not use its storage folder: {cause}.") from error
