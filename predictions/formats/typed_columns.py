"""Typed columns as numbers, text, dates, booleans and lists. Nested ones are flattened: `probability.values`."""

import json
from functools import partial

import polars as pl
from polars.datatypes import DataTypeClass

from cutline.metrics import InputError

from ..limits import MAX_JSON_DEPTH
from ..names import unique_names
from ..sources import Source
from .file_table import SAMPLE_ROWS, FileTable, check_width, spellings

_UUID = r"^(.{8})(.{4})(.{4})(.{4})(.{12})$"
_PER_SECOND = {"ms": 10**3, "us": 10**6, "ns": 10**9}
_DAYS_OF_YEARS_1_TO_9999 = (-719_162, 2_932_896)  # from 1970
_SHOWN_BYTES = 64  # enough for any digest that serves as an id, and not a whole picture


def typed_table(source: Source, rows: pl.LazyFrame, height: int) -> FileTable:
    schema = rows.collect_schema()
    check_width(len(schema), source.name)
    found = [leaf for at, item in enumerate(schema.items()) for leaf in leaves(rows, pl.nth(at), *item)]
    check_width(len(found), source.name)
    own_names = [name for name, _ in found]
    names = unique_names(own_names)
    flat = rows.select(column.alias(name) for name, (_, column) in zip(names, found, strict=True))
    return FileTable(
        source.short_name,
        flat.head(SAMPLE_ROWS).collect(),
        height <= SAMPLE_ROWS,
        lambda _: flat,
        height,
        source.max_cells,
        headers=spellings(names, own_names),
    )


def leaves(
    rows: pl.LazyFrame | None, column: pl.Expr, name: str, dtype: pl.DataType | DataTypeClass, depth: int = 0
) -> list[tuple[str, pl.Expr]]:
    """Each plain column within `column`, by name. Without `rows` to look at, bytes are not taken for text."""
    if depth > MAX_JSON_DEPTH:
        raise InputError(f"A column is nested more than {MAX_JSON_DEPTH} deep, which is the limit.")
    within = partial(leaves, rows, depth=depth + 1)
    if isinstance(dtype, pl.Extension):
        if dtype.ext_name() == "pandas.period":
            starts = partial(_period_starts, frequency=json.loads(dtype.ext_metadata() or "")["freq"])
            return [(name, column.ext.storage().map_batches(starts, pl.Date, is_elementwise=True))]
        return within(column.ext.storage(), name, dtype.ext_storage())
    if isinstance(dtype, pl.Struct):
        fields = enumerate(dtype.fields)
        return [leaf for at, part in fields for leaf in within(column.struct[at], f"{name}.{part.name}", part.dtype)]
    if isinstance(dtype, pl.Array):
        return within(column.arr.to_list(), name, pl.List(dtype.inner))
    if isinstance(dtype, pl.Map):
        return within(column.map.entries(), name, pl.List(pl.Struct({"key": dtype.key, "value": dtype.value})))
    if isinstance(dtype, pl.List) and not (dtype.inner.is_float() or dtype.inner in (pl.String, pl.Int64)):
        items = leaves(None, pl.element(), name, dtype.inner, depth + 1)
        return [(item_name, column.list.eval(item)) for item_name, item in items]
    return [(name, _plain(rows, column, dtype))]


def _plain(rows: pl.LazyFrame | None, column: pl.Expr, dtype: pl.DataType | DataTypeClass) -> pl.Expr:
    if isinstance(dtype, pl.Categorical | pl.Enum | pl.Decimal | pl.Int128 | pl.Null | pl.Time):
        return column.cast(pl.String)
    if isinstance(dtype, pl.Duration):
        return column.dt.to_string("polars")
    if isinstance(dtype, pl.Object):
        return column.map_elements(str, pl.String)
    if isinstance(dtype, pl.Binary):
        if rows is not None and _is_text(rows.head(SAMPLE_ROWS).select(column).collect().to_series()):
            return column.map_batches(_decoded, pl.String, is_elementwise=True)  # as Hive and Impala write text
        return column.bin.head(_SHOWN_BYTES).bin.encode("hex").str.replace(_UUID, "$1-$2-$3-$4-$5")
    if isinstance(dtype, pl.Date | pl.Datetime):  # some databases have a date called infinity
        per_day = 86_400 * _PER_SECOND[dtype.time_unit] if isinstance(dtype, pl.Datetime) else 1
        return pl.when((column.to_physical() // per_day).is_between(*_DAYS_OF_YEARS_1_TO_9999)).then(column)
    return column


def _is_text(cells: pl.Series) -> bool:
    return {"\ufffd", "\0"}.isdisjoint(b" ".join(cells.drop_nulls()).decode(errors="replace"))


def _decoded(cells: pl.Series) -> pl.Series:
    try:
        return cells.cast(pl.String)
    except pl.exceptions.ComputeError:
        return cells.map_elements(lambda cell: cell.decode(errors="backslashreplace"), pl.String)


def _period_starts(ordinals: pl.Series, frequency: str) -> pl.Series:
    import pandas as pd

    days = pd.PeriodIndex.from_ordinals(ordinals.fill_null(0).to_numpy(), freq=frequency).asfreq("D", how="START")
    return pl.Series(days.astype("int64").to_numpy()).set(ordinals.is_null(), None).cast(pl.Date, strict=False)
