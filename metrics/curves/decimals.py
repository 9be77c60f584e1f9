"""Thresholds as short decimals that mean exactly what they say."""

import math
from decimal import ROUND_FLOOR, Decimal

import numpy as np

from ..arrays import Array, Floats, floats
from .sweeps import Sweep

_MOST_DIGITS = 6


def as_written(score: float | np.floating) -> float:
    """The decimal that a score stands for: a float32 0.7 is 0.7, not 0.699999988079071."""
    return float(str(score)) + 0.0


def shortest_between(above: float, at_most: float) -> float:
    """The decimal with the fewest digits that is over `above` and no more than `at_most`."""
    if above < 0 <= at_most:
        return 0.0
    limit = Decimal(repr(at_most))
    start = max(limit.adjusted(), Decimal(repr(above)).adjusted())
    for place in range(start, limit.adjusted() - 17, -1):
        candidate = float(limit.quantize(Decimal(1).scaleb(place), rounding=ROUND_FLOOR))
        if candidate > above:
            return candidate
    return at_most


def shortened(curve: Sweep, scores: Array) -> Floats:
    """For each score, the shortest decimal that flags the same cases."""
    below = np.full(len(scores), -np.inf, dtype=scores.dtype)
    for side in (curve.positives, curve.negatives):
        ranks = side.ranks(scores)
        below[ranks > 0] = np.maximum(below[ranks > 0], side.scores[ranks[ranks > 0] - 1])
    floors = np.where(np.isfinite(below), below, scores - abs(scores) / 10)  # nothing lies under the lowest
    written = [as_written(score) for score in scores]
    short = list(map(shortest_between, map(as_written, floors), written))
    # In float32 a shorter decimal can round down onto the score below.
    return floats(
        np.where(curve.counts_in_hand(short).flagged == curve.counts_in_hand(written).flagged, short, written)
    )


def recommended(curve: Sweep, score: float | np.floating) -> float:
    """The threshold to give for flagging from this score up: itself, unless it is too long to copy and read back."""
    if score == math.inf:
        return flag_nothing(curve)
    exact = as_written(score)
    if float(f"{exact:.{_MOST_DIGITS}g}") == exact:
        return exact
    if score <= curve.span[0]:
        digit = Decimal(1).scaleb(Decimal(repr(exact)).adjusted())
        return float(Decimal(repr(exact)).quantize(digit, rounding=ROUND_FLOOR))
    return float(shortened(curve, np.array([score], dtype=curve.span.dtype))[0])


def flag_nothing(curve: Sweep) -> float:
    """A short threshold a little above every score."""
    lowest, highest = map(as_written, curve.span)
    if curve.is_probability:
        return 1.0 if highest < 1 else 1.01
    step = max((highest - lowest) / 50 or 1.0, 4 * abs(float(np.spacing(curve.span[1]))))
    threshold = shortest_between(highest + step / 2, highest + step)
    return threshold if math.isfinite(threshold) else highest
