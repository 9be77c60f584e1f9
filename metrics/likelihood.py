"""The likelihood ratio of a count against its expectation, on which the tests of rates rest."""

import numpy as np

from .arrays import Floats, floats

_TINY = 1e-300


def deviance(hits: Floats, trials: Floats, expected: Floats) -> Floats:
    """Twice the log of the binomial likelihood ratio: about the square of a z score, and sound with few cases."""
    return floats(np.maximum(2 * (_term(hits, expected) + _term(trials - hits, trials - expected)), 0))


def _term(seen: Floats, expected: Floats) -> Floats:
    return floats(seen * (np.log(np.maximum(seen, _TINY)) - np.log(np.maximum(expected, _TINY))))
