"""Does a rate differ between two separate sets of cases by more than chance?"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, floats, ratio
from .counts import Counts
from .likelihood import deviance
from .registry import METRICS

LEVEL = 0.05
WATCHED = ("recall", "precision", "flagged_share", "prevalence")


def hits_and_trials(key: str, counts: Counts) -> tuple[Floats, Floats]:
    return counts.sum_of(METRICS[key].above), counts.sum_of(METRICS[key].below)


def evidence(hits: ArrayLike, trials: ArrayLike, other_hits: ArrayLike, other_trials: ArrayLike) -> Floats:
    """The likelihood-ratio statistic of a 2 by 2 table, with Yates's correction so that few cases prove little."""
    hits, trials, other_hits, other_trials = map(floats, (hits, trials, other_hits, other_trials))
    rate = ratio(hits + other_hits, trials + other_trials)
    excess = hits - trials * rate
    excess = np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    expected, other_expected = trials * rate, other_trials * rate
    return deviance(expected + excess, trials, expected) + deviance(
        other_expected - excess, other_trials, other_expected
    )


def p_value(statistic: float, tests: float) -> float:
    """Allowing for so many tests, by Bonferroni's bound."""
    return min(1.0, tests * math.erfc(math.sqrt(statistic / 2)))


@dataclass(frozen=True)
class Shift:
    then: float
    now: float
    p_value: float  # allows for all four metrics; NaN where either value is undefined
    changed: bool


def then_and_now(then: Counts, now: Counts) -> dict[str, Shift]:
    """By the keys of WATCHED. Both matrices count separate cases, neither weighted nor restated."""
    found = {}
    for key in WATCHED:
        before, after = float(METRICS[key](then)), float(METRICS[key](now))
        statistic = float(evidence(*hits_and_trials(key, then), *hits_and_trials(key, now)))
        chance = math.nan if math.isnan(before + after) else p_value(statistic, len(WATCHED))
        found[key] = Shift(before, after, chance, chance < LEVEL)
    return found
