"""The user's files as one set of columns. This is one file; stacked and joined files build on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..formats.extraction import Loaded, load
from ..formats.file_table import FileTable
from ..formats.first_pass import LINE, first_pass
from ..formats.refusals import refusing
from ..formats.requests import ReadAs, Request
from ..formats.stray_rows import sample_of
from ..labels import cells_as_text
from ..names import says_output, unique_names, words
from .columns import Column

PREVIEW_ROWS = 50
_SMALL_TABLE = 20  # rows
_NOTATIONS = ("percentages", "decimal_commas", "as_text")  # of Loaded


@dataclass(eq=False)
class Files:
    tables: Sequence[FileTable]
    id: str = ""  # the column on which they are joined
    part: str = ""  # the column that says which of them a row is from, where they are stacked

    @cached_property
    def samples(self) -> list[pl.DataFrame]:
        return [sample_of(table) for table in self.tables]

    @cached_property
    def names(self) -> list[str]:
        return unique_names(table.name for table in self.tables)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns_of(0)}

    def columns_of(self, file: int) -> list[Column]:
        return [Column(cells.name, cells.name, file, cells) for cells in self.samples[file].iter_columns()]

    @cached_property
    def aside(self) -> frozenset[str]:
        """The columns of a small table that stands beside the data, past an empty column."""
        names: list[str] = []
        for file in range(len(self.tables)):
            own = [column for column in self.columns.values() if column.file == file]
            gaps = (place for place, column in enumerate(own) if place > 1 and column.is_unnamed and column.is_empty)
            beyond = own[next(gaps, len(own)) :]
            names += [column.name for column in beyond if column.filled <= min(_SMALL_TABLE, len(column.cells) // 2)]
        return frozenset(names)

    @cached_property
    def of_outputs(self) -> frozenset[int]:
        """The files to be joined whose names say that they hold predictions, where some other's does not."""
        named = {file for file, name in enumerate(self.names) if says_output(name) or "submission" in words(name)}
        return frozenset(named if self.id and len(named) < len(self.names) else ())

    def header_of(self, name: str) -> str:
        """A column's name as its file spells it, if that differs."""
        if (column := self.columns.get(name)) is None:
            return ""
        header = self.tables[column.file].headers.get(column.own_name, column.own_name)
        return "" if header == name else header

    def is_nested(self, name: str) -> bool:
        """Whether it may be a field within a column, such as `probability.values`, which only typed files have."""
        column = self.columns[name]
        return "." in column.own_name.lstrip(".") and not self.tables[column.file].is_grid

    def is_european(self, name: str) -> bool:
        return self.tables[self.columns[name].file].european

    @property
    def preview(self) -> pl.DataFrame:
        return self.samples[0].head(PREVIEW_ROWS)

    def load(self, requests: Sequence[Request]) -> Loaded:
        """The first request is the truth's."""
        with refusing(self.names[0]):
            return load(self.tables[0], self.samples[0], requests)

    def load_from(self, file: int, requests: Mapping[Request, Request]) -> Loaded:
        """One of several files. `requests` maps each, in the file's own names, to the one that was made."""
        with refusing(self.names[file]):
            part = load(self.tables[file], self.samples[file], list(requests))
        aliases = {own.alias: wanted.alias for own, wanted in requests.items()}
        part.frame = part.frame.rename(aliases)
        for notation in _NOTATIONS:
            setattr(part, notation, {aliases[alias] for alias in getattr(part, notation)})
        part.left_out = [replace(entry, reason=f"{entry.reason} in {self.names[file]}") for entry in part.left_out]
        return part

    def cells(self, names: Sequence[str], lines: Array, truth: str) -> pl.DataFrame:
        """These columns as they are written, in the rows that were kept. Lines count from the truth's file."""
        return at_lines(self.scan(0, names), lines, self.names[0])

    def offsets(self, order: Sequence[int]) -> list[int]:
        """Line numbers run on from file to file, each time from a round number, so that they are easy to read off."""
        last_lines = (self.scan(file, self.tables[file].columns[:1])[LINE][-1] for file in order[:-1])
        return [0, *accumulate(10 ** len(str(line)) for line in last_lines)]

    def offsets_in_words(self, order: Sequence[int], offsets: Sequence[int]) -> str:
        later = (f"{offset:,} for {self.names[file]}" for file, offset in zip(order[1:], offsets[1:], strict=True))
        return f"Line numbers run on from {self.names[order[0]]}: subtract {', '.join(later)}."

    def scan(self, file: int, names: Iterable[str]) -> pl.DataFrame:
        """Every row of some columns of one file, and LINE."""
        requests = [Request(name, ReadAs.AS_IS) for name in dict.fromkeys(names)]
        with refusing(self.names[file]):
            frame = first_pass(self.tables[file], self.samples[file], requests)
        return pl.DataFrame([*(frame[wanted.alias].alias(wanted.column) for wanted in requests), frame[LINE]])


def at_lines(frame: pl.DataFrame, lines: Array, name: str) -> pl.DataFrame:
    present = frame[LINE].to_numpy()
    cells = pl.DataFrame([column for column in frame if column.name != LINE])  # `drop` would copy every cell
    if np.array_equal(present, lines):
        return cells
    rows = np.searchsorted(present, lines)
    if (np.diff(rows) <= 0).any() or rows.max(initial=-1) >= len(present) or not np.array_equal(present[rows], lines):
        raise InputError(f"{name} has changed since it was read. Load it again.")
    return cells[rows]


def combined(frame: pl.DataFrame, parts: Sequence[Loaded], note: str) -> Loaded:
    left_out = [entry for part in parts for entry in part.left_out]
    notes = [note, *(sentence for part in parts for sentence in part.notes)]
    notations = {name: set().union(*(getattr(part, name) for part in parts)) for name in _NOTATIONS}
    return Loaded(frame, left_out, notes, **notations)


def alike(frames: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """With one type for each column, so that they can be combined."""
    types: dict[str, set[pl.DataType]] = {}
    for frame in frames:
        for name, dtype in frame.schema.items():
            types.setdefault(name, set()).add(dtype)
    mixed = [name for name, found in types.items() if len(found) > 1]
    return [
        frame.with_columns(_common(frame[name], types[name]) for name in mixed if name in frame) for frame in frames
    ]


def _common(cells: pl.Series, types: set[pl.DataType]) -> pl.Series:
    """Through its digits, a 32-bit 0.7 stays 0.7."""
    if all(isinstance(dtype, pl.List) and dtype.inner.is_float() for dtype in types):
        return cells.cast(pl.List(pl.String)).cast(pl.List(pl.Float64))
    text = cells_as_text(cells).cast(pl.String)
    return text.cast(pl.Float64) if all(dtype.is_float() for dtype in types) else text
