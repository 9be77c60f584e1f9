"""Chapters as an Excel workbook: their sentences on the first sheet, and a sheet for each table."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from .blocks import Chapter, Column, Kind, Note, Table, Verdict
from .cells import cell_text

_FORMATS: dict[Kind, str] = {"cases": "#,##0", "money": "#,##0.00", "share": "0.0%", "score": "0.000"}
_FIRST_ROW = 2  # under the title and the headings
_WIDEST = 50  # characters


def as_workbook(chapters: Sequence[Chapter]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        styles = {kind: book.add_format({"num_format": shown}) for kind, shown in _FORMATS.items()}
        _findings(book, chapters)
        for table in (block for chapter in chapters for block in chapter.blocks if isinstance(block, Table)):
            _sheet(book, table, styles)
    return file.getvalue()


def write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    """Never as a formula, a link or a number."""
    if text.startswith("<r>"):  # in one piece, XlsxWriter would copy it into the file as XML
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)


def _findings(book: Any, chapters: Iterable[Chapter]) -> None:
    sheet, row = book.add_worksheet("Findings"), 0
    sheet.set_column(0, 0, 16, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 120, book.add_format({"text_wrap": True, "valign": "top"}))
    for chapter in chapters:
        said = [each for block in chapter.blocks if isinstance(block, Verdict | Note) for each in block.sentences]
        sentences = dict.fromkeys([f"{chapter.headline}.", *said] if chapter.headline else said)
        if sentences:
            write_text(sheet, row, 0, chapter.title)
        for sentence in sentences:
            write_text(sheet, row, 1, sentence)
            row += 1


def _sheet(book: Any, table: Table, styles: dict[Kind, Any]) -> None:
    sheet = book.add_worksheet(table.name.replace("_", " ").capitalize())
    bold = book.add_format({"bold": True})
    heading = book.add_format({"bold": True, "text_wrap": True, "valign": "top", "bottom": 1})
    write_text(sheet, 0, 0, table.title, bold)
    sheet.freeze_panes(_FIRST_ROW, 1 if table.index else 0)
    for place, column in enumerate(_columns(table)):
        write_text(sheet, 1, place, column.heading, heading)
        width = 14
        for at, row in enumerate(table.rows, _FIRST_ROW):
            value = column.values[row]
            if isinstance(value, bool):
                sheet.write_boolean(at, place, value)
            elif value is not None and column.kind == "text":
                text = cell_text(column, row)
                width = max(width, len(text) + 2)
                write_text(sheet, at, place, text)
            elif value is not None:
                sheet.write_number(at, place, value, styles.get(column.kind_at(row)))
        sheet.set_column(place, place, min(width, _WIDEST))


def _columns(table: Table) -> Iterator[Column]:
    """Those that people read come first. An interval is two columns."""
    first = table.brief
    seen = set(map(id, first))
    for column in [*first, *(each for each in table.columns if id(each) not in seen)]:
        if column.kind != "interval":
            yield column
            continue
        for side, end in enumerate(("low", "high")):
            ends = [value and value[side] for value in column.values]
            yield replace(column, heading=f"{column.heading}, {end}", values=ends)
