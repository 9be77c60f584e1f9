"""Files such as validation.csv and test.csv are the parts of one table, and are read one below the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import listed, quoted
from ..formats.extraction import Loaded
from ..formats.first_pass import LINE
from ..formats.requests import Request
from ..names import Part, is_conventional, mentions, part_named, parts_named, says_output, unique_names
from .columns import Column
from .files import PREVIEW_ROWS, Files, alike, at_lines, combined


def parts_of(files: Files) -> list[Part]:
    """Which part each file is, where each is a different one and all have a model's output in the same columns."""
    columns = [files.columns_of(file) for file in range(len(files.tables))]
    by_name = parts_named(files.names)
    parts = [by_name[name] or _own_part(own) for name, own in zip(files.names, columns, strict=True)]
    if len(set(parts) - {None}) < len(parts):
        return []
    shared = set.intersection(*({column.name.casefold() for column in own} for own in columns))
    if any(is_conventional(each.name) and each.name.casefold() not in shared for own in columns for each in own):
        return []
    is_named = any(map(says_output, shared))
    has_output = is_named or all(
        any(each.name.casefold() in shared and each.is_fractional for each in own) for own in columns
    )
    return [part for part in parts if part] if has_output and len(shared) > 1 else []


def _own_part(columns: Sequence[Column]) -> Part | None:
    said = (column for column in columns if mentions(column.name, known.SPLIT_WORDS) and len(column.labels) == 1)
    return next((part_named(column.first) for column in said), None)


@dataclass(eq=False)
class Stacked(Files):
    parts: Sequence[Part] = ()  # for each file

    def __post_init__(self) -> None:
        taken = any(name.casefold() == "split" for name in self._own_names)
        self.part = unique_names([*self._own_names, "file" if taken else "split"])[-1]

    @cached_property
    def _own_names(self) -> dict[str, dict[int, str]]:
        """By the name that the user sees, the column's name in each file that has it."""
        spellings: dict[str, str] = {}
        found: dict[str, dict[int, str]] = {}
        for file, table in enumerate(self.tables):
            for name in table.columns:
                shown = spellings.setdefault(name.casefold(), name)
                found.setdefault(name if file in found.get(shown, ()) else shown, {})[file] = name
        return found

    @cached_property
    def _labelled_samples(self) -> list[pl.DataFrame]:
        return alike([self._labelled(file, sample) for file, sample in enumerate(self.samples)])

    @cached_property
    def columns(self) -> dict[str, Column]:
        sample = pl.concat(self._labelled_samples, how="diagonal")
        return {cells.name: Column(cells.name, cells.name, 0, cells) for cells in sample.iter_columns()}

    @property
    def preview(self) -> pl.DataFrame:
        rows = PREVIEW_ROWS // len(self.tables)
        return pl.concat([sample.head(rows) for sample in self._labelled_samples], how="diagonal")

    def _labelled(self, file: int, frame: pl.DataFrame) -> pl.DataFrame:
        renamed = frame.rename({own[file]: name for name, own in self._own_names.items() if own.get(file, "") in frame})
        return renamed.with_columns(self._part_of(file).alias(self.part))

    def _part_of(self, file: int) -> pl.Expr:
        return pl.lit(str(self.parts[file]))

    def load(self, requests: Sequence[Request]) -> Loaded:
        parts = [self.load_from(file, self._own_requests(file, requests)) for file in range(len(self.tables))]
        aliases = [wanted.alias for wanted in requests if wanted.column == self.part]
        frames = [
            part.frame.with_columns(self._part_of(file).alias(alias) for alias in aliases)
            for file, part in enumerate(parts)
        ]
        note = f"{listed(self.names)} were stacked, and {quoted(self.part)} says which each row is from. "
        note += self.offsets_in_words(range(len(self.tables)), self._offsets)
        return combined(self._stacked(frames), parts, note)

    def _own_requests(self, file: int, requests: Sequence[Request]) -> dict[Request, Request]:
        found = ((self._own_names.get(wanted.column, {}).get(file), wanted) for wanted in requests)
        return {Request(name, wanted.form): wanted for name, wanted in found if name}

    def cells(self, names: Sequence[str], lines: Array, truth: str) -> pl.DataFrame:
        frames = []
        for file, table in enumerate(self.tables):
            own = [self._own_names[name][file] for name in names if file in self._own_names.get(name, ())]
            frames.append(self._labelled(file, self.scan(file, own or table.columns[:1])))
        frame = self._stacked(frames)
        return at_lines(pl.DataFrame([frame[name] for name in [*names, LINE]]), lines, listed(self.names))

    @cached_property
    def _offsets(self) -> list[int]:
        return self.offsets(range(len(self.tables)))

    def _stacked(self, frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
        pairs = zip(alike(frames), self._offsets, strict=True)
        return pl.concat([frame.with_columns(pl.col(LINE) + offset) for frame, offset in pairs], how="diagonal")
