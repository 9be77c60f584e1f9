"""A column as the type that all its filled cells have: numbers, dates or booleans. Else it stays text."""

from contextlib import suppress

import polars as pl

from cutline.metrics import InputError

from ..errors import counted, listed, quoted
from ..formats.dates import as_dates, looks_like_dates
from ..formats.numbers import exact_numbers, loose_numbers, says_no_value
from ..labels import fresh_categories
from ..names import mentions

_IS_CODE = r"^\s*(-?0\d|\+\d+$|-?\d{19,}$)"  # 007, a phone number, or too long to keep every digit
_ISO_TIME = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d"
_ANY_CURRENCY = r"\p{Sc}|^\s*[A-Z]{1,3}\b|\b[A-Z]{3}\s*$|\bkr\b\.?"
_PLAINLY_CURRENCY = r"\p{Sc}|\b(USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|ZAR|kr)\b"
_VERSION_WORDS = frozenset({"version", "ver", "release", "revision", "firmware"})
_GLANCE = 100
_FEW_VALUES = 100
_SAMPLE = 10_000


def typed(
    cells: pl.Series,
    european: bool = False,
    day_first: bool | None = None,
    is_id: bool = False,
    is_amount: bool = False,
) -> pl.Series:
    if cells.dtype == pl.Float16:
        return cells.cast(pl.Float32)
    if cells.dtype != pl.String:
        return cells
    text = cells.replace("", None)
    if is_id:  # a number only where that changes no character
        whole = text.cast(pl.Int64, strict=False)
        return whole if whole.cast(pl.String).equals(text) else text
    start = _without_gaps(text.drop_nulls().head(_GLANCE)).drop_nulls()
    with suppress(InputError):  # such as 1,234 where nothing says what the comma is
        if is_amount:
            return money(text, european).alias(cells.name)
        if not text.count() or (start.str.contains(_IS_CODE).any() and not looks_like_dates(start)):
            return text
        if (found := _converted(text, start, european, day_first)) is not None:
            return found.alias(cells.name)
    return text


def _converted(text: pl.Series, start: pl.Series, european: bool, day_first: bool | None) -> pl.Series | None:
    if not loose_numbers(start).has_nulls():
        found = None if text.str.contains(_IS_CODE).any() or _are_versions(text, start) else numbers(text, european)
    elif start.str.contains(_PLAINLY_CURRENCY).any() and not loose_numbers(_without_currency(start)).has_nulls():
        found = money(text, european)
    elif start.str.to_lowercase().is_in(["true", "false"]).all():
        found = text.str.to_lowercase().replace_strict({"true": True, "false": False}, default=None)
    elif start.str.contains(_ISO_TIME).all():
        clock = text.str.extract(r"^[\d-]+[T ]([\d:.]+)").fill_null("00:00").str.replace(r"^(\d+:\d+)$", "$1:00")
        found = (text.str.head(10) + " " + clock).str.to_datetime("%F %T%.f", strict=False)
    else:
        found = as_dates(text, day_first) if looks_like_dates(start) else None
    is_whole = found is not None and found.count() and says_no_value(text.filter(found.is_null())).all()
    return found if is_whole else None


def _are_versions(text: pl.Series, start: pl.Series) -> bool:
    """As numbers, 1.10 would be 1.1. It takes the column's name to tell, or both of those among its few values."""
    if mentions(text.name, _VERSION_WORDS):
        return bool(text.str.contains(r"\.\d+0$").any())
    if not start.str.contains(r"^\d{1,2}\.\d\d?$").all() or text.head(_SAMPLE).n_unique() > _FEW_VALUES:
        return False
    distinct = _without_gaps(text.unique()).drop_nulls()
    longer = distinct.filter(distinct.str.contains(r"\.\d\d$"))
    are_minor_numbers = longer.str.contains(r"\.[12]\d$").all()  # prices would have 0.50 or 9.99 too
    return bool(are_minor_numbers and longer.is_in((distinct + "0").implode()).any())


def money(text: pl.Series, european: bool, lines: pl.Series | None = None) -> pl.Series:
    """Such as $1,200.50, 99 EUR, or an accountant's (15.00)."""
    plain = text.cast(pl.Float64, strict=False)
    if plain.null_count() == text.null_count():
        return numbers(text, european, lines)
    signs = text.filter(~says_no_value(text)).str.extract(r"(\p{Sc}|\b[A-Z]{3}\b)").drop_nulls().unique().sort()
    if len(signs) > 1:
        raise InputError(f"{quoted(text.name)} mixes the currencies {listed(signs)}. Convert them to one.")
    values = numbers(_without_currency(text), european, lines, whole=len(signs) == 1)  # $1,200 has no three decimals
    unread = (values.is_null() & ~says_no_value(text)).arg_true()
    if len(unread) > len(text) // 5:
        example = quoted(text[unread[0]]) + ("" if lines is None else f" on line {lines[unread[0]]:,}")
        raise InputError(f"{counted(len(unread), 'cell')} of {quoted(text.name)} are not numbers, such as {example}.")
    return values


def _without_currency(text: pl.Series) -> pl.Series:
    return text.str.replace_all(_ANY_CURRENCY, "").str.replace(r"^\s*\((.*)\)\s*$", "-$1").str.replace(r"-\s+", "-")


def conformed(cells: pl.Series, written: pl.Series, dtype: pl.DataType) -> pl.Series:
    """A few rows as the type that the rest of their column has. A cell that does not fit it is missing."""
    if cells.dtype == dtype or all(each.is_numeric() for each in (cells.dtype, dtype)):
        return cells
    if all(each.is_temporal() for each in (cells.dtype, dtype)):
        return cells
    text = written.cast(pl.String)
    if dtype.is_numeric():
        return loose_numbers(_without_currency(text)).alias(cells.name)
    return text if dtype == pl.String else text.clear(len(text)).cast(pl.Int8).cast(dtype)


def compacted(cells: pl.Series) -> pl.Series:
    """Text that repeats takes a quarter of the room as categories, and is searched once for each."""
    if cells.dtype != pl.String or 10 * cells.head(_SAMPLE).n_unique() > min(len(cells), _SAMPLE):
        return cells
    return cells.cast(fresh_categories())


def numbers(text: pl.Series, european: bool, lines: pl.Series | None = None, whole: bool = False) -> pl.Series:
    """Null where a cell is no number. Refuses one that could be two numbers."""
    for dtype in (pl.Int64, pl.Float64)[: 1 if european else 2]:
        if text.head(_GLANCE).cast(dtype, strict=False).count() == _without_gaps(text.head(_GLANCE)).count():
            plain = text.cast(dtype, strict=False)
            if says_no_value(text.filter(plain.is_null())).all():
                return plain.fill_nan(None) if dtype == pl.Float64 else plain
    first = text.is_first_distinct() & text.is_not_null()
    distinct, places = text.filter(first), (first.arg_true() if lines is None else lines.filter(first))
    values = exact_numbers(distinct, places, distinct.clear(), european, whole).fill_nan(None)
    return text.replace_strict(distinct, values, default=None, return_dtype=pl.Float64)


def _without_gaps(text: pl.Series) -> pl.Series:
    return text.set(says_no_value(text), None)
