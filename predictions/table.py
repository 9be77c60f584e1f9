"""Every column of the user's file or frame, each read when it is first needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, Self

import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from .errors import listed, quoted
from .join.cells import compacted, conformed


@dataclass(frozen=True, eq=False)
class Table:
    """A column has a cell for each row in use, and is numbers, dates or booleans where all its filled cells are."""

    columns: tuple[str, ...]
    read: Callable[[Sequence[str]], pl.DataFrame] = field(repr=False)  # these columns, in one pass over the file
    written: "Table | None" = None  # the same cells as the file has them, where it has them as text
    head: Callable[[], pl.DataFrame] = pl.DataFrame  # the file's first rows, where a whole column is slow to read
    _held: dict[str, pl.Series] = field(default_factory=dict, repr=False)
    _compact: dict[str, pl.Series] = field(default_factory=dict, repr=False)
    _lock: Lock = field(default_factory=Lock, repr=False)

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        return cls(tuple(frame.columns), lambda _: frame, _held=frame.to_dict())

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled table has every cell, since its file may be gone when it is loaded."""
        return _unpickled, (self.frame(self.columns), self.written)

    def __getitem__(self, name: str) -> pl.Series:
        return self.frame([name]).to_series()

    def frame(self, names: Iterable[str]) -> pl.DataFrame:
        names = list(dict.fromkeys(names))
        if unknown := set(names) - set(self.columns):
            others = f" The columns are {listed(self.columns)}." if self.columns else ""
            raise InputError(f"There is no column {quoted(min(unknown))}.{others}")
        with self._lock:
            if wanted := [name for name in names if name not in self._held]:
                self._held.update(self.read(wanted).to_dict())
        return pl.DataFrame([self._held[name] for name in names])

    def compact(self, name: str) -> pl.Series:
        """To group and to filter by: text that repeats is hashed once, into categories."""
        if name not in self._compact:
            self._compact[name] = compacted(self[name])
        return self._compact[name]

    @property
    def as_written(self) -> "Table":
        """To show and to export: `$1,005.80` where the typed column has 1005.8."""
        return self.written or self

    def take(self, rows: Array) -> "Table":
        return Table(self.columns, lambda names: self.frame(names)[rows], self.written and self.written.take(rows))

    def typed_like(self, other: "Table") -> "Table":
        """Further rows of the same file. By themselves they could have other types, as where they are all empty."""

        def read(names: Sequence[str]) -> pl.DataFrame:
            own, types = self.frame(names), other.frame(names).schema
            odd = [name for name in names if own[name].dtype != types[name]]
            return own.with_columns(
                conformed(own[cells.name], cells, types[cells.name]) for cells in self.as_written.frame(odd)
            )

        return Table(self.columns, read, self.written)

    def only(self, names: Iterable[str]) -> "Table":
        """The other columns cannot be reached through the result."""
        kept = set(names)
        columns = tuple(name for name in self.columns if name in kept)
        return Table(columns, self.frame, self.written and self.written.only(kept))

    @property
    def held_bytes(self) -> int:
        own = sum(int(column.estimated_size()) for column in list(self._held.values()))
        return own + (self.written.held_bytes if self.written else 0)


def _unpickled(frame: pl.DataFrame, written: Table | None) -> Table:
    return replace(Table.of(frame), written=written)


NO_COLUMNS = Table.of(pl.DataFrame())
