"""The likelihood ratio of a count against its expectation, on which the tests of rates rest."""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, floats, ratio

_TINY = 1e-300


def deviance(hits: Floats, trials: Floats, expected: Floats) -> Floats:
    """Twice the log of the binomial likelihood ratio: about the square of a z score, and sound with few cases."""
    return floats(np.maximum(2 * (_term(hits, expected) + _term(trials - hits, trials - expected)), 0))


def two_rates_deviance(hits: ArrayLike, trials: ArrayLike, other_hits: ArrayLike, other_trials: ArrayLike) -> Floats:
    """The likelihood-ratio statistic of a 2 by 2 table, with Yates's correction so that few cases prove little."""
    hits, trials, other_hits, other_trials = map(floats, (hits, trials, other_hits, other_trials))
    rate = ratio(hits + other_hits, trials + other_trials)
    excess = hits - trials * rate
    excess = np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    expected, other_expected = trials * rate, other_trials * rate
    return deviance(expected + excess, trials, expected) + deviance(
        other_expected - excess, other_trials, other_expected
    )


def _term(seen: Floats, expected: Floats) -> Floats:
    return floats(seen * (np.log(np.maximum(seen, _TINY)) - np.log(np.maximum(expected, _TINY))))
