"""Frames, Series and arrays as one Polars frame. pandas is imported by whoever hands it over, and not here."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import quoted
from cutline.predictions.formats.columnar import frame_from_arrow


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.Series | pandas.DataFrame)


def is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or (is_pandas(value) and hasattr(value, "columns"))


def as_frame(data: Any) -> pl.DataFrame:
    """A named index becomes a column."""
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        return data.lazy().collect() if isinstance(data, pl.LazyFrame) else data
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
    """Two dimensions become a vector in each row."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if hasattr(values, "to_numpy") and hasattr(values, "isna"):
        return _from_pandas(name, values)
    array = np.array(values, dtype=object) if isinstance(values, list | tuple) else np.asarray(values)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must have a value, or a vector, for each row; its shape is {array.shape}.")
    return _from_objects(name, array.tolist()) if array.dtype == object else pl.Series(name, array)


def _from_pandas(name: str, values: Any) -> pl.Series:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "biuf":
        return pl.Series(name, values.to_numpy(), nan_to_null=values.dtype.kind == "f")
    if values.dtype.name == "category":
        codes = pl.Series(np.asarray(values.array.codes))
        return as_series(name, values.array.categories).gather(codes.set(codes < 0, None))
    if values.dtype == object:
        return _from_objects(name, values.to_numpy(na_value=None).tolist())
    if values.dtype.name.startswith(("period", "interval", "complex", "Sparse")):
        return as_series(name, np.where(values.isna(), None, values.astype(str).to_numpy()))
    import pyarrow as pa

    return frame_from_arrow(pa.table({name: pa.array(values, from_pandas=True)})).to_series().alias(name)


def _from_objects(name: str, cells: list[Any]) -> pl.Series:
    """Cells of mixed types are text, as they would be in a file."""
    import pyarrow as pa

    try:
        return pl.Series(name, pa.array(cells, from_pandas=True))
    except (pa.ArrowException, OverflowError):
        return pl.Series(name, [None if cell is None or cell != cell else str(cell) for cell in cells], dtype=pl.String)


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
