"""A table as an Excel workbook. Each cell is written with its type, so no text becomes a formula, link or number."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import IO, Any

import polars as pl

from cutline.analysis.cell_text import as_text
from cutline.metrics import InputError
from cutline.predictions.errors import quoted

from ..render.workbook import write_text

EXCEL_ROWS = 1_048_575  # under the header
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_LARGEST_EXACT = 10**15 - 1  # Excel keeps 15 digits
_FIRST_DATE = date(1900, 3, 1)


def write_excel(table: pl.DataFrame, file: IO[bytes]) -> None:
    import xlsxwriter

    if table.height > EXCEL_ROWS or table.width > _MOST_COLUMNS:
        raise InputError(f"Excel holds {EXCEL_ROWS:,} rows and {_MOST_COLUMNS:,} columns. Use CSV or Parquet.")
    table = pl.DataFrame([_for_excel(column) for column in table])
    with xlsxwriter.Workbook(file, {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet("Rows")
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(table.columns):
            sheet.set_column(place, place, 20 if table[name].dtype.is_temporal() else 14)
            write_text(sheet, 0, place, name)
        writers = [_writer(book, sheet, dtype) for dtype in table.dtypes]
        for row, cells in enumerate(table.iter_rows(), start=1):
            for place, cell in enumerate(cells):
                if cell is not None:
                    writers[place](row, place, cell)


def _for_excel(cells: pl.Series) -> pl.Series:
    """What Excel has no exact type for becomes text."""
    dtype = cells.dtype
    if dtype.is_float():
        return (cells if dtype == pl.Float64 else as_text(cells).cast(pl.Float64)).fill_nan(None)
    if dtype == pl.Boolean or (dtype.is_integer() and (cells.cast(pl.Float64).abs() <= _LARGEST_EXACT).all()):
        return cells
    is_local_time = dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_zone is None)
    if is_local_time and (cells.cast(pl.Date) >= _FIRST_DATE).all():
        return cells
    text = as_text(cells)
    if (text.str.len_chars() > _LONGEST_TEXT).any():
        raise InputError(
            f"{quoted(cells.name)} has text of over {_LONGEST_TEXT:,} characters, which Excel would cut. "
            "Use CSV or Parquet."
        )
    return text


def _writer(book: Any, sheet: Any, dtype: pl.DataType) -> Callable[[int, int, Any], object]:
    if dtype.is_temporal():
        shown_as = book.add_format({"num_format": "yyyy-mm-dd" if dtype == pl.Date else "yyyy-mm-dd hh:mm:ss"})
        return lambda row, place, cell: sheet.write_datetime(row, place, cell, shown_as)
    if dtype == pl.String:
        return partial(write_text, sheet)
    return partial(sheet.write_boolean if dtype == pl.Boolean else sheet.write_number)
