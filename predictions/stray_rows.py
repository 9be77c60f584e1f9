"""Rows of a spreadsheet that are not cases: blank rows, a repeated header, and totals."""

from collections.abc import Sequence

import polars as pl

from . import conventions as known
from .names import words
from .table import Table

LAST_ROWS = 16  # how far from the end a totals row is looked for


def _cells(table: Table) -> list[pl.Expr]:
    return [pl.nth(place).str.strip_chars(" \t\r\xa0\ufeff\x1a").replace("", None) for place in range(table.head.width)]


def is_blank(table: Table) -> pl.Expr:
    return pl.all_horizontal(cell.is_null() for cell in _cells(table))


def is_header(table: Table, in_order: bool = True) -> pl.Expr:
    """Without `in_order`, also a header that has the same names in other places."""
    if not table.has_header:
        return pl.lit(False)
    names = [name.lower() for name in table.columns]
    cells = [cell.str.to_lowercase() for cell in _cells(table)]
    if in_order:
        pairs = zip(cells, names, strict=True)
        fits = [cell.is_null() | (cell == name) | pl.lit(name).str.starts_with(cell + " (") for cell, name in pairs]
    else:
        fits = [cell.is_null() | cell.is_in(names) for cell in cells]
    return pl.all_horizontal(fits) & (pl.sum_horizontal(cell.is_not_null() for cell in cells) >= min(2, len(names)))


def is_total(row: Sequence[str | None], above: pl.DataFrame) -> bool:
    """It starts with a word such as Total or Accuracy, and is not a case whose class has that name."""
    filled = [(place, cell.strip()) for place, cell in enumerate(row) if cell and cell.strip()]
    if not filled:
        return False
    place, first = filled[0]
    said = {word for word in words(first) if not word.isdigit()} - known.TOTAL_FILLERS
    is_summary = bool(said & known.SUMMARY_WORDS) and said - {"true", "false", "score"} <= known.SUMMARY_WORDS
    if not said or not (said <= known.TOTAL_WORDS or (is_summary and above.height > LAST_ROWS)):
        return False

    def is_label(cell: str, column: int) -> bool:
        seen = above.to_series(column).str.strip_chars().str.to_lowercase()
        return cell[0].isalpha() and cell.lower() in seen

    is_repeated = len(filled) > 1 and filled[1][1].lower() == first.lower()
    return not is_repeated and not any(is_label(cell, place) or is_label(cell, own) for own, cell in filled)


def totals_among(last: pl.DataFrame, above: pl.DataFrame) -> list[int]:
    """Which of a table's last rows, none of them blank, are totals."""
    others = (pl.concat([above, last[:place]]) for place in range(last.height))
    return [place for place, rows in enumerate(others) if is_total(last.row(place), rows)]


def sample_of(table: Table) -> pl.DataFrame:
    """The table's first cases."""
    if not table.is_grid or table.head.is_empty():
        return table.head
    rows = table.head.filter(~is_blank(table) & ~is_header(table))
    if not table.is_whole:
        return rows
    start = max(0, rows.height - LAST_ROWS)
    totals = [start + place for place in totals_among(rows[start:], rows[:start])]
    return rows.filter(~pl.int_range(pl.len()).is_in(totals))
