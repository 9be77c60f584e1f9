"""The best threshold within several limits, and which of them conflict when there is none."""

import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Mask, floats, ratio
from ..counts import Counts
from ..curves.decimals import recommended
from ..curves.search import Merit, highest_best
from ..curves.sweeps import Sweep
from ..errors import InputError
from ..prices import in_digits
from .goal_forms import LIMITS, RECALLS, Goal, goal_values, quantity_name

_BUDGETS = ("flagged", "flagged_share")  # a catch uses these up, as it does no other limit


class OutOfReachError(InputError):
    """No threshold meets the goal. `nearest` is the one that comes closest, and `conflict` the limits at fault."""

    def __init__(self, message: str, nearest: float, conflict: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.nearest, self.conflict = nearest, conflict

    def __reduce__(self) -> tuple[type, tuple[str, float, tuple[str, ...]]]:
        return type(self), (str(self), self.nearest, self.conflict)


def keeps(limits: Sequence[Goal], counts: Counts) -> Mask:
    kept = np.ones(np.shape(counts.tp), dtype=bool)
    for limit in limits:
        kept = kept & limit.is_kept_by(goal_values(limit, counts))
    return kept


def may_keep(limits: Sequence[Goal], lower: Counts, upper: Counts) -> Mask:
    """False where no threshold between the lower and the upper one can keep every limit."""
    budgets = [limit for limit in limits if limit.key in _BUDGETS]
    others = [limit for limit in limits if limit.key not in _BUDGETS]
    return keeps(budgets, upper) & keeps(others, upper.with_positives_of(lower))


def best_within(curve: Sweep, merit: Merit, limits: Sequence[Goal]) -> float | np.floating | None:
    """The highest score of greatest merit that keeps the limits; inf for "flag nothing", None if there is none."""

    def within(counts: Counts) -> Floats:
        return floats(np.where(keeps(limits, counts), merit(counts), -math.inf))

    def ceiling(lower: Counts, upper: Counts) -> Floats:
        return floats(np.where(may_keep(limits, lower, upper), merit(upper.with_positives_of(lower)), -math.inf))

    score, best = highest_best(curve, within, ceiling)
    return score if best > -math.inf else None


def fewest_false_alarms(counts: Counts) -> Floats:
    return -np.nan_to_num(ratio(counts.fp, counts.negatives))


def can_hold(curve: Sweep, limits: Sequence[Goal]) -> bool:
    return best_within(curve, fewest_false_alarms, limits) is not None


def out_of_reach(curve: Sweep, limits: dict[Goal, Goal]) -> OutOfReachError:
    """Names limits that conflict, none of them needlessly, and how near each can get while the others hold.

    `limits` leads from each as it was given to the plain bound that stands for it.
    """
    conflict = dict(limits)
    for given in reversed(limits):
        rest = {key: limit for key, limit in conflict.items() if key != given}
        if not can_hold(curve, list(rest.values())):
            conflict = rest
    names = tuple(map(str, conflict))
    ways = [_giving_way(curve, conflict, given) for given in reversed(conflict)]
    if len(names) == 1:
        (limit,) = conflict
        cause = f"No threshold gives a {quantity_name(limit.key)} of {limit.bound_words} or more."
    else:
        *first, last = map(_in_words, conflict)
        cause = f"No threshold gives {', '.join(first)} and {last}."
    return OutOfReachError(" ".join([cause, *(words for _, words in ways)]), ways[0][0], names)


def _giving_way(curve: Sweep, conflict: dict[Goal, Goal], given: Goal) -> tuple[float, str]:
    """The threshold that comes nearest to one limit while the others hold, and a sentence that says so."""
    limit, others = conflict[given], [other for key, other in conflict.items() if key != given]

    def rising(counts: Counts) -> Floats:
        return np.nan_to_num(goal_values(limit, counts), nan=-1)

    score = best_within(curve, rising if limit.key in (*RECALLS, "precision") else fewest_false_alarms, others)
    assert score is not None
    value = float(goal_values(limit, curve.counts(score)))
    if limit.key == "precision" and value > 0:  # of thresholds that are as precise, the one that catches most
        score = best_within(curve, lambda counts: ratio(counts.tp, counts.positives), [*others, Goal(limit.key, value)])
        assert score is not None
    threshold = recommended(curve, score)
    reached = f"{_shown(limit, value)}, at threshold {threshold}."
    if not others:
        return threshold, f"The nearest is {reached}"
    kept = " and ".join(_in_words(key) for key in conflict if key != given)
    return threshold, f"With {kept}, the nearest {quantity_name(limit.key)} is {reached}"


def _in_words(limit: Goal) -> str:
    sure = " with confidence" if limit.confident else ""
    side = "least" if LIMITS[limit.key].sign == ">=" else "most"
    return f"a {quantity_name(limit.key)} of at {side} {limit.bound_words}{sure}"


def _shown(limit: Goal, value: float) -> str:
    """With enough digits that a near miss does not read as the limit."""
    if math.isnan(value):
        return "undefined"
    is_share = LIMITS[limit.key].is_share
    rounded = (float(f"{value:.{digits}g}") for digits in range(3 if is_share else len(f"{value:.0f}"), 18))
    shown = next((each for each in rounded if not limit.is_kept_by(floats(each))), value)
    return f"{in_digits(shown, 2)}%" if is_share else in_digits(shown, style=",f")
