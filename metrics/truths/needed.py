"""How many more truths would narrow a proportion's interval to a margin."""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Mask, floats, ratio
from ..inference.distributions import Z95
from .prevalence import Share

_ROUNDS = 5


class Known(NamedTuple):
    """The rows with a truth, or kinds of them that are alike in all of this."""

    cases: Floats
    weight: Floats  # of one case
    outcome: Floats  # 1 for a hit, 0 for a miss, and NaN outside the proportion
    blanks_each: Floats  # how many rows with no truth there are like each case


def trials_for(share: float, margin: float) -> float:
    """The trials at which Wilson's interval is twice the margin wide."""
    middle = share * (1 - share) / (2 * margin**2) - 1
    return Z95**2 * (middle + math.sqrt(middle**2 - 1 + 1 / (4 * margin**2))) if margin < 0.5 else 0.0


def surprises(truth: Mask, flags: Mask, weights: Floats, *, by_class: bool) -> Floats:
    """Each row's part in the error of a share of positives: its flag given its class, or the other way round."""
    given, seen = (truth, flags) if by_class else (flags, truth)
    rates = ratio(np.bincount(given, weights * seen, 2), np.bincount(given, weights, 2))
    return floats(seen - np.nan_to_num(rates).take(given))


def truths_for_share(known: Known, share: Share, floor: float, margin: float) -> int | None:
    """For the share of positives among the rows with no truth. `known.outcome` has each row's surprise.

    Those rows are a sample too, which puts a `floor` under the margin. It rises as they are labelled, so it can take
    all of them.
    """
    arms = share.down.item(), share.up.item()
    width = max(arms) if share.low == 0 or share.high == 1 else sum(arms) / 2  # else it would seem short for being cut
    if not width > margin:
        return None if math.isnan(width) else 0
    blanks, more = round(float((known.cases * known.blanks_each).sum())), 0
    rest, centred = math.sqrt(max(width**2 - floor**2, 0)), known._replace(outcome=0.5 + known.outcome)
    for _ in range(_ROUNDS):
        room = margin**2 - floor**2 * blanks / max(blanks - more, 1)
        if room <= 0:
            return blanks
        more = min(blanks, truths_needed(centred, 0.5, (-rest, rest), math.sqrt(room)) or 0)
    return more


def truths_needed(known: Known, value: float, interval: tuple[float, float], margin: float) -> int | None:
    """Drawn at random from the rows with no truth and, once those run out, from new rows. None if it is undefined."""
    width = (interval[1] - interval[0]) / 2
    if math.isnan(value + width):
        return None
    if width <= margin:
        return 0
    gain = trials_for(value, margin) / max(trials_for(value, width), 1e-9)
    labelled, blanks = float(known.cases.sum()), round(float((known.cases * known.blanks_each).sum()))
    errors = np.nan_to_num(known.outcome - value) ** 2
    parts = known.cases * known.weight**2 * (errors if errors.any() else floats(np.ones_like(errors)))

    def gain_from(more: int) -> float:
        return float(parts.sum() / (parts / (1 + known.blanks_each * more / max(blanks, 1))).sum())

    if gain_from(blanks) < gain:
        # An interval that is wide for another reason must not ask for more than a sample made afresh would need.
        weights = known.cases * known.weight
        afresh = trials_for(value, margin) * weights.sum() / weights[~np.isnan(known.outcome)].sum()
        more = (labelled + blanks) * gain / gain_from(blanks) - labelled
        return math.ceil(min(more, max(afresh, blanks)) if blanks else more)
    return bisect_left(range(blanks), gain, key=gain_from)
