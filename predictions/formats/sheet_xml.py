"""What Calamine does not tell about a zipped workbook: its size, its hidden rows and its uncalculated formulas."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat

from cutline.metrics import InputError

from ..limits import MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES

OPEN_DOCUMENT_CELLS = "content.xml"
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_HIDDEN_ROW = re.compile(rb'row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d{1,9})"')
_FORMULA = re.compile(
    rb' r="([A-Z]{1,3})(\d{1,9})"([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?'
)


@dataclass
class SheetFacts:
    """Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    uncalculated: dict[int, dict[int, bytes]] = field(default_factory=dict)  # formulas, by column and row


def sheet_facts(archive: zipfile.ZipFile, name: str) -> dict[str, SheetFacts]:
    """A sheet is held as a full rectangle, so one far-off cell can cost more than a million near ones."""
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        limit = f"{MAX_WORKBOOK_BYTES // 1024**2} MB"
        raise InputError(f"{name} unpacks to more than {limit}, the limit for a workbook. Save it as CSV.")
    is_open_document = OPEN_DOCUMENT_CELLS in archive.namelist()
    sheets = _open_document_sheets(archive) if is_open_document else list(_excel_sheets(archive))
    if sum(sheet.height * sheet.width for _, sheet in sheets) > MAX_SHEET_CELLS:
        raise InputError(f"{name} spans more than {MAX_SHEET_CELLS:,} cells, the limit. Save it as CSV.")
    return dict(sheets)


def _tags(archive: zipfile.ZipFile, ending: str) -> dict[str, list[dict[str, str]]]:
    """The attributes of each tag in a small part of the workbook, without their prefixes."""
    tags = defaultdict(list)
    for member in archive.namelist():
        if member.endswith(ending):
            parser = expat.ParserCreate("utf-8")
            parser.StartElementHandler = lambda tag, attributes: tags[tag.split(":")[-1]].append(
                {name.split(":")[-1]: value for name, value in attributes.items()}
            )
            parser.Parse(archive.read(member), True)
    return tags


def _excel_sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, SheetFacts]]:
    book, links = _tags(archive, "workbook.xml"), _tags(archive, "workbook.xml.rels")["Relationship"]
    files = {link.get("Id"): link.get("Target", "").split("/")[-1] for link in links}
    names = {files.get(sheet.get("id")): sheet.get("name", "") for sheet in book["sheet"]}
    is_stale = any(options.get("fullCalcOnLoad") in ("1", "true") for options in book["calcPr"])
    for member in archive.namelist():
        if "worksheets/" in member and member.endswith(".xml"):
            with archive.open(member) as stream:
                yield names.get(member.split("/")[-1], member), _excel_sheet(stream, is_stale)


def _excel_sheet(stream: IO[bytes], is_stale: bool) -> SheetFacts:
    """A program that cannot calculate stores no result, or stores 0 and marks the workbook as stale."""
    facts, rest = SheetFacts(), b""
    zeros: dict[int, dict[int, bytes]] = defaultdict(dict)
    calculated = set()
    while block := rest + (more := stream.read(1 << 22)):
        end = block.rfind(b"row>") + 4 if more and b"row>" in block else len(block)
        block, rest = block[:end], block[end:]
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            facts.width = max(facts.width, *map(_column_number, letters))
            facts.height = max(facts.height, *map(int, numbers))
        if b"hidden=" in block:
            facts.hidden_rows += [range(int(row) - 1, int(row)) for row in _HIDDEN_ROW.findall(block)]
        for name, row, attributes, formula, value in _FORMULA.findall(block) if b"f>" in block else ():
            column = _column_number(name) - 1
            if not value and b't="str"' not in attributes:
                facts.uncalculated.setdefault(column, {})[int(row) - 1] = formula
            elif value == b"0" and is_stale:
                zeros[column][int(row) - 1] = formula
            else:
                calculated.add(column)
    for column in zeros.keys() - calculated:
        facts.uncalculated.setdefault(column, {}).update(zeros[column])
    return facts


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _open_document_sheets(archive: zipfile.ZipFile) -> list[tuple[str, SheetFacts]]:
    """Rows and cells say how often they repeat. Only those that hold a value take up room."""
    sheets: list[tuple[str, SheetFacts]] = []
    facts, rows, columns = SheetFacts(), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal facts, rows, columns
        if tag == "table:table":
            facts, rows = SheetFacts(), 0
            sheets.append((attributes.get("table:name", str(len(sheets))), facts))
        elif tag == "table:table-row":
            first, rows, columns = rows, rows + int(attributes.get("table:number-rows-repeated", 1)), 0
            if attributes.get("table:visibility", "visible") != "visible":
                facts.hidden_rows.append(range(first, rows))
        elif tag.endswith("table-cell"):
            columns += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                facts.height, facts.width = rows, max(facts.width, columns)

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start
    with archive.open(OPEN_DOCUMENT_CELLS) as stream:
        parser.ParseFile(stream)
    return sheets
