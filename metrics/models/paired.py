"""Is the difference between two models on the same rows real? DeLong, average precision and McNemar."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Mask, floats
from ..curves.sweeps import Sweep
from ..inference.distributions import Z95
from ..threads import each_at_once


@dataclass(frozen=True)
class Difference:
    """The first model's metric minus the second's."""

    value: float
    standard_error: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.value - Z95 * self.standard_error, self.value + Z95 * self.standard_error

    @property
    def p_value(self) -> float:
        if self.standard_error == 0:  # equal rankings, or too few rows to show any spread
            return 1.0 if self.value == 0 else math.nan
        return math.erfc(abs(self.value) / self.standard_error / math.sqrt(2))


class Influence(NamedTuple):
    """How much each row of one class, in file order, moves a model's two areas."""

    roc_auc: Floats
    average_precision: Floats


def influences(curve: Sweep, truth: Mask, scores: Array) -> tuple[Influence, Influence]:
    """For the positives and the negatives: DeLong's placements, and average precision's derivative by row weight."""
    catches = curve.catches()
    positives, negatives = curve.positives.total, curve.negatives.total
    flagged = catches.tp + catches.fp
    raised = np.cumsum(catches.gained * catches.fp / flagged**2)
    lowered = np.append(0.0, np.cumsum(catches.gained * catches.tp / flagged**2))

    own, order = _in_order(scores[truth])
    step = np.searchsorted(catches.thresholds, own)
    outranks = 1 - (catches.fp + catches.fp_above) / (2 * negatives)
    pull = (catches.tp / flagged - curve.average_precision + raised) / positives
    of_positives = Influence(_unsorted(outranks[step], order), _unsorted(pull[step], order))

    own, order = _in_order(scores[~truth])
    outranked = np.add(*curve.positives.at_least_and_above(own)) / (2 * positives)
    drag = -lowered[np.searchsorted(catches.thresholds, own, side="right")] / positives
    return of_positives, Influence(_unsorted(outranked, order), _unsorted(drag, order))


def area_differences(
    truth: Mask, first: tuple[Sweep, Array], second: tuple[Sweep, Array], counts: Floats | None = None
) -> dict[str, Difference]:
    """Paired differences in ROC AUC and average precision. Each model is its sweep and its scores on these rows."""
    (curve_a, scores_a), (curve_b, scores_b) = first, second
    gaps = {key: getattr(curve_a, key) - getattr(curve_b, key) for key in Influence._fields}
    if min(curve_a.positives.total, curve_a.negatives.total) < 2:
        return {key: Difference(gap, math.nan) for key, gap in gaps.items()}
    if counts is not None:
        used = counts > 0
        truth, scores_a, scores_b, counts = truth[used], scores_a[used], scores_b[used], counts[used]
    auc_variance = precision_variance = 0.0
    models = (curve_a, truth, scores_a), (curve_b, truth, scores_b)
    of_a, of_b = each_at_once(lambda model: influences(*model), models, len(truth))
    for rows, a, b in zip((truth, ~truth), of_a, of_b, strict=True):
        weights = None if counts is None else counts[rows]
        cases = float(len(a.roc_auc) if weights is None else weights.sum())
        auc_variance += np.average((a.roc_auc - b.roc_auc - gaps["roc_auc"]) ** 2, weights=weights) / (cases - 1)
        squares = (a.average_precision - b.average_precision) ** 2
        precision_variance += np.average(squares, weights=weights) * cases**2 / (cases - 1)
    variances = {"roc_auc": auc_variance, "average_precision": precision_variance}
    return {key: Difference(gaps[key], math.sqrt(round(variances[key], 28))) for key in gaps}


@dataclass(frozen=True)
class Disagreement:
    only_first_right: float
    only_second_right: float
    among_positives: float = 0.0  # how many of those two are positive

    @property
    def p_value(self) -> float:
        """McNemar's exact test."""
        from scipy.special import betainc  # slow to import, and needed only here

        fewer, more = sorted((self.only_first_right, self.only_second_right))
        return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0

    @property
    def spreads(self) -> Floats:
        """The standard errors of the differences in catches and in false alarms."""
        among_negatives = self.only_first_right + self.only_second_right - self.among_positives
        return floats(np.sqrt([self.among_positives + 1, among_negatives + 1]))


def disagreement(truth: Mask, first_flags: Mask, second_flags: Mask, counts: Floats | None = None) -> Disagreement:
    def cases(rows: Mask) -> float:
        return float(np.count_nonzero(rows) if counts is None else counts[rows].sum())

    differ, first_right = first_flags != second_flags, first_flags == truth
    return Disagreement(cases(differ & first_right), cases(differ > first_right), cases(differ & truth))


def _in_order(scores: Array) -> tuple[Array, Array]:
    order = np.argsort(scores)  # searching for sorted keys is several times faster
    return scores[order], order


def _unsorted(values: Array, order: Array) -> Floats:
    restored = np.empty(len(values))
    restored[order] = values
    return floats(restored)
