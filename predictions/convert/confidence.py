"""How a lone score relates to the file's own predicted labels."""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Mask
from cutline.metrics.curves.decimals import as_written, shortest_between

from .. import conventions as known
from ..errors import AmbiguousError, quoted
from ..model import Model, ScoreColumn
from ..names import is_called, mentions, own_words

_TOO_MANY_FOR_CHANCE = 1000


def _span(values: Array, rows: Mask) -> tuple[float, float]:
    """Empty, with its ends crossed, where there are no rows."""
    chosen = values.compress(rows)
    lowest, highest = np.fmin.reduce(chosen, initial=np.inf), np.fmax.reduce(chosen, initial=-np.inf)
    return as_written(lowest), as_written(highest)


def is_confidence(score: ScoreColumn, predicted: Array, class_count: int) -> bool:
    """A score splits the predicted labels at a threshold. Confidence does so only once it is converted."""
    is_named = is_called(score.column.partition(" (")[0], known.CONFIDENCE_NAMES)
    lowest, highest = np.fmin.reduce(score.values), np.fmax.reduce(score.values)
    if np.isnan(lowest):
        return False
    if class_count > 2:
        is_named |= mentions(score.column, known.CONFIDENCE_NAMES) and not own_words(score.column)
        return bool(lowest >= 0 and highest <= 100 and (is_named or lowest >= 0.99 / class_count))
    whole = 100 if lowest >= 50 else 1
    if lowest < 0 or highest > whole:
        return False
    first, second = predicted == 0, predicted == 1
    (first_low, first_high), (second_low, second_high) = _span(score.values, first), _span(score.values, second)
    splits_as_it_is = first_high <= second_low or second_high <= first_low
    if lowest < whole / 2:
        if splits_as_it_is:
            return False
        if is_named and first_low + second_low >= whole - 1e-3:  # labelled at a threshold other than a half
            return True
        if not is_named:
            return False
    elif not splits_as_it_is:
        return True
    elif cannot_be_chance(int(first.sum()), int(second.sum())) and lowest < highest:
        return False
    elif is_named or not first.any() or not second.any():
        return True
    question = f"Is {quoted(score.column)} the confidence in the predicted label, or the score for the positive class?"
    raise AmbiguousError(f"{question} Its values could be either.", "is_confidence", ("confidence", "score"))


def as_fraction(confidence: ScoreColumn, predicted: Array, notes: list[str]) -> ScoreColumn:
    """Confidence has to be a share of 1 for the rest of it to go to the other class."""
    values = confidence.values if predicted.min() >= 0 else np.where(predicted < 0, np.nan, confidence.values)
    if np.nanmin(values) < 0 or np.nanmax(values) > 100:
        raise InputError(f"{quoted(confidence.column)} cannot be confidence, as it does not run from 0 to 1.")
    if np.nanmax(values) > 1:
        notes.append(f"The confidence in {quoted(confidence.column)} was read as a percentage.")
        return replace(confidence, values=from_percent(values), derivation="as a fraction", is_percent=True)
    return replace(confidence, values=values)


def from_percent(values: Array) -> Array:
    """Shifting the exponent keeps 7% the same number as 0.07, which dividing by 100 would not always do."""
    return (pl.Series(values).cast(pl.String) + "e-2").cast(pl.Float64, strict=False).to_numpy()


def cannot_be_chance(one: int, other: int) -> bool:
    """Whether a threshold would hardly ever part so many rows of two kinds by luck."""
    return math.comb(one + other, min(one, other, 20)) > _TOO_MANY_FOR_CHANCE


def implied_threshold(model: Model, positive: int) -> str | None:
    """A sentence on the threshold at which a two-class model's scores give its own predicted labels."""
    if model.predicted is None or not model.is_scored:
        return None
    flagged, passed = model.predicted == positive, model.predicted == 1 - positive
    column = model.score or model.confidence or model.class_scores.get(positive) or model.class_scores[1 - positive]
    is_mirrored = bool(model.class_scores) and positive not in model.class_scores
    (passed_low, passed_high), (flagged_low, flagged_high) = _span(column.values, passed), _span(column.values, flagged)
    if (is_mirrored or model.confidence) and (min(passed_low, flagged_low) < 0 or max(passed_high, flagged_high) > 1):
        return None
    above = round(1 - passed_low, 15) if is_mirrored or model.confidence else passed_high
    at_most = round(1 - flagged_high, 15) if is_mirrored else flagged_low
    labels = f"The file's own predicted labels in {quoted(model.predicted_column)}"
    if math.isinf(above) or math.isinf(at_most):
        return f"{labels} are all of one class, so they imply no particular threshold."
    if above == at_most:
        return f"{labels} imply a threshold of {at_most!r}, except that they do not flag every score equal to it."
    if above < at_most:
        threshold = 0.5 if above < 0.5 <= at_most else shortest_between(above, at_most)
        return f"{labels} imply a threshold of {str(threshold).removesuffix('.0')}."
    if model.score and flagged_high < passed_low:
        return f"{labels} flag the lowest scores, so {quoted(column.column)} may be the score for the other class."
    return f"{labels} match no threshold on the score, so the counts here will differ from theirs."
