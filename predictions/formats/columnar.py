"""Parquet and Feather. Nested columns are flattened: `probability.values`, `probs.label`."""

import polars as pl

from cutline.metrics import InputError

from ..limits import MAX_JSON_DEPTH
from ..names import unique_names
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, check_width

ARROW_STREAM = b"\xff\xff\xff\xff"


def read_parquet(source: Source) -> FileTable:
    return _table(source, pl.scan_parquet(source.data, glob=False, hive_partitioning=False))


def read_feather(source: Source) -> FileTable:
    if source.start(4) == b"FEA1":
        raise InputError(f"{source.name} is in the first version of Feather. Save it as version 2, or as Parquet.")
    if source.start(4) == ARROW_STREAM:
        return _table(source, pl.read_ipc_stream(source.data).lazy())
    return _table(source, pl.scan_ipc(source.data, glob=False, hive_partitioning=False))


def _table(source: Source, rows: pl.LazyFrame) -> FileTable:
    schema = rows.collect_schema()
    check_width(len(schema), source.name)
    leaves = [leaf for place, item in enumerate(schema.items()) for leaf in _leaves(pl.nth(place), *item, depth=0)]
    check_width(len(leaves), source.name)
    names = unique_names(leaf_name for leaf_name, _ in leaves)
    flat = rows.select(column.alias(alias) for alias, (_, column) in zip(names, leaves, strict=True))
    height = rows.select(pl.len()).collect().item()
    head = flat.head(SAMPLE_ROWS).collect()
    return FileTable(source.name, head, height <= SAMPLE_ROWS, lambda _: flat, height, source.max_cells)


def _leaves(column: pl.Expr, name: str, dtype: pl.DataType, depth: int) -> list[tuple[str, pl.Expr]]:
    if depth > MAX_JSON_DEPTH:
        raise InputError(f"A column is nested more than {MAX_JSON_DEPTH} deep, which is the limit.")
    if isinstance(dtype, pl.Struct):
        parts = [(column.struct[at], f"{name}.{part.name}", part.dtype) for at, part in enumerate(dtype.fields)]
        return [leaf for part in parts for leaf in _leaves(*part, depth + 1)]  # type: ignore[arg-type]
    if isinstance(dtype, pl.Array):
        return _leaves(column.arr.to_list(), name, pl.List(dtype.inner), depth + 1)
    if isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
        fields = enumerate(dtype.inner.fields)
        return [(f"{name}.{part.name}", column.list.eval(pl.element().struct[at])) for at, part in fields]
    if isinstance(dtype, pl.Categorical | pl.Enum | pl.Decimal | pl.Null):
        return [(name, column.cast(pl.String))]
    return [(name, column)]
