"""One or more tables as one set of columns. Several are joined on an id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from cutline.metrics import InputError

from . import conventions as known
from .columns import Column, describe
from .errors import AmbiguousError, listed, quoted
from .formats.extraction import Loaded, load
from .formats.file_table import FileTable
from .formats.first_pass import LINE
from .formats.requests import Form, Request
from .formats.stray_rows import sample_of
from .labels import fresh_categories, key
from .names import is_called, says_id, says_output, unique_names, words

_KEY = "\0key"
_SMALL_TABLE = 20  # rows


@dataclass(frozen=True, eq=False)
class Dataset:
    tables: Sequence[FileTable]

    @cached_property
    def samples(self) -> list[pl.DataFrame]:
        return [sample_of(table) for table in self.tables]

    @cached_property
    def file_names(self) -> list[str]:
        return unique_names(table.name for table in self.tables)

    @cached_property
    def _places(self) -> dict[str, list[Column]]:
        """By the name that the user sees, the column in each file that has it. Only outputs are told apart."""
        found = [column for file, sample in enumerate(self.samples) for column in describe(sample, file)]
        if len(self.tables) == 1:
            return {column.name: [column] for column in found}
        repeats = Counter(column.name.casefold() for column in found)
        outputs = {column.name.casefold() for column in _possible_outputs(found)}
        places: dict[str, list[Column]] = {}
        first_spelling: dict[str, str] = {}
        for column in found:
            spelling = "".join(words(column.name)) if says_id(column.name) else column.name.casefold()
            name = first_spelling.setdefault(spelling, column.name)
            if any(other.file == column.file for other in places.get(name, ())):
                name = column.name
            if repeats[name.casefold()] > 1 and name.casefold() in outputs:
                name = f"{column.name} ({self.file_names[column.file]})"
            places.setdefault(name, []).append(replace(column, name=name))
        return places

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: places[0] for name, places in self._places.items()}

    @cached_property
    def aside(self) -> frozenset[str]:
        """The columns of a small table that stands beside the data, past an empty column."""
        names: list[str] = []
        for file in range(len(self.tables)):
            own = [column for column in self.columns.values() if column.file == file]
            gap = next(
                (at for at, column in enumerate(own) if at > 1 and column.is_unnamed and column.is_empty), len(own)
            )
            names += [column.name for column in own[gap:] if column.filled <= min(_SMALL_TABLE, len(column.cells) // 2)]
        return frozenset(names)

    @property
    def preview(self) -> pl.DataFrame:
        """The first rows. Those of several files stand side by side, not yet joined."""
        height = min(50, max(sample.height for sample in self.samples))
        cells = {name: column.cells.head(height) for name, column in self.columns.items()}
        return pl.DataFrame({name: part.extend_constant(None, height - len(part)) for name, part in cells.items()})

    def join_column(self, chosen: str | None) -> str:
        shared = [name for name, places in self._places.items() if len(places) == len(self.tables)]
        if chosen in shared:
            return str(chosen)
        if not shared:
            raise InputError(f"{listed(self.file_names)} have no column in common, so there is no id to join them on.")
        if chosen is None:
            unique = [name for name in shared if all(column.is_unique for column in self._places[name])]
            named = [name for name in shared if says_id(name)]
            keys = [name for name in unique if not any(column.is_row_number for column in self._places[name])]
            ids = [name for name in named if name in keys or name not in unique]
            likely = [name for name in ids if name in keys] or (named if ids else keys or named)
            if len(likely) == 1:
                return likely[0]
        raise AmbiguousError(f"Which id joins the files? They all have {listed(shared)}.", "id", shared)

    def load(self, requests: Sequence[Request], id_column: str) -> Loaded:
        """The first request is the truth's."""
        if len(self.tables) == 1:
            return load(self.tables[0], self.samples[0], requests)
        requests = list(dict.fromkeys([*requests, Request(id_column, Form.AS_IS)]))
        files = sorted(range(len(self.tables)), key=lambda file: file != self.columns[requests[0].column].file)
        parts = [self._part(file, requests, id_column) for file in files]
        return _joined(parts, [self.file_names[file] for file in files], requests[0], id_column)

    def _part(self, file: int, requests: Sequence[Request], id_column: str) -> Loaded:
        own = {
            Request(column.own_name, wanted.form): wanted
            for wanted in requests
            for column in self._places[wanted.column]
            if column.file == file
        }
        part = load(self.tables[file], self.samples[file], list(own))
        part.frame = part.frame.rename({mine.alias: wanted.alias for mine, wanted in own.items()})
        part.percentages = {wanted.alias for mine, wanted in own.items() if mine.alias in part.percentages}
        part.frame = part.frame.with_columns(id_text(part.frame[Request(id_column, Form.AS_IS).alias]).alias(_KEY))
        part.leave_out(part.frame[_KEY].is_null(), "the id is missing")
        part.leave_out(part.frame[_KEY].is_duplicated(), "the id is repeated")
        part.left_out = [replace(entry, reason=f"{entry.reason} in {self.file_names[file]}") for entry in part.left_out]
        return part


def id_text(ids: pl.Series) -> pl.Series:
    """Exact, so 007 is not 7; but the 7.0 that a column with gaps turns into is."""
    return ids.cast(pl.String).str.strip_chars().str.replace(r"^(\d+)\.0$", "${1}").replace("", None)


def _may_be_output(column: Column) -> bool:
    if says_id(column.name) or is_called(column.name, known.WEIGHT_NAMES | known.MODEL_NAMES):
        return False
    return says_output(column.name) or column.is_fractional or column.is_vector


def _possible_outputs(columns: list[Column]) -> list[Column]:
    """A column that has the truth's name may still be a prediction, as in a competition's submission."""
    outputs = [column for column in columns if _may_be_output(column)]
    if not outputs:
        return [column for column in columns if not says_id(column.name) and not _looks_like_id(column)]
    files = {column.file for column in outputs}
    lone = [column for column in columns if column.file not in files]
    return outputs + [column for column in lone if is_called(column.name, known.EITHER_SIDE_NAMES)]


def _looks_like_id(column: Column) -> bool:
    return column.is_unique and len(column.cells) > 2


def _joined(parts: list[Loaded], names: list[str], truth: Request, id_column: str) -> Loaded:
    with_truth = [part.frame[_KEY] for part in parts if truth.alias in part.frame]
    outputs = [part.frame[_KEY] for part in parts[1:]]
    if _has_outputs(parts[0]):
        outputs.append(parts[0].frame[_KEY])
    labelled, predicted = pl.concat(with_truth).implode(), pl.concat(outputs).implode()
    for part, name in zip(parts, names, strict=True):
        part.leave_out(~part.frame[_KEY].is_in(labelled), f"the id is in {name} but has no truth")
        part.leave_out(~part.frame[_KEY].is_in(predicted), f"the id is in {name} but has no prediction")
    if any(part.frame.is_empty() for part in parts):
        raise InputError(f"No {quoted(id_column)} is found exactly once in each of {listed(names)}.")
    frame = parts[0].frame
    for part in parts[1:]:
        frame = _merged(frame, part.frame, truth)
    note = f"Joined {listed(names)} on {quoted(id_column)}. Line numbers are those of the first that has the row."
    notes = [note, *(sentence for part in parts for sentence in part.notes)]
    percentages = {alias for part in parts for alias in part.percentages}
    return Loaded(frame.drop(_KEY), [entry for part in parts for entry in part.left_out], notes, percentages)


def _has_outputs(part: Loaded) -> bool:
    return any(name.startswith(("NUMBER:", "VECTOR:")) or says_output(name) for name in part.frame.columns)


def _merged(left: pl.DataFrame, right: pl.DataFrame, truth: Request) -> pl.DataFrame:
    frame = left.join(right, on=_KEY, how="full", coalesce=True, suffix="\0", maintain_order="left_right")
    for name in set(left.columns) & set(right.columns) - {_KEY}:
        ours, theirs = frame[name], frame[name + "\0"]
        if ours.dtype != theirs.dtype:
            ours, theirs = ours.cast(pl.String), theirs.cast(pl.String)
        if name == truth.alias:
            refuse_if_truths_differ(ours, theirs, frame[LINE])
        merged = ours.fill_null(theirs)
        is_text_label = name.startswith("LABEL:") and merged.dtype == pl.String
        frame = frame.drop(name + "\0").with_columns(merged.cast(fresh_categories()) if is_text_label else merged)
    return frame


def refuse_if_truths_differ(ours: pl.Series, theirs: pl.Series, lines: pl.Series) -> None:
    pairs = pl.DataFrame({"ours": ours, "theirs": theirs, "line": lines}).drop_nulls()
    pairs = pairs.unique(["ours", "theirs"], keep="first", maintain_order=True).cast(pl.String)
    for one, other, line in pairs.iter_rows():
        if key(one) != key(other) and key(one) and key(other):
            raise InputError(
                f"The id on line {int(line):,} has the truth {quoted(one)} in one file and {quoted(other)} in another."
            )
