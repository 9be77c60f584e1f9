"""Files that hold different columns about the same cases are joined on an id."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import listed, quoted
from ..formats.extraction import UNMATCHED, Loaded, left_out
from ..formats.file_table import Parsing
from ..formats.first_pass import LINE
from ..formats.refusals import refusing
from ..formats.requests import ReadAs, Request
from ..labels import key
from ..names import is_called, says_id, says_output
from .columns import Column
from .files import PREVIEW_ROWS, Files, alike, at_lines, combined
from .ids import id_text, unmatched

_KEY = "\0key"


@dataclass(eq=False)
class Joined(Files):
    own_ids: Sequence[str] = ()  # the id's name in each file; none for files that cannot be joined

    @cached_property
    def _places(self) -> dict[str, list[Column]]:
        """By the name that the user sees, the column in each file that has it. Only outputs are told apart."""
        found = [column for file in range(len(self.tables)) for column in self.columns_of(file)]
        ids = set(enumerate(self.own_ids))
        repeats = Counter(column.name.casefold() for column in found)
        others = [column for column in found if (column.file, column.name) not in ids]
        outputs = {column.name.casefold() for column in _possible_outputs(others)}
        places: dict[str, list[Column]] = {}
        spellings: dict[str, str] = {}
        for column in found:
            name = spellings.setdefault(column.name.casefold(), column.name)
            if any(other.file == column.file for other in places.get(name, ())):
                name = column.name
            if (column.file, column.name) in ids:
                name = self.id
            elif name == self.id or (repeats[name.casefold()] > 1 and name.casefold() in outputs):
                name = f"{column.name} ({self.names[column.file]})"
            places.setdefault(name, []).append(replace(column, name=name))
        return places

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: places[0] for name, places in self._places.items()}

    @property
    def preview(self) -> pl.DataFrame:
        """The first file's first rows, joined. With no id, each file's rows stand by themselves."""
        if self.id:
            ids = id_text(self.samples[0][self.own_ids[0]].head(PREVIEW_ROWS))
            return self._by_id(list(self.columns), ids, lambda file, _: self._rows_with(file, ids))
        rows = PREVIEW_ROWS // len(self.tables)
        heads = [sample.head(rows).rename(self._shown(file)) for file, sample in enumerate(self.samples)]
        return pl.concat(alike(heads), how="diagonal")

    def _rows_with(self, file: int, ids: pl.Series) -> pl.DataFrame:
        table = self.tables[file]
        rows = table.scan(Parsing()).filter(id_text(pl.col(self.own_ids[file])).is_in(ids.implode()))
        with refusing(table.name):
            return rows.collect(engine="streaming")

    def _shown(self, file: int) -> dict[str, str]:
        return {each.own_name: name for name, places in self._places.items() for each in places if each.file == file}

    def _order(self, truth: str) -> list[int]:
        return sorted(range(len(self.tables)), key=lambda file: file != self.columns[truth].file)

    def cells(self, names: Sequence[str], lines: Array, truth: str) -> pl.DataFrame:
        order = self._order(truth)
        scans = [self.scan(order[0], [self.own_ids[order[0]]])]
        offsets = [0] if lines.max() <= scans[0][LINE][-1] else self.offsets(order)
        scans += [self.scan(file, [self.own_ids[file]]) for file in order[1 : len(offsets)]]
        ids = [
            pl.DataFrame([id_text(scan.to_series()).alias(_KEY), scan[LINE] + offset])
            for scan, offset in zip(scans, offsets, strict=True)
        ]
        return self._by_id(names, at_lines(pl.concat(ids), lines, listed(self.names))[_KEY], self.scan)

    def _by_id(
        self, names: Sequence[str], ids: pl.Series, scan: Callable[[int, list[str]], pl.DataFrame]
    ) -> pl.DataFrame:
        frame, wanted = ids.alias(_KEY).to_frame(), set(names)
        for file, own_id in enumerate(self.own_ids):
            if shown := {own: name for own, name in self._shown(file).items() if name in wanted}:
                part = scan(file, [own_id, *shown])
                part = part.with_columns(id_text(part[own_id]).alias(_KEY)).unique(_KEY, keep="none")
                frame = _merged(frame, part[[_KEY, *shown]].rename(shown), keeps_unmatched=False)
        return frame[list(names)]

    def load(self, requests: Sequence[Request]) -> Loaded:
        truth = requests[0]
        requests = list(dict.fromkeys([*requests, Request(self.id, ReadAs.AS_IS)]))
        files = self._order(truth.column)
        parts, names = [self._keyed(file, requests) for file in files], [self.names[file] for file in files]
        with_outputs = parts if _has_outputs(parts[0]) else parts[1:]
        with_truth = [part for part in parts if truth.alias in part.frame]
        marks = [(_is_among(part, with_truth), _is_among(part, with_outputs)) for part in parts]
        for part, name, (has_truth, has_output) in zip(parts, names, marks, strict=True):
            if not (has_truth & has_output).any():
                ids = [sample[own] for sample, own in zip(self.samples, self.own_ids, strict=True)]
                raise unmatched(ids, self.names)
            part.leave_out(~has_truth & ~has_output, f"the id is in {name} but has no truth")
            part.leave_out(~_is_among(part, with_outputs), f"the id is in {name} but has no prediction")
        counted: list[pl.Series] = []
        for part, name in zip(parts, names, strict=True):  # scored rows with no truth stay, but are not counted
            waiting = part.frame.filter(~_is_among(part, with_truth))
            if counted:
                waiting = waiting.filter(~pl.col(_KEY).is_in(pl.concat(counted).implode()))
            if waiting.height:
                part.left_out.append(left_out(f"the id is in {name} but has no truth", waiting[LINE].to_numpy()))
                counted.append(waiting[_KEY])
        note = f"Joined {listed(names)} on {' = '.join(map(quoted, dict.fromkeys(self.own_ids)))}. "
        is_within_the_first = all(_is_among(part, parts[:1]).all() for part in with_truth)
        offsets = self.offsets(files) if counted or not is_within_the_first else [0] * len(parts)
        note += "Line numbers are those of the first." if is_within_the_first else self.offsets_in_words(files, offsets)
        frame, *others = (part.frame.with_columns(pl.col(LINE) + at) for part, at in zip(parts, offsets, strict=True))
        for other in others:
            frame = _merged(frame, other, keeps_unmatched=True, truth=truth.alias)
        if counted:
            frame = frame.with_columns(pl.col(_KEY).is_in(pl.concat(counted).implode()).alias(UNMATCHED))
        return combined(frame.drop(_KEY), parts, note)

    def _keyed(self, file: int, requests: Sequence[Request]) -> Loaded:
        own_names = {name: own for own, name in self._shown(file).items()}
        own = {
            Request(own_names[wanted.column], wanted.form): wanted for wanted in requests if wanted.column in own_names
        }
        part = self.load_from(file, own)
        part.frame = part.frame.with_columns(id_text(part.frame[Request(self.id, ReadAs.AS_IS).alias]).alias(_KEY))
        part.leave_out(part.frame[_KEY].is_null(), f"the id is missing in {self.names[file]}")
        part.leave_out(part.frame[_KEY].is_duplicated(), f"the id is repeated in {self.names[file]}")
        return part


def _may_be_output(column: Column) -> bool:
    if says_id(column.name) or is_called(column.name, known.WEIGHT_NAMES | known.MODEL_NAMES | known.AMOUNT_NAMES):
        return False
    return says_output(column.name) or column.is_fractional or column.is_vector


def _possible_outputs(columns: list[Column]) -> list[Column]:
    """A column that has the truth's name may still be a prediction, as in a competition's submission."""
    outputs = [column for column in columns if _may_be_output(column)]
    if not outputs:
        return [column for column in columns if not says_id(column.name)]
    files = {column.file for column in outputs}
    lone = [column for column in columns if column.file not in files]
    return outputs + [column for column in lone if is_called(column.name, known.EITHER_SIDE_NAMES)]


def _is_among(part: Loaded, others: Sequence[Loaded]) -> pl.Series:
    if any(part is other for other in others):
        return pl.repeat(True, part.frame.height, eager=True)
    return part.frame[_KEY].is_in(pl.concat(other.frame[_KEY] for other in others).implode())


def _has_outputs(part: Loaded) -> bool:
    return any(name.startswith(("NUMBER:", "VECTOR:")) or says_output(name) for name in part.frame.columns)


def _merged(left: pl.DataFrame, right: pl.DataFrame, keeps_unmatched: bool, truth: str = "") -> pl.DataFrame:
    """A column that both have is the left's, with its gaps filled from the right."""
    left, right = alike([left, right])
    how: Literal["full", "left"] = "full" if keeps_unmatched else "left"
    frame = left.join(right, on=_KEY, how=how, coalesce=True, suffix="\0", maintain_order="left_right")
    shared = set(left.columns) & set(right.columns) - {_KEY}
    if truth in shared:
        _refuse_if_truths_differ(frame[truth], frame[truth + "\0"], frame[LINE])
    filled = [frame[name].fill_null(frame[name + "\0"]) for name in shared]
    return frame.drop(name + "\0" for name in shared).with_columns(filled)


def _refuse_if_truths_differ(ours: pl.Series, theirs: pl.Series, lines: pl.Series) -> None:
    pairs = pl.DataFrame({"ours": ours, "theirs": theirs, "line": lines}).drop_nulls()
    pairs = pairs.unique(["ours", "theirs"], keep="first", maintain_order=True).cast(pl.String)
    for one, other, line in pairs.iter_rows():
        if key(one) != key(other) and key(one) and key(other):
            raise InputError(
                f"The id on line {int(line):,} has the truth {quoted(one)} in one file and {quoted(other)} in another."
            )
