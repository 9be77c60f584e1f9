"""Rows of a spreadsheet that are not cases: blank rows, a repeated header, and totals."""

from collections.abc import Sequence

import polars as pl

from .. import conventions as known
from ..names import words
from .file_table import FileTable

BLANK, HEADER, REORDERED_HEADER = "blank", "header", "reordered header"
CELL_END = "\0"
STARTS_WITH_WORDS = r"^[\s\x00]*[^\x00]*[^\x00-9]"  # in `row_text`, as a totals row does
_PADDING = " \t\r\xa0\ufeff\x1a"
LAST_ROWS = 16  # how far from the end a totals row is looked for
_TELLING_COLUMNS = 4
_NOTES_BELOW = 5  # other rows that may follow it
_FEW_LABELS = 4
_SUMMARY_FILLERS = {"true", "false", "score"}


def row_text(table: FileTable) -> pl.Expr:
    """A whole row as one text, since an expression for each of thousands of columns costs too much."""
    return pl.concat_str(pl.nth(range(table.head.width)).fill_null(""), separator=CELL_END)


def may_be_stray(table: FileTable) -> pl.Expr:
    """Judged by the few fullest columns."""
    gaps = table.head.null_count().row(0)
    names = ["", *(spelling for name in table.columns for spelling in _spellings(name))]
    telling = sorted(range(len(gaps)), key=gaps.__getitem__)[:_TELLING_COLUMNS]
    cells = (pl.nth(place).fill_null("").str.strip_chars(_PADDING).str.to_lowercase() for place in telling)
    return pl.all_horizontal(cell.is_in(names) for cell in cells)


def stray_kinds(table: FileTable, texts: pl.Series) -> pl.Series:
    """For each `row_text`, one of BLANK, HEADER and REORDERED_HEADER, or null for a row that may be a case."""
    spellings = [_spellings(name) for name in table.columns]
    names = {"", *(name.lower() for name in table.columns)}
    first_names = names.union(spellings[0])

    def kind(text: str) -> str | None:
        if text.partition(CELL_END)[0].strip(_PADDING).lower() not in first_names:
            return None
        cells = [cell.strip(_PADDING).lower() for cell in text.split(CELL_END)]
        filled = sum(map(bool, cells))
        if not filled:
            return BLANK
        if not table.has_header or filled < min(2, len(spellings)):
            return None
        if all(not cell or cell in own for cell, own in zip(cells, spellings, strict=False)):
            return HEADER
        return REORDERED_HEADER if names.issuperset(cells) else None

    distinct = texts.drop_nulls().unique()
    kinds = pl.Series([kind(text) for text in distinct], dtype=pl.String)
    if not kinds.count():
        return kinds.clear(len(texts))
    return texts.replace_strict(distinct, kinds, default=None, return_dtype=pl.String)


def _spellings(name: str) -> tuple[str, str]:
    return name.lower(), name.lower().rpartition(" (")[0]  # a repeated name was given a number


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
    rows = pl.concat([above, last])
    found = [place for place, row in enumerate(last.rows()) if is_total(row, rows[: above.height + place])]
    return [place for index, place in enumerate(found) if last.height - place - len(found[index:]) <= _NOTES_BELOW]


def sample_of(table: FileTable) -> pl.DataFrame:
    """The table's first cases."""
    if not table.is_grid or table.head.is_empty():
        return table.head
    rows = table.head
    if (is_doubtful := rows.select(may_be_stray(table)).to_series()).any():
        kinds = stray_kinds(table, rows.select(row_text(table)).to_series().set(~is_doubtful, None))
        rows = rows.filter(~kinds.is_in([BLANK, HEADER]).fill_null(False))
    if not table.is_whole:
        return rows
    last = max(0, rows.height - LAST_ROWS)
    totals = [last + place for place in totals_among(rows[last:], rows[:last])]
    return rows.filter(~pl.int_range(pl.len()).is_in(totals)) if totals else rows
