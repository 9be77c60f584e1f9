"""A column as groups: its labels in natural order, quantile bands of its numbers, or periods of its dates."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.metrics.curves.decimals import as_written

from . import conventions as known
from .errors import quoted
from .join.cells import compacted, typed
from .labels import code_type, key, natural_order, recode, spellings
from .limits import MAX_GROUPS
from .model import Categories
from .names import is_called, mentions

MISSING_GROUP = "(missing)"
BANDS = 4
MANY_VALUES = 20
_MANY_PERIODS = 24
_CODE_WORDS = known.ID_WORDS | known.GROUP_NAMES | {"code", "site", "store", "branch", "zip", "number", "no"}
_PERIODS = (("1w", "%G-W%V"), ("1mo", "%Y-%m"), ("1q", "%Y-Q%q"), ("1y", "%Y"))


def as_groups(cells: pl.Series) -> Categories:
    """For a band, `bounds` has its lowest and highest value; for a period, its first and last day from 1970."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Object):
        raise InputError(f"{quoted(cells.name)} does not hold one label in each row, so it cannot form groups.")
    if cells.dtype == pl.Duration:
        cells = cells.dt.to_string("polars")
    cells = compacted(cells)  # so that text is hashed once
    if _has_many_values(cells):
        values = typed(cells.cast(pl.String)) if isinstance(cells.dtype, pl.String | pl.Categorical) else cells
        if isinstance(values.dtype, pl.Date | pl.Datetime):
            return _periods(values.dt.date())
        if values.dtype.is_numeric() and not are_codes(values):
            return _bands(values.to_numpy())
    return as_categories(cells)


def as_categories(cells: pl.Series) -> Categories:
    """Each label by itself, however many there are."""
    if _has_many_values(cells) and cells.n_unique() > 2 * MAX_GROUPS:  # before any is looked at singly
        raise _too_many(cells.name, cells.n_unique())
    spelled = spellings(cells)
    names = [name for label, name in spelled.names().items() if label not in known.MISSING | {"nan", "null"}]
    if len(names) > MAX_GROUPS:
        raise _too_many(cells.name, len(names))
    ordered = natural_order(names)
    places = {key(name): place for place, name in enumerate(ordered)}
    return _with_missing(ordered, recode(spelled.codes, [places.get(key(text), len(places)) for text in spelled.texts]))


def _too_many(column: str, count: int) -> InputError:
    return InputError(f"{quoted(column)} has {count:,} groups; the limit is {MAX_GROUPS:,}.")


def _has_many_values(cells: pl.Series) -> bool:
    if isinstance(cells.dtype, pl.Categorical) and len(cells.dtype.categories.to_series()) <= MANY_VALUES:
        return False
    return any(part.drop_nulls().n_unique() > MANY_VALUES for part in (cells.head(1000), cells))


def are_codes(numbers: pl.Series) -> bool:
    """Such as store numbers, which are not amounts."""
    is_named = mentions(numbers.name, _CODE_WORDS) or is_called(numbers.name, known.MODEL_NAMES)
    return is_named and not (numbers.dtype.is_float() and (numbers % 1 > 0).any())


def _periods(dates: pl.Series) -> Categories:
    days = dates.drop_nulls().unique().sort()
    for length, pattern in (("1d", "%F"), *_PERIODS):  # noqa: B007 (the last one tried is the one used)
        if (starts := days.dt.truncate(length).unique(maintain_order=True)).len() <= _MANY_PERIODS:
            break
    names = starts.dt.to_string(pattern).to_list()
    firsts, lasts = starts.to_physical().to_numpy(), starts.dt.offset_by(length).to_physical().to_numpy() - 1
    codes = np.searchsorted(lasts, dates.to_physical().fill_null(lasts[-1] + 1).to_numpy())
    return _with_missing(names, codes, list(zip(firsts.tolist(), lasts.tolist(), strict=True)))


def _bands(values: Array) -> Categories:
    is_known = np.isfinite(values)
    present = values if is_known.all() else values[is_known]
    tops = np.unique(np.quantile(present, np.arange(1, BANDS + 1) / BANDS, method="inverted_cdf"))
    bottoms = [present.min(), *(present[present > top].min() for top in tops[:-1])]
    edges = list(zip(bottoms, tops, strict=True))
    shown = _short_but_distinct([*bottoms, *tops])
    names = [shown[low] if low == top else f"{shown[low]} to {shown[top]}" for low, top in edges]
    codes = np.where(is_known, np.searchsorted(tops, values), len(tops))
    return _with_missing(names, codes, [(as_written(low), as_written(top)) for low, top in edges])


def _short_but_distinct(edges: list[float]) -> dict[float, str]:
    def short(edge: float, digits: int) -> str:
        return str(int(edge)) if edge % 1 == 0 else np.format_float_positional(edge, digits, fractional=False, trim="-")

    for digits in range(4, 18):
        shown = {edge: short(edge, digits) for edge in edges}
        if len(set(shown.values())) == len(shown):
            break
    return shown


def _with_missing(names: list[str], codes: Array, bounds: Sequence[tuple[float, float]] = ()) -> Categories:
    by_name = dict(zip(names, bounds, strict=False))
    if codes.max(initial=-1) == len(names):
        names = [*names, MISSING_GROUP]
    return Categories(tuple(names), codes.astype(code_type(len(names)), copy=False), by_name)
