"""What some rows say about two columns together, as a check on what their names suggest."""

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.metrics import sweep
from cutline.metrics.arrays import Array, Mask

from ..convert.confidence import cannot_be_chance
from ..join.columns import Column
from ..labels import match

_ROWS_TO_RULE_OUT = 50  # of each label: with fewer, even a fair model can look like noise
_NO_BETTER_THAN_CHANCE = 0.12
POOR, GOOD = 0.2, 0.4  # in skill
_STANDARD_ERRORS = 3
_ROWS_TO_TELL = 6
_MORE_CLASSES = 20  # times those that are predicted


class Skill(NamedTuple):
    size: float = 0.0  # 0 for chance and 1 for perfect: 2 AUC - 1 for a score, informedness for labels
    error: float = math.inf  # its standard error under chance
    fewest: int = 0  # rows, of the two commonest classes

    @property
    def is_real(self) -> bool:
        return self.size > _STANDARD_ERRORS * self.error

    @property
    def is_ruled_out(self) -> bool:
        """Not the opposite of `is_real`: a few rows show neither."""
        return not self.is_real and self.fewest >= _ROWS_TO_RULE_OUT

    @property
    def is_good(self) -> bool:
        return self.is_real and self.size >= GOOD

    @property
    def is_chance(self) -> bool:
        return self.is_ruled_out and self.size < _NO_BETTER_THAN_CHANCE


def lead(score: Column, labels: Column) -> Skill:
    """How well a score parts two labels, whichever way it points."""
    if score.file != labels.file or not labels.has_two_labels:
        return Skill()
    rows = (labels.keys != "") & ~np.isnan(score.numbers)
    is_first = labels.keys[rows] == min(labels.labels)
    first, second = int(is_first.sum()), int((~is_first).sum())
    if not first or not second:
        return Skill()
    size = 2 * abs(sweep(is_first, score.numbers[rows]).roc_auc - 0.5)
    return Skill(size, math.sqrt((first + second + 1) / (3 * first * second)), min(first, second))


def skill(truth: Column, predicted: Column) -> Skill:
    """How much more often each class is predicted in its own rows than in the others, on average over the rows."""
    if truth.file != predicted.file:
        return Skill()
    said = _in_terms_of(predicted, truth)
    rows = (truth.keys != "") & (predicted.keys != "")
    actual, said = truth.keys[rows], said[rows]
    sizes, guesses = Counter(actual), Counter(said)
    if len(sizes) < 2:
        return Skill()
    by_chance = sum(size * guesses[label] for label, size in sizes.items()) / len(actual) ** 2
    room = 1 - sum(size**2 for size in sizes.values()) / len(actual) ** 2
    error = math.sqrt(max(by_chance * (1 - by_chance), room / 2) / len(actual)) / room
    return Skill(float(np.mean(actual == said) - by_chance) / room, error, sizes.most_common(2)[1][1])


def renumbered(truth: Column, predicted: Column) -> tuple[dict[str, str], Skill]:
    """The class that each predicted label mostly goes with in half the rows, and that reading's skill in the rest."""
    is_seen = np.random.default_rng(0).random(len(truth.keys)) < 0.5
    pairs = Counter(zip(predicted.keys[is_seen], truth.keys[is_seen], strict=True))
    meanings = {said: meant for (said, meant), _ in reversed(pairs.most_common()) if said and meant}
    unseen = pl.Series([meanings.get(said) for said in predicted.keys[~is_seen]], dtype=pl.String)
    found = skill(replace(truth, cells=truth.cells.filter(~is_seen)), replace(predicted, cells=unseen))
    return dict(sorted(meanings.items())), found


def agreement(truth: Column, predicted: Column) -> float:
    return float(_is_right(truth, predicted).mean()) if truth.file == predicted.file else 0.0


def _in_terms_of(predicted: Column, truth: Column) -> Array:
    labels, places = np.unique(predicted.keys, return_inverse=True)
    return np.array([match(label, truth.labels) or label for label in labels], dtype=object)[places]


def _is_right(truth: Column, predicted: Column) -> Mask:
    return np.asarray(truth.keys == _in_terms_of(predicted, truth))


def marks_agreement(mark: Column, truth: Column, predicted: Column) -> bool:
    """Whether it says in every row that the two agree, or in every row that they differ."""
    if not mark.file == truth.file == predicted.file or not 0 < len(mark.labels) <= 2:
        return False
    if truth.is_numeric and truth.text.n_unique() > _MORE_CLASSES * max(2, len(predicted.labels)):  # a feature
        return False
    rows = (mark.keys != "") & (truth.keys != "") & (predicted.keys != "")
    if rows.sum() < _ROWS_TO_TELL or not (is_right := _is_right(truth, predicted)[rows]).any():
        return False
    is_marked = mark.keys[rows] == min(mark.labels)
    return bool((is_marked == is_right).all() or (is_marked != is_right).all())


def is_recoding(one: Column, other: Column) -> bool:
    """The same classes under other names."""
    if one.file != other.file or len(one.labels) != len(other.labels):
        return False
    return len(set(zip(one.keys, other.keys, strict=True))) == len(set(one.keys))


def share_labels(one: Column, other: Column) -> bool:
    return 2 * len(one.labels & other.labels) >= max(len(one.labels), len(other.labels))


def fit(truth: Column, output: Column) -> Skill:
    """Of a score or of predicted labels."""
    return lead(output, truth) if output.is_fractional else skill(truth, output)


def surely_decides(score: Column, labels: Column) -> bool:
    if not score.is_fractional or not labels.has_two_labels or not decides(score, labels):
        return False
    first = int((labels.keys == min(labels.labels)).sum())
    return cannot_be_chance(first, len(labels.keys) - first)


def decides(score: Column, labels: Column) -> bool:
    """Whether some threshold on the score gives exactly these labels."""
    if score.file != labels.file:
        return False
    return labels.text.gather(np.argsort(score.numbers)[: len(score.values)]).rle_id().max() == 1


def grades(score: Column, truth: Column, predicted: Column) -> bool:
    """Whether it says if the prediction was right, as the probability of the true class does."""
    if not score.file == truth.file == predicted.file or not score.is_probability:
        return False
    if score.is_fractional and len(truth.labels) > 2:  # a confidence under a half is often wrong
        return False
    is_right = _is_right(truth, predicted)
    right, wrong = (score.numbers[rows & ~np.isnan(score.numbers)] for rows in (is_right, ~is_right))
    is_split = cannot_be_chance(len(right), len(wrong)) and wrong.max() <= 0.5 <= right.min() and wrong.min() < 0.5
    return bool(is_split) and not decides(score, predicted) and len(predicted.labels) > 1
