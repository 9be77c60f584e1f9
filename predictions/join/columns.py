"""What a column's first cells show about it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array, Floats

from .. import conventions as known
from ..formats import vectors
from ..formats.numbers import loose_numbers, says_no_value
from ..labels import SEPARATOR, as_set, cells_as_text, is_fraction, key, polarity, without_numbering
from ..names import NUMBER_WORDS, is_called, mentions

_NO_LABEL = known.MISSING | known.MISSING_BESIDE_TWO_CLASSES


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # as the user sees it
    own_name: str  # in its file
    file: int
    cells: pl.Series

    @cached_property
    def text(self) -> pl.Series:
        if self.cells.dtype.is_nested() or self.cells.dtype in (pl.Binary, pl.Duration, pl.Object):
            return pl.Series([None] * len(self.cells), dtype=pl.String)
        return self.cells.cast(pl.String)

    @cached_property
    def first(self) -> str:
        """Its first cell that is filled, for a quick look before a slow one."""
        return str(self.text.first() or self.text.filter(self.text != "").first() or "")

    @cached_property
    def _plain(self) -> pl.Series:
        """The cells that are written as programs write numbers."""
        return (self.cells if self.cells.dtype.is_numeric() else self.text).cast(pl.Float64, strict=False)

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is not a number."""
        values = self._plain if self._plain.null_count() == self.cells.null_count() else loose_numbers(self.text)
        return np.where(np.isfinite(array := values.to_numpy()), array, np.nan)

    @cached_property
    def values(self) -> Floats:
        return self.numbers[~np.isnan(self.numbers)]

    @cached_property
    def filled(self) -> int:
        return len(self.values) if len(self.values) == len(self.cells) else int((~says_no_value(self.text)).sum())

    @property
    def is_numeric(self) -> bool:
        return len(self.values) > 0 and 2 * len(self.values) > self.filled

    @property
    def is_empty(self) -> bool:
        return not self.filled and not self.is_vector

    @cached_property
    def is_fractional(self) -> bool:
        return self.is_numeric and bool((self.values != np.floor(self.values)).any())

    @cached_property
    def is_probability(self) -> bool:
        return self.is_numeric and bool(((self.values >= 0) & (self.values <= 1)).all())

    @property
    def is_constant(self) -> bool:
        return self.text.drop_nulls().n_unique() == 1

    @cached_property
    def is_running(self) -> bool:
        return len(self.values) > 2 and bool((np.diff(self.values) == 1).all())

    @property
    def is_unnamed(self) -> bool:
        return self.own_name.lower().startswith(("column ", "unnamed"))

    @property
    def is_row_number(self) -> bool:
        """An index says only where a row stood when its file was saved."""
        return (self.is_unnamed or is_called(self.own_name, known.INDEX_NAMES)) and self.is_running

    @cached_property
    def is_unique(self) -> bool:
        return 0 < len(filled := self.text.drop_nulls()) == filled.n_unique()

    @cached_property
    def labels(self) -> frozenset[str]:
        texts = without_numbering(self.text.drop_nulls().unique().to_list())
        return frozenset(map(key, texts)) - _NO_LABEL

    @cached_property
    def keys(self) -> Array:
        """Each cell's label, or "" where it has none."""
        texts = self.text.drop_nulls().unique().to_list()
        plain = zip(texts, without_numbering(texts), strict=True)
        keys = {text: key(label) for text, label in plain if key(label) in self.labels}
        return np.array([keys.get(text, "") for text in self.text.to_list()], dtype=object)

    @cached_property
    def has_two_labels(self) -> bool:
        return self.text.n_unique() <= 10 and len(self.labels) == 2

    @cached_property
    def likeliest(self) -> "Column":
        """The class that a vector or a probability favours, as its number."""
        places = (
            self._lists.list.arg_max()
            if self.is_vector
            else pl.Series(self.numbers.round()).cast(pl.Int8, strict=False)
        )
        return replace(self, cells=places)

    @property
    def adds_up_to_one(self) -> bool:
        """For a vector."""
        return bool(((self._lists.list.sum() - 1).abs() < 0.021).all() and (self._lists.list.min() >= 0).all())

    @cached_property
    def _lists(self) -> pl.Series:
        return self.cells.to_frame().select(vectors.number_list(pl.first(), self.cells.dtype)).to_series()

    @cached_property
    def is_list(self) -> bool:
        if self.cells.dtype != pl.String:
            return isinstance(self.cells.dtype, pl.List)
        if not self._plain.has_nulls():
            return False
        lists = self.cells.str.contains(vectors.IS_VECTOR).sum()
        if not lists or 2 * lists <= self.filled:
            return False
        return mentions(self.name, NUMBER_WORDS) or not self.cells.str.contains(f"^{known.WRAPPED_LABEL}$").all()

    @cached_property
    def is_vector(self) -> bool:
        if not self.is_list or (isinstance(self.cells.dtype, pl.List) and self.cells.dtype.inner.is_nested()):
            return False
        items = replace(self, cells=self.cells.head(50))._lists.drop_nulls().explode()
        return 2 * items.null_count() < len(items)

    @cached_property
    def sets(self) -> list[tuple[str, ...]]:
        """The items of each distinct cell."""
        is_flat = isinstance(self.cells.dtype, pl.List) and not self.cells.dtype.inner.is_nested()
        texts = cells_as_text(self.cells) if is_flat else self.text
        return [as_set(text, self.separator or SEPARATOR) for text in texts.drop_nulls().unique(maintain_order=True)]

    @cached_property
    def holds_indicators(self) -> bool:
        """Such as [0, 1, 1], with a place for each label."""
        is_vector = self.is_list or bool(re.fullmatch(r"[01]([ ;|][01])+|[01](,[01]){2,}", self.first))
        filled = [items for items in self.sets if items] if is_vector else []
        widths = set(map(len, filled))
        return len(widths) == 1 and widths != {1} and all(polarity(item) is not None for row in filled for item in row)

    @cached_property
    def holds_sets(self) -> bool:
        return (
            not any(is_fraction(item) for items in self.sets for item in items)
            if self.is_list
            else bool(self.separator)
        )

    @cached_property
    def separator(self) -> str:
        """The pattern between labels that turn up in varied company. The parts of `Portland, OR` do not."""
        texts = self.text.drop_nulls().unique()
        is_decimal = self.is_fractional and not texts.str.contains(",.*,").any()
        for pattern in () if self.is_list or is_decimal else (SEPARATOR, r"\+", r"\s"):
            if texts.str.contains(pattern).any() and _mix(texts.to_list(), pattern):
                return pattern
        return ""

    @cached_property
    def set_labels(self) -> list[str]:
        if self.holds_indicators:
            return [str(place) for place in range(max(map(len, self.sets)))]
        return list({key(item): item for items in self.sets for item in items}.values())

    @property
    def may_be_labels(self) -> bool:
        if self.is_fractional or self.is_list or self.cells.dtype.is_temporal():
            return False
        return self.is_numeric or bool(self.labels)  # the first is far quicker to tell


def _mix(texts: list[str], separator: str) -> bool:
    """Spaces also part the words of `very good`, so for them each word must stand alone too, or mix very freely."""
    sets = {frozenset(map(key, as_set(text, separator))) for text in texts} - {frozenset()}
    uses = Counter(item for items in sets for item in items)
    several = [items for items in sets if len(items) > 1]
    mixed = [items for items in several if all(uses[item] > 1 for item in items)]
    if len(set(map(len, sets))) < 2 or not 0 < len(several) <= 2 * len(mixed):
        return False
    stand_alone = len(several) > 1 and all(frozenset([item]) in sets for item in uses)
    return separator == SEPARATOR or stand_alone or len(sets) > 3 * len(uses)
