"""A rate's interval, and tests of whether it differs between sets of cases: for whole arrays, and without SciPy."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, floats, ratio
from .distributions import Z95

_erfc = np.vectorize(math.erfc, otypes=[np.float64])


def wilson(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's score interval; NaN where there are no trials."""
    successes, trials = floats(successes), floats(trials)
    middle = successes + Z95**2 / 2
    reach = Z95 * np.sqrt(np.maximum(ratio(successes * (trials - successes), trials), 0) + Z95**2 / 4)
    low, high = (middle - reach) / (trials + Z95**2), (middle + reach) / (trials + Z95**2)
    some = trials > 0
    return floats(np.where(some & (successes == 0), 0, low)), floats(np.where(some & (successes == trials), 1, high))


def normal_tail(z: ArrayLike) -> Floats:
    return floats(_erfc(floats(z) / math.sqrt(2)) / 2)


def excess_z(hits: ArrayLike, cases: ArrayLike, all_hits: ArrayLike, all_cases: ArrayLike, least: float = 0) -> Floats:
    """How surely some cases have a higher rate than the rest: Fisher's one-sided test, as a normal deviate.

    It is 0 where their rate is no higher, and may be where it could not reach `least`, which saves most of the work.
    """
    hits, cases, all_hits, all_cases = np.broadcast_arrays(*map(floats, (hits, cases, all_hits, all_cases)))
    surplus = hits * all_cases - cases * all_hits
    margins = cases * (all_cases - cases) * all_hits * (all_cases - all_hits)
    # The deviate's square is under the likelihood ratio statistic, which is under twice Pearson's.
    is_open = (surplus > 0.5 * all_cases) & (margins > 0) & (2 * surplus**2 * all_cases >= least**2 * margins)
    z = np.zeros(hits.shape)
    z[is_open] = _saddlepoint_z(hits[is_open] - 0.5, cases[is_open], all_hits[is_open], all_cases[is_open])
    return z


def _saddlepoint_z(hits: Floats, cases: Floats, all_hits: Floats, all_cases: Floats) -> Floats:
    """Skovgaard's approximation to the hypergeometric tail. `hits` is already lowered by a half, for continuity."""
    others, all_misses = all_cases - cases, all_cases - all_hits
    seen = np.array([hits, cases - hits, all_hits - hits, others - all_hits + hits])
    expected = np.array([cases * all_hits, cases * all_misses, others * all_hits, others * all_misses]) / all_cases
    surplus = (hits - expected[0]) * np.array([[1], [-1], [-1], [1]])
    root = np.sqrt(np.maximum(2 * (seen * np.log1p(surplus / expected)).sum(axis=0), 0))
    score = surplus[0] * all_cases * np.sqrt(all_cases / (cases * others * all_hits * all_misses))
    is_clear = root > 1e-3  # nearer to the expected count, the correction is 0 over 0
    root[is_clear] += np.log(score[is_clear] / root[is_clear]) / root[is_clear]
    return floats(np.maximum(root, 0))


def chi_square_tail(statistic: Floats, degrees: Array) -> Floats:
    """The upper tail for each statistic, by the finite series for whole degrees of freedom."""
    half = np.maximum(statistic / 2, 1e-300)
    is_odd = degrees % 2
    steps = np.arange(degrees.max(initial=0) // 2)[:, None]
    twice_power = 2 * steps + is_odd
    log_factorials = floats([math.lgamma(twice / 2 + 1) for twice in range(2 * len(steps))])
    terms = np.exp(twice_power / 2 * np.log(half) - half - log_factorials[twice_power])
    return floats((terms * (steps < degrees // 2)).sum(axis=0) + is_odd * _erfc(np.sqrt(half)))
