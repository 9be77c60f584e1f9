"""Logistic regressions of the truth on the score: the calibration slope and intercept, and a smoothed curve."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask, floats, ratio
from ..curves.sweeps import Sweep
from ..inference.areas import influence_errors
from ..inference.distributions import Z95
from .reliability import Slices

_EDGE = 1e-9
_KNOTS = (0.05, 0.35, 0.65, 0.95)  # Harrell's quantiles for a spline with four
_FEWEST_TO_SMOOTH = 20  # distinct scores of each class
_POINTS = 60


@dataclass(frozen=True, eq=False)
class Smoothed:
    scores: Floats
    observed: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """NaN where undefined."""

    slope: float
    intercept: float  # with the slope held at 1
    observed_to_expected: float
    intervals: dict[str, tuple[float, float]]  # of those three
    smoothed: Smoothed | None  # None where there are too few distinct scores


def fit_of(curve: Sweep, slices: Slices) -> Fit:
    """Scores of exactly 0 or 1 have no logit, and are left out of the regressions."""
    inner = Slices(*(column[_has_logit(slices.scores)] for column in slices))
    found = dict.fromkeys(("slope", "intercept"), (math.nan,) * 3)
    smoothed = None
    if len(np.unique(inner.truth)) == 2:
        found["intercept"] = _coefficient(curve, inner, lambda logits: np.ones((len(logits), 1)), offset=1)
        positives, negatives = (_logits(inner.scores[inner.truth == side]) for side in (1, 0))
        if min(positives.max() - negatives.min(), negatives.max() - positives.min()) > _EDGE:  # else no slope fits best
            found["slope"] = _coefficient(curve, inner, lambda logits: np.vander(logits, 2), offset=0)
            smoothed = _smoothed(curve, inner) if min(len(positives), len(negatives)) >= _FEWEST_TO_SMOOTH else None
    found["observed_to_expected"] = _observed_to_expected(curve)
    intervals = {key: (low, high) for key, (_, low, high) in found.items()}
    return Fit(found["slope"][0], found["intercept"][0], found["observed_to_expected"][0], intervals, smoothed)


def _observed_to_expected(curve: Sweep) -> tuple[float, float, float]:
    observed, expected = curve.positives.total, curve.positives.sum_of(floats) + curve.negatives.sum_of(floats)
    value = float(ratio(observed, expected))
    if not value > 0:
        return value, math.nan, math.nan
    (of_its_log,) = influence_errors(
        curve, lambda scores, truth: (truth / observed - scores / expected)[:, None], lambda scores: scores[:, None]
    )
    with np.errstate(over="ignore"):
        reach = float(np.exp(Z95 * of_its_log))
    return value, value / reach, value * reach


def _coefficient(
    curve: Sweep, slices: Slices, terms: Callable[[Floats], Floats], offset: float
) -> tuple[float, float, float]:
    """That of the first term, and its interval."""
    first = np.eye(terms(np.zeros(1)).shape[1])[:1]
    value, low, high = (each.item() for each in _regression(curve, slices, terms, offset, first))
    return value, low, high


def _smoothed(curve: Sweep, slices: Slices) -> Smoothed | None:
    """A restricted cubic spline in the logit. Its knots go by information, so rare positives are not crowded out."""
    logits = _logits(slices.scores)
    along = np.cumsum(slices.cases * slices.scores * (1 - slices.scores))
    knots = np.interp(_KNOTS, along / along[-1], logits)
    if np.diff(knots).min() <= _EDGE:
        return None

    def terms(logits: Floats) -> Floats:
        cubes = np.maximum((logits[:, None] - knots) / np.ptp(knots), 0) ** 3
        bends = (cubes[:, :-1] - cubes[:, -1:]) / (
            knots[-1] - knots[:-1]
        )  # their differences are straight at both ends
        return floats(np.column_stack([np.vander(logits, 2), bends[:, :-1] - bends[:, -1:]]))

    lowest, highest = np.interp([0.001, 0.999], along / along[-1], slices.scores)
    scores = np.linspace(lowest, highest, _POINTS)
    observed, low, high = _regression(curve, slices, terms, 0, terms(_logits(scores)))
    return None if np.isnan(low).any() else Smoothed(scores, *map(_chances, (observed, low, high)))


def _regression(
    curve: Sweep, slices: Slices, terms: Callable[[Floats], Floats], offset: float, wanted: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each row of `wanted` times the coefficients, with its sandwich interval. `offset` is a slope that is held."""
    logits = _logits(slices.scores)
    features = terms(logits)
    coefficients = _logistic_fit(features, offset * logits, slices.truth, slices.cases)
    values = wanted @ coefficients
    if np.isnan(coefficients).any():
        return values, values, values
    fitted = _chances(offset * logits + features @ coefficients)
    pulls = np.linalg.pinv(_curvature(features, slices.cases, fitted)) @ wanted.T

    def chances_and_pulls(scores: Floats) -> tuple[Floats, Floats]:
        is_used = _has_logit(scores)
        logits = _logits(np.where(is_used, scores, 0.5))
        return _chances(offset * logits + terms(logits) @ coefficients)[:, None], is_used[:, None] * terms(
            logits
        ) @ pulls

    def influence(scores: Floats, truth: bool) -> Floats:
        chances, pull = chances_and_pulls(scores)
        return floats((truth - chances) * pull)

    def leverage(scores: Floats) -> Floats:
        chances, pull = chances_and_pulls(scores)
        return floats(chances * (1 - chances) * pull**2)

    reach = Z95 * influence_errors(curve, influence, leverage)
    return values, values - reach, values + reach


def _has_logit(scores: Floats) -> Mask:
    return (scores > 0) & (scores < 1)


def _logits(scores: Floats) -> Floats:
    return floats(np.log(scores) - np.log1p(-scores))


def _chances(logits: Floats) -> Floats:
    return floats(np.exp(-np.logaddexp(0, -logits)))


def _curvature(features: Floats, cases: Floats, chances: Floats) -> Floats:
    return floats((features.T * cases * np.maximum(chances * (1 - chances), _EDGE)) @ features)


def _logistic_fit(features: Floats, offset: Floats, truth: Floats, cases: Floats) -> Floats:
    """Newton's method with halved steps. scikit-learn has no offset, and takes longer to import than a report takes."""

    def loss(coefficients: Floats) -> float:
        return float((cases * np.logaddexp(0, (1 - 2 * truth) * (offset + features @ coefficients))).sum())

    found = np.zeros(features.shape[1])
    for _ in range(100):
        chances = _chances(offset + features @ found)
        curvature = _curvature(features, cases, chances)
        step = np.linalg.pinv(curvature) @ (features.T @ (cases * (truth - chances)))
        before = loss(found)
        while loss(found + step) > before:
            step /= 2
        found += step
        if abs(step).max() < 1e-7:
            return found
    return np.full(len(found), math.nan)
