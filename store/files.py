"""Stored files. Each is written once, and is read only after its checksum has been verified."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, cast

import polars as pl
import xxhash
from platformdirs import user_data_path

from .errors import DamageError, storage_errors

NAME_PATTERN = "[0-9a-f]" * 32


def home() -> Path:
    return Path(os.environ.get("CUTLINE_HOME") or user_data_path("cutline", appauthor=False)).expanduser().absolute()


def rows_folder() -> Path:
    return home() / "rows"


def sync_folder(path: Path) -> None:
    """So that the names in it survive a power cut. Windows cannot open a folder, nor can anyone an unreadable one."""
    with suppress(PermissionError):
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@dataclass(frozen=True)
class StoredFile:
    name: str
    size: int
    checksum: str

    def verified_path(self) -> Path:
        path = rows_folder() / self.name
        with storage_errors():
            if not path.exists() or checksum_of_file(path) != self.checksum:
                raise DamageError
        return path


def checksum_of(data: str | bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data.encode() if isinstance(data, str) else data)


def checksum_of_file(path: Path) -> str:
    status = path.stat()
    return _checksum_of_version(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(256)
def _checksum_of_version(path: Path, *_version: int) -> str:
    """A page asks on every run, and a source can be a gigabyte."""
    with path.open("rb") as file:
        return str(hashlib.file_digest(file, cast(Any, xxhash.xxh3_128)).hexdigest())


class Drafts:
    """Files on their way in. They take their names only in the transaction that records them."""

    def __init__(self) -> None:
        self.files: list[StoredFile] = []
        self._paths: list[Path] = []

    def add_frame(self, frame: pl.DataFrame) -> str:
        with self._open() as file:
            try:
                frame.write_parquet(file, compression="lz4", statistics=False)
            except pl.exceptions.PolarsError as error:  # how Polars reports a full disk
                raise OSError(str(error).rpartition(": ")[2]) from error
        return self._finish(".parquet", checksum_of_file(self._paths[-1]))

    def add_source(self, data: bytes | Path) -> str:
        with self._open() as file:
            if isinstance(data, bytes):
                file.write(data)
            else:
                shutil.copyfile(data, file.name)
        return self._finish(".source", checksum_of(data) if isinstance(data, bytes) else checksum_of_file(data))

    def publish(self) -> None:
        for path, file in zip(self._paths, self.files, strict=True):
            path.rename(path.with_name(file.name))
        sync_folder(rows_folder())

    def discard(self) -> None:
        for path in self._paths:
            path.unlink(missing_ok=True)

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        """What is written is on the disk once this ends."""
        self._paths.append(rows_folder() / f"{secrets.token_hex(16)}.draft")
        with open(self._paths[-1], "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def _finish(self, suffix: str, checksum: str) -> str:
        path = self._paths[-1]
        self.files.append(StoredFile(path.stem + suffix, path.stat().st_size, checksum))
        return self.files[-1].name
