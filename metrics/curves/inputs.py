"""Check what a caller hands to `sweep`, once."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, Mask, floats
from ..errors import InputError

_LARGEST_AMOUNT = 1e100  # so that sums of squares do not overflow
_MOST_CODES = 64


def _column(values: ArrayLike, name: str, length: int | None = None) -> Array:
    if np.ma.is_masked(values):
        raise InputError(f"{name} has missing values: some are masked.")
    column = np.asarray(values)
    if column.ndim != 1:
        raise InputError(f"{name} must be one column of values; its shape is {column.shape}.")
    if length is not None and len(column) != length:
        raise InputError(f"{name} has {len(column):,} values, but y_score has {length:,}.")
    return column


def _numbers(values: ArrayLike, name: str, length: int | None = None) -> Array:
    column = _column(values, name, length)
    if column.dtype.kind in "iu" and len(column) and max(-int(column.min()), int(column.max())) > 2**53:
        raise InputError(f"{name} has whole numbers too large to tell apart as floats.")
    try:
        column = column if column.dtype == np.float32 else floats(column)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only.") from error
    if not np.isfinite(column).all():
        raise InputError(f"{name} has missing or infinite values.")
    return column


def checked_scores(y_score: ArrayLike) -> Array:
    scores = _numbers(y_score, "y_score")
    if not len(scores):
        raise InputError("y_score is empty.")
    return scores


def checked_weights(weights: ArrayLike | None, name: str, length: int) -> Floats | None:
    if weights is None:
        return None
    column = floats(_numbers(weights, name, length))
    if column.min() < 0 or not column.any():
        raise InputError(f"{name} cannot be negative, or all zero.")
    return column


def checked_amounts(amounts: ArrayLike | None, length: int) -> Floats | None:
    if amounts is None:
        return None
    column = floats(_numbers(amounts, "amounts", length))
    if column.min() < 0 or column.max() > _LARGEST_AMOUNT:
        raise InputError(f"amounts cannot be negative, or above {_LARGEST_AMOUNT:g}.")
    return column


def checked_clusters(clusters: ArrayLike | None, length: int) -> Array | None:
    """Codes from 0. Whole numbers that could be such codes are kept as they are."""
    if clusters is None:
        return None
    ids = _column(np.array(clusters, dtype=object) if isinstance(clusters, list) else clusters, "clusters", length)
    if ids.dtype.kind in "iu" and ids.min() >= 0 and ids.max() < max(length, _MOST_CODES):
        return ids
    if _has_missing(ids):
        raise InputError("clusters has missing values.")
    return np.unique(ids.astype(str) if ids.dtype == object else ids, return_inverse=True)[1]


def checked_truth(y_true: ArrayLike, positive: object, length: int) -> Mask:
    """Which rows are of the positive class."""
    # As objects, because NumPy would turn the NaN in ["late", nan] into the label "nan".
    labels = _column(np.array(y_true, dtype=object) if isinstance(y_true, list) else y_true, "y_true", length)
    if labels.dtype == bool and positive is None:
        return labels
    if _has_missing(labels):
        raise InputError("y_true has missing values.")
    is_positive: Mask = labels == (1 if positive is None else positive)
    if positive is None and not (is_positive | (labels == 0)).all():
        raise InputError("y_true is not booleans or 0/1, so name the positive class: positive=...")
    if positive is not None and not is_positive.any() and (labels != labels[0]).any():
        raise InputError(f"The positive class {positive!r} is not among the labels in y_true.")
    return is_positive


def _has_missing(labels: Array) -> bool:
    if labels.dtype != object:
        return labels.dtype.kind == "f" and bool(np.isnan(labels).any())
    try:
        return any(label is None or label != label for label in set(labels))
    except TypeError:  # pandas.NA refuses to be compared
        return True
