"""A column as the type that all its filled cells have: numbers, dates or booleans. Else it stays text."""

from contextlib import suppress

import polars as pl

from cutline.metrics import InputError

from ..formats.dates import as_dates, looks_like_dates
from ..formats.numbers import exact_numbers, loose_numbers, says_no_value

_IS_CODE = r"^\s*(-?0\d|\+\d+$|-?\d{19,}$)"  # 007, a phone number, or too long to keep every digit
_ISO_TIME = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d"
_GLANCE = 100


def typed(cells: pl.Series, european: bool = False, day_first: bool | None = None, is_id: bool = False) -> pl.Series:
    if cells.dtype == pl.Float16:
        return cells.cast(pl.Float32)
    if cells.dtype != pl.String:
        return cells
    text = cells.replace("", None)
    if is_id:  # a number only where that changes no character
        whole = text.cast(pl.Int64, strict=False)
        return whole if whole.cast(pl.String).equals(text) else text
    start = _without_gaps(text.drop_nulls().head(_GLANCE)).drop_nulls()
    if not text.count() or (start.str.contains(_IS_CODE).any() and not looks_like_dates(start)):
        return text
    with suppress(InputError):  # such as 1,234 where nothing says what the comma is
        if (found := _converted(text, start, european, day_first)) is not None:
            return found.alias(cells.name)
    return text


def _converted(text: pl.Series, start: pl.Series, european: bool, day_first: bool | None) -> pl.Series | None:
    if not loose_numbers(start).has_nulls():
        found = None if text.str.contains(_IS_CODE).any() else numbers(text, european)
    elif start.str.to_lowercase().is_in(["true", "false"]).all():
        found = text.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    elif start.str.contains(_ISO_TIME).all():
        clock = text.str.extract(r"^[\d-]+[T ]([\d:.]+)").fill_null("00:00").str.replace(r"^(\d+:\d+)$", "$1:00")
        found = (text.str.head(10) + " " + clock).str.to_datetime("%F %T%.f", strict=False)
    else:
        found = as_dates(text, day_first) if looks_like_dates(start) else None
    is_whole = found is not None and found.count() and says_no_value(text.filter(found.is_null())).all()
    return found if is_whole else None


def numbers(text: pl.Series, european: bool, lines: pl.Series | None = None) -> pl.Series:
    """Null where a cell is no number. Refuses one that could be two numbers."""
    for dtype in (pl.Int64, pl.Float64)[: 1 if european else 2]:
        if text.head(_GLANCE).cast(dtype, strict=False).count() == _without_gaps(text.head(_GLANCE)).count():
            plain = text.cast(dtype, strict=False)
            if says_no_value(text.filter(plain.is_null())).all():
                return plain.fill_nan(None) if dtype == pl.Float64 else plain
    first = text.is_first_distinct() & text.is_not_null()
    distinct, places = text.filter(first), (first.arg_true() if lines is None else lines.filter(first))
    values = exact_numbers(distinct, places, distinct.clear(), european, whole=False).fill_nan(None)
    return text.replace_strict(distinct, values, default=None, return_dtype=pl.Float64)


def _without_gaps(text: pl.Series) -> pl.Series:
    return text.set(says_no_value(text), None)
