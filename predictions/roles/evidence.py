"""What the first rows say about two columns together, as a check on what their names suggest."""

import math

import numpy as np
import polars as pl

from metrics import sweep
from metrics.arrays import Floats, Mask

from ..columns import Column
from ..confidence import cannot_be_chance
from ..labels import key, match

_ROWS_TO_RULE_OUT = 25  # of each label: with fewer, even a fair model can look like noise
_UNRELATED_BELOW, _RELATED_ABOVE = 3.0, 4.0  # standard errors of ROC AUC from a half


def share_labels(one: Column, other: Column) -> bool:
    return 2 * len(one.labels & other.labels) >= max(len(one.labels), len(other.labels))


def decides(score: Column, labels: Column) -> bool:
    """Whether some threshold on the score gives exactly these labels."""
    if score.file != labels.file:
        return False
    return labels.text.gather(np.argsort(score.numbers)[: len(score.values)]).rle_id().max() == 1


def surely_decides(score: Column, labels: Column) -> bool:
    sides = _sides(score, labels)
    return sides is not None and _is_split(*sides)


def is_related(score: Column, labels: Column) -> bool:
    sides = _sides(score, labels)
    return sides is not None and _distance_from_chance(*sides) > _RELATED_ABOVE


def is_unrelated(score: Column, labels: Column) -> bool:
    """Not the opposite of `is_related`: a few rows show neither."""
    sides = _sides(score, labels)
    if sides is None or min(sides[1].sum(), (~sides[1]).sum()) < _ROWS_TO_RULE_OUT:
        return False
    return _distance_from_chance(*sides) < _UNRELATED_BELOW


def grades(score: Column, truth: Column, predicted: Column) -> bool:
    """Whether it says if the prediction was right, as the probability of the true class does."""
    if not score.file == truth.file == predicted.file or not len(score.values) or score.values.min() >= 0.5:
        return False
    pairs = zip(truth.text.fill_null(""), predicted.text.fill_null(""), strict=True)
    is_right = np.array([key(actual) == match(said, truth.labels) for actual, said in pairs])
    rows = ~np.isnan(score.numbers)
    return _is_split(score.numbers[rows], is_right[rows]) and not decides(score, predicted)


def _sides(score: Column, labels: Column) -> tuple[Floats, Mask] | None:
    """The scores, and which of two labels each row has."""
    if score.file != labels.file or len(labels.labels) != 2:
        return None
    keys = labels.text.replace_strict({text: key(text) for text in labels.text.drop_nulls()}, return_dtype=pl.String)
    counts = keys.drop_nulls().value_counts(sort=True).to_series()
    first, second = ((keys == label).fill_null(False).to_numpy() for label in counts[:2])
    rows = (first | second) & ~np.isnan(score.numbers)
    return (score.numbers[rows], first[rows]) if first[rows].any() and second[rows].any() else None


def _is_split(scores: Floats, side: Mask) -> bool:
    one, other = scores[side], scores[~side]
    return cannot_be_chance(len(one), len(other)) and bool(one.min() > other.max() or other.min() > one.max())


def _distance_from_chance(scores: Floats, side: Mask) -> float:
    spread_by_chance = math.sqrt((len(side) + 1) / (12 * side.sum() * (~side).sum()))
    return abs(sweep(side, scores).roc_auc - 0.5) / spread_by_chance
