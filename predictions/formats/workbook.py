"""Excel and OpenDocument workbooks."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import polars as pl

from cutline.metrics import InputError

from ..errors import AmbiguousError, listed, quoted
from ..names import is_conventional
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, spellings
from .header import find_header
from .refusals import refusing
from .workbook_size import check_size, is_open_document

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

Merge = tuple[tuple[int, int], tuple[int, int]]  # the row and column of its first cell, and of its last


def read_workbook(source: Source, sheet: str | None, header_row: int | None, glance: bool) -> FileTable:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    is_zipped = source.start(2) == b"PK"
    if is_zipped:
        check_size(source)
    has_merges = not (is_zipped and is_open_document(source))  # Calamine does not read OpenDocument's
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
    table = _table(
        chosen,
        source.name,
        header_row,
        SAMPLE_ROWS if glance else None,
        chosen.merged_cell_ranges if has_merges else (),
    )
    notes = (f"Read the sheet {quoted(chosen.name)}, one of {len(sheets)}.",) if len(sheets) > 1 else ()
    return replace(table, sheet=chosen.name, sheets=sheets, notes=notes + table.notes)


def _sheet_called(wanted: str, sheets: tuple[str, ...]) -> str:
    for name in sheets:
        if name.strip().casefold() == wanted.strip().casefold():
            return name
    raise AmbiguousError(f"There is no sheet {quoted(wanted)}. The sheets are {listed(sheets)}.", "sheet", sheets)


def _likeliest(sheets: list["CalamineSheet"], name: str, glance: bool) -> "CalamineSheet":
    heads = [_table(sheet, name, None, 100) for sheet in sheets]
    names = [sum(map(is_conventional, head.columns)) if head.head.height else 0 for head in heads]
    tables = [sheet for sheet, head in zip(sheets, heads, strict=True) if min(head.head.shape) >= 2]
    likely = [sheet for sheet, count in zip(sheets, names, strict=True) if count >= 2] or tables or sheets
    if len(likely) > 1 and not glance:
        candidates = [sheet.name for sheet in likely]
        raise AmbiguousError(f"Which sheet of {name} holds the predictions: {listed(candidates)}?", "sheet", candidates)
    return likely[0]


def _table(
    sheet: "CalamineSheet", name: str, header_row: int | None, at_most: int | None, merges: Iterable[Merge] = ()
) -> FileTable:
    cells = sheet.to_python(skip_empty_area=False, nrows=at_most and at_most + (sheet.start or (0, 0))[0])
    for (top, column), (bottom, right) in merges:  # as pandas and pivot tables write a value that repeats
        if column == right and top < len(cells) and column < len(cells[top]):
            for row in cells[top + 1 : bottom + 1]:
                row[column] = cells[top][column]
    margin = (sheet.start or (0, 0))[1]
    rows = ([_text(cell) for cell in row[margin:]] for row in cells)
    grid = list(islice(rows, SAMPLE_ROWS))
    if not any(map(any, grid)):
        grid += rows
    header = find_header(grid, name, header_row) if any(cell.strip() for row in grid for cell in row) else None
    if header is None:
        return FileTable(name, pl.DataFrame(), True, lambda _: pl.LazyFrame())
    width = len(header.names)
    body = [row[:width] for row in [*grid[header.first_row :], *rows]]
    frame = pl.DataFrame(body, schema=dict.fromkeys(header.names, pl.String), orient="row")
    frame = frame.select(pl.all().replace("", None))
    return FileTable(
        name,
        frame.head(SAMPLE_ROWS),
        frame.height <= SAMPLE_ROWS,
        lambda _: frame.lazy(),
        first_line=header.first_row + 1,
        is_grid=True,
        has_header=header.is_present,
        headers=spellings(header.names, grid[header.line - 1] if header.line else []),
        notes=header.notes,
    )


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    text = str(cell)
    # A fourth decimal shows that the point in a stored 1.234 is no thousands separator.
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." and abs(cell) >= 1 else text
