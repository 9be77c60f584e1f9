"""Tables as files, in which a user's text stays text when a spreadsheet opens them."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

import numpy as np
import polars as pl

from cutline.analysis.analysis import Analysis
from cutline.analysis.cell_text import as_text
from cutline.metrics.choosing.goal_forms import as_read
from cutline.metrics.counts import CELLS
from cutline.metrics.registry import METRICS
from cutline.topics.threshold.slider import threshold_track

from .spreadsheets import EXCEL_ROWS, write_excel

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NEGATIVE_NUMBER = r"^-\p{Sc}?[\d.,]+([eE][+-]?\d+)? ?[%\p{Sc}]?$"
_ROWS_AT_ONCE = 250_000  # so that a file of any length takes the same working memory


def _defused(cells: pl.Series) -> pl.Series:
    if isinstance(cells.dtype, pl.Enum) and not cells.dtype.categories.str.contains(_FORMULA).any():
        return cells
    if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Date, pl.Datetime):
        return cells
    cells = as_text(cells)
    risky = cells.str.contains(_FORMULA)
    if not risky.any():
        return cells
    risky &= ~cells.str.contains(_NEGATIVE_NUMBER)
    return ("'" + cells).zip_with(risky.fill_null(False), cells).alias(cells.name)


def write_csv(table: pl.DataFrame, file: IO[bytes]) -> None:
    # The mark tells Excel that this is UTF-8.
    _defused(pl.Series(table.columns)).to_frame().transpose().write_csv(file, include_header=False, include_bom=True)
    for part in table.iter_slices(_ROWS_AT_ONCE):
        pl.DataFrame([_defused(column) for column in part]).write_csv(file, include_header=False)


def write_parquet(table: pl.DataFrame, file: IO[bytes]) -> None:
    table.write_parquet(file, compression="snappy")


@dataclass(frozen=True)
class RowFormat:
    label: str
    media_type: str
    note: str  # what it does to the user's values
    write: Callable[[pl.DataFrame, IO[bytes]], None]
    most_rows: int | None = None
    has_types: bool = True

    def holds(self, rows: int) -> bool:
        return self.most_rows is None or rows <= self.most_rows


# By the ending of the file's name.
ROW_FORMATS = {
    "csv": RowFormat(
        "CSV",
        "text/csv",
        "CSV puts an apostrophe before text that starts with =, +, - or @, so that a spreadsheet cannot run it.",
        write_csv,
        has_types=False,
    ),
    "xlsx": RowFormat(
        "Excel",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        f"Excel leaves text unchanged, and holds up to {EXCEL_ROWS:,} rows.",
        write_excel,
        EXCEL_ROWS,
    ),
    "parquet": RowFormat(
        "Parquet", "application/vnd.apache.parquet", "Parquet keeps each column's type.", write_parquet
    ),
}


def csv_of(table: pl.DataFrame) -> bytes:
    file = io.BytesIO()
    write_csv(table, file)
    return file.getvalue()


def thresholds_csv(analysis: Analysis) -> bytes:
    return csv_of(thresholds_table(analysis))


def thresholds_table(analysis: Analysis) -> pl.DataFrame:
    """Counts and unrounded metrics at the slider's stops and the threshold in force, with any review band."""
    track, (threshold, review_from) = threshold_track(analysis), analysis.cut
    stops = np.union1d(track.stops() if track else [], [threshold])
    counts = analysis.outcomes.of_pairs(stops, review_from)
    names = CELLS if review_from is None else (*CELLS, "reviewed")
    cells: dict[str, pl.Series] = {name: pl.Series(getattr(counts, name)) for name in names}
    if all((column == column.round()).all() for column in cells.values()):
        cells = {cell: column.cast(pl.Int64) for cell, column in cells.items()}
    scores = {key: metric(counts, analysis.settings.stakes) for key, metric in METRICS.items()}
    scores |= {} if review_from is None else {"review_recall": as_read("recall", counts)}
    table = pl.DataFrame({"threshold": stops, **cells, **scores}, nan_to_null=True)
    return table.with_columns(restated=True) if analysis.settings.is_restated else table
