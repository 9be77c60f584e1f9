"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import AmbiguousError, counted, listed, quoted
from ..names import is_called, is_conventional, says_id
from ..schema import ROLES, Choices
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, consecutive_lines, spellings
from .header import find_header
from .refusals import refusing
from .sheet_xml import OPEN_DOCUMENT_CELLS, SheetFacts, sheet_facts
from .stray_rows import LAST_ROWS

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_CHANGE_THE_TOTALS = known.WEIGHT_NAMES | known.COUNT_NAMES | known.AMOUNT_NAMES | known.SPLIT_WORDS | {"is_train"}
_NO_VALUE = "#N/A"
Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


def read_workbook(source: Source, choices: Choices, glance: bool) -> FileTable:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheet = choices.sheet
    facts, has_merges = {}, True
    if source.start(2) == b"PK":
        with refusing(source.name, ValueError), source.open() as stream, zipfile.ZipFile(stream) as archive:
            facts = sheet_facts(archive, source.name)
            has_merges = OPEN_DOCUMENT_CELLS not in archive.namelist()  # Calamine does not read OpenDocument's
    with refusing(source.name, CalamineError), source.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
        listing = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        sheets = tuple(entry.name for entry in listing)
        if sheet and len(sheets) > 1:
            wanted = [_sheet_called(sheet, sheets)]
        else:
            wanted = [entry.name for entry in listing if entry.visible == SheetVisibleEnum.Visible]
        loaded = [book.get_sheet_by_name(name, load_merged_cells=has_merges) for name in wanted]
    filled = [found for found in loaded if found.height]
    if not filled:
        raise InputError(f"The sheet {quoted(sheet)} is empty." if sheet else f"{source.name} is empty.")
    chosen = filled[0] if len(filled) == 1 else _likeliest(filled, source.name, glance)
    own = facts.get(chosen.name, SheetFacts())
    cells = _cells(chosen, SAMPLE_ROWS if glance else None, chosen.merged_cell_ranges or () if has_merges else (), own)
    table = _table(chosen, cells, source.name, choices.header_row)
    notes = [f"Read the sheet {quoted(chosen.name)}, one of {len(sheets)}."] if len(sheets) > 1 else []
    if not glance and table.columns:
        notes += _on_formulas(table, own, chosen, choices) + _on_hidden_rows(table, own, chosen.total_height)
    return replace(table, sheet=chosen.name, sheets=sheets, notes=(*notes, *table.notes))


def _on_formulas(table: FileTable, facts: SheetFacts, sheet: "CalamineSheet", choices: Choices) -> list[str]:
    """Formulas that were never calculated are refused, unless they are a summary or their column is clearly spare."""
    margin, first = (sheet.start or (0, 0))[1], table.lines(1)[0] - 1
    empty = []
    for column, formulas in facts.uncalculated.items():
        rows = [row for row in formulas if row >= first]
        is_summary = all(row > sheet.total_height - LAST_ROWS and b":" in formulas[row] for row in rows)
        if not is_summary and 0 <= column - margin < table.head.width:
            empty.append((table.columns[column - margin], rows[0] + 1))
    chosen = {name for field in ROLES for name in np.atleast_1d(getattr(choices, field) or ())}
    in_use = {name for name in table.columns if name in chosen or (is_conventional(name) and not says_id(name))}
    for name, row in empty:
        if name in in_use or len(in_use) < 2 or is_called(name, _CHANGE_THE_TOTALS):
            raise InputError(
                f"{quoted(name)} in {table.name} holds formulas that were never calculated, first in row {row:,}. "
                "Open the file in Excel or LibreOffice, save it, and load it again."
            )
    return [f"The formulas in {quoted(name)} were never calculated, so they count as empty." for name, _ in empty]


def _on_hidden_rows(table: FileTable, facts: SheetFacts, last: int) -> list[str]:
    first = table.lines(1)[0] - 1
    hidden = [
        within for rows in facts.hidden_rows if (within := range(max(rows.start, first), min(rows.stop, last + 1)))
    ]
    if not hidden:
        return []
    return [
        f"The sheet hides {counted(sum(map(len, hidden)))}, as a filter does, first row {hidden[0][0] + 1:,}. "
        "Hidden rows are counted like the others."
    ]


def _sheet_called(wanted: str, sheets: tuple[str, ...]) -> str:
    for name in sheets:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise AmbiguousError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(sheets)}.", "sheet", sheets)


def _likeliest(sheets: list["CalamineSheet"], name: str, glance: bool) -> "CalamineSheet":
    heads = [_table(sheet, _cells(sheet, 100, (), SheetFacts()), name, None) for sheet in sheets]
    names = [sum(map(is_conventional, head.columns)) if head.head.height else 0 for head in heads]
    tables = [sheet for sheet, head in zip(sheets, heads, strict=True) if min(head.head.shape) >= 2]
    likely = [sheet for sheet, count in zip(sheets, names, strict=True) if count >= 2] or tables or sheets
    if len(likely) > 1 and not glance:
        candidates = [sheet.name for sheet in likely]
        raise AmbiguousError(f"Which sheet of {name} holds the predictions: {listed(candidates)}?", "sheet", candidates)
    return likely[0]


def _cells(sheet: "CalamineSheet", at_most: int | None, merges: Iterable[Merge], facts: SheetFacts) -> list[list[Any]]:
    height = at_most and at_most + (sheet.start or (0, 0))[0]
    cells: list[list[Any]] = sheet.to_python(skip_empty_area=False, nrows=height, preserve_errors=True)
    for (top, column), (bottom, right) in merges:  # as pandas and pivot tables write a value that repeats
        if column == right and top < len(cells) and column < len(cells[top]):
            for row in cells[top + 1 : bottom + 1]:
                row[column] = cells[top][column]
    for column, formulas in facts.uncalculated.items():
        for place in formulas:
            if place < len(cells) and column < len(cells[place]):
                cells[place][column] = _NO_VALUE
    return cells


def _table(sheet: "CalamineSheet", cells: list[list[Any]], name: str, header_row: int | None) -> FileTable:
    margin = (sheet.start or (0, 0))[1]
    rows = ([_text(cell) for cell in row[margin:]] for row in cells)
    grid = list(islice(rows, SAMPLE_ROWS))
    if not any(map(any, grid)):
        grid += rows
    header = find_header(grid, name, header_row) if any(cell.strip() for row in grid for cell in row) else None
    if header is None:
        return FileTable(name, pl.DataFrame(), True, lambda _: pl.LazyFrame())
    width = len(header.names)
    body = [[cell or None for cell in row[:width]] for row in [*grid[header.first_row :], *rows]]
    frame = pl.DataFrame(body, schema=dict.fromkeys(header.names, pl.String), orient="row")
    return FileTable(
        name,
        frame.head(SAMPLE_ROWS),
        frame.height <= SAMPLE_ROWS,
        lambda _: frame.lazy(),
        lines=partial(consecutive_lines, first=header.first_row + 1),
        is_grid=True,
        has_header=header.is_present,
        headers=spellings(header.names, grid[header.line - 1] if header.line else []),
        notes=header.notes,
    )


def _text(cell: object) -> str:
    if type(cell).__name__ == "CellError":
        return _NO_VALUE
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    text = str(cell)
    # A fourth decimal shows that the point in a stored 1.234 is no thousands separator.
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." and abs(cell) >= 1 else text
