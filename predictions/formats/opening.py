"""Tell a file's format from its content, and unpack it."""

import codecs
import gzip
import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO

import polars as pl

from cutline.metrics import InputError

from ..errors import listed
from ..limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES
from ..schema import Choices
from ..sources import Source
from .columnar import ARROW_STREAM, read_feather, read_parquet
from .decoding import as_utf8
from .delimited import read_delimited
from .file_table import FileTable, Progress
from .json_records import read_json
from .refusals import refusing
from .sheet_xml import OPEN_DOCUMENT_CELLS
from .typed_columns import typed_table
from .workbook import read_workbook

_GZIP, _ZIP, _OLD_EXCEL, _PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_FEATHER = (b"ARROW1", b"FEA1", ARROW_STREAM)
_BINARY = (_ZIP, _OLD_EXCEL, _PARQUET, *_FEATHER)
_JSON = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*(?:(?://[^\n]*\n|/\*[^*]*\*/)\s*)*([\[{]\s*/[/*]|\{\s*["}]|\[\s*[\[{]|\[\s*\]\s*$)'
)
_JSON_LINES = re.compile(rb"\s*\{[^\n]*\}\s*\n\s*\{")
_NO_TABLE = "not a table. Save the predictions by themselves, as CSV or Excel."
_OTHER_DOCUMENTS = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a PowerPoint presentation"}
_OTHER_FILES = {
    rb"(?is)\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|table|meta)\b": (
        "a web page, not a table. Download the raw file, or copy the table's cells and paste them."
    ),
    rb"\s*<\?xml": f"XML, {_NO_TABLE}",
    rb"%PDF-": f"a PDF, {_NO_TABLE}",
    rb"\{\\rtf": f"rich text, {_NO_TABLE}",
    rb"\x89PNG|\xff\xd8\xff": f"a picture, {_NO_TABLE}",
    rb"\x80[\x02-\x05]|\x93NUMPY": f"a pickle or a NumPy array, {_NO_TABLE}",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "packed in another way than gzip or zip. Unpack it.",
    rb"version https://git-lfs": "a Git LFS pointer, not the file that it stands for. Fetch it with git lfs pull.",
    rb"(?:.*\n){0,3}\s*```\w*\s*\n\s*[\[{]|\s*```": "in a Markdown code fence. Keep only what is between the fences.",
}
_GLANCE_BYTES = 4 * 1024**2


def open_table(source: Source, choices: Choices, progress: Progress, glance: bool = False) -> FileTable:
    """With `glance`, the table may hold only the start of the file."""
    if isinstance(source.data, pl.DataFrame):
        return typed_table(source, source.data.lazy(), source.data.height)
    with refusing(source.short_name):
        return _opened(source, choices, progress, glance)


def _opened(source: Source, choices: Choices, progress: Progress, glance: bool) -> FileTable:
    source = _unpacked(_checked(source), glance)
    start = source.start(8)
    if start.startswith(_PARQUET):
        return read_parquet(source)
    if start.startswith(_FEATHER):
        return read_feather(source)
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return read_workbook(source, choices, glance)
    for signature, kind in _OTHER_FILES.items():
        if re.match(signature, source.start(1024).removeprefix(codecs.BOM_UTF8)):
            raise InputError(f"{source.name} is {kind}")
    start = source.start(_GLANCE_BYTES) if glance else b""
    is_cut = len(start) == _GLANCE_BYTES and not _is_document(start)
    if is_cut:
        source = Source(source.name, start[: start.rfind(b"\n") + 1] or start)
    text, notes = as_utf8(source, choices.encoding, is_cut)
    is_json = _JSON.match(text.start(4096))
    table = read_json(text, progress) if is_json else read_delimited(text, choices.header_row, progress, is_cut)
    return replace(table, notes=notes + table.notes)


def _is_document(start: bytes) -> bool:
    """Whether the file makes sense only as a whole."""
    plain = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return start.startswith(_BINARY) or bool(_JSON.match(plain) and not _JSON_LINES.match(plain))


def _checked(source: Source) -> Source:
    name, data = source.short_name, source.file
    if isinstance(data, Path):
        if data.is_dir() or not data.exists():
            raise InputError(f"{name} is a folder, not a file." if data.is_dir() else f"There is no file {name}.")
        if not data.is_file():  # a pipe can be read only once
            with source.open() as stream:
                data = _drained(stream, name, glance=False)
    elif len(data) > MAX_UPLOAD_BYTES:
        raise InputError(f"{name} is larger than {MAX_UPLOAD_BYTES / 1024**3:g} GB, the limit for an upload.")
    return Source(name, data)


def _unpacked(source: Source, glance: bool) -> Source:
    start = source.start(4)
    with source.open() as stream:
        if start.startswith(_GZIP):
            with gzip.open(stream) as packed:
                return Source(source.name, _drained(packed, source.name, glance))
        if start == _ZIP:
            # zipfile raises RuntimeError for a password, and for a method that it lacks.
            with refusing(source.name, RuntimeError, ValueError), zipfile.ZipFile(stream) as archive:
                if member := _only_member(archive, source.name):
                    with archive.open(member) as zipped:
                        return Source(source.name, _drained(zipped, source.name, glance))
    return source


def _only_member(archive: zipfile.ZipFile, name: str) -> str | None:
    """None for a workbook, which is a zip file too."""
    members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
    for member, kind in _OTHER_DOCUMENTS.items():
        if member in members:
            raise InputError(f"{name} is {kind}, {_NO_TABLE}")
    if "[Content_Types].xml" in members or OPEN_DOCUMENT_CELLS in members:
        return None
    if len(members) != 1:
        raise InputError(f"{name} holds {listed(members) or 'nothing'}. Unpack it and choose a file.")
    return members[0]


def _drained(stream: IO[bytes] | gzip.GzipFile, name: str, glance: bool) -> bytes:
    unpacked = io.BytesIO()
    while block := stream.read(_GLANCE_BYTES):
        if glance and not unpacked.tell() and not _is_document(block):
            return block
        if unpacked.tell() > MAX_UNPACKED_BYTES // 8 and stream.seekable():
            return _measured_first(stream, name)
        unpacked.write(block)
        _check_unpacked(unpacked.tell(), name)
    return unpacked.getvalue()


def _measured_first(stream: IO[bytes] | gzip.GzipFile, name: str) -> bytes:
    """Unpacking a large file twice costs less than holding one that turns out to be over the limit."""
    while stream.read(_GLANCE_BYTES):
        _check_unpacked(stream.tell(), name)
    stream.seek(0)
    unpacked = io.BytesIO()
    while block := stream.read(_GLANCE_BYTES):
        unpacked.write(block)
    return unpacked.getvalue()


def _check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES / 1024**3:g} GB, which is the limit.")
