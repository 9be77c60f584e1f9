"""Sort once; read every matrix, curve and area from the result."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, Mask, floats
from ..counts import EVEN_STAKES, Counts, Stakes
from ..errors import InputError
from ..inference.sample import Rows, Sample, Side
from ..point import Point
from ..registry import CURVE_METRICS, METRICS
from ..threads import each_at_once
from .inputs import checked_amounts, checked_clusters, checked_scores, checked_truth, checked_weights
from .ranked import Ranked, in_units_of


class Catches(NamedTuple):
    """One entry for each distinct score of a positive, ascending: the only thresholds at which recall changes."""

    thresholds: Array
    tp: Floats
    fp: Floats
    gained: Floats  # positives with exactly this score
    fp_above: Floats  # negatives with a strictly higher one


@dataclass(frozen=True, eq=False)
class Sweep:
    """Exact counts at any threshold. Undefined metrics are NaN."""

    positives: Ranked
    negatives: Ranked
    weighted: bool = False  # sampling weights: totals are not numbers of observations, as they are with counts
    is_raw: bool = False  # known not to be probabilities, as logits are, or a few rows of a wider scale
    sample: Sample | None = None  # None where the cases are independent and unweighted
    unseen: tuple[float, float] | None = None  # the span of the scores of cases for which no case here stands

    def counts(self, thresholds: ArrayLike, review_from: ArrayLike | None = None) -> Counts:
        """With `review_from`, the cases from there up to the threshold go to a reviewer."""
        ranks = self.positives.ranks(thresholds), self.negatives.ranks(thresholds)
        cases = self._counts(self.positives.from_rank(ranks[0]), self.negatives.from_rank(ranks[1]))
        return replace(
            self._known(cases, thresholds),
            amounts=self._known(self.summed_amounts(*ranks), thresholds) if self.has_amounts else None,
            at_review=None if review_from is None else self.counts(np.minimum(review_from, thresholds)),
            probability=floats(thresholds) if self.total and self.is_probability else None,
        )

    def counts_in_hand(self, thresholds: ArrayLike) -> Counts:
        """Whether or not other cases went unseen: for laying out the scores, and not for judging them."""
        return self._counts(self.positives.at_least(thresholds), self.negatives.at_least(thresholds))

    def _known(self, counts: Counts, thresholds: ArrayLike) -> Counts:
        """NaN on each side of the threshold that has unseen cases."""
        if self.unseen is None:
            return counts
        at = in_units_of(self.span, thresholds)
        passed, flagged = np.where(self.unseen[0] < at, math.nan, 0), np.where(self.unseen[1] >= at, math.nan, 0)
        return Counts(counts.tn + passed, counts.fp + flagged, counts.fn + passed, counts.tp + flagged)

    def summed_amounts(self, positive_ranks: Array, negative_ranks: Array, power: int = 1) -> Counts:
        sides = (self.positives, self.negatives)
        positives, negatives = (side.amount_from_rank(0, power) for side in sides)
        tp = self.positives.amount_from_rank(positive_ranks, power)
        fp = self.negatives.amount_from_rank(negative_ranks, power)
        return Counts.of(tn=negatives - fp, fp=fp, fn=positives - tp, tp=tp)

    @property
    def is_independent(self) -> bool:
        """Whether the counts are numbers of independent cases, as the textbook methods need."""
        return self.sample is None

    @property
    def is_clustered(self) -> bool:
        return self.sample is not None and self.sample.is_clustered

    @property
    def has_amounts(self) -> bool:
        return self.positives.amounts is not None

    def _counts(self, tp: Floats, fp: Floats) -> Counts:
        return Counts.of(tn=self.negatives.total - fp, fp=fp, fn=self.positives.total - tp, tp=tp)

    def at(self, threshold: float, stakes: Stakes = EVEN_STAKES, review_from: float | None = None) -> Point:
        """The matrix and its metrics when cases with score >= threshold are flagged."""
        if math.isnan(threshold) or math.isnan(review_from or 0):
            raise InputError("The threshold must be a number.")
        return Point.of(self.counts(threshold, review_from), stakes)

    @cached_property
    def total(self) -> float:
        return self.positives.total + self.negatives.total

    @property
    def prevalence(self) -> float:
        return float(METRICS["prevalence"](self.counts(math.inf)))

    @property
    def has_both_classes(self) -> bool:
        return bool(len(self.positives.scores) and len(self.negatives.scores))

    @cached_property
    def span(self) -> Array:
        """The lowest and the highest score."""
        ends = np.concatenate([side.scores[end] for side in (self.positives, self.negatives) for end in _ENDS])
        return np.array([ends.min(), ends.max()])

    @cached_property
    def is_probability(self) -> bool:
        return not self.is_raw and bool(self.span[0] >= 0 and self.span[1] <= 1)

    def catches(self) -> Catches:
        return self._catches(*self.positives.distinct(), 0.0)

    def _catches(self, thresholds: Array, tp: Floats, tp_beyond: float) -> Catches:
        fp, fp_above = self.negatives.at_least_and_above(thresholds)
        gained = tp - np.append(tp[1:], tp_beyond)
        return Catches(thresholds, tp, fp, gained, fp_above)

    @cached_property
    def _areas(self) -> tuple[float, float]:
        if self.unseen:
            return math.nan, math.nan
        positives, negatives = self.positives.total, self.negatives.total

        def sums(stretch: range) -> tuple[float, float]:
            beyond = float(self.positives.from_rank(stretch.stop))
            _, tp, fp, gained, fp_above = self._catches(*self.positives.distinct_in(stretch), beyond)
            outranked = (gained * (2 * negatives - fp - fp_above)).sum() / 2  # a tie counts as half
            return float(outranked), float((gained * tp / (tp + fp)).sum())

        parts = each_at_once(sums, self.positives.stretches(), len(self.positives.scores))
        outranking, precisions = (sum(part[place] for part in parts) for place in (0, 1))
        pairs = positives * negatives
        return outranking / pairs if pairs else math.nan, precisions / positives if positives else math.nan

    @property
    def roc_auc(self) -> float:
        return self._areas[0]

    @property
    def average_precision(self) -> float:
        return self._areas[1]

    @cached_property
    def brier(self) -> float:
        if not self.is_probability:
            return math.nan
        return (self.positives.sum_of(lambda p: (1 - p) ** 2) + self.negatives.sum_of(np.square)) / self.total

    @cached_property
    def log_loss(self) -> float:
        if not self.is_probability:
            return math.nan
        return (
            self.positives.sum_of(self.log_loss_of) + self.negatives.sum_of(lambda p: self.log_loss_of(1 - p))
        ) / self.total

    def log_loss_of(self, chance: Floats) -> Floats:
        """The log loss of giving the true outcome this chance, clipped as scikit-learn clips it."""
        smallest = float(np.finfo(self.span.dtype).eps)
        return -np.log(np.clip(chance, smallest, 1 - smallest))

    @property
    def curve_scores(self) -> dict[str, float]:
        return {key: math.nan if self.unseen else getattr(self, key) for key in CURVE_METRICS}

    def restated(self, prevalence: float | None = None, volume: float | None = None) -> Self:
        """The same model on a population with another share of positives, or another number of cases."""
        if prevalence is None and volume is None:
            return self
        positives, negatives = restating_scales(self.positives.total, self.negatives.total, prevalence, volume)
        return replace(
            self,
            positives=self.positives.at_scale(self.positives.scale * positives),
            negatives=self.negatives.at_scale(self.negatives.scale * negatives),
        )


_ENDS = (slice(1), slice(-1, None))


def restating_scales(
    positives: float, negatives: float, prevalence: float | None, volume: float | None
) -> tuple[float, float]:
    """What to multiply the positives and the negatives by to reach a prevalence and a volume."""
    if volume is not None and not 0 < volume < math.inf:
        raise InputError(f"The volume must be above 0, not {volume:g}.")
    total = volume or positives + negatives
    if prevalence is None:
        return (total / (positives + negatives),) * 2
    if not 0 < prevalence < 1:
        raise InputError(f"Prevalence must be between 0 and 1 (0.02 means 2%), not {prevalence:g}.")
    if not (positives and negatives):
        raise InputError("Results cannot be restated at another prevalence, as only one class is present.")
    return total * prevalence / positives, total * (1 - prevalence) / negatives


def sweep(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: object = None,
    weights: ArrayLike | None = None,
    counts: ArrayLike | None = None,
    amounts: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    buckets: Array | None = None,
) -> Sweep:
    """Judge scores against the truth.

    `y_true` holds booleans or 0/1, unless `positive` names the positive class. `weights` are sampling weights, as
    scikit-learn's `sample_weight`; with `counts`, each row stands for that many cases. `amounts` are what each
    case is worth. Rows with the same value in `clusters` belong together, as one patient's do.

    To compare sweeps of different rows of one file, give each its rows' `buckets`, from the file's `buckets_of`.
    """
    scores = checked_scores(y_score)
    truth = checked_truth(y_true, positive, len(scores))
    repeats = checked_weights(counts, "counts", len(scores))
    cases = case_weights(checked_weights(weights, "weights", len(scores)), repeats)
    if cases is not None and not cases.any():
        raise InputError("Every row has a weight or a count of zero.")
    worth = checked_amounts(amounts, len(scores))
    positive_rows = int(np.count_nonzero(truth))
    fewer = min(positive_rows, len(truth) - positive_rows)
    positives, negatives = each_at_once(lambda side: Ranked.select(scores, side, cases, worth), (truth, ~truth), fewer)
    is_counted = repeats is None or are_counts(repeats)
    if weights is None and clusters is None and is_counted:
        return Sweep(positives, negatives)
    rows = Rows(truth, scores, repeats if is_counted else None, cases, checked_clusters(clusters, len(scores)), buckets)
    sample = Sample(Side(rows, True, positives), Side(rows, False, negatives))
    return Sweep(positives, negatives, weighted=weights is not None, sample=sample)


def with_buckets(curve: Sweep, truth: Mask, scores: Array, counts: Floats | None, buckets: Array) -> Sweep:
    """Independent rows need buckets only to be set beside another model's. The columns are those that were swept."""
    rows = Rows(truth, scores, counts, counts, None, buckets)
    positives, negatives = (side.at_scale(1.0) for side in (curve.positives, curve.negatives))
    return replace(curve, sample=Sample(Side(rows, True, positives), Side(rows, False, negatives)))


def are_counts(counts: Floats) -> bool:
    """Whether these can be numbers of cases; if not, they are weights. The total and a few thousand rows tell."""
    total = float(counts.sum())
    return total <= 2**53 and total.is_integer() and not (counts[:: len(counts) // 4096 + 1] % 1).any()


def case_weights(weights: Floats | None, counts: Floats | None) -> Floats | None:
    """How much each row counts for; None where each counts once."""
    if weights is None or counts is None:
        return counts if weights is None else weights
    return weights * counts
