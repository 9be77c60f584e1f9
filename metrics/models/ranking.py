"""Which of several models is best by one metric, and which others are shown to be worse.

Every model's rows lie in the same buckets, so a difference is paired as far as the models share rows or clusters, and
unpaired where they do not.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, Floats, floats
from ..choosing.goal_forms import RECALLS, Goal, as_read
from ..classes import overall_scores
from ..counts import Counts, Stakes
from ..curves.sweeps import Sweep
from ..errors import InputError
from ..goals import best_threshold, merit, plain_limits
from ..inference.areas import areas_left_out
from ..inference.jackknife import by_bucket, even_buckets, sample_of, widening
from ..inference.resampling import SEED, Scale, observed
from ..inference.sample import BUCKETS
from ..registry import ALL_METRICS, CURVE_METRICS
from ..stability import table_around
from .paired import Difference

LEVEL = 0.05
RANKABLE = {key: each for key, each in (CURVE_METRICS | ALL_METRICS).items() if each.higher_is_better is not None}
AMONG_CLASSES = ("accuracy", "balanced_accuracy", "macro_f1", "weighted_f1", "mcc", "kappa")
_DRAWS = 600


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    deviations: Floats  # their squares add up to the variance, also after another model's are subtracted
    buckets: float  # how many even ones it rests on

    @property
    def reach(self) -> float:
        """Of a 95% interval."""
        return self.less(replace(self, value=0, deviations=0 * self.deviations)).interval[1] - self.value

    def less(self, other: "Estimate") -> Difference:
        """With Student's t folded into the standard error."""
        spread = self._spread(other) * float(widening(min(self.buckets, other.buckets)))
        return Difference(self.value - other.value, spread)

    def p_value(self, other: "Estimate") -> float:
        """Far out in the tail, where many models put the bar, a widened normal is no stand-in for Student's t."""
        from scipy.special import stdtr

        if not (spread := self._spread(other)) > 0:
            return 1.0
        return 2 * float(stdtr(max(min(self.buckets, other.buckets) - 1, 1), -abs(self.value - other.value) / spread))

    def _spread(self, other: "Estimate") -> float:
        return math.sqrt(round(float(((self.deviations - other.deviations) ** 2).sum()), 28))


class Place(NamedTuple):
    model: int
    verdict: Literal["best", "close", "behind"] | None  # None where the metric is undefined
    p_value: float  # against the best, allowing for every pair that could have been compared


def is_higher_better(key: str) -> bool:
    return key not in RANKABLE or bool(RANKABLE[key].higher_is_better)


def metric_of(goal: Goal) -> str:
    """What is left to be good at, once the goal's limits are kept."""
    if goal.bound is None:
        return goal.key
    return "fpr" if goal.key in RECALLS else "recall"


def ranking(estimates: Sequence[Estimate], key: str, p_of_two: float | None = None) -> list[Place]:
    """Best first. The best is picked from these same rows, so the 5% is shared among all pairs (Bonferroni).

    `p_of_two` is that of an exact test, where there are just two models and one applies.
    """
    sign = -1 if is_higher_better(key) else 1
    known = [model for model, each in enumerate(estimates) if not math.isnan(each.value)]
    known.sort(key=lambda model: sign * estimates[model].value)
    places = [Place(model, "best", math.nan) for model in known[:1]]
    for model in known[1:]:
        alone = estimates[known[0]].p_value(estimates[model]) if p_of_two is None else p_of_two
        p_value = min(alone * math.comb(len(known), 2), 1.0)
        places.append(Place(model, "behind" if p_value < LEVEL else "close", p_value))
    return places + [Place(model, None, math.nan) for model in range(len(estimates)) if model not in known]


def of_area(curve: Sweep, key: str) -> Estimate:
    """One of CURVE_METRICS. Here and below, the sweep has buckets."""
    value = getattr(curve, key)
    return Estimate(value, _of_replicates(areas_left_out(curve)[key], value), _buckets(curve))


def at_cut(curve: Sweep, threshold: float, review_from: float | None, key: str, stakes: Stakes) -> Estimate:
    counts = curve.counts(threshold, review_from)
    drawn = replace(_redrawn(curve, floats(threshold), review_from), probability=counts.probability)
    return Estimate(float(as_read(key, counts, stakes)), _of_draws(as_read(key, drawn, stakes)), _buckets(curve))


def at_goal(curve: Sweep, goal: Goal, key: str, stakes: Stakes) -> Estimate:
    """At the threshold that meets the goal on these rows, which is chosen again in each draw.

    Taking it as given would overlook most of the error: where 90% recall falls hangs on a few positives.
    """
    try:
        best = best_threshold(curve, goal, stakes)
    except InputError:
        return undefined()
    limits = list(plain_limits(curve, goal).values())
    plain = replace(goal if goal.bound is None else limits.pop(0), limits=tuple(limits))
    thresholds = table_around(observed(curve), (best,)).thresholds
    drawn = _redrawn(curve, thresholds, None)
    chosen = len(thresholds) - 1 - merit(plain, drawn, stakes)[:, ::-1].argmax(axis=1)
    values = as_read(key, replace(drawn, probability=floats(thresholds)), stakes)[np.arange(_DRAWS), chosen]
    return Estimate(float(as_read(key, curve.counts(best), stakes)), _of_draws(values), _buckets(curve))


def among_classes(
    truth: Array, predicted: Array, cases: Floats | None, tally: Floats | None, buckets: Array, key: str
) -> Estimate:
    """One of AMONG_CLASSES. `tally` says how many independent cases each row is, which vary as its root would."""
    classes, is_right = int(max(truth.max(), predicted.max())) + 1, truth == predicted
    weights = np.ones(len(truth)) if cases is None else cases
    moving = weights if tally is None else weights / np.sqrt(np.maximum(tally, 1))

    def table(codes: Array, chosen: Array) -> Floats:
        cells = np.bincount(buckets.astype(np.intp) * classes + codes, moving * chosen, BUCKETS * classes)
        return floats(
            cells.reshape(BUCKETS, classes) + np.bincount(codes, (weights - moving) * chosen, classes) / BUCKETS
        )

    def score(tp: Floats, fn: Floats, fp: Floats) -> float:
        return overall_scores(Counts(np.maximum((tp + fn).sum() - tp - fn - fp, 0), fp, fn, tp))[key]

    tables = floats([table(truth, is_right), table(truth, ~is_right), table(predicted, ~is_right)])
    whole = tables.sum(axis=1)
    replicates = floats([score(*(whole - tables[:, bucket])) for bucket in range(BUCKETS)])
    sizes = tables[:2].sum(axis=(0, 2))
    return Estimate(score(*whole), _of_replicates(replicates, score(*whole)), float(even_buckets(sizes)))


def undefined() -> Estimate:
    return Estimate(math.nan, np.full(1, math.nan), 0)


def _buckets(curve: Sweep) -> float:
    sample = sample_of(curve)
    return float(np.fmin(*(even_buckets(side.cases.totals) for side in (sample.positives, sample.negatives))))


def _of_replicates(replicates: Floats, value: float) -> Floats:
    return floats((replicates - value) * math.sqrt(1 - 1 / BUCKETS))


def _of_draws(values: Floats) -> Floats:
    return floats((values - values.mean()) * math.sqrt((BUCKETS + 1) / (BUCKETS - 1) / (_DRAWS - 1)))


@cache
def _bucket_weights() -> Floats:
    return np.random.default_rng(SEED).standard_exponential((_DRAWS, BUCKETS))


def _redrawn(curve: Sweep, thresholds: Array, review_from: float | None) -> Counts:
    """A Bayesian bootstrap of the buckets, along a new first axis. The jackknife cannot follow a threshold's jumps."""
    return Scale.of(curve)(by_bucket(curve, thresholds, review_from).mapped(lambda cells: _bucket_weights() @ cells))
