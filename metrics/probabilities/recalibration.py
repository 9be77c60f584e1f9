"""Mapping scores to probabilities. scikit-learn fits a table of bounded size; applying the result needs NumPy alone."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, Mask, floats
from ..curves.sweeps import Sweep, sweep
from ..errors import InputError
from ..inference.folds import row_folds
from ..inference.resampling import SEED, Histogram, graded_ranks

Method = Literal["isotonic", "sigmoid"]
FOLDS = 5
_MOST_CUTS = 1 << 14  # the fit is exact up to this many rows in each class
_SMALLEST_CHANCE = 1e-15


@dataclass(frozen=True)
class Calibrator:
    """A mapping that never falls as the score rises. Every field is plain JSON."""

    method: Method
    # Isotonic: straight lines between these points, and level beyond them.
    scores: tuple[float, ...] = ()
    chances: tuple[float, ...] = ()
    # Sigmoid: 1 / (1 + exp(-(slope * x + intercept))).
    slope: float = 0.0
    intercept: float = 0.0
    logit_within: tuple[float, float] | None = None  # x is the logit of the score clipped to these; else the score

    def apply(self, scores: ArrayLike) -> Floats:
        """NaN stays NaN."""
        scores = floats(scores)
        if self.method == "isotonic":
            return floats(np.where(np.isnan(scores), math.nan, np.interp(scores, self.scores, self.chances)))
        with np.errstate(over="ignore"):
            odds_against = np.exp(-(self.slope * _sigmoid_input(scores, self.logit_within) + self.intercept))
        return floats(1 / (1 + odds_against))

    def lowest_score(self, chance: float) -> float:
        """The threshold on the original scale that flags the same cases: -inf for all, and inf for none."""
        top = int(np.float64(np.finfo(np.float64).max).view(np.int64))

        def nth_float(index: int) -> float:
            return math.copysign(float(np.int64(abs(index)).view(np.float64)), index)

        def reaches(index: int) -> bool:
            return bool(self.apply(nth_float(index)) >= chance)

        if reaches(-top) or not reaches(top):
            return -math.inf if reaches(-top) else math.inf
        below, at = -top, top
        while at - below > 1:  # floats are in the same order as their bits
            middle = (below + at) // 2
            below, at = (below, middle) if reaches(middle) else (middle, at)
        return nth_float(at)


def _sigmoid_input(scores: Floats, logit_within: tuple[float, float] | None) -> Floats:
    if logit_within is None:
        return scores
    clipped = np.clip(scores, *logit_within)
    return floats(np.log(clipped) - np.log1p(-clipped))


def fit_calibrator(curve: Sweep, method: Method) -> Calibrator:
    _require_rows(curve, 2)
    return _fit(Histogram.of(curve, *_cuts(curve)), curve, method)


def out_of_fold(curve: Sweep, truth: Mask, scores: Array, weights: Floats | None, method: Method) -> Floats:
    """Each row's chance, by a fit on the other folds. `curve` is the sweep of these rows."""
    _require_rows(curve, FOLDS)
    folds = row_folds(curve, FOLDS) if curve.is_clustered else folds_of(truth)
    table, chances = Histogram.of(curve, *_cuts(curve)), np.empty(len(scores))
    for fold in range(FOLDS):
        rows = np.flatnonzero(folds == fold)
        held_out = sweep(truth[rows], scores[rows], weights=None if weights is None else weights[rows])
        counts = held_out.counts(table.thresholds)
        positives, negatives = (-np.diff(cases, append=0.0) for cases in (counts.tp, counts.fp))
        kept = Histogram(table.thresholds, (table.positives - positives).clip(0), (table.negatives - negatives).clip(0))
        chances[rows] = _fit(kept, curve, method).apply(scores[rows])
    return chances


def folds_of(truth: Mask) -> Array:
    """Seeded, with each class dealt evenly."""
    random, folds = np.random.default_rng(SEED), np.empty(len(truth), dtype=np.int8)
    for side in (truth, ~truth):
        folds[side] = random.permuted(np.resize(np.arange(FOLDS, dtype=np.int8), np.count_nonzero(side)))
    return folds


def _require_rows(curve: Sweep, fewest: int) -> None:
    if min(len(curve.positives.scores), len(curve.negatives.scores)) < fewest:
        raise InputError(f"Recalibration needs at least {fewest} rows of each class to fit on.")


def _cuts(curve: Sweep) -> list[Array]:
    sides = (curve.positives.scores, curve.negatives.scores)
    return [scores[graded_ranks(len(scores) - 1, _MOST_CUTS).astype(np.intp)] for scores in sides]


def _fit(table: Histogram, curve: Sweep, method: Method) -> Calibrator:
    cases = table.positives + table.negatives
    used = cases > 1e-12 * cases.sum()  # taking away a fold's weights leaves crumbs
    scores, positives, negatives = floats(table.thresholds[used]), table.positives[used], table.negatives[used]
    if method == "sigmoid":
        return _fit_sigmoid(scores, positives, negatives, curve)
    from sklearn.isotonic import IsotonicRegression

    fit = IsotonicRegression(y_min=0, y_max=1).fit(scores, positives / cases[used], sample_weight=cases[used])
    return Calibrator("isotonic", tuple(fit.X_thresholds_.tolist()), tuple(fit.y_thresholds_.tolist()))


def _fit_sigmoid(scores: Floats, positives: Floats, negatives: Floats, curve: Sweep) -> Calibrator:
    from sklearn.linear_model import LogisticRegression

    within = None
    if curve.is_probability:
        # 0 and 1 have no logit, so they count as half way to their nearest neighbour.
        gaps = (scores[scores > 0].min(initial=0.5), 1 - scores[scores < 1].max(initial=0.5))
        low, high = (max(float(gap) / 2, _SMALLEST_CHANCE) for gap in gaps)
        within = (low, 1 - high)
    inputs, cases = _sigmoid_input(scores, within), positives + negatives
    centre = float(np.average(inputs, weights=cases))
    unit = math.sqrt(np.average((inputs - centre) ** 2, weights=cases)) or 1.0
    # Platt's targets, a little short of 1 and 0, keep the slope finite where the classes do not overlap.
    seen_positives, seen_negatives = (
        own.sum() * (len(side.scores) / side.total if curve.weighted else 1)  # in rows, whatever the weights' unit
        for own, side in ((positives, curve.positives), (negatives, curve.negatives))
    )
    hits = positives * (1 - 1 / (seen_positives + 2)) + negatives / (seen_negatives + 2)
    fit = LogisticRegression(C=math.inf, solver="lbfgs", tol=1e-10, max_iter=1000).fit(
        np.tile((inputs - centre) / unit, 2)[:, None],
        np.repeat([True, False], len(inputs)),
        sample_weight=np.append(hits, cases - hits),
    )
    slope = fit.coef_.item() / unit
    if slope <= 0:
        return Calibrator("sigmoid", intercept=math.log(hits.sum() / (cases - hits).sum()), logit_within=within)
    return Calibrator("sigmoid", slope=slope, intercept=fit.intercept_.item() - slope * centre, logit_within=within)
