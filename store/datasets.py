"""Stored rows. A dataset never changes, and lasts as long as a working copy or a link refers to it.

Its table is read from the files that it came from, where those are kept, and is otherwise stored with its arrays.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import polars as pl

from cutline.predictions import read
from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.predictions.table import Table

from .database import reading, writing
from .errors import DamageError, StoreError, storage_errors
from .files import Drafts, StoredFile, checksum_of, rows_folder
from .housekeeping import check_room, tidy
from .packing import Description, pack, unpack

NO_CHOICES = Choices()


@dataclass(frozen=True)
class StoredDataset:
    description: Description
    files: dict[str, StoredFile]

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(Source(name, self.files[file].verified_path()) for name, file in self.description["sources"])

    @property
    def choices(self) -> Choices:
        """What the user said, as against what was recognised."""
        return msgspec.convert(self.description["choices"], Choices)

    def load(self) -> Predictions:
        unlabelled = self.description["unlabelled"]
        labelled = self._part(self.description["labelled"])
        return self.with_stored_table(replace(labelled, unlabelled=unlabelled and self._part(unlabelled)))

    def with_stored_table(self, predictions: Predictions) -> Predictions:
        """These predictions, no longer holding on to the upload that they were read from."""
        unlabelled = predictions.unlabelled
        table = self._table(self.description["labelled"], predictions)
        if unlabelled:
            own = self._table(self.description["unlabelled"], unlabelled)
            unlabelled = replace(unlabelled, table=own.typed_like(table))
        return replace(predictions, table=table, unlabelled=unlabelled)

    def _part(self, part: Description) -> Predictions:
        path = self.files[part["file"]].verified_path()
        try:
            cells = {*part["columns"].values(), *part.get("written", {}).values()}
            arrays = [name for name in pl.read_parquet_schema(path) if name not in cells]
            return unpack(pl.read_parquet(path, columns=arrays, glob=False), part)
        except pl.exceptions.PolarsError as error:  # damage from before the file had a checksum
            raise DamageError from error

    def _table(self, part: Description, predictions: Predictions) -> Table:
        places = part["columns"]
        bare = replace(predictions, table=Table.of(pl.DataFrame()), unlabelled=None)

        def reopened() -> Table:
            return read.reopen_table(self.sources, bare)

        def from_arrays(places: dict[str, str], names: Sequence[str]) -> pl.DataFrame:
            frame = pl.read_parquet(
                self.files[part["file"]].verified_path(), columns=[places[name] for name in names], glob=False
            )
            return pl.DataFrame([frame[places[name]].alias(name) for name in names])

        columns = tuple(places)
        if self.description["sources"]:
            written = Table(columns, lambda names: reopened().as_written.frame(names))
            return Table(columns, lambda names: reopened().frame(names), written, lambda: reopened().head())
        written = Table(columns, partial(from_arrays, places | part.get("written", {})))
        return Table(columns, partial(from_arrays, places), written if part.get("written") else None)


def find(dataset: str) -> StoredDataset:
    with reading() as database:
        database.execute("BEGIN")  # both queries see one moment
        found = database.execute("SELECT description, checksum FROM datasets WHERE id = ?", (dataset,)).fetchone()
        files = database.execute("SELECT name, bytes, checksum FROM files WHERE dataset = ?", (dataset,)).fetchall()
    if not found:
        raise StoreError("This data has just been deleted.")
    description, checksum = found
    if checksum_of(description) != checksum:
        raise DamageError
    return StoredDataset(json.loads(description), {file[0]: StoredFile(*file) for file in files})


def load(dataset: str) -> Predictions:
    return find(dataset).load()


@contextmanager
def adding(
    dataset: str, predictions: Predictions, sources: Sequence[Source] = (), choices: Choices = NO_CHOICES
) -> Iterator[sqlite3.Connection]:
    """Store the rows, and open the transaction in which the caller records who refers to them.

    Files are complete before any record names them, so a crash can leave only stray files.
    """
    tidy()
    drafts = Drafts()
    try:
        with storage_errors():
            description = {
                "labelled": _write_part(drafts, predictions, sources),
                "unlabelled": predictions.unlabelled and _write_part(drafts, predictions.unlabelled, sources),
                "sources": [(source.name, _stored_name(source) or _write_source(drafts, source)) for source in sources],
                "choices": asdict(choices),
            }
        text = json.dumps(description)
        with writing() as database:
            check_room(database, len(text) + sum(file.size for file in drafts.files))
            record = (dataset, predictions.name, text, checksum_of(text))
            if database.execute("INSERT OR IGNORE INTO datasets VALUES (?, ?, ?, ?)", record).rowcount:
                files = {*drafts.files, *(_recorded(database, name) for name in map(_stored_name, sources) if name)}
                database.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", [(dataset, *astuple(f)) for f in files])
                drafts.publish()
            yield database
    finally:
        drafts.discard()


def _write_part(drafts: Drafts, predictions: Predictions, sources: Sequence[Source]) -> Description:
    frame, description = pack(predictions, with_table=not sources)
    return {"file": drafts.add_frame(frame), **description}


def _write_source(drafts: Drafts, source: Source) -> str:
    return drafts.add_frame(source.data) if isinstance(source.data, pl.DataFrame) else drafts.add_source(source.data)


def _stored_name(source: Source) -> str | None:
    """A source that is read again with other roles is already here."""
    return source.data.name if isinstance(source.data, Path) and source.data.parent == rows_folder() else None


def _recorded(database: sqlite3.Connection, name: str) -> StoredFile:
    found = database.execute("SELECT name, bytes, checksum FROM files WHERE name = ?", (name,)).fetchone()
    if not found:
        raise StoreError("This data has just been deleted.")
    return StoredFile(*found)
