"""95% intervals for the metrics that judge the whole ranking."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, floats, ratio
from ..curves.ranked import Ranked
from ..curves.sweeps import Sweep
from ..registry import CURVE_METRICS, METRICS
from .areas import area_intervals
from .distributions import Z95
from .resampling import (
    JEFFREYS,
    SEED,
    Histogram,
    Scale,
    graded_ranks,
    just_above,
    observed,
    quantile_scores,
    scores_at,
)

Loss = Callable[[Floats], Floats]  # of the chance that was given to the true outcome

_DELONG_SCORES = 1 << 14  # the variance is exact up to this many positive rows
_FEW_MISRANKED = 10
_PRECISION_BINS = 96
_LOSS_SLICES = 160
_DRAWS = 2000
_NONE = (math.nan, math.nan)


def curve_intervals(curve: Sweep) -> dict[str, tuple[float, float]]:
    """By the keys of CURVE_METRICS; NaN where undefined."""
    if not curve.is_independent:
        return area_intervals(curve)
    found = dict.fromkeys(CURVE_METRICS, _NONE)
    seen, scale = observed(curve), Scale.of(curve)
    if min(seen.positives.total, seen.negatives.total) >= 2:
        found["roc_auc"] = auc_interval(curve)
        found["average_precision"] = _precision_interval(seen, scale, curve.average_precision)
    if curve.is_probability and seen.total >= 2:
        classes = _redrawn_chances(seen)
        found["brier"] = _loss_interval(classes, scale, lambda chance: (1 - chance) ** 2, curve.brier)
        found["log_loss"] = _loss_interval(classes, scale, curve.log_loss_of, curve.log_loss)
    return found


def delong_variance(seen: Sweep) -> float:
    """The variance of ROC AUC. Negatives between two neighbouring positives all rank alike, so they share a bin."""
    cuts = quantile_scores(seen.positives, _DELONG_SCORES)
    table = Histogram.of(seen, cuts, just_above(cuts))
    at = table.counts
    of_positives = _variance_of_mean((at.fp - table.negatives / 2) / seen.negatives.total, table.positives)
    of_negatives = _variance_of_mean((at.tp - table.positives / 2) / seen.positives.total, table.negatives)
    return of_positives + of_negatives


def _variance_of_mean(values: Floats, cases: Floats) -> float:
    total = cases.sum()
    return float((cases * (values - (cases * values).sum() / total) ** 2).sum() / (total * (total - 1)))


def auc_interval(curve: Sweep) -> tuple[float, float]:
    """DeLong's; and where few cases are misranked, so that the sample understates the spread, a score interval too."""
    seen = observed(curve)
    auc, variance = min(curve.roc_auc, 1.0), delong_variance(seen)
    positives, negatives = seen.positives.total, seen.negatives.total
    reach = Z95 * math.sqrt(variance)
    low, high = auc - reach, auc + reach
    if not variance or min(positives, negatives) * min(auc, 1 - auc) < _FEW_MISRANKED:
        # Wilson's interval, on the trials that DeLong's variance implies, up to what so many cases can be trusted for.
        pairs = 1 / (1 / positives + 1 / negatives)
        trials = min(max(2 * pairs, 3 * pairs - 5), auc * (1 - auc) / variance if variance else math.inf)
        middle = (auc * trials + Z95**2 / 2) / (trials + Z95**2)
        reach = Z95 * math.sqrt(trials * auc * (1 - auc) + Z95**2 / 4) / (trials + Z95**2)
        low, high = min(low, middle - reach), max(high, middle + reach)
    return max(low, 0.0), min(high, 1.0)


def _middle_95(draws: Floats, estimate: float, most: float = math.inf) -> tuple[float, float]:
    low, high = np.clip(np.quantile(draws, [0.025, 0.975]), 0, most).tolist()
    return min(low, estimate), max(high, estimate)


def _average_precision(table: Histogram, scale: Scale) -> Floats:
    precision = np.nan_to_num(METRICS["precision"](scale(table.counts)))
    return ratio((table.positives * precision).sum(axis=-1), table.positives.sum(axis=-1))


def _precision_interval(seen: Sweep, scale: Scale, estimate: float) -> tuple[float, float]:
    table = Histogram.of(seen, quantile_scores(seen.positives, _PRECISION_BINS))
    lost_to_bins = estimate - _average_precision(table, scale)
    # Half a case at each end, for the surprises that a sample can miss: a negative on top, a positive at the bottom.
    positives, negatives = table.positives.copy(), table.negatives.copy()
    positives[0] += JEFFREYS
    negatives[-2] += JEFFREYS
    draws = _average_precision(Histogram(table.thresholds, positives, negatives).redrawn(_DRAWS), scale)
    return _middle_95(draws + lost_to_bins, estimate, most=1)


class _Chances(NamedTuple):
    """One class in slices of like scores, each with the chance it gave to the true outcome."""

    chances: Floats
    cases: Floats
    draws: Floats  # a row of bootstrap weights for each draw
    stray_chances: Floats  # in each draw, half a case that scores like the other class, so that no loss is ruled out
    stray_weights: Floats

    def losses(self, loss: Loss) -> tuple[Floats, Floats]:
        """The total loss and the number of cases, as seen and then for each draw."""
        each = loss(self.chances)
        drawn = np.einsum("ds,s->d", self.draws, each) + self.stray_weights * loss(self.stray_chances)
        sizes = self.draws.sum(axis=1) + self.stray_weights
        return np.append((self.cases * each).sum(), drawn), np.append(self.cases.sum(), sizes)


def _slices(side: Ranked) -> tuple[Floats, Floats]:
    ranks = graded_ranks(side.total, _LOSS_SLICES)
    return floats(scores_at(side, (ranks[:-1] + ranks[1:] - 1) / 2)), np.diff(ranks)


def _redrawn_chances(seen: Sweep) -> tuple[_Chances, _Chances]:
    random = np.random.default_rng(SEED)

    def redrawn(own: Ranked, other: Ranked, chance: Callable[[Floats], Floats]) -> _Chances:
        scores, cases = _slices(own)
        source = other if len(other.scores) else own
        strays = floats(scores_at(source, np.floor(random.random(_DRAWS) * source.total)))
        draws = random.standard_gamma(cases, (_DRAWS, len(cases)))
        return _Chances(chance(scores), cases, draws, chance(strays), random.standard_gamma(JEFFREYS, _DRAWS))

    return redrawn(seen.positives, seen.negatives, floats), redrawn(seen.negatives, seen.positives, lambda p: 1 - p)


def _loss_interval(
    classes: tuple[_Chances, _Chances], scale: Scale, loss: Loss, estimate: float
) -> tuple[float, float]:
    (of_positives, positives), (of_negatives, negatives) = (side.losses(loss) for side in classes)
    up, down = scale.factors(positives, negatives)
    means = (up * of_positives + down * of_negatives) / scale.total
    return _middle_95(means[1:] + estimate - means[0], estimate)


def auc_caution(_curve: Sweep) -> None:
    """A released name. The interval holds however few cases are misranked, so there is never a caution."""
