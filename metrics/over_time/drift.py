"""Have the scores themselves moved since a decision? This needs no truths."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, floats
from ..inference.likelihood import two_rates_deviance

NOTABLE_PSI = 0.1  # the usual line; weights, clusters and days can give a smaller one by chance
_LEVEL = 0.01


class Scores(NamedTuple):
    at_least: Mapping[float, float]  # the share of cases from each of the decision's cuts up
    trials: float  # the independent cases that they are worth


class Drift(NamedTuple):
    psi: float
    changed: bool
    score: float  # the cut at which the two differ most
    then: float
    now: float


def drift(then: Scores, now: Scores) -> Drift:
    cuts = sorted(then.at_least)
    before, after = (floats([each.at_least[cut] for cut in cuts]) for each in (then, now))
    expected, seen = _bands(before, then.trials), _bands(after, now.trials)
    psi = float(((seen - expected) * np.log(seen / expected)).sum())
    deviances = two_rates_deviance(before * then.trials, then.trials, after * now.trials, now.trials)
    is_clear = deviances.max() > NormalDist().inv_cdf(1 - _LEVEL / 2 / len(cuts)) ** 2
    at = int(abs(after - before).argmax())
    return Drift(psi, bool(is_clear and psi >= NOTABLE_PSI), cuts[at], float(before[at]), float(after[at]))


def _bands(at_least: Floats, trials: float) -> Floats:
    """An empty one is given half a case."""
    return np.maximum(-np.diff(at_least, prepend=1.0, append=0.0), 0.5 / trials)
