"""Dates as people save them. A date is the one that is written: no offset moves it to another day."""

import polars as pl

from cutline.metrics import InputError

from ..errors import AmbiguousError, counted, quoted
from .numbers import says_no_value

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MONTH_ENDING = "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)"
_YEAR = r"((?:19|2[01])\d\d)"
_CLOCK = r"t?\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\b\.?)?\s*([a-z]{1,4}\b)?\s*([+-]\d\d(:?\d\d)?)?(\[.*\])?"
_FILLERS = r"\b((mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of|st|nd|rd|th)\b"
# Each pattern, on words and numbers with single spaces between them, and how it is spelled as year, month and day.
_LAYOUTS = (
    (rf"{_YEAR} (\d\d?) (\d\d?)", "$1 $2 $3"),
    (rf"{_YEAR}(\d\d)(\d\d)(\d{{6}}| t \d{{6}}( z)?)?", "$1 $2 $3"),
    (rf"{_YEAR} (?:m )?(\d\d?)", "$1 $2 1"),
    (rf"{_YEAR}(\d\d)", "$1 $2 1"),
    (rf"(\d\d?) {_YEAR}", "$2 $1 1"),
    (_YEAR, "$1 1 1"),
    (rf"{_YEAR} {_MONTH} (\d\d?)", "$1 $2 $3"),
    (rf"(\d\d?) {_MONTH} ({_YEAR}|\d\d)", "$3 $2 $1"),
    (rf"{_MONTH} (\d\d?) ({_YEAR}|\d\d)", "$3 $1 $2"),
    (rf"{_MONTH} ({_YEAR}|\d\d)", "$2 $1 1"),
    (rf"{_YEAR} {_MONTH}", "$1 $2 1"),
    *((rf"{_YEAR} q {quarter}|q {quarter} {_YEAR}", f"$1$2 {3 * quarter - 2} 1") for quarter in range(1, 5)),
)
_YEAR_LAST = rf"^(\d\d?) (\d\d?) ({_YEAR}|\d\d)$"
_EXCEL_DAYS = (20_000, 80_000)  # 1954 to 2119
_EXCEL_EPOCH = 25_569  # 1 January 1970
_UNIX_SECONDS = (3e8, 5e9)  # 1979 to 2128
_LEAST_SHARE = 0.8  # of a column's filled cells that must be dates


def as_dates(cells: pl.Series, day_first: bool | None) -> pl.Series:
    """Null where a cell is empty or holds no date. A month, quarter or year stands for its first day."""
    if isinstance(cells.dtype, pl.Date | pl.Datetime):
        return cells.dt.date()
    if cells.dtype.is_nested():
        raise InputError(f"The column {quoted(cells.name)} holds lists, not one date in each row.")
    dates = _counted_from_epoch(cells.cast(pl.Float64, strict=False))
    if dates.null_count() == cells.null_count():
        return dates.alias(cells.name)
    text = cells.cast(pl.String).to_frame().select(_without_usual_clock(pl.first())).to_series()
    text = text.set(dates.is_not_null(), None) if dates.count() else text
    distinct = text.unique(maintain_order=True).drop_nulls()
    distinct = distinct.filter(~says_no_value(distinct) & (distinct != "NaT"))
    found = _written_dates(distinct, day_first)
    dates = dates.fill_null(text.replace_strict(distinct, found, default=None, return_dtype=pl.Date))
    others = distinct.filter(found.is_null())
    unread = int(text.is_in(others.implode()).sum()) if len(others) else 0
    if dates.count() < _LEAST_SHARE * (dates.count() + unread):
        raise InputError(f"{quoted(cells.name)} has no date in {counted(unread, 'cell')}, such as {quoted(others[0])}.")
    return dates.alias(cells.name)


def looks_like_dates(sample: pl.Series, is_named_as_time: bool = False) -> bool:
    """Plain numbers, such as 20260301 or Unix seconds, count only in a column that is named as a time."""
    if isinstance(sample.dtype, pl.Date | pl.Datetime):
        return True
    if not (sample.dtype == pl.String or (sample.dtype.is_numeric() and is_named_as_time)):
        return False
    cells = sample.drop_nulls().head(50).cast(pl.String)
    written = rf"(?i)\d[/.-]\d\d?[/.-]\d|^\s*{_YEAR}[/-]?[qw/-]\d|/{_YEAR}$|{_MONTH}.*\d\d|\d年"
    if 2 * cells.str.contains(r"\d\d" if is_named_as_time else written).sum() <= len(cells):
        return False
    try:
        return as_dates(cells, None).count() > 0
    except InputError as error:
        return isinstance(error, AmbiguousError)


def _without_usual_clock(text: pl.Expr) -> pl.Expr:
    """A quick cut, which leaves few distinct values for the slower rules."""
    is_iso, is_year_last = text.str.contains(r"^\d{4}-\d\d-\d\d[T ]"), text.str.contains(r"^\d+[./-]\d+[./-]\d+ ")
    first_word = text.str.splitn(" ", 2).struct[0]
    return pl.when(is_iso).then(text.str.head(10)).when(is_year_last).then(first_word).otherwise(text).name.keep()


def _counted_from_epoch(numbers: pl.Series) -> pl.Series:
    """Excel's serial numbers, and Unix time in seconds down to nanoseconds. Their sizes tell them apart."""
    if not numbers.count():
        return pl.repeat(None, len(numbers), dtype=pl.Date, eager=True)
    number = pl.first()
    days = [pl.when(number.is_between(*_EXCEL_DAYS)).then(number - _EXCEL_EPOCH)]
    days += [
        pl.when(number.is_between(_UNIX_SECONDS[0] * unit, _UNIX_SECONDS[1] * unit)).then(number // (86_400 * unit))
        for unit in (1, 1e3, 1e6, 1e9)
    ]
    return numbers.to_frame().select(pl.coalesce(days).floor().cast(pl.Int32).cast(pl.Date)).to_series()


def _written_dates(cells: pl.Series, day_first: bool | None) -> pl.Series:
    days = cells.str.to_lowercase().str.replace(_CLOCK, " ")
    distinct = days.unique(maintain_order=True)
    words = distinct.str.replace(r"^(\d+)\.0$", "$1").str.extract_all(r"[0-9]+|[a-z]+").list.join(" ")
    words = words.str.replace_all(_FILLERS, "").str.replace(rf"\b{_MONTH}{_MONTH_ENDING}\b", "$1")
    words = words.str.replace_all(" +", " ").str.strip_chars()
    word = pl.first()
    spelled = pl.coalesce(
        pl.when(word.str.contains(f"^(?:{pattern})$")).then(word.str.replace(f"^(?:{pattern})$", spelling))
        for pattern, spelling in _LAYOUTS
    )
    dates = _parsed(words.to_frame().select(spelled).to_series())
    dates = dates.fill_null((words + " 1").str.to_date("%G w %V %u", strict=False))
    if words.str.contains(_YEAR_LAST).any():
        dates = dates.fill_null(_in_either_order(words, distinct.str.strip_chars(), day_first))
    return days.replace_strict(distinct, dates, return_dtype=pl.Date)


def _parsed(spelled: pl.Series) -> pl.Series:
    """From year, month and day. As in POSIX, 69 to 99 are in the 1900s."""
    full = spelled.str.replace(r"^(69|[7-9]\d) ", "19$1 ").str.replace(r"^(\d\d) ", "20$1 ")
    return full.str.to_date("%Y %m %d", strict=False).fill_null(full.str.to_date("%Y %b %d", strict=False))


def _in_either_order(words: pl.Series, cells: pl.Series, day_first: bool | None) -> pl.Series:
    """One order holds for a whole column, so a single 13/01/2026 settles it."""
    parts = words.str.extract_groups(_YEAR_LAST).struct.unnest()
    first, middle, last = parts[:, :3]
    by_day, by_month = _parsed(last + " " + middle + " " + first), _parsed(last + " " + first + " " + middle)
    by_year = _parsed(first + " " + middle + " " + last)
    is_short = (first + last).str.len_bytes().drop_nulls().eq(4).all()
    if is_short and by_year.count() == first.count() and last.n_unique() > max(12, first.n_unique()):
        return by_year  # 26-03-01: it is the days that vary, not the years
    only_by_day = cells.filter(by_day.is_not_null() & by_month.is_null())
    only_by_month = cells.filter(by_month.is_not_null() & by_day.is_null())
    name = quoted(cells.name)
    if len(only_by_day) and len(only_by_month):
        raise InputError(
            f"{name} has the day first in {quoted(only_by_day[0])} and the month first in {quoted(only_by_month[0])}. "
            "Save its dates in one way, such as 2026-03-01."
        )
    if len(only_by_day) or len(only_by_month):
        if day_first == bool(len(only_by_month)):
            example = quoted((only_by_month if day_first else only_by_day)[0])
            message = f"{example} in {name} cannot have the {'day' if day_first else 'month'} first."
            raise AmbiguousError(message, "day_first", ("true", "false"))
        day_first = bool(len(only_by_day))
    if day_first is None and len(swappable := (by_day != by_month).arg_true()):
        at = swappable[0]
        one, other = (f"{date.day} {date:%B %Y}" for date in (by_day[at], by_month[at]))
        message = f"Is {quoted(cells[at])} in {name} {one} (day first) or {other} (month first)?"
        raise AmbiguousError(message, "day_first", ("true", "false"))
    return by_day if day_first else by_month
