"""95% intervals for the scores that judge the whole ranking."""

import math
from collections.abc import Callable

import numpy as np

from .arrays import Floats, floats, ratio
from .distributions import Z95
from .ranked import Ranked
from .registry import CURVE_METRICS, METRICS
from .resampling import SEED, Scale, Table, graded_ranks, just_above, landmarks, observed, scores_at, withheld
from .sweeps import Sweep

_DELONG_SCORES = 1 << 15  # the variance is exact up to this many positive rows
_BINS = 96
_DRAWS = 1000
_NONE = (math.nan, math.nan)


def curve_intervals(curve: Sweep) -> dict[str, tuple[float, float]]:
    """By the keys of CURVE_METRICS; NaN where undefined or withheld."""
    if withheld(curve):
        return dict.fromkeys(CURVE_METRICS, _NONE)
    seen, scale = observed(curve), Scale.of(curve)
    return {
        "roc_auc": _auc_interval(seen, curve.roc_auc),
        "average_precision": _precision_interval(seen, scale, curve.average_precision),
        "brier": _loss_interval(seen, scale, curve.brier, lambda chance: (1 - chance) ** 2),
        "log_loss": _loss_interval(seen, scale, curve.log_loss, curve.surprise),
    }


def delong_variance(seen: Sweep) -> float:
    """The variance of ROC AUC. Negatives between two neighbouring positives all rank alike, so they share a bin."""
    cuts = landmarks(seen.positives, _DELONG_SCORES)
    table = Table.of(seen, cuts, just_above(cuts))
    at = table.counts
    return _variance_of_mean((at.fp - table.negatives / 2) / seen.negatives.total, table.positives) + _variance_of_mean(
        (at.tp - table.positives / 2) / seen.positives.total, table.negatives
    )


def _variance_of_mean(values: Floats, cases: Floats) -> float:
    total = cases.sum()
    return float((cases * (values - (cases * values).sum() / total) ** 2).sum() / (total * (total - 1)))


def _auc_interval(seen: Sweep, auc: float) -> tuple[float, float]:
    pairs = min(seen.positives.total, seen.negatives.total)
    if pairs < 2:
        return _NONE
    if reach := Z95 * math.sqrt(delong_variance(seen)):
        return max(auc - reach, 0.0), min(auc + reach, 1.0)
    # Every pair compares alike, and DeLong would claim certainty. So many separate pairs show only this much.
    alike = 0.025 ** (1 / pairs)
    return auc * alike, 1 - (1 - auc) * alike


def _average_precision(table: Table, scale: Scale) -> Floats:
    precision = np.nan_to_num(METRICS["precision"](scale(table.counts)))
    return ratio((table.positives * precision).sum(axis=-1), table.positives.sum(axis=-1))


def _precision_interval(seen: Sweep, scale: Scale, estimate: float) -> tuple[float, float]:
    if not seen.has_both_classes:
        return _NONE
    table = Table.of(seen, landmarks(seen.positives, _BINS))
    draws = _average_precision(table.redrawn(_DRAWS), scale) + estimate - _average_precision(table, scale)
    low, high = np.clip(np.quantile(draws, [0.025, 0.975]), 0, 1)
    return float(low), float(high)


def _slices(side: Ranked) -> tuple[Floats, Floats]:
    ranks = graded_ranks(side.total, _BINS)
    return floats(scores_at(side, (ranks[:-1] + ranks[1:] - 1) / 2)), np.diff(ranks)


def _loss_interval(seen: Sweep, scale: Scale, estimate: float, loss: Callable[[Floats], Floats]) -> tuple[float, float]:
    if math.isnan(estimate):
        return _NONE
    (up, ups), (down, downs) = _slices(seen.positives), _slices(seen.negatives)
    random = np.random.default_rng(SEED)

    def mean(a: Floats, b: Floats) -> Floats:
        f, g = scale.factors(a.sum(axis=-1), b.sum(axis=-1))
        return floats((f * (a @ loss(up)) + g * (b @ loss(1 - down))) / scale.total)

    draws = mean(*(random.standard_gamma(c, (_DRAWS, len(c))) for c in (ups, downs))) + estimate - mean(ups, downs)
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(low), float(high)
