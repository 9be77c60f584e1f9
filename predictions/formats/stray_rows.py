"""Rows of a spreadsheet that are not cases: blank rows, a repeated header, and totals."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from .. import conventions as known
from ..names import words
from .file_table import FileTable

LAST_ROWS = 16  # how far from the end a totals row is looked for
_TELLING_COLUMNS = 4
_NOTES_BELOW = 5  # other rows that may follow it
_FEW_LABELS = 4
_SUMMARY_FILLERS = {"true", "false", "score"}


def _cells(table: FileTable) -> list[pl.Expr]:
    return [pl.nth(place).str.strip_chars(" \t\r\xa0\ufeff\x1a").replace("", None) for place in range(table.head.width)]


def is_blank(table: FileTable) -> pl.Expr:
    return pl.all_horizontal(cell.is_null() for cell in _cells(table))


def is_header(table: FileTable, in_order: bool = True) -> pl.Expr:
    """Without `in_order`, also a header that has the same names in other places."""
    if not table.has_header:
        return pl.lit(False)
    cells, names = _cells(table), [name.lower() for name in table.columns]
    is_named = (cell.is_null() | cell.str.to_lowercase().is_in(names) for cell in cells)
    fits = _fits_header(table) if in_order else pl.all_horizontal(is_named)
    return fits & (pl.sum_horizontal(cell.is_not_null() for cell in cells) >= min(2, len(names)))


def _fits_header(table: FileTable) -> pl.Expr:
    pairs = ((cell.str.to_lowercase(), name.lower()) for cell, name in zip(_cells(table), table.columns, strict=True))
    return pl.all_horizontal(_may_be_called(cell, name) for cell, name in pairs)


def _may_be_called(cell: pl.Expr, name: str) -> pl.Expr:
    return cell.is_null() | cell.is_in([name, name.rpartition(" (")[0]])  # a repeated name was given a number


def is_total(row: Sequence[str | None], above: pl.DataFrame) -> bool:
    """It starts with a word such as Total or Accuracy, and is not a case whose class has that name."""
    filled = [(place, cell.strip()) for place, cell in enumerate(row) if cell and cell.strip()]
    if not filled:
        return False
    place, first = filled[0]
    said = {word for word in words(first) if not word.isdigit()} - known.TOTAL_FILLERS
    if not (said and said <= known.TOTAL_WORDS) and not _is_summary(first, row, place, above):
        return False

    def is_label(cell: str, column: int) -> bool:
        seen = above.to_series(column).str.strip_chars().str.to_lowercase()
        return cell[0].isalpha() and cell.lower() in seen

    is_repeated = len(filled) > 1 and filled[1][1].lower() == first.lower()
    return not is_repeated and not any(is_label(cell, place) or is_label(cell, own) for own, cell in filled)


def _is_summary(caption: str, row: Sequence[str | None], place: int, above: pl.DataFrame) -> bool:
    """In a column of names or codes, Max and TN are cases, unless the row lacks a cell that all others have."""
    said = set(caption.casefold().replace(":", " ").replace("-", " ").replace("_", " ").split())
    if above.height <= LAST_ROWS or not said & known.SUMMARY_WORDS or said - _SUMMARY_FILLERS - known.SUMMARY_WORDS:
        return False
    cases = above.head(-LAST_ROWS)
    column = cases.to_series(place)
    has_gap = any(cell is None and not each.has_nulls() for cell, each in zip(row, cases, strict=True))
    return has_gap or column.n_unique() <= _FEW_LABELS or not column.str.contains(r"\p{L}").any()


def totals_among(last: pl.DataFrame, above: pl.DataFrame) -> list[int]:
    """Which of a table's last rows, none of them blank, are totals."""
    others = (pl.concat([above, last[:place]]) for place in range(last.height))
    found = [place for place, rows in enumerate(others) if is_total(last.row(place), rows)]
    return [place for index, place in enumerate(found) if last.height - place - len(found[index:]) <= _NOTES_BELOW]


def sample_of(table: FileTable) -> pl.DataFrame:
    """The table's first cases."""
    if not table.is_grid or table.head.is_empty():
        return table.head
    rows, start = table.head, replace(table, head=table.head[:, :_TELLING_COLUMNS])
    if rows.select((is_blank(start) | _fits_header(start)).any()).item():  # spares a look at every column
        rows = rows.filter(~is_blank(table) & ~is_header(table))
    if not table.is_whole:
        return rows
    last = max(0, rows.height - LAST_ROWS)
    totals = [last + place for place in totals_among(rows[last:], rows[:last])]
    return rows.filter(~pl.int_range(pl.len()).is_in(totals))
