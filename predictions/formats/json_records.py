"""JSON documents, and JSON Lines that Polars refuses. Numbers stay text, so scores and long ids are exact."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from cutline.metrics import InputError

from ..limits import MAX_JSON_BYTES, MAX_JSON_DEPTH
from ..names import unique_names
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, Progress
from .json_lines import check_cells, read_strict_lines

Numbered = Iterable[tuple[int, Any]]  # each record with its line
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_TOO_DEEP = f"The JSON is nested more than {MAX_JSON_DEPTH} deep, which is the limit."
_GAP = re.compile(r"\s*")
_BATCH = 20_000


def read_json(source: Source, progress: Progress) -> FileTable:
    is_lines = _is_json_lines(source)
    if is_lines and (table := read_strict_lines(source)):
        return table
    try:
        frame, lines = _frame(_json_lines(source, progress) if is_lines else _document(source), source.name)
    except RecursionError as error:
        raise InputError(_TOO_DEEP) from error
    head = frame.head(SAMPLE_ROWS)
    return FileTable(source.name, head, frame.height <= SAMPLE_ROWS, lambda _: frame.lazy(), lines=lambda _: lines)


def _is_json_lines(source: Source) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*\{[^\n]*\}\s*\n\s*\S", source.start(1 << 22)))


def _not_json(name: str, line: int, error: json.JSONDecodeError) -> InputError:
    if error.doc.startswith(("//", "/*"), error.pos):
        return InputError(f"Line {line:,} of {name} has a comment, which JSON does not allow. Remove it.")
    return InputError(f"Line {line:,} of {name} is not valid JSON, or is cut off: {error.msg.removesuffix(' at')}.")


def _json_lines(source: Source, progress: Progress) -> Iterator[tuple[int, Any]]:
    with source.open() as stream:
        for number, line in enumerate(stream, 1):
            if number % _BATCH == 0:
                progress(0.5 * stream.tell() / source.size, "Reading records")
            try:
                if text := line.decode().strip("\ufeff \t\r\n"):
                    yield number, _DECODER.decode(text)
            except json.JSONDecodeError as error:
                raise _not_json(source.name, number, error) from error


def _document(source: Source) -> Numbered:
    if source.size > MAX_JSON_BYTES:
        limit = f"{MAX_JSON_BYTES // 1024**2} MB"
        raise InputError(f"{source.name} is over {limit}, the limit for one JSON document. Save it as JSON Lines.")
    text = source.start(source.size).decode("utf-8-sig")
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        raise _not_json(source.name, error.lineno, error) from error
    if len(values) == 1 and not text.lstrip().startswith("["):
        return enumerate(_records_within(values[0][1], source.name), 1)
    share_lines = len({line for line, _ in values}) < len(values)
    return enumerate((value for _, value in values), 1) if share_lines else values


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """The items of a list, or objects that follow one another, taken singly so that each has a line."""

    def after_gap(place: int) -> int:
        return _GAP.match(text, place).end()  # type: ignore[union-attr]

    place = after_gap(0)
    is_list = text[place] == "["
    place, line, counted = after_gap(place + is_list), 1, 0
    while not text.startswith("]", place) if is_list else place < len(text):
        line, counted = line + text.count("\n", counted, place), place
        value, place = _DECODER.raw_decode(text, place)
        yield line, value
        place = after_gap(place)
        if text.startswith(",", place):
            place = after_gap(place + 1)
    if is_list and text[place + 1 :].strip():
        raise json.JSONDecodeError("there is more after the list", text, after_gap(place + 1))


def _records_within(document: dict[str, Any], name: str) -> list[Any]:
    """The layouts that pandas writes, a list under some key, or a list for each column."""
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        if not all(isinstance(row, list) and len(row) == len(document["columns"]) for row in document["data"]):
            raise InputError(f'In {name}, a row of "data" does not have a value for each of "columns".')
        return [dict(zip(map(str, document["columns"]), row, strict=True)) for row in document["data"]]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    nested = [value for value in lists.values() if isinstance(value[0], dict)]
    if len(nested) > 1:
        raise InputError(f"{name} holds several lists of records. Save the one with the predictions by itself.")
    if nested:
        return nested[0]
    if len(lists) > 1:
        if len(set(map(len, lists.values()))) > 1:
            raise InputError(f"The lists in {name} differ in length, so they are not the columns of one table.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if document and all(isinstance(value, dict) for value in document.values()):
        inner = dict.fromkeys(key for value in document.values() for key in value)
        if all(map(str.isdigit, document)) or (len(document) > len(inner) and not all(map(str.isdigit, inner))):
            return [{"index": key, **value} for key, value in document.items()]
        return [{"index": row} | {key: value.get(row) for key, value in document.items()} for row in inner]
    return [document]


def _frame(records: Numbered, name: str) -> tuple[pl.DataFrame, np.ndarray]:
    batches, lines = [], []
    keys: dict[str, None] = {}
    height, remaining = 0, iter(records)
    while batch := list(islice(remaining, _BATCH)):
        rows = [_flat(record) for _, record in batch]
        keys.update(dict.fromkeys(key for row in rows for key in row))
        check_cells(height := height + len(rows), len(keys), name)
        columns = {key: pl.Series([row.get(key) for row in rows], dtype=pl.String) for key in keys}
        batches.append(pl.DataFrame(columns, height=len(rows)))
        lines.append(np.array([line for line, _ in batch], dtype=np.uint32))
    if not keys:
        raise InputError(f"{name} holds no records.")
    frame = pl.concat(batches, how="diagonal")
    frame.columns = unique_names(frame.columns)
    return frame, np.concatenate(lines)


def _flat(value: Any, path: str = "", depth: int = 0) -> dict[str, str | None]:
    if depth > MAX_JSON_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        value = {key: [item.get(key) for item in value] for key in value[0]}
    elif isinstance(value, list) and not depth:
        value = {f"column {place}": item for place, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        return {path: _text(value, depth)} if depth else {}
    cells: dict[str, str | None] = {}
    for key, item in value.items():
        if type(item) is str:
            cells[f"{path}.{key}" if path else key] = item
        else:
            cells |= _flat(item, f"{path}.{key}" if path else key, depth + 1)
    return cells


def _text(value: Any, depth: int) -> str | None:
    if depth > MAX_JSON_DEPTH:
        raise InputError(_TOO_DEEP)
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return "[" + ",".join(_text(item, depth + 1) or "null" for item in items) + "]"
    return None if value is None else str(value).lower() if isinstance(value, bool) else str(value)
