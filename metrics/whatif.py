"""What would follow from other costs."""

import math

import numpy as np

from .arrays import Floats, floats, ratio
from .counts import EVEN_STAKES, Counts, Stakes, priced
from .curves.search import NOISE, highest_best
from .curves.sweeps import Sweep
from .errors import InputError


def cost_ratio(stakes: Stakes) -> float:
    """How many false alarms a miss costs, with what each forgoes; NaN where that depends on the amount."""
    return math.nan if stakes.has_shares else float(ratio(stakes.miss.fixed, stakes.false_alarm.fixed))


def cost_ratio_range(
    curve: Sweep, threshold: float, tolerance: float = 0.05, stakes: Stakes = EVEN_STAKES
) -> tuple[float, float] | None:
    """The cost ratios at which this threshold's mistakes cost at most `tolerance` more than the best one's.

    None if there is no such ratio. Each rival sets a floor or a ceiling on the ratio r, as it requires
    fp + r × fn <= (1 + tolerance) × (its fp + r × its fn). With `stakes`, fp and fn are what those mistakes cost,
    so that r is a factor on the cost of misses.
    """
    if not 0 <= tolerance < math.inf:
        raise InputError(f"The tolerance cannot be negative or infinite; it is {tolerance:g}.")

    def mistakes(counts: Counts) -> tuple[Floats, Floats]:
        return priced(counts, "fp", stakes.false_alarm), priced(counts, "fn", stakes.miss)

    own_fp, own_fn = map(float, mistakes(curve.counts(threshold)))

    def leads(rival: Counts) -> tuple[Floats, Floats]:
        fp, fn = mistakes(rival)
        return _lead(own_fp, fp * (1 + tolerance)), _lead(own_fn, fn * (1 + tolerance))

    _, low = highest_best(curve, lambda rival: _break_even(*leads(rival)))
    _, inverse_of_high = highest_best(curve, lambda rival: _break_even(*leads(rival)[::-1]))
    if math.inf in (low, inverse_of_high) or low * inverse_of_high > 1 + 1e-9:
        return None
    return low, max(low, 1 / inverse_of_high) if inverse_of_high else math.inf


def _lead(own: float, rival: Floats) -> Floats:
    """How many fewer mistakes of one kind the rival makes."""
    return floats(np.where(np.abs(own - rival) <= NOISE * own, 0, own - rival))


def _break_even(lead: Floats, other_lead: Floats) -> Floats:
    """How much more the other mistake must cost to cancel a rival's lead in this one; inf if nothing can."""
    return floats(np.where(lead <= 0, 0, np.where(other_lead < 0, ratio(lead, -other_lead), math.inf)))
