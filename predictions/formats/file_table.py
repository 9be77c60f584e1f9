"""A file's rows and columns, whatever its format, before any column has a role."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..limits import MAX_CELLS, MAX_COLUMNS

Progress = Callable[[float, str], None]
SAMPLE_ROWS = 1_000
OVERFLOW = "\0overflow"  # in a scan of text: whether the row has cells past the last column


def consecutive_lines(height: int, first: int = 1) -> Array:
    return np.arange(first, first + height, dtype=np.uint32)


@dataclass(frozen=True)
class Parsing:
    """Types that text may be parsed straight into. A cell that does not fit comes out null."""

    types: Mapping[str, pl.DataType] = field(default_factory=dict)
    decimal_comma: bool = False


@dataclass(frozen=True, eq=False)
class FileTable:
    name: str
    head: pl.DataFrame  # the first rows, at most SAMPLE_ROWS
    is_whole: bool  # the head is all there is
    scan: Callable[[Parsing], pl.LazyFrame]
    height: int | None = None  # where it is known without a scan
    max_cells: int = MAX_CELLS
    lines: Callable[[int], Array] = consecutive_lines  # of so many rows
    is_grid: bool = False  # made of typed cells, so it may hold blank rows, repeated headers and totals
    has_header: bool = True
    european: bool = False  # its separator or its other columns point to decimal commas
    short_rows: Callable[[], tuple[Array, bool]] | None = None  # lines with cells missing; is the last one cut off?
    scan_notes: Sequence[str] = ()  # filled in by the first scan
    headers: Mapping[str, str] = field(default_factory=dict)  # by column, its name in the file, where that differs
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return self.head.columns


def check_width(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns, which is the limit.")


def spellings(names: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """For `FileTable.headers`. A repeated name is numbered as pandas does it."""
    repeats: Counter[str] = Counter()
    spelled = {}
    for name, cell in zip(names, cells, strict=False):
        header = f"{cell}.{repeats[cell]}" if repeats[cell] else cell
        repeats[cell] += 1
        if header != name and cell.strip() and name.startswith(" ".join(cell.split())):
            spelled[name] = header
    return spelled
