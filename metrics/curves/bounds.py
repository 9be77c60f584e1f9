"""The number to write in a rule, so that another program flags the same rows."""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Decimal

import numpy as np

from ..arrays import Array, Mask
from .decimals import as_written
from .ranked import in_units_of

_SAFE_DIGITS = 12  # quick parsers, such as that of pandas 2, can read a longer number's last digits wrongly


def is_short(number: float) -> bool:
    return len(Decimal(repr(number)).normalize().as_tuple().digits) <= _SAFE_DIGITS


def reproducing_bound(values: Array, flagged: Mask, wanted: float) -> float:
    """A b near `wanted` for which `values >= b` is exactly `flagged`, with few digits if there is room."""
    lowest_in = np.fmin.reduce(values, where=flagged, initial=np.inf)
    highest_out = np.fmax.reduce(values, where=~flagged, initial=-np.inf)
    edge = as_written(lowest_in) if np.isfinite(lowest_in) else _just_past(highest_out)
    candidates = [*([wanted] if is_short(wanted) else []), *_floors(wanted), *_floors(edge)]
    return next(
        (bound for bound in candidates if np.isfinite(bound) and highest_out < in_units_of(values, bound) <= lowest_in),
        edge,
    )


def _just_past(value: np.floating) -> float:
    return float(np.floor(value) + 1) if np.isfinite(value) else 0.0


def _floors(number: float) -> Iterator[float]:
    exact = Decimal(repr(number))
    for digits in range(6, _SAFE_DIGITS + 1) if exact.is_finite() else ():
        yield float(exact.quantize(Decimal(1).scaleb(exact.adjusted() - digits + 1), rounding=ROUND_FLOOR))
