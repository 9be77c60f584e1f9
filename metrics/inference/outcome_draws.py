"""Bayesian bootstrap draws of each action's cases and summed amounts, which allow for a few large amounts."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, floats, ratio
from ..counts import Counts
from ..curves.ranked import Ranked
from ..curves.sweeps import Sweep
from .effective import Stretch, unit_of
from .resampling import CELL_DRAWS, JEFFREYS, SEED


def redrawn_outcomes(seen: Sweep, threshold: float, review_from: float | None, inflation: float = 1.0) -> Counts:
    """Counts with a row of draws in each cell, to be put on a Scale. `inflation` multiplies their variance."""
    random = np.random.default_rng(SEED)
    cuts = [threshold] if review_from is None else [min(review_from, threshold), threshold]
    negatives, positives = (
        _redrawn_class(side, cuts, inflation * _units(seen, is_positive, cuts), random)
        for is_positive, side in ((False, seen.negatives), (True, seen.positives))
    )

    def counts(first_flagged: int) -> Counts:
        cases, *amounts = (_matrix(*both, first_flagged) for both in zip(negatives, positives, strict=True))
        return replace(cases, amounts=amounts[0]) if amounts else cases

    return counts(1) if review_from is None else replace(counts(2), at_review=counts(1))


def _matrix(negatives: Floats, positives: Floats, first_flagged: int) -> Counts:
    tn, fp, fn, tp = (part.sum(axis=0) for side in (negatives, positives) for part in np.split(side, [first_flagged]))
    return Counts(tn, fp, fn, tp)


def _units(seen: Sweep, is_positive: bool, cuts: list[float]) -> Floats:
    """How many cases count as one, in each stretch of scores between the cuts."""
    return unit_of(seen, Stretch(is_positive, [-np.inf, *cuts], [*cuts, np.inf]))[:, None]


def _redrawn_class(side: Ranked, cuts: list[float], units: Floats, random: np.random.Generator) -> list[Floats]:
    """The cases and then any amounts, each with a row of draws for each stretch of scores between the cuts."""
    ranks = np.array([0, *side.ranks(cuts), len(side.scores)])
    cases = np.abs(np.diff(side.from_rank(ranks)))[:, None]
    shape = (len(cases), CELL_DRAWS)
    is_possible = np.array([[low < high] for low, high in pairwise([-np.inf, *cuts, np.inf])])  # a band may be empty
    seen = random.standard_gamma(cases / units, shape) * units
    unseen = random.standard_gamma(JEFFREYS, shape) * units * is_possible
    if side.amounts is None:
        return [seen + unseen]
    sums, squares = (np.abs(np.diff(side.amount_from_rank(ranks, power)))[:, None] for power in (1, 2))
    # A stretch's mean amount is a gamma with the bootstrap's variance, and independent of its number of cases.
    variation = np.clip(np.nan_to_num(ratio(squares * cases, sums**2) - 1), 1e-12, np.maximum(cases / units, 1))
    steadiness = (cases / units + 1) / variation
    mean = np.nan_to_num(ratio(sums, cases)) * random.standard_gamma(steadiness, shape) / steadiness
    # The half case that was not seen is worth the largest amount: a long tail hides such cases from most samples.
    return [seen + unseen, floats(seen * mean + unseen * side.largest_amount)]
