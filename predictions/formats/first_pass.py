"""One quick scan of the columns in use. A number that is not written as the first rows' are comes out null."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from cutline.metrics import InputError

from ..errors import quoted
from ..labels import fresh_categories
from . import vectors
from .file_table import OVERFLOW, FileTable, Parsing
from .numbers import is_comma_fraction, is_plain, quick_number
from .requests import ReadAs, Request

LINE = "\0line"
MAY_BE_SHORT = "\0may be short"


def is_written_number(wanted: Request, table: FileTable) -> bool:
    return wanted.form in (ReadAs.NUMBER, ReadAs.COUNT) and table.head[wanted.column].dtype == pl.String


def first_pass(table: FileTable, sample: pl.DataFrame, requests: Sequence[Request]) -> pl.DataFrame:
    most = table.max_cells // max(2, sum(_values_per_row(sample[wanted.column]) for wanted in requests))
    _check_height(table, table.height or 0, most)
    parsing = _parsing(table, sample, requests)
    rows = table.scan(parsing)
    schema = rows.collect_schema()
    places = {name: place for place, name in enumerate(table.columns)}
    columns = []
    for wanted in requests:
        cells, dtype = pl.nth(places[wanted.column]), schema[wanted.column]
        if wanted.form == ReadAs.LABEL:
            column = _labels(cells, dtype, wanted.column, rows)
        elif is_written_number(wanted, table) and dtype == pl.String:
            column = quick_number(cells, sample[wanted.column], table.european)
        elif is_written_number(wanted, table) and parsing.decimal_comma:
            column = pl.when(cells.abs() <= 1).then(cells)  # a larger one may have had a thousands separator
        else:
            column = _typed(cells, dtype, wanted)
        columns.append(column.alias(wanted.alias))
    if OVERFLOW in schema:
        columns += [pl.col(OVERFLOW), _may_be_short(table, requests).alias(MAY_BE_SHORT)]
    return _collected(rows.select(columns), table, most)


def _values_per_row(cells: pl.Series) -> int:
    return int(cells.list.len().max() or 1) if isinstance(cells.dtype, pl.List) else 1  # type: ignore[arg-type]


def _parsing(table: FileTable, sample: pl.DataFrame, requests: Sequence[Request]) -> Parsing:
    uses = Counter(wanted.column for wanted in requests)
    single = [wanted for wanted in requests if uses[wanted.column] == 1]
    numbers = [wanted.column for wanted in single if is_written_number(wanted, table)]
    plain = [name for name in numbers if is_plain(sample[name], table.european)]
    with_comma = [name for name in numbers if table.european and not plain and is_comma_fraction(sample[name])]
    types: dict[str, pl.DataType] = dict.fromkeys(plain + with_comma, pl.Float64())
    types |= {wanted.column: fresh_categories() for wanted in single if wanted.form == ReadAs.LABEL}
    return Parsing(types, decimal_comma=bool(with_comma))


def _labels(cells: pl.Expr, dtype: pl.DataType, name: str, rows: pl.LazyFrame) -> pl.Expr:
    if dtype.is_nested():
        raise InputError(f"The column {quoted(name)} holds lists, not one label in each row.")
    if dtype in (pl.Int32, pl.Int64):  # eight bytes a label add up over a hundred million rows
        is_small = rows.select(cells.is_between(-128, 127).all()).collect(engine="streaming").item()
        return cells.cast(pl.Int8) if is_small else cells
    if dtype.is_numeric() or isinstance(dtype, pl.Boolean | pl.Categorical):
        return cells
    return cells.cast(pl.String).cast(fresh_categories())


def _typed(cells: pl.Expr, dtype: pl.DataType, wanted: Request) -> pl.Expr:
    if wanted.form == ReadAs.VECTOR:
        return vectors.number_list(cells, dtype)
    if wanted.form == ReadAs.LABEL_LIST:
        return vectors.label_list(cells, dtype)
    if wanted.form == ReadAs.AS_IS:
        return cells
    if not dtype.is_numeric() and dtype != pl.Boolean:
        raise InputError(f"The column {quoted(wanted.column)} does not hold one number in each row.")
    return cells if dtype == pl.Float32 and wanted.form == ReadAs.NUMBER else cells.cast(pl.Float64)


def _may_be_short(table: FileTable, requests: Sequence[Request]) -> pl.Expr:
    """A row that lacks its truth or its only score is left out anyway, so its length need not be looked at."""
    last = table.columns[-1]
    scores = [wanted.column for wanted in requests if wanted.form == ReadAs.NUMBER]
    is_needed = last == requests[0].column or scores == [last] == [wanted.column for wanted in requests[1:2]]
    return pl.lit(False) if is_needed else pl.nth(table.head.width - 1).is_null()


def _check_height(table: FileTable, height: int, most: int) -> None:
    if height > most:
        limit = f"{most:,} rows, the limit for the columns in use"
        raise InputError(f"{table.name} has more than {limit}. Count them in the warehouse instead.")


def _collected(rows: pl.LazyFrame, table: FileTable, most: int) -> pl.DataFrame:
    frame = rows.head(most + 1).collect(engine="streaming")
    _check_height(table, frame.height, most)
    return frame.with_columns(pl.Series(LINE, table.lines(frame.height)))
