"""The exact best threshold for a goal. Among equally good ones the highest wins."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import partial

import numpy as np

from .arrays import Floats, floats, ratio
from .choosing.goal_forms import LIMITS, OPTIMISED, RECALLS, Goal, goal_values, parse_goal, quantity_name
from .choosing.limits import OutOfReachError, best_within, can_hold, fewest_false_alarms, keeps, out_of_reach
from .counts import EVEN_STAKES, Counts, Stakes, priced
from .curves.decimals import recommended
from .curves.sweeps import Sweep
from .errors import InputError
from .inference.distributions import binomial_quantile
from .inference.effective import effective
from .inference.resampling import observed
from .prices import in_digits
from .registry import ALL_METRICS, METRICS

__all__ = [
    "LIMITS",
    "OPTIMISED",
    "Goal",
    "OutOfReachError",
    "aim",
    "best_threshold",
    "catches_needed",
    "goal_values",
    "merit",
    "parse_goal",
    "plain_limits",
]

_NEED_POSITIVES = {"recall", "precision", "f1", "fbeta", "mcc", "balanced_accuracy", "youden", "kappa"}
_NEED_NEGATIVES = {"specificity", "fpr", "mcc", "balanced_accuracy", "youden", "kappa"}


def best_threshold(curve: Sweep, goal: Goal, stakes: Stakes = EVEN_STAKES) -> float:
    """The best of every distinct score and "flag nothing", within the goal's limits."""
    for part in (goal, *goal.limits):
        _check_data(curve, part, stakes)
    limits = plain_limits(curve, goal)
    if goal.limits or goal.bound is None or goal.key == "precision":
        return recommended(curve, _searched(curve, goal, stakes, limits))
    return recommended(curve, _at_the_limit(curve, *limits.values()))


def plain_limits(curve: Sweep, goal: Goal) -> dict[Goal, Goal]:
    """Each of the goal's limits, and the bound on these cases that stands for it: a confident recall asks for more."""
    return {limit: _with_margin(curve, limit) if limit.confident else limit for limit in goal.bounds}


def aim(goal: Goal, counts: Counts, stakes: Stakes) -> Floats:
    """How good each matrix is for the goal, its limits aside, on a scale of about 1; -inf where that is undefined."""
    if goal.key == "cost":
        return _saving(counts, stakes)
    if goal.bound is None:
        return _defined(goal_values(goal, counts, stakes))
    return fewest_false_alarms(counts) if goal.key in RECALLS else np.nan_to_num(METRICS["recall"](counts))


def merit(goal: Goal, counts: Counts, stakes: Stakes) -> Floats:
    """The aim, or -inf where a limit is broken."""
    return floats(np.where(keeps(goal.bounds, counts), aim(goal, counts, stakes), -math.inf))


def _defined(values: Floats) -> Floats:
    return floats(np.where(np.isnan(values), -math.inf, values))


def _saving(counts: Counts, stakes: Stakes) -> Floats:
    """What is saved over flagging nothing, as a share of the most that could be: large costs drown no small ones."""
    caught = priced(counts, "tp", stakes.miss)
    most = caught + priced(counts, "fn", stakes.miss)
    return ratio(caught - priced(counts, "fp", stakes.false_alarm), np.where(most > 0, most, 1))


def _check_data(curve: Sweep, goal: Goal, stakes: Stakes) -> None:
    cannot = f"No threshold can be chosen for {goal}, as"
    for side, name, keys in (
        (curve.positives, "positives", _NEED_POSITIVES),
        (curve.negatives, "negatives", _NEED_NEGATIVES),
    ):
        if goal.key in keys and not len(side.scores):
            raise InputError(f"{cannot} there are no actual {name}.")
    if goal.key == "cost" and stakes.has_shares and not curve.has_amounts:
        raise InputError(f"{cannot} a cost is a share of the amount, and no column holds amounts.")
    if goal.key == "amount_recall" and not curve.has_amounts:
        raise InputError(f"{cannot} no column holds amounts.")
    if goal.key == "amount_recall" and not curve.positives.amount_from_rank(0):
        raise InputError(f"{cannot} {ALL_METRICS[goal.key].undefined}.")


def _searched(curve: Sweep, goal: Goal, stakes: Stakes, limits: dict[Goal, Goal]) -> float | np.floating:
    best = best_within(curve, partial(aim, goal, stakes=stakes), list(limits.values()))
    if best is not None:
        return best
    if not can_hold(curve, list(limits.values())):
        raise out_of_reach(curve, limits)
    where = "every one that keeps the limits" if limits else "every one"
    raise InputError(f"No threshold can be chosen for {goal}: at {where}, {METRICS[goal.key].undefined}.")


def _first_positive(curve: Sweep, test: Callable[[Counts], object]) -> int:
    """The rank of the lowest positive's score that passes a test which all higher ones pass too."""
    scores = curve.positives.scores
    return bisect_left(range(len(scores)), True, key=lambda rank: bool(test(curve.counts(scores[rank]))))


def _at_the_limit(curve: Sweep, goal: Goal) -> float | np.floating:
    """For quantities that move one way with the threshold."""
    scores = curve.positives.scores
    if goal.key not in RECALLS:
        rank = _first_positive(curve, lambda counts: goal.is_kept_by(goal_values(goal, counts)))
    elif goal.bound:
        rank = _first_positive(curve, lambda counts: not goal.is_kept_by(goal_values(goal, counts))) - 1
    else:
        rank = len(scores)
    return scores[rank] if rank < len(scores) else math.inf


def catches_needed(goal: Goal, positives: float) -> int:
    """How many of the positives seen a confident goal must catch; more than there are, if they are too few.

    The k-th highest of n positives has a true recall under r only if k or more fell in the top r of their population,
    which is a binomial tail whatever the scores' distribution.
    """
    assert goal.bound is not None
    assert goal.confidence is not None
    return binomial_quantile(round(positives), goal.bound, goal.confidence) + 1 if goal.bound else 0


def _with_margin(curve: Sweep, goal: Goal) -> Goal:
    assert goal.bound is not None
    seen = observed(curve)
    positives = _positives_worth(seen, goal.bound)
    # The margin moves the threshold down, where the rows may be heavier.
    positives = min(positives, _positives_worth(seen, min(catches_needed(goal, positives) / positives, 1)))
    needed = catches_needed(goal, positives)
    if needed > positives:
        raise _too_few_positives(seen, positives, goal)
    return Goal("recall", needed / positives)


def _positives_worth(seen: Sweep, recall: float) -> int:
    """How many independent positives those seen are worth, at the threshold with this recall."""
    threshold = seen.positives.quantiles(floats([1 - recall]))
    return max(round(effective(seen, threshold, None, "recall").trials.item()), 1)


def _too_few_positives(seen: Sweep, positives: int, goal: Goal) -> OutOfReachError:
    assert goal.bound is not None
    assert goal.confidence is not None
    nearest = recommended(seen, seen.positives.scores[0])
    asked = f"A {quantity_name(goal.key)} of {goal.bound_words} with {goal.confidence * 100:g}% confidence"
    if goal.bound == 1:
        cause = f"{asked} cannot be shown by any number of positives"
    else:
        fewest = math.ceil(math.log(1 - goal.confidence) / math.log(goal.bound) - 1e-12)
        has = "the data has" if seen.is_independent else "as independent cases those in the data are worth"
        cause = f"{asked} needs at least {fewest:,} positives, and {has} {positives:,}"
    most = math.floor((1 - goal.confidence) ** (1 / positives) * 1e4) / 1e4
    return OutOfReachError(
        f"{cause}. The nearest is a {quantity_name(goal.key)} of {in_digits(most, 2)}%, at threshold {nearest}.",
        nearest,
        (str(goal),),
    )
