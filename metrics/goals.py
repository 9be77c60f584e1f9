"""The exact best threshold for a goal. Among equally good ones the highest wins."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Floats, floats, ratio
from .counts import EVEN_STAKES, Counts, Stakes
from .decimals import as_written, flag_nothing
from .distributions import binomial_quantile
from .errors import InputError
from .goal_forms import LIMITS, OPTIMISED, Goal, goal_values, parse_goal
from .registry import METRICS
from .resampling import observed, withheld
from .search import highest_best
from .sweeps import Sweep

__all__ = [
    "LIMITS",
    "OPTIMISED",
    "Goal",
    "OutOfReachError",
    "best_threshold",
    "catches_needed",
    "goal_values",
    "merit",
    "parse_goal",
]

_NEED_POSITIVES = {"recall", "precision", "f1", "fbeta", "mcc", "balanced_accuracy", "youden", "kappa"}
_NEED_NEGATIVES = {"specificity", "fpr", "mcc", "balanced_accuracy", "youden", "kappa"}


class OutOfReachError(InputError):
    """No threshold meets the goal. `nearest` is the one that comes closest."""

    def __init__(self, message: str, nearest: float) -> None:
        super().__init__(message)
        self.nearest = nearest

    def __reduce__(self) -> tuple[type, tuple[str, float]]:
        return type(self), (str(self), self.nearest)


def best_threshold(curve: Sweep, goal: Goal, stakes: Stakes = EVEN_STAKES) -> float:
    """The best of every distinct score and "flag nothing"."""
    _check_classes(curve, goal)
    if goal.confident:
        best = _surely_catching(curve, goal)
    elif goal.bound is None or goal.key == "precision":
        best = _searched(curve, goal, stakes)
    else:
        best = _at_the_limit(curve, goal)
    return flag_nothing(curve) if best == math.inf else best


def merit(goal: Goal, counts: Counts, stakes: Stakes) -> Floats:
    """How good each matrix is for the goal, on a scale of about 1; -inf where it will not do."""
    if goal.key == "cost":
        return _saving(counts, stakes)
    values = goal_values(goal, counts, stakes)
    if goal.bound is None:
        return _defined(values)
    recall = np.nan_to_num(METRICS["recall"](counts))
    return floats(np.where(goal.is_kept_by(values), -recall if goal.key == "recall" else recall, -math.inf))


def _defined(values: Floats) -> Floats:
    return floats(np.where(np.isnan(values), -math.inf, values))


def _saving(counts: Counts, stakes: Stakes) -> Floats:
    """What is saved over flagging nothing, as a share of the most that could be: large costs drown no small ones."""
    alarm, miss = stakes.cost_fp + stakes.value_tn, stakes.cost_fn + stakes.value_tp
    saved = -METRICS["cost"](counts, Stakes(cost_fp=alarm, cost_fn=0, value_tp=miss))
    most = miss * counts.positives
    return ratio(saved, np.where(most > 0, most, 1))


def _check_classes(curve: Sweep, goal: Goal) -> None:
    for side, name, keys in (
        (curve.positives, "positives", _NEED_POSITIVES),
        (curve.negatives, "negatives", _NEED_NEGATIVES),
    ):
        if goal.key in keys and not len(side.scores):
            raise InputError(f"No threshold can be chosen for {goal}, as there are no actual {name}.")


def _searched(curve: Sweep, goal: Goal, stakes: Stakes) -> float:
    threshold, best = highest_best(curve, partial(merit, goal, stakes=stakes))
    if best > -math.inf:
        return as_written(threshold)
    if goal.bound is None:
        raise InputError(f"No threshold can be chosen for {goal}: at every one, {METRICS[goal.key].undefined}.")
    raise _precision_out_of_reach(curve, goal.bound)


def _precision_out_of_reach(curve: Sweep, bound: float) -> OutOfReachError:
    _, most = highest_best(curve, lambda counts: _defined(METRICS["precision"](counts)))
    nearest = best_threshold(curve, Goal("precision", most))
    shown = next(text for digits in range(3, 18) if float(text := f"{most:.{digits}g}") < bound)
    return OutOfReachError(
        f"No threshold gives a precision of {bound:g} or more. The nearest is {shown}, at threshold {nearest}.", nearest
    )


def _first_positive(curve: Sweep, test: Callable[[Counts], object]) -> int:
    """The rank of the lowest positive's score that passes a test which all higher ones pass too."""
    scores = curve.positives.scores
    return bisect_left(range(len(scores)), True, key=lambda rank: bool(test(curve.counts(scores[rank]))))


def _at_the_limit(curve: Sweep, goal: Goal) -> float:
    """For quantities that move one way with the threshold."""
    scores = curve.positives.scores
    if goal.key != "recall":
        rank = _first_positive(curve, lambda counts: goal.is_kept_by(goal_values(goal, counts)))
    elif goal.bound:
        rank = _first_positive(curve, lambda counts: not goal.is_kept_by(goal_values(goal, counts))) - 1
    else:
        rank = len(scores)
    return as_written(scores[rank]) if rank < len(scores) else math.inf


def catches_needed(goal: Goal, positives: float) -> int:
    """How many of the positives seen a confident goal must catch; more than there are, if they are too few.

    The k-th highest of n positives has a true recall under r only if k or more fell in the top r of their population,
    which is a binomial tail whatever the scores' distribution.
    """
    assert goal.bound is not None
    assert goal.confidence is not None
    return binomial_quantile(round(positives), goal.bound, goal.confidence) + 1 if goal.bound else 0


def _surely_catching(curve: Sweep, goal: Goal) -> float:
    if reason := withheld(curve):
        raise InputError(f"Recall cannot be promised with confidence here. {reason}")
    seen = observed(curve)
    needed = catches_needed(goal, seen.positives.total)
    if needed > seen.positives.total:
        raise _too_few_positives(seen, goal)
    if not needed:
        return math.inf
    return as_written(seen.positives.scores[_first_positive(seen, lambda counts: counts.tp < needed) - 1])


def _too_few_positives(seen: Sweep, goal: Goal) -> OutOfReachError:
    assert goal.bound is not None
    assert goal.confidence is not None
    positives, nearest = seen.positives.total, as_written(seen.positives.scores[0])
    asked = f"A recall of {goal.bound:g} with {goal.confidence * 100:g}% confidence"
    if goal.bound == 1:
        cause = f"{asked} cannot be shown by any number of positives"
    else:
        fewest = math.ceil(math.log(1 - goal.confidence) / math.log(goal.bound) - 1e-12)
        cause = f"{asked} needs at least {fewest:,} positives, and the data has {positives:,.0f}"
    most = math.floor((1 - goal.confidence) ** (1 / positives) * 1e4) / 1e4
    return OutOfReachError(f"{cause}. The nearest is a recall of {most:g}, at threshold {nearest}.", nearest)
