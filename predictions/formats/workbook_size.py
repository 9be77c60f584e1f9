"""Measure a zipped workbook before it is opened. The .xls format cannot hold more cells than the limit."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

from cutline.metrics import InputError

from ..limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES
from ..sources import Source

_OPEN_DOCUMENT_CELLS = "content.xml"


def is_open_document(source: Source) -> bool:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        return _OPEN_DOCUMENT_CELLS in archive.namelist()


def check_size(source: Source) -> None:
    """A sheet is held as a full rectangle, so one far-off cell can cost more than a million near ones."""
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            limit = f"{MAX_WORKBOOK_BYTES // 1024**2} MB"
            raise InputError(f"{source.name} unpacks to more than {limit}, the limit for a workbook. Save it as CSV.")
        if sum(_areas(archive)) > MAX_SHEET_CELLS:
            raise InputError(f"{source.name} spans more than {MAX_SHEET_CELLS:,} cells, the limit. Save it as CSV.")


def _areas(archive: zipfile.ZipFile) -> Iterator[int]:
    for member in archive.namelist():
        if member == _OPEN_DOCUMENT_CELLS:
            with archive.open(member) as stream:
                yield _open_document_area(stream)
        if "worksheets/" in member and member.endswith(".xml"):
            columns, rows = 0, 0
            with archive.open(member) as stream:
                while block := stream.read(1 << 22):
                    block += stream.readline(256)
                    if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*[^/>]?(?<!/)>', block):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        columns, rows = max(columns, *map(_column_number, letters)), max(rows, *map(int, numbers))
            yield columns * rows


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _open_document_area(stream: IO[bytes]) -> int:
    """Rows and cells say how often they repeat. Only those that hold a value take up room."""
    area = rows = columns = height = width = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal area, rows, columns, height, width
        if tag == "table:table":
            area, rows, height, width = area + height * width, 0, 0, 0
        elif tag == "table:table-row":
            rows, columns = rows + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            columns += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                height, width = rows, max(width, columns)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(stream)
    return area + height * width
