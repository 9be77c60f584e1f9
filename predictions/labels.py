"""When two spellings are the same label, and a column of labels as small integers."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

import numpy as np
import polars as pl
from natsort import natsort_keygen

from cutline.metrics.arrays import Array

from . import conventions as known

_WHOLE = re.compile(r"[+-]?(0|[1-9]\d*)([.,]0*)?|[+-]?\d([.,]\d+)?[eE][+-]\d{1,2}")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_LIST = re.compile(r"\s*(?:\w+\()?[\[({](.*?)[\])}]+\s*", re.DOTALL)
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^,;\s][^,;]*""")
_EMPTY_SETS = known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS | {"set()"}
SEPARATOR = "[,;|]"  # between the labels of a set
_BLOCK = 1 << 18  # NumPy widens indexes to 64 bits, so long columns are taken in blocks
_natural = natsort_keygen()


@lru_cache(maxsize=65536)
def tidy(label: str) -> str:
    """As it is shown: `1` for `1.0`, `true` for `TRUE`, and no stray spaces."""
    text = " ".join(unicodedata.normalize("NFC", label).replace("\ufeff", "").replace("\u200b", "").split())
    if wrapped := re.fullmatch(known.WRAPPED_LABEL, text):
        text = wrapped[wrapped.lastindex or 0]
    if _WHOLE.fullmatch(number := text.replace("−", "-")):
        value = Decimal(number.replace(",", "."))
        return str(int(value)) if value == value.to_integral_value() and len(text) < 100 else text
    return text.lower() if text.lower() in ("true", "false") else text


@lru_cache(maxsize=65536)
def key(label: str) -> str:
    return tidy(unicodedata.normalize("NFKC", label)).casefold()


def is_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def is_fraction(label: str) -> bool:
    return is_number(label) and float(label.replace(",", ".")) % 1 > 0


def polarity(label: str) -> bool | None:
    return True if key(label) in known.YES else False if key(label) in known.NO else None


def match(label: str, keys: Collection[str]) -> str | None:
    """The key that a label from elsewhere stands for: itself, or `1` for `TRUE` where the classes are 0 and 1."""
    for spelling in (key(label), re.sub(f"^{known.LABEL_PREFIX}", "", key(label))):
        if spelling in keys:
            return spelling
    side = polarity(spelling)
    if side is None or len(keys) > 2:
        return None
    if any(polarity(other) is None for other in keys):
        return None
    alike = [other for other in keys if polarity(other) == side]
    return alike[0] if len(alike) == 1 else None


def natural_order(names: Iterable[str]) -> list[str]:
    def place(name: str) -> tuple[object, ...]:
        if is_number(name):
            return 0, float(name.replace(",", ".")), name
        return 1, _natural(name.casefold()), name

    return sorted(names, key=place)


def without_numbering(labels: Sequence[str]) -> list[str]:
    """`good` for `2:good`, where every label is numbered so."""
    present = {label for label in labels if key(label) not in known.MISSING | known.MISSING_BESIDE_TWO_CLASSES}
    found = {label: hit for label in present if (hit := re.fullmatch(known.NUMBERED_LABEL, label.strip()))}
    numbers, names = ({hit[part] for hit in found.values()} for part in (1, 2))
    if len(found) == len(present) == len(numbers) == len(names):
        return [found[label][2] if label in found else label for label in labels]
    return list(labels)


def as_set(cell: str, separator: str = SEPARATOR) -> tuple[str, ...]:
    """The items of `a,b`, `a | b`, `['a', 'b']` or `[0 1 1]`."""
    if key(cell) in _EMPTY_SETS:
        return ()
    listed = _LIST.fullmatch(cell)
    items = _ITEM.findall(listed[1]) if listed else re.split(separator, cell)
    if len(items) == 1 and all(map(is_number, items[0].split())):
        items = items[0].split()
    return tuple(filter(None, (tidy(item.strip().strip("'\"")) for item in items)))


def cells_as_text(cells: pl.Series) -> pl.Series:
    """A list is written as Python would."""
    if not isinstance(cells.dtype, pl.List):
        return cells
    return ('["' + cells.cast(pl.List(pl.String)).list.join('","') + '"]').alias(cells.name)


def code_type(count: int) -> np.dtype[np.signedinteger]:
    return np.min_scalar_type(-max(count, 1))


def recode(codes: Array, new_codes: Sequence[int]) -> Array:
    lookup = np.array(new_codes, dtype=code_type(max(new_codes, default=0) + 1))
    result = np.empty(len(codes), dtype=lookup.dtype)
    for start in range(0, len(codes), _BLOCK):
        lookup.take(codes[start : start + _BLOCK], out=result[start : start + _BLOCK], mode="wrap")
    return result


def tally(codes: Array, size: int) -> Array:
    if size <= 4:
        return np.array([np.count_nonzero(codes == code) for code in range(size)])
    blocks = (np.bincount(codes[start : start + _BLOCK], minlength=size) for start in range(0, len(codes), _BLOCK))
    return sum(blocks, np.zeros(size, dtype=np.int64))


@dataclass(frozen=True, eq=False)
class Spellings:
    """A column as its distinct texts. An empty cell is the text ""."""

    texts: list[str]
    codes: Array

    def names(self, among: Array | None = None) -> dict[str, str]:
        """For the key of each label that occurs, its commonest spelling."""
        counts = tally(self.codes if among is None else self.codes[among], len(self.texts))
        totals: dict[str, int] = {}
        for text, count in zip(self.texts, counts, strict=True):
            totals[tidy(text)] = totals.get(tidy(text), 0) + int(count)
        return {key(name): name for name in sorted(totals, key=lambda name: (totals[name], name)) if totals[name]}


def spellings(column: pl.Series) -> Spellings:
    if column.dtype.is_integer() or column.dtype == pl.Boolean:
        values = column.unique().drop_nulls().sort()
        if len(values) and 0 <= int(values[0]) <= int(values[-1]) < 127:  # the usual case needs no hashing
            texts = pl.int_range(int(values[-1]) + 1, eager=True).cast(column.dtype).cast(pl.String).to_list()
            return Spellings([*texts, ""], column.cast(pl.Int8).fill_null(len(texts)).to_numpy())
    if column.dtype.is_numeric():
        values = column.unique().drop_nulls()
        places = column.replace_strict(values, pl.int_range(len(values), eager=True), return_dtype=pl.UInt32)
        texts = values.cast(pl.String).to_list()
    else:
        if not isinstance(column.dtype, pl.Categorical):
            column = column.cast(pl.String).cast(fresh_categories())
        assert isinstance(column.dtype, pl.Categorical)
        places, texts = column.to_physical(), column.dtype.categories.to_series().fill_null("").to_list()
    narrow = pl.Int8 if len(texts) < 127 else pl.Int32
    return Spellings([*texts, ""], places.cast(narrow).fill_null(len(texts)).to_numpy())


def fresh_categories() -> pl.Categorical:
    """Polars otherwise shares one list of categories among all the files that the process has read."""
    return pl.Categorical(pl.Categories.random())
