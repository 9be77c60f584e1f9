"""A table as a pandas frame."""

import numpy as np
import pandas as pd

from .blocks import Column, Table


def as_frame(table: Table) -> pd.DataFrame:
    index = None if table.index is None else pd.Index(list(table.index.values), name=table.index.key)
    values = {key: each for column in table.columns for key, each in _values(column).items()}
    return pd.DataFrame(values, index).rename_axis(columns=table.across)


def _values(column: Column) -> dict[str, list[object]]:
    """An interval is two columns: "recall_interval" gives "recall_low" and "recall_high"."""
    if column.kind != "interval":
        return {column.key: [np.nan if value is None else value for value in column.values]}
    prefix = column.key.removesuffix("interval")
    ends = [(np.nan, np.nan) if value is None else value for value in column.values]
    return {f"{prefix}low": [low for low, _ in ends], f"{prefix}high": [high for _, high in ends]}
