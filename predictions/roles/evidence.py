"""What the first rows say about two columns together, as a check on what their names suggest."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.metrics import sweep
from cutline.metrics.arrays import Floats, Mask

from ..columns import Column
from ..confidence import cannot_be_chance
from ..labels import key, match

_ROWS_TO_RULE_OUT = 50  # of each label: with fewer, even a fair model can look like noise
_NO_BETTER_THAN_CHANCE = 0.06  # of ROC AUC from a half
_STANDARD_ERRORS = 3


class _Lead(NamedTuple):
    size: float  # of ROC AUC from a half
    is_real: bool  # more than noise is likely to have
    is_ruled_out: bool


def share_labels(one: Column, other: Column) -> bool:
    return 2 * len(one.labels & other.labels) >= max(len(one.labels), len(other.labels))


def decides(score: Column, labels: Column) -> bool:
    """Whether some threshold on the score gives exactly these labels."""
    if score.file != labels.file:
        return False
    return labels.text.gather(np.argsort(score.numbers)[: len(score.values)]).rle_id().max() == 1


def surely_decides(score: Column, labels: Column) -> bool:
    sides = _sides(score, labels)
    if sides is None:
        return False
    _, is_first = sides
    return cannot_be_chance(int(is_first.sum()), int((~is_first).sum())) and decides(score, labels)


def is_related(score: Column, labels: Column) -> bool:
    lead = _lead(score, labels)
    return lead is not None and lead.is_real


def shows_no_lead(score: Column, labels: Column) -> bool:
    """Not the opposite of `is_related`: a few rows show neither."""
    lead = _lead(score, labels)
    return lead is not None and lead.is_ruled_out


def is_unrelated(score: Column, labels: Column) -> bool:
    lead = _lead(score, labels)
    return lead is not None and lead.is_ruled_out and lead.size < _NO_BETTER_THAN_CHANCE


def grades(score: Column, truth: Column, predicted: Column) -> bool:
    """Whether it says if the prediction was right, as the probability of the true class does."""
    if not score.file == truth.file == predicted.file or not score.is_probability:
        return False
    if score.is_fractional and len(truth.labels) > 2:  # a confidence under a half is often wrong
        return False
    pairs = zip(truth.text.fill_null(""), predicted.text.fill_null(""), strict=True)
    is_right = np.array([key(actual) == match(said, truth.labels) for actual, said in pairs])
    right, wrong = (score.numbers[rows & ~np.isnan(score.numbers)] for rows in (is_right, ~is_right))
    is_split = cannot_be_chance(len(right), len(wrong)) and wrong.max() <= 0.5 <= right.min() and wrong.min() < 0.5
    return bool(is_split) and not decides(score, predicted) and len(predicted.labels) > 1


def _sides(score: Column, labels: Column) -> tuple[Floats, Mask] | None:
    """The scores, and which of two labels each row has."""
    if score.file != labels.file or len(labels.labels) != 2:
        return None
    keys = labels.text.replace_strict({text: key(text) for text in labels.text.drop_nulls()}, return_dtype=pl.String)
    counts = keys.drop_nulls().value_counts(sort=True).to_series()
    first, second = ((keys == label).fill_null(False).to_numpy() for label in counts[:2])
    rows = (first | second) & ~np.isnan(score.numbers)
    return (score.numbers[rows], first[rows]) if first[rows].any() and second[rows].any() else None


def _lead(score: Column, labels: Column) -> _Lead | None:
    sides = _sides(score, labels)
    if sides is None:
        return None
    scores, is_first = sides
    first, second = int(is_first.sum()), int((~is_first).sum())
    size = abs(sweep(is_first, scores).roc_auc - 0.5)
    is_real = size > _STANDARD_ERRORS * math.sqrt((first + second + 1) / (12 * first * second))
    return _Lead(size, is_real, is_ruled_out=not is_real and min(first, second) >= _ROWS_TO_RULE_OUT)
