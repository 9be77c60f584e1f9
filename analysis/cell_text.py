"""Any column as text, for reading, searching and files that have no type for it."""

import json

import polars as pl


def as_text(cells: pl.Series) -> pl.Series:
    """Numbers keep every digit, so that rows on either side of a threshold do not look the same."""
    if cells.dtype.is_nested():
        texts = [
            None if cell is None else json.dumps(cell, ensure_ascii=False, default=str) for cell in cells.to_list()
        ]
        return pl.Series(cells.name, texts, pl.String)
    if cells.dtype == pl.Binary:
        return cells.bin.encode("hex")
    if cells.dtype == pl.Duration:
        return cells.dt.to_string("polars")
    if cells.dtype == pl.Datetime:
        return cells.cast(pl.String).str.replace(r"\.0+([+-]\d\d:\d\d)?$", "${1}")
    return cells.cast(pl.String)
