"""What some rows say about columns together."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutline.metrics import sweep
from cutline.metrics.arrays import Array, Mask

from ..convert.confidence import cannot_be_chance
from ..join.columns import Column
from ..labels import match, polarity

ENOUGH_ROWS = 50  # of each class: with fewer, even a fair model can look like noise
SOME_ROWS = 20  # with fewer, columns agree by luck
_ROWS_TO_MARK = 6
_STANDARD_ERRORS = 3


class Spread(Column):
    """A column's cells from all through the data, and not its first ones."""


class Skill(NamedTuple):
    size: float = 0.0  # 0 for chance and 1 for perfect: 2 AUC - 1 for a score, informedness for labels
    error: float = math.inf  # its standard error under chance
    fewest: int = 0  # rows, of the two commonest classes

    @property
    def is_real(self) -> bool:
        return self.size > _STANDARD_ERRORS * self.error

    @property
    def is_chance(self) -> bool:
        """Not the opposite of `is_real`: a few rows show neither."""
        return not self.is_real and self.fewest >= ENOUGH_ROWS and self.size < 0.2

    @property
    def is_good(self) -> bool:
        return self.is_real and self.size >= 0.4


def are_aligned(*columns: Column) -> bool:
    """Whether their cells are of the same cases. The first rows of two files are not."""
    return len({None if isinstance(column, Spread) else column.file for column in columns}) == 1


def lead(score: Column, labels: Column, label: str | None = None) -> Skill:
    """How much higher the score is for one label. With no label given, whichever way it parts two."""
    if not are_aligned(score, labels) or not (label or labels.has_two_labels):
        return Skill()
    rows = (labels.keys != "") & ~np.isnan(score.numbers)
    has_it = labels.keys[rows] == (label or min(labels.labels))
    ours, others = int(has_it.sum()), int((~has_it).sum())
    if not ours or not others:
        return Skill()
    size = 2 * sweep(has_it, score.numbers[rows]).roc_auc - 1
    return Skill(size if label else abs(size), math.sqrt((ours + others + 1) / (3 * ours * others)), min(ours, others))


def positive_label(labels: Column) -> str | None:
    return next((label for label in labels.labels if polarity(label)), None) if labels.has_two_labels else None


def skill(truth: Column, predicted: Column) -> Skill:
    if not are_aligned(truth, predicted):
        return Skill()
    rows = (truth.keys != "") & (predicted.keys != "")
    return informedness(truth.keys[rows], _in_terms_of(predicted, truth)[rows])


def informedness(actual: Array, said: Array) -> Skill:
    """How much more often each class is predicted in its own rows than in the others, on average over the rows."""
    sizes, guesses = Counter(actual.tolist()), Counter(said.tolist())
    if len(sizes) < 2:
        return Skill()
    by_chance = sum(size * guesses[label] for label, size in sizes.items()) / len(actual) ** 2
    room = 1 - sum(size**2 for size in sizes.values()) / len(actual) ** 2
    error = math.sqrt(max(by_chance * (1 - by_chance), room / 2) / len(actual)) / room
    return Skill(float(np.mean(actual == said) - by_chance) / room, error, sizes.most_common(2)[1][1])


def _in_terms_of(predicted: Column, truth: Column) -> Array:
    meant = {label: match(label, truth.labels) or label for label in predicted.labels}
    return np.array([meant.get(label, "") for label in predicted.keys], dtype=object)


def is_right(truth: Column, predicted: Column) -> Mask:
    return np.asarray(truth.keys == _in_terms_of(predicted, truth))


def marks_agreement(mark: Column, truth: Column, predicted: Column) -> bool:
    """Whether it says in every row that the two agree, or in every row that they differ."""
    if not are_aligned(mark, truth, predicted) or mark.is_fractional or not 0 < len(mark.labels) <= 2:
        return False
    if not any(match(label, truth.labels) for label in predicted.labels):
        return False
    rows = (mark.keys != "") & (truth.keys != "") & (predicted.keys != "")
    if rows.sum() < _ROWS_TO_MARK or not (agree := is_right(truth, predicted)[rows]).any():
        return False
    is_marked = mark.keys[rows] == min(mark.labels)
    return bool((is_marked == agree).all() or (is_marked != agree).all())


def is_recoding(one: Column, other: Column) -> bool:
    """The same classes, perhaps under other names."""
    if not are_aligned(one, other) or len(one.labels) != len(other.labels):
        return False
    return len(set(zip(one.keys, other.keys, strict=True))) == len(set(one.keys))


def share_labels(one: Column, other: Column) -> bool:
    return 2 * len(one.labels & other.labels) >= max(len(one.labels), len(other.labels), 1)


def decides(score: Column, labels: Column) -> bool:
    """Whether some threshold on the score gives exactly these labels."""
    if not are_aligned(score, labels):
        return False
    return labels.text.gather(np.argsort(score.numbers)[: len(score.values)]).drop_nulls().rle_id().max() == 1


def surely_decides(score: Column, labels: Column) -> bool:
    if not labels.has_two_labels or not decides(score, labels):
        return False
    first = int((labels.keys == min(labels.labels)).sum())
    return cannot_be_chance(first, len(labels.keys) - first)


def restates(other: Column, score: Column) -> bool:
    """As a score's logit, percentile or decile does, or the confidence that comes of it."""
    if not are_aligned(score, other):
        return False
    both = ~np.isnan(score.numbers + other.numbers)
    ours, theirs = score.numbers[both], other.numbers[both]
    is_in_order = (np.diff(theirs[np.lexsort((theirs, ours))]) >= 0).all()
    return bool(is_in_order or np.allclose(theirs, np.maximum(ours, 1 - ours), atol=0.006))


def add_up(columns: Sequence[Column]) -> bool:
    """To 1 or to 100, allowing for rounding."""
    if len(columns) < 2 or not are_aligned(*columns):
        return False
    totals = np.sum([column.numbers for column in columns], axis=0)
    totals = totals[~np.isnan(totals)]
    return bool(len(totals)) and any(np.mean(np.abs(totals / whole - 1) < 0.021) > 0.95 for whole in (1, 100))
