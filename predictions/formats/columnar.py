"""Parquet and Feather. Polars reads them, unless they hold a type that only Arrow knows."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from cutline.metrics import InputError

from ..sources import Source
from .file_table import FileTable
from .refusals import refusing
from .typed_columns import typed_table

ARROW_STREAM = b"\xff\xff\xff\xff"
# Polars fails on a file that so much as holds one of these. Twelve bytes are how Arrow sees Parquet's interval.
_FOREIGN_TYPE = re.compile(r"tz=(?!UTC\]|[A-Z]\w+/)|decimal256|_interval|fixed_size_binary\[12\]|_union<")

Batches = Callable[[list[str]], Iterable[Any]]  # Arrow's record batches, with at least these columns


def read_parquet(source: Source) -> FileTable:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with refusing(source.name, pa.ArrowException):
        file = pq.ParquetFile(_arrow_file(source))
        if _has_foreign_type(file.schema_arrow):
            rows = _through_arrow(file.schema_arrow, lambda names: file.iter_batches(columns=names))
        else:
            rows = pl.scan_parquet(source.file, glob=False, hive_partitioning=False)
        return typed_table(source, rows, file.metadata.num_rows)


def read_feather(source: Source) -> FileTable:
    import pyarrow as pa

    if source.start(4) == b"FEA1":
        raise InputError(f"{source.name} is in the first version of Feather. Save it as version 2, or as Parquet.")
    is_stream = source.start(4) == ARROW_STREAM
    with refusing(source.name, pa.ArrowException):
        file = (pa.ipc.open_stream if is_stream else pa.ipc.open_file)(_arrow_file(source))
        if _has_foreign_type(file.schema):
            whole = file.read_all()
            rows = _through_arrow(file.schema, lambda _: whole.to_batches())
        elif is_stream:
            rows = pl.read_ipc_stream(source.file).lazy()
        else:
            rows = pl.scan_ipc(source.file, glob=False, hive_partitioning=False)
        return typed_table(source, rows, rows.select(pl.len()).collect().item())


def frame_from_arrow(table: Any) -> pl.DataFrame:
    """Of a table or a record batch, whatever its types."""
    import pyarrow as pa

    columns = (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells for cells in table.columns)
    return pl.DataFrame(dict(zip(table.schema.names, map(_native, columns), strict=True)))


def _arrow_file(source: Source) -> Any:
    import pyarrow as pa

    return pa.OSFile(str(source.file)) if isinstance(source.file, Path) else pa.BufferReader(source.file)


def _has_foreign_type(schema: Any) -> bool:
    return any(_FOREIGN_TYPE.search(str(field.type)) for field in schema)


def _through_arrow(schema: Any, batches: Batches) -> pl.LazyFrame:
    def frames(names: list[str] | None, kept: pl.Expr | None, height: int | None, _: object) -> Iterator[pl.DataFrame]:
        names, done = names or schema.names, 0
        for batch in batches(names):
            frame = frame_from_arrow(batch.select(names))
            frame = frame if height is None else frame.head(height - done)
            yield frame if kept is None else frame.filter(kept)
            if (done := done + frame.height) == height:
                return

    return register_io_source(frames, schema=frame_from_arrow(schema.empty_table()).schema)


def _native(cells: Any) -> pl.Series:
    """An Arrow array in a type that Polars has."""
    import pyarrow as pa

    kind = cells.type
    if not _FOREIGN_TYPE.search(str(kind)):
        return pl.Series(cells)
    if pa.types.is_struct(kind):
        return pl.DataFrame(dict(zip(kind.names, map(_native, cells.flatten()), strict=True))).to_struct()
    if pa.types.is_timestamp(kind):
        in_utc = pl.Series(cells.cast(pa.timestamp(kind.unit)))
        offset = re.fullmatch(r"([+-]\d\d):?(\d\d)", kind.tz)  # pyarrow 18 cannot apply one itself
        return in_utc.dt.offset_by(f"{offset[1]}h{offset[2]}m".lstrip("+")) if offset else in_utc
    return pl.Series([None if cell is None else str(cell) for cell in cells.to_pylist()], dtype=pl.String)
