"""Count tables of bounded size, and seeded resamples of them: the cost does not grow with the file."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from ..arrays import Array, Floats, floats, ratio
from ..counts import CELLS, Cell, Counts
from ..curves.ranked import Ranked
from ..curves.sweeps import Sweep
from .distributions import gamma_quantiles

SEED = 2718
CELL_DRAWS = 2000
JEFFREYS = 0.5  # added to each cell, so that an empty one is not taken for an impossible one


def unscaled(side: Ranked) -> Ranked:
    return side if side.scale == 1 else side.at_scale(1.0)


def observed(curve: Sweep) -> Sweep:
    """The cases that were really seen, however the curve has been restated."""
    if curve.positives.scale == curve.negatives.scale == 1:
        return curve
    return replace(curve, positives=unscaled(curve.positives), negatives=unscaled(curve.negatives))


@dataclass(frozen=True)
class Scale:
    """The population that results are stated for."""

    positives: float
    negatives: float
    fixed_prevalence: bool = False  # it was given, not estimated from the sample

    @classmethod
    def of(cls, curve: Sweep) -> Self:
        return cls(curve.positives.total, curve.negatives.total, curve.positives.scale != curve.negatives.scale)

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    def factors(self, positives: Floats, negatives: Floats) -> tuple[Floats, Floats]:
        """What to multiply each class of a resample by."""
        if self.fixed_prevalence:
            return ratio(self.positives, positives), ratio(self.negatives, negatives)
        both = ratio(self.total, positives + negatives)
        return both, both

    def __call__(self, counts: Counts) -> Counts:
        return _scaled(counts, *self.factors(counts.positives, counts.negatives))


def _scaled(counts: Counts, up: Floats, down: Floats) -> Counts:
    amounts, at_review = (_scaled(part, up, down) if part else None for part in (counts.amounts, counts.at_review))
    cells = counts.tn * down, counts.fp * down, counts.fn * up, counts.tp * up
    return Counts(*cells, amounts, at_review, counts.probability)


@cache
def _shuffles() -> Array:
    return np.random.default_rng(SEED).permuted(np.tile(np.arange(CELL_DRAWS), (len(CELLS), 1)), axis=1)


def redrawn_cells(counts: Counts, units: Counts | None = None) -> Counts:
    """A row of Bayesian bootstrap draws for each matrix, to be put on a Scale. `units` are how many cases count as one.

    Every matrix uses the same quantiles in the same order, so its draws depend on nothing but its own cells.
    """

    def redrawn(cell: Cell) -> Floats:
        cases = getattr(counts, cell)
        if units is None:
            return gamma_quantiles(cases + JEFFREYS, CELL_DRAWS)
        unit = getattr(units, cell)
        return floats(gamma_quantiles(cases / unit + JEFFREYS, CELL_DRAWS) * unit[:, None])

    return Counts(*(redrawn(cell).take(shuffle, axis=1) for cell, shuffle in zip(CELLS, _shuffles(), strict=True)))


def from_each_bin(cases: Floats) -> Floats:
    """The cases in each bin and those above it, along the last axis."""
    return floats(np.cumsum(cases[..., ::-1], axis=-1)[..., ::-1])


@dataclass(frozen=True, eq=False)
class Histogram:
    """The cases from each threshold up to the next. The last is inf, with none. Resamples add a leading axis."""

    thresholds: Array
    positives: Floats
    negatives: Floats
    mean_amounts: tuple[Floats, Floats] | None = None  # of each bin's positives, and of its negatives

    @classmethod
    def of(cls, curve: Sweep, *cuts: Array) -> Self:
        ends = np.array([curve.span[0], math.inf], dtype=curve.span.dtype)
        thresholds = np.unique(np.concatenate([*cuts, ends]))
        bins = curve.counts(thresholds).mapped(lambda from_here: from_here - np.append(from_here[1:], 0))
        if bins.amounts is None:
            return cls(thresholds, bins.tp, bins.fp)
        means = np.nan_to_num(ratio(bins.amounts.tp, bins.tp)), np.nan_to_num(ratio(bins.amounts.fp, bins.fp))
        return cls(thresholds, bins.tp, bins.fp, means)

    @property
    def counts(self) -> Counts:
        cases = _cumulated(self.positives, self.negatives)
        if self.mean_amounts is None:
            return cases
        of_positives, of_negatives = self.mean_amounts
        return replace(cases, amounts=_cumulated(self.positives * of_positives, self.negatives * of_negatives))

    def redrawn(self, draws: int) -> Self:
        """Bayesian bootstrap: each case gets an exponential weight, so each bin gets a gamma."""
        random = np.random.default_rng(SEED)
        shape = (draws, len(self.thresholds))
        return replace(
            self,
            positives=random.standard_gamma(self.positives, shape),
            negatives=random.standard_gamma(self.negatives, shape),
        )

    def folds(self, folds: int, repeats: int) -> tuple[Self, Self]:
        """The cases kept and the cases held out, for each fold of each repeat."""
        random = np.random.default_rng(SEED)
        positives, negatives = (_dealt(cases, folds, repeats, random) for cases in (self.positives, self.negatives))
        return (
            replace(self, positives=self.positives - positives, negatives=self.negatives - negatives),
            replace(self, positives=positives, negatives=negatives),
        )


def _cumulated(positives: Floats, negatives: Floats) -> Counts:
    tp, fp = from_each_bin(positives), from_each_bin(negatives)
    return Counts(tn=fp[..., :1] - fp, fp=fp, fn=tp[..., :1] - tp, tp=tp)


def _dealt(cases: Floats, folds: int, repeats: int, random: np.random.Generator) -> Floats:
    hands = random.multinomial(np.rint(cases).astype(np.int64), np.full(folds, 1 / folds), (repeats, len(cases)))
    return floats(hands.transpose(0, 2, 1).reshape(-1, len(cases)))


def graded_ranks(cases: float, size: int) -> Floats:
    """About `size` whole numbers from 0 to `cases`: every one if they fit, else ever closer towards both ends."""
    if cases <= size:
        return np.arange(cases + 1, dtype=np.float64)
    tail = np.geomspace(1, cases / 2, size // 4)
    return floats(np.unique(np.rint(np.concatenate([tail, cases - tail, np.linspace(0, cases, size // 2)]))))


def scores_at(side: Ranked, ranks: Floats) -> Array:
    """The score of the case at each rank, counting from 0 for the lowest. `side` is unscaled."""
    if not len(side.scores):
        return side.scores
    indices = np.clip(ranks, 0, side.total - 1)
    if side.weights is None:
        return side.scores[indices.astype(np.intp)]
    # Bisection, as a search of the running total itself would copy it.
    low, high = np.zeros(len(ranks), dtype=np.intp), np.full(len(ranks), len(side.scores))
    for _ in range(len(side.scores).bit_length()):
        middle = (low + high) // 2
        reached = side.total - side.from_rank(middle) <= indices
        low, high = np.where(reached, middle, low), np.where(reached, high, middle)
    return side.scores[low]


def quantile_scores(side: Ranked, size: int) -> Array:
    """About `size` scores spread over a class, or all of them if they fit."""
    return side.scores if len(side.scores) <= size else scores_at(side, graded_ranks(side.total, size))


def just_above(scores: Array) -> Array:
    with np.errstate(over="ignore"):
        above: Array = np.nextafter(scores, scores.dtype.type(math.inf))
    return above
