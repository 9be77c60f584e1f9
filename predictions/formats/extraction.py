"""Read the columns in use from one table. A second pass looks at only the rows that the first could not settle."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import counted, quoted
from ..model import LeftOut
from ..names import part_named
from . import stray_rows
from .file_table import OVERFLOW, FileTable, Parsing
from .first_pass import LINE, MAY_BE_SHORT, first_pass, is_written_number
from .numbers import exact_numbers, notation_of, says_no_value
from .requests import ReadAs, Request

_ROW, _TEXT, _KIND = "\0row", "\0text", "\0kind"
UNMATCHED = "\0unmatched"  # after a join: the row has no truth, and is already among those left out
FIRST_LINES = 5
_TITLE_ROWS = 2
_PANDAS_NA = ["", "#N/A", "<NA>", "N/A", "n/a", "NA", "NULL", "null", "None"]


@dataclass
class Loaded:
    frame: pl.DataFrame  # a column for each request, by its alias, and LINE
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    percentages: set[str] = field(default_factory=set)  # the aliases of columns that were written as 91%
    decimal_commas: set[str] = field(default_factory=set)  # of those with a cell such as 0,91
    as_text: set[str] = field(default_factory=set)  # of numbers that pandas would hold as text

    def leave_out(self, rows: pl.Series, reason: str) -> None:
        """`rows` is a mask."""
        if rows.any():
            self.left_out.append(left_out(reason, self.frame[LINE].filter(rows).to_numpy()))
            self.frame = self.frame.filter(~rows)


def left_out(reason: str, lines: Array) -> LeftOut:
    return LeftOut(reason, len(lines), tuple(int(line) for line in lines[:FIRST_LINES]))


def load(table: FileTable, sample: pl.DataFrame, requests: Sequence[Request]) -> Loaded:
    frame = first_pass(table, sample, requests)
    numbers = [wanted for wanted in requests if is_written_number(wanted, table)]
    unsettled = _unsettled(table, frame, requests)
    loaded = Loaded(frame, notes=list(table.scan_notes))
    if len(unsettled):
        second = _second_pass(table, unsettled, numbers)
        for wanted in numbers:
            if frame[wanted.alias].has_nulls():
                _settle_numbers(loaded, wanted, second, sample[wanted.column], table.european)
        if table.is_grid:
            _remove_stray_rows(loaded, table, sample, second)
    if table.is_grid:
        _remove_ragged_rows(loaded, table)
    for wanted in numbers:
        _note_notation(loaded, wanted, sample[wanted.column])
        if table.height is not None:  # in a typed file, text is text whatever it holds
            loaded.as_text.add(wanted.alias)
        if notation_of(sample[wanted.column]).percent:
            loaded.percentages.add(wanted.alias)
            loaded.notes.append(f"The percentages in {quoted(wanted.column)} were read as fractions: 50% is 0.5.")
    # Not by `select`, which would copy every column to line up their chunks.
    loaded.frame = pl.DataFrame([column for column in loaded.frame if column.name not in (OVERFLOW, MAY_BE_SHORT)])
    return loaded


def _unsettled(table: FileTable, frame: pl.DataFrame, requests: Sequence[Request]) -> pl.Series:
    """The rows with a cell that did not read, and those that may not be cases."""
    checked = [wanted for wanted in requests if table.is_grid or is_written_number(wanted, table)]
    found = [frame[wanted.alias].is_null().arg_true() for wanted in checked if frame[wanted.alias].has_nulls()]
    if table.is_grid:
        has_numbers = any(wanted.form in (ReadAs.NUMBER, ReadAs.VECTOR) for wanted in requests)
        first = requests[0]
        if not has_numbers:  # else a header or a blank shows as a number that did not read
            names = ["", *(name.lower() for name in table.columns)]
            text = pl.col(first.alias).cast(pl.String).str.strip_chars(" \t\xa0\ufeff").str.to_lowercase()
            odd = frame.select(pl.col(first.alias).unique()).filter(text.is_in(names)).to_series()
            found += [frame[first.alias].is_in(odd.implode()).arg_true()] if len(odd) else []
        ends_unsettled = any(rows[-1] >= frame.height - 100 for rows in found)
        if ends_unsettled or frame.height < 100_000 or _ends_oddly(frame[first.alias]):
            found.append(pl.int_range(max(0, frame.height - 100), frame.height, dtype=pl.UInt32, eager=True))
    return pl.concat(found).unique().sort() if found else pl.Series(dtype=pl.UInt32)


def _ends_oddly(column: pl.Series) -> bool:
    last = column.tail(stray_rows.LAST_ROWS)
    return not last.is_in(column.slice(column.len() - 100_000, 100_000 - len(last)).implode()).all()


def _second_pass(table: FileTable, unsettled: pl.Series, numbers: Sequence[Request]) -> pl.DataFrame:
    """The cells of the numbers, and the whole text of the last rows and of those that may not be cases."""
    first, last = unsettled[0], unsettled[-1]
    rows = table.scan(Parsing()).slice(first, last - first + 1).with_columns(pl.row_index(_ROW) + first)
    columns = [pl.col(name) for name in {_ROW, *(wanted.column for wanted in numbers)}]
    if table.is_grid:
        is_wanted = stray_rows.may_be_stray(table) | (pl.col(_ROW) >= last - 100)
        columns.append(pl.when(is_wanted).then(stray_rows.row_text(table)).alias(_TEXT))
    return rows.filter(pl.col(_ROW).is_in(unsettled.implode())).select(columns).collect(engine="streaming")


def _note_notation(loaded: Loaded, wanted: Request, cells: pl.Series) -> None:
    odd = cells.filter(cells.str.strip_chars(" ").cast(pl.Float64, strict=False).is_null() & ~cells.is_in(_PANDAS_NA))
    if len(odd):
        loaded.as_text.add(wanted.alias)
        if notation_of(odd).comma:
            loaded.decimal_commas.add(wanted.alias)


def _settle_numbers(loaded: Loaded, wanted: Request, second: pl.DataFrame, sample: pl.Series, european: bool) -> None:
    _note_notation(loaded, wanted, second[wanted.column])
    values = loaded.frame[wanted.alias]
    is_open = values.gather(second[_ROW]).is_null() & ~says_no_value(second[wanted.column])
    rows, cells = second[_ROW].filter(is_open), second[wanted.column].filter(is_open)
    if not len(rows):
        return
    lines = loaded.frame[LINE].gather(rows)
    exact = exact_numbers(cells, lines, sample, european, whole=wanted.form == ReadAs.COUNT)
    if exact.null_count() > max(3, len(values) // 5):
        first = exact.is_null().arg_true()[0]
        raise InputError(
            f"{counted(exact.null_count(), 'cell')} of {quoted(wanted.column)} are not numbers, "
            f"such as {quoted(cells[first])} on line {lines[first]:,}."
        )
    if exact.null_count() < len(exact):
        loaded.frame = loaded.frame.with_columns(values.scatter(rows, exact))


def _remove_stray_rows(loaded: Loaded, table: FileTable, sample: pl.DataFrame, second: pl.DataFrame) -> None:
    def lines(rows: pl.DataFrame) -> pl.Series:
        return loaded.frame[LINE].gather(rows[_ROW])

    kinds = stray_rows.stray_kinds(table, second[_TEXT])
    if not kinds.count() and not second[_TEXT].str.contains(stray_rows.STARTS_WITH_WORDS).any():
        return
    second = second.with_columns(kinds.fill_null("").alias(_KIND))
    is_label_only = not any(name.startswith(("NUMBER:", "VECTOR:")) for name in loaded.frame.columns)
    reordered = second.filter(pl.col(_KIND) == stray_rows.REORDERED_HEADER)
    if reordered.height and (not is_label_only or reordered.height < 0.2 * loaded.frame.height + 1):
        raise InputError(f"Line {lines(reordered)[0]:,} of {table.name} repeats the header in another order.")
    if len(headers := lines(second.filter(pl.col(_KIND) == stray_rows.HEADER))):
        _refuse_titled_parts(table, second.filter(pl.col(_KIND) == stray_rows.HEADER)[_ROW][0], headers[0])
        loaded.notes.append(f"Skipped {counted(len(headers), 'repeat')} of the header, first on line {headers[0]:,}.")
    is_skipped = pl.col(_KIND).is_in([stray_rows.BLANK, stray_rows.HEADER])
    last = second.filter(~is_skipped, pl.col(_ROW) >= loaded.frame.height - 100).tail(stray_rows.LAST_ROWS)
    above = sample.head(max(0, sample.height - stray_rows.LAST_ROWS)) if table.is_whole else sample
    cells = [[cell or None for cell in text.split(stray_rows.CELL_END)][: above.width] for text in last[_TEXT]]
    totals = lines(last).gather(stray_rows.totals_among(pl.DataFrame(cells, above.schema, orient="row"), above))
    if len(skipped := lines(second.filter(is_skipped))):
        is_kept = ~pl.col(LINE).is_in(skipped.implode())
        loaded.frame = loaded.frame.filter(is_kept | pl.col(OVERFLOW) if OVERFLOW in loaded.frame else is_kept)
    if len(totals):
        loaded.leave_out(loaded.frame[LINE].is_in(totals.implode()), "it is a totals row")


def _refuse_titled_parts(table: FileTable, row: int, line: int) -> None:
    """A table of test rows under one of training rows would be totalled with it."""
    above = table.scan(Parsing()).slice(max(0, row - _TITLE_ROWS), min(row, _TITLE_ROWS))
    for text in above.select(stray_rows.row_text(table)).collect().to_series():
        title, *others = [cell for cell in text.split(stray_rows.CELL_END) if cell.strip()] or [""]
        if not others and part_named(title) and not any(map(str.isdigit, title)):
            raise InputError(
                f"Line {line:,} of {table.name} starts a second table, titled {quoted(title)}. So that the parts are "
                "not totalled, put each in a file of its own, or make one table with a column that names the part."
            )


def _remove_ragged_rows(loaded: Loaded, table: FileTable) -> None:
    if table.short_rows is None:
        return
    loaded.leave_out(loaded.frame[OVERFLOW], "there are more cells than the header has")
    if not loaded.frame[MAY_BE_SHORT].any():
        return
    lines, is_cut_off = table.short_rows()
    short = pl.Series(lines, dtype=pl.UInt32)
    if is_cut_off:
        loaded.leave_out(loaded.frame[LINE] == short[-1], "the file ends in the middle of the row")
    if len(kept := loaded.frame[LINE].filter(loaded.frame[LINE].is_in(short.implode()))):
        loaded.notes.append(
            f"{counted(len(kept))} had fewer cells than the header, first on line {kept[0]:,}; "
            "the cells at the end were taken to be empty."
        )
