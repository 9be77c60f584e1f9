"""Predictions as a frame of arrays and a JSON description, and back.

The description follows the dataclasses of `predictions/model.py`, field by field. A new field needs only a default;
renaming one, or changing its type, needs a step in `migration.py`.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum, EnumType
from types import NoneType, UnionType
from typing import Any, Union, cast, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
import polars as pl

from cutline.metrics.arrays import Array, Floats
from cutline.predictions.model import Predictions
from cutline.predictions.table import Table

Description = dict[str, Any]
_STORED_APART = ("table", "unlabelled")


def pack(predictions: Predictions, *, with_table: bool) -> tuple[pl.DataFrame, Description]:
    """The frame's columns are numbered, so that no name in a user's file can clash with ours."""
    stored: dict[int, pl.Series] = {}  # by identity, as the first label shares its arrays with the whole

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray | pl.Series):
            if id(value) not in stored:
                stored[id(value)] = pl.Series(str(len(stored)), value)
            return stored[id(value)].name
        if is_dataclass(value):
            return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.name not in _STORED_APART}
        if isinstance(value, Mapping):
            return {str(key): plain(entry) for key, entry in value.items()}
        if isinstance(value, tuple | list):
            return [plain(entry) for entry in value]
        if isinstance(value, Enum):
            return value.name  # so that its wording can change
        return value.item() if isinstance(value, np.generic) else value

    table = predictions.table
    columns = table.frame(table.columns).to_dict() if with_table else dict.fromkeys(table.columns)
    written = _written_otherwise(table) if with_table else {}
    description = {"fields": plain(predictions), "columns": plain(columns), "written": plain(written)}
    return pl.DataFrame(list(stored.values())), description


def _written_otherwise(table: Table) -> dict[str, pl.Series]:
    """The columns whose typed values do not give back the file's text."""
    if table.written is None:
        return {}
    written = table.written.frame(table.columns)
    texts = (cells for cells in written if isinstance(cells.dtype, pl.String | pl.Categorical))
    own = {cells.name: cells.cast(pl.String) for cells in texts}
    return {name: text for name, text in own.items() if not text.equals(table[name].cast(pl.String))}


def unpack(frame: pl.DataFrame, description: Description) -> Predictions:
    """Without its table and its unlabelled rows."""
    arrays: dict[str, Any] = {}

    def typed(value: Any, kind: Any) -> Any:
        if value is None:
            return None
        if get_origin(kind) in (Union, UnionType):
            (kind,) = set(get_args(kind)) - {NoneType}
        origin, inner = get_origin(kind) or kind, get_args(kind)
        if kind in (Array, Floats) or origin is np.ndarray:
            # Dropping each column as it is copied out keeps the peak near one copy of the rows.
            if value not in arrays:
                arrays[value] = frame.drop_in_place(value).to_numpy()
            return arrays[value]
        if isinstance(kind, type) and is_dataclass(kind):
            hints = get_type_hints(kind)
            return kind(**{name: typed(entry, hints[name]) for name, entry in value.items()})
        if isinstance(kind, EnumType):
            return kind[value]
        if origin is Mapping:
            return {inner[0](key): typed(entry, inner[1]) for key, entry in value.items()}
        if origin is tuple and inner[-1] is ...:
            return tuple(typed(entry, inner[0]) for entry in value)
        return msgspec.convert(value, kind)

    return cast(Predictions, typed(description["fields"], Predictions))
