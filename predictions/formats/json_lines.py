"""JSON Lines through Polars, as typed columns."""

from dataclasses import replace

import polars as pl
from polars.exceptions import PanicException, PolarsError

from cutline.metrics import InputError

from ..limits import MAX_JSON_CELLS
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, check_width, consecutive_lines
from .typed_columns import leaves, typed_table


def read_strict_lines(source: Source) -> FileTable | None:
    """None where Polars refuses: a line is not strict JSON, as with NaN, or holds a list where others do not."""
    text = pl.scan_lines(source.file, name="line", glob=False)
    line = pl.col("line")
    keys = line.str.count_matches('":', literal=True).cast(pl.Int64) - line.str.count_matches('": ?null')
    height, values = text.select(pl.len(), keys.sum()).collect(engine="streaming").row(0)
    # Types and keys are taken from the first records, which is quick, unless that misses a value.
    frame = _records(source, height, SAMPLE_ROWS)
    if frame is None or (height > SAMPLE_ROWS and sum(map(_values, frame)) != values):
        frame = _records(source, height, None)
    if frame is None:
        return None
    lines = consecutive_lines(height)
    if frame.height < height:
        lines = lines[text.select(line.str.strip_chars() != "").collect(engine="streaming").to_series().to_numpy()]
    return replace(typed_table(source, frame.lazy(), frame.height), lines=lambda _: lines)


def check_cells(height: int, width: int, name: str) -> None:
    check_width(width, name)
    if height * width > MAX_JSON_CELLS:
        raise InputError(f"{name} has more than {MAX_JSON_CELLS:,} cells, the limit for JSON. Save it as Parquet.")


def _records(source: Source, height: int, inferred_from: int | None) -> pl.DataFrame | None:
    try:
        with source.open() as stream:  # a path would be taken for a pattern
            schema = pl.scan_ndjson(stream, infer_schema_length=inferred_from).collect_schema()
            columns = leaves(None, pl.struct(pl.all()), "", pl.Struct(schema), depth=-1)
            check_cells(height, len(columns), source.name)
            stream.seek(0)
            return pl.scan_ndjson(stream, schema=schema).collect(engine="streaming")
    except (PolarsError, PanicException):
        return None


def _values(cells: pl.Series) -> int:
    """How many keys had a value, in this column and in the objects within it."""
    inner = cells
    while isinstance(inner.dtype, pl.List):
        inner = inner.explode()
    return cells.count() + (sum(map(_values, inner.struct.unnest())) if isinstance(inner.dtype, pl.Struct) else 0)
