"""Turn a score for one class into a score for the other."""

from decimal import Decimal

import numpy as np

from ..arrays import Array, Floats, floats

_NEAR_ZERO = 1e-9


def complement(probabilities: Array) -> Floats:
    """1 − p, exact for decimals as written: 1 − 0.9 is 0.1, where floats alone give 0.09999999999999998."""
    digits = np.finfo(probabilities.dtype).precision
    wide = floats(probabilities)
    is_short = np.round(wide, digits).astype(probabilities.dtype) == probabilities
    return np.where(is_short, np.round(1 - wide, digits), 1 - wide)


def has_complement(scores: Array) -> bool:
    """Whether these are probabilities that stay apart as 1 − p; 1e-20 and 1e-30 would both become 1."""
    if np.nanmin(scores) < 0 or np.nanmax(scores) > 1:
        return False
    tiny = np.unique(scores[scores < _NEAR_ZERO])
    return len(np.unique(complement(tiny))) == len(tiny)


def mirrored(number: float, is_probability: bool) -> float:
    """Where a threshold or a share stands, seen from the other class."""
    return float(int(is_probability) - Decimal(repr(number)))
