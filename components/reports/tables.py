"""CSV files in which a user's text stays text when a spreadsheet opens them."""

import io

import polars as pl

from cutline.analysis.core import Analysis
from cutline.metrics.counts import CELLS
from cutline.metrics.registry import METRICS

from ..views.steering import all_stops

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?$"


def _as_text(cells: pl.Series) -> pl.Series:
    risky = cells.str.contains(_FORMULA) & ~cells.str.contains(_NEGATIVE_NUMBER)
    return ("'" + cells).zip_with(risky.fill_null(False), cells).alias(cells.name) if risky.any() else cells


def csv_of(table: pl.DataFrame) -> bytes:
    is_text = (pl.String, pl.Categorical, pl.Enum)
    safe = pl.DataFrame([_as_text(column.cast(pl.String)) if column.dtype in is_text else column for column in table])
    file = io.BytesIO()
    # The mark tells Excel that this is UTF-8.
    _as_text(pl.Series(table.columns)).to_frame().transpose().write_csv(file, include_header=False, include_bom=True)
    safe.write_csv(file, include_header=False)
    return file.getvalue()


def thresholds_csv(analysis: Analysis) -> bytes:
    """Counts and unrounded scores at each of the slider's stops, and at the threshold in force."""
    stops = all_stops(analysis)
    counts = analysis.curve.counts(stops)
    cells: dict[str, pl.Series] = {cell: pl.Series(getattr(counts, cell)) for cell in CELLS}
    if all((column == column.round()).all() for column in cells.values()):
        cells = {cell: column.cast(pl.Int64) for cell, column in cells.items()}
    scores = {key: metric(counts, analysis.settings.stakes) for key, metric in METRICS.items()}
    table = pl.DataFrame({"threshold": stops, **cells, **scores}, nan_to_null=True)
    return csv_of(table.with_columns(restated=True) if analysis.settings.is_restated else table)
