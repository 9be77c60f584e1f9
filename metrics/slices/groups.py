"""Whether a rate differs among groups, and which groups are at its two ends."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from ..arrays import Array, Floats, Mask, floats, ratio
from ..counts import Counts
from ..inference.proportions import chi_square_tail, excess_z, normal_tail, wilson

GROUP_METRICS = ("recall", "fnr", "fpr", "specificity", "precision", "npv", "accuracy", "flagged_share")
FEWEST_TO_JUDGE = 30  # cases below the line; with fewer, a 95% interval can span over a third of the scale
SIGNIFICANCE = 0.05
_FEWEST_EXPECTED = 5  # hits and others alike, for the chi-square distribution to hold


@dataclass(frozen=True, eq=False)
class Gap:
    """One entry for each threshold. Where fewer than two groups can be compared, the ends mean nothing."""

    highest: Array
    lowest: Array
    difference: Floats  # NaN with fewer than two groups
    ratio: Floats  # the lowest over the highest
    p_value: Floats  # of any difference among all the groups that have cases; NaN with fewer than two
    is_used: Mask  # groups by thresholds: those that could be an end

    @property
    def is_real(self) -> Mask:
        return self.p_value < SIGNIFICANCE

    @property
    def could_be_chance(self) -> Mask:
        return np.asarray((self.p_value >= SIGNIFICANCE) & ~np.isnan(self.difference))

    @property
    def groups_used(self) -> Array:
        return np.asarray(self.is_used.sum(axis=0))


def tested_gap(hits: Floats, cases: Floats) -> Gap:
    """From effective cases, groups by thresholds. A small group counts once it plainly differs from the rest."""
    groups = (cases > 0).sum(axis=0)
    tails = np.where(groups > 2, 2 * groups, 2)  # each group, either way; two groups make one comparison
    tests = np.where(groups > 2, 2, 1)  # with more, `_spread_p` is tried too
    least = NormalDist().inv_cdf(1 - 1 / tails.min())  # under this, an adjusted p-value is 1
    all_hits, all_cases = hits.sum(axis=0), cases.sum(axis=0)
    above = excess_z(hits, cases, all_hits, all_cases, least)
    below = excess_z(cases - hits, cases, all_cases - all_hits, all_cases, least)
    z = np.maximum(above, below)

    p_value = np.minimum(tails * normal_tail(z.max(axis=0)), 1)
    p_value = np.where(groups > 2, _either(p_value, _spread_p(hits, cases)), p_value)
    p_value[groups < 2] = np.nan

    needed = np.array([NormalDist().inv_cdf(1 - SIGNIFICANCE / count) for count in (tests * tails).tolist()])
    is_used = (cases >= FEWEST_TO_JUDGE) | (z > needed)
    lacking = np.flatnonzero((p_value < SIGNIFICANCE) & (is_used.sum(axis=0) < 2))
    surplus = np.nan_to_num(ratio(hits - cases * ratio(all_hits, all_cases), np.sqrt(cases)))[:, lacking]
    is_used[surplus.argmax(axis=0), lacking] = is_used[surplus.argmin(axis=0), lacking] = True
    return _between_ends(ratio(hits, cases), is_used, p_value)


def reference_gap(hits: Floats, cases: Floats, reference: int) -> Gap:
    """Between the reference and the group that most surely differs from it. The p-value allows for that choice."""
    tails = 2 * np.maximum((cases > 0).sum(axis=0) - 1, 1)
    least, needed = (np.array([NormalDist().inv_cdf(1 - p / n) for n in tails.tolist()]) for p in (1, SIGNIFICANCE))
    both = cases + cases[reference]
    z = np.maximum(*(excess_z(own, cases, own + own[reference], both, least.min()) for own in (hits, cases - hits)))
    is_used = (np.minimum(cases, cases[reference]) >= FEWEST_TO_JUDGE) | (z > needed)
    is_used[reference] = False
    rates = ratio(hits, cases)
    apart = np.abs(rates - rates[reference]) * np.sqrt(ratio(cases, both))  # for where no test comes near
    z = np.where(is_used, z, 0)
    other = np.where(is_used, np.where(z.any(axis=0), z, apart), -1).argmax(axis=0)
    p_value = np.where(is_used.any(axis=0), np.minimum(tails * normal_tail(z.max(axis=0)), 1), np.nan)
    is_used[reference] = True
    places = np.arange(len(cases))[:, None]
    is_end = is_used & ((places == other) | (places == reference))
    return replace(_between_ends(rates, is_end, p_value), is_used=is_used)


def ratio_interval(hits: Floats, cases: Floats, reference: int) -> tuple[Floats, Floats]:
    """For each group's rate over the reference's: their Wilson intervals, combined on the log scale (Zou and Donner).

    NaN for the reference itself, and where its rate is 0.
    """
    rates, (low, high) = ratio(hits, cases), wilson(hits, cases)

    def widened(own: Floats, other: Floats) -> Floats:
        """How much further than the group's own end, given the two ends' distances as factors."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return floats(np.nan_to_num(np.exp(np.hypot(np.log(own), np.log(other)) - np.abs(np.log(own))), nan=1.0))

    standard = rates[reference]
    lowest = ratio(low, standard) / widened(ratio(low, rates), ratio(high[reference], standard))
    highest = ratio(high, standard) * widened(ratio(high, rates), ratio(low[reference], standard))
    lowest[reference] = highest[reference] = np.nan
    return lowest, highest


def _either(one: Floats, other: Floats) -> Floats:
    """Šidák's correction of the smaller of two p-values."""
    smaller = np.minimum(one, other)
    return floats(smaller * (2 - smaller))


def _spread_p(hits: Floats, cases: Floats) -> Floats:
    """Pearson's test among the larger groups. It sees many small differences, where no one group stands out."""
    rate = ratio(hits.sum(axis=0), cases.sum(axis=0))
    is_large = cases * np.minimum(rate, 1 - rate) >= _FEWEST_EXPECTED
    hits, cases = hits * is_large, cases * is_large
    rate = ratio(hits.sum(axis=0), cases.sum(axis=0))
    statistic = np.nansum(ratio((hits - cases * rate) ** 2, cases * rate * (1 - rate)), axis=0)
    degrees = is_large.sum(axis=0) - 1
    return np.where(degrees > 0, chi_square_tail(statistic, np.maximum(degrees, 1)), 1)


def _between_ends(rates: Floats, is_used: Mask, p_value: Floats) -> Gap:
    for_top, for_bottom = np.where(is_used, rates, -np.inf), np.where(is_used, rates, np.inf)
    is_comparable = is_used.sum(axis=0) >= 2
    top = np.where(is_comparable, for_top.max(axis=0), np.nan)
    bottom = np.where(is_comparable, for_bottom.min(axis=0), np.nan)
    return Gap(for_top.argmax(axis=0), for_bottom.argmin(axis=0), top - bottom, ratio(bottom, top), p_value, is_used)


def classes_that_occur(truth: Array, predicted: Array, weights: Floats | None) -> Counts:
    """Each against the rest, at a cost that depends on the rows and not on how many classes the file has."""
    classes, places = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    cases = np.ones(len(truth)) if weights is None else weights
    is_right = truth == predicted
    actual, called = places[: len(truth)], places[len(truth) :]
    tp, fn, fp = (
        np.bincount(codes, cases * chosen, len(classes))
        for codes, chosen in ((actual, is_right), (actual, ~is_right), (called, ~is_right))
    )
    return Counts.of(tn=np.maximum(cases.sum() - tp - fn - fp, 0), fp=fp, fn=fn, tp=tp)


def filled_cells(truth: Array, predicted: Array, weights: Floats | None) -> list[tuple[int, int, float]]:
    """A confusion matrix as the true class, the predicted class and the cases of each cell that has any."""
    width = int(predicted.max()) + 1
    cells, places = np.unique(truth.astype(np.intp) * width + predicted, return_inverse=True)
    counted = zip(cells.tolist(), np.bincount(places, weights).tolist(), strict=True)
    return [(*divmod(cell, width), cases) for cell, cases in counted if cases]
