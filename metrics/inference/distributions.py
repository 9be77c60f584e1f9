"""The few quantiles that the intervals need. Those of a plain report are had without SciPy's start-up time."""

import math
from bisect import bisect_left
from functools import cache, lru_cache
from statistics import NormalDist

import numpy as np

from ..arrays import Floats, floats

Z95 = NormalDist().inv_cdf(0.975)
_NEARLY_NORMAL = 30  # the shape from which the cube root of a gamma is as good as normal


@cache
def _even_shares(size: int) -> Floats:
    return floats((np.arange(size) + 0.5) / size)


@cache
def _normal_quantiles(size: int) -> Floats:
    return floats([NormalDist().inv_cdf(share) for share in _even_shares(size).tolist()])


@lru_cache(maxsize=256)
def _small_gamma_quantiles(shape: float, size: int) -> Floats:
    """By summing the density of the square root, which unlike the gamma's own is bounded at zero."""
    ends = np.linspace(0, math.sqrt(shape) + 5, 4001)
    middles = (ends[1:] + ends[:-1]) / 2
    below = np.append(0, np.cumsum(middles ** (2 * shape - 1) * np.exp(-(middles**2))))
    return floats(np.interp(_even_shares(size), below / below[-1], ends) ** 2)


def gamma_quantiles(shapes: Floats, size: int) -> Floats:
    """A row of evenly spaced quantiles for each shape, which must be at least a half."""
    ninth = 1 / (9 * shapes[:, None])
    root = 1 - ninth + _normal_quantiles(size) * np.sqrt(ninth)  # Wilson and Hilferty
    quantiles = floats(shapes[:, None] * root * root * root)
    for row in np.flatnonzero(shapes < _NEARLY_NORMAL):
        quantiles[row] = _small_gamma_quantiles(float(shapes[row]), size)
    return quantiles


@lru_cache(maxsize=1024)
def binomial_quantile(trials: int, chance: float, share: float) -> int:
    """The fewest successes k such that k or fewer happen at least `share` of the time."""
    from scipy.special import betaincc

    def is_enough(successes: int) -> bool:
        return bool(betaincc(successes + 1, trials - successes, chance) >= share * (1 - 1e-14))

    return bisect_left(range(trials), True, key=is_enough)
