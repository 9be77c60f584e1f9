"""Frames, Series and arrays as one Polars frame. Plain ones are read without importing pandas."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import quoted
from cutline.predictions.formats.columnar import frame_from_arrow

_POLARS_TIMES = {"datetime64[D]", "datetime64[ns]", "timedelta64[ns]"}  # any other unit becomes microseconds


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or (is_pandas(value) and hasattr(value, "columns"))


def collected(data: Any) -> Any:
    """A lazy frame is run once, since its rows need not come in the same order twice."""
    return data.collect() if isinstance(data, pl.LazyFrame) else data


def as_frame(data: Any) -> pl.DataFrame:
    """A named index becomes a column."""
    data = collected(data)
    if isinstance(data, pl.DataFrame):
        return data
    if isinstance(data, Mapping):
        return joined([as_series(str(name), values) for name, values in data.items()])
    levels = [name for name in data.index.names if name is not None and name not in data.columns]
    named = [(name, data.index.get_level_values(name)) for name in levels] + list(data.items())
    columns: dict[str, pl.Series] = {}
    for name, values in named:
        title = "_".join(map(str, name)) if isinstance(name, tuple) else str(name)
        title = free_name(title, columns)
        columns[title] = as_series(title, values)
    return pl.DataFrame(columns)


def free_name(name: str, taken: Mapping[str, object] | list[str]) -> str:
    """As in a file, a second `score` is `score (2)`."""
    candidates = (name if copy == 1 else f"{name} ({copy})" for copy in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def as_series(name: str, values: Any) -> pl.Series:
    """Two dimensions become a vector in each row. A row that is masked, even in part, has no value."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if hasattr(values, "to_numpy") and hasattr(values, "isna"):
        return _from_pandas(name, values)
    array = np.array(values, dtype=object) if isinstance(values, list | tuple) else np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must have a value, or a vector, for each row; its shape is {array.shape}.")
    column = _from_numpy(name, array)
    if np.ma.is_masked(values):
        is_masked = np.ma.getmaskarray(values).reshape(len(array), -1).any(axis=1)
        return _taken(column, np.where(is_masked, -1, np.arange(len(array))))
    return column


def _taken(column: pl.Series, places: Any) -> pl.Series:
    """A negative place gives no value."""
    indices = pl.Series(places)
    return column.gather(indices.set(indices < 0, None))


def _from_numpy(name: str, array: Any) -> pl.Series:
    if array.dtype.kind in "OV":
        return _from_objects(name, array.tolist())
    if array.dtype.kind in "Mm" and array.dtype.name not in _POLARS_TIMES:
        array = array.astype(f"{array.dtype.kind}8[us]")
    return pl.Series(name, array)


def _from_pandas(name: str, values: Any) -> pl.Series:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return pl.Series(name, values.to_numpy(), nan_to_null=values.dtype.kind == "f")
    if values.dtype.name == "category":
        categorical = getattr(values, "array", values)
        return _taken(as_series(name, categorical.categories), np.asarray(categorical.codes))
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "OV":
        return _from_objects(name, values.tolist())
    if values.dtype.name.startswith(("period", "interval", "complex", "Sparse")):
        texts = _from_objects(name, list(values.astype(str)))
        return _taken(texts, np.where(values.isna(), -1, np.arange(len(texts))))
    import pyarrow as pa

    return frame_from_arrow(pa.table({name: pa.array(values, from_pandas=True)})).to_series().alias(name)


def _from_objects(name: str, cells: list[Any]) -> pl.Series:
    """Cells of mixed types are text, as they would be in a file."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, TypeError):
        return frame_from_arrow(pa.table({name: pa.array(cells, from_pandas=True)})).to_series()
    cells = [_plain(cell) for cell in cells]
    with suppress(pa.ArrowException, OverflowError, TypeError):
        return frame_from_arrow(pa.table({name: pa.array(cells)})).to_series()
    return pl.Series(name, [None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _plain(cell: Any) -> Any:
    """In Python's own types. Of a picture or a matrix, only its shape is kept."""
    import pandas as pd

    if len(getattr(cell, "shape", ())) > 1:
        return f"{type(cell).__name__} of shape {tuple(cell.shape)}"
    if cell is np.ma.masked or pd.isna(cell) is True:
        return None
    return cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell


def joined(columns: list[pl.Series]) -> pl.DataFrame:
    for column in columns[1:]:
        if len(column) != len(columns[0]):
            first = f"{quoted(columns[0].name)} has {len(columns[0]):,}"
            raise InputError(f"{quoted(column.name)} has {len(column):,} values, but {first}.")
    return pl.DataFrame(columns)


def refuse_unequal_indexes(named: Mapping[str, Any]) -> None:
    """Pairing by position would give a plausible, wrong matrix."""
    indexed = [(name, value.index) for name, value in named.items() if is_pandas(value)]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(
                f"The indexes of {indexed[0][0]} and {name} disagree, so their rows cannot be paired. Align them "
                "(with .reindex or .loc), or pass .to_numpy() if they are in the same order."
            )
