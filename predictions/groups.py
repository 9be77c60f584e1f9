"""A column as groups: its labels in natural order, or quantile bands of its numbers."""

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from . import conventions as known
from .columns import Column
from .errors import quoted
from .formats.numbers import loose_numbers
from .formats.requests import Form, Request
from .labels import code_type, key, natural_order, recode, spellings
from .limits import MAX_GROUPS
from .model import Categories
from .names import is_called, mentions

MISSING_GROUP = "(missing)"
BANDS = 4
_MANY_VALUES = 20
_CODE_WORDS = known.ID_WORDS | known.GROUP_NAMES | {"code", "site", "store", "branch", "zip", "number", "no"}


def is_continuous(column: Column) -> bool:
    return column.is_fractional and len(np.unique(column.values)) > _MANY_VALUES


def as_groups(wanted: Request, cells: pl.Series) -> Categories:
    if wanted.form == Form.NUMBER:
        return _bands(cells.to_numpy())
    spelled = spellings(cells)
    names = {label: name for label, name in spelled.names().items() if label not in known.MISSING | {"nan", "null"}}
    if len(names) > _MANY_VALUES and _are_amounts(wanted.column, names):
        return _bands(loose_numbers(pl.Series(spelled.texts)).to_numpy()[spelled.codes])
    if len(names) > MAX_GROUPS:
        raise InputError(f"{quoted(wanted.column)} has {len(names):,} groups; the limit is {MAX_GROUPS:,}.")
    ordered = natural_order(names.values())
    places = {key(name): place for place, name in enumerate(ordered)}
    return _with_missing(
        ordered, recode(spelled.codes, [places.get(key(text), len(ordered)) for text in spelled.texts])
    )


def _are_amounts(column: str, names: dict[str, str]) -> bool:
    """Rather than codes, such as store numbers."""
    texts = pl.Series(
        [label for label in names if label not in known.MISSING_OR_CLASS | known.MISSING_BESIDE_TWO_CLASSES]
    )
    is_code = mentions(column, _CODE_WORDS) or is_called(column, known.MODEL_NAMES) or texts.str.contains(r"^0\d").any()
    return not is_code and not loose_numbers(texts).has_nulls()


def _bands(values: Array) -> Categories:
    is_known = np.isfinite(values)
    present = values[is_known]
    if not len(present):
        return _with_missing([], np.zeros(len(values), dtype=np.int8))
    tops = np.unique(np.quantile(present, np.arange(1, BANDS + 1) / BANDS, method="inverted_cdf"))
    bottoms = [present.min(), *(present[present > top].min() for top in tops[:-1])]
    shown = _short_but_distinct([*bottoms, *tops])
    names = [
        shown[low] if low == top else f"{shown[low]} to {shown[top]}" for low, top in zip(bottoms, tops, strict=True)
    ]
    return _with_missing(names, np.where(is_known, np.searchsorted(tops, values), len(tops)))


def _short_but_distinct(edges: list[float]) -> dict[float, str]:
    for digits in range(4, 18):
        shown = {
            edge: str(int(edge))
            if edge % 1 == 0
            else np.format_float_positional(edge, digits, fractional=False, trim="-")
            for edge in edges
        }
        if len(set(shown.values())) == len(shown):
            break
    return shown


def _with_missing(names: list[str], codes: Array) -> Categories:
    if codes.max() == len(names):
        names = [*names, MISSING_GROUP]
    return Categories(tuple(names), codes.astype(code_type(len(names)), copy=False))
