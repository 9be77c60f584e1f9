"""Which of two models is better where they stand, and is that more than chance?"""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, floats, ratio
from ..counts import EVEN_STAKES, Counts
from ..curves.sweeps import Sweep
from ..inference.resampling import just_above, observed, scores_at
from .ranking import Estimate, at_cut

LEVEL = 0.05
NEAR_ENOUGH = 0.02  # how far a tie may carry the second model past the first's count, as a share of that count
_SPREADS = np.linspace(-8, 8, 65)
_NOISE = 1e-9

Verdict = Literal["better", "unsure", "untested", "same", "trade_off", "unmatched"]


class Standing(NamedTuple):
    curve: Sweep
    threshold: float

    @property
    def counts(self) -> Counts:
        return self.curve.counts(self.threshold)

    @property
    def as_observed(self) -> "Standing":
        return Standing(observed(self.curve), self.threshold)


@dataclass(frozen=True)
class Lead:
    verdict: Verdict
    ahead: int | None  # 0 for the first model and 1 for the second; in a trade-off, the one that catches more
    caught: float  # the first's less the second's
    false_alarms: float
    p_value: float = math.nan

    def among(self, models: int) -> "Lead":
        """Where one of the two was picked as the best of so many, any of the others could have been."""
        if math.isnan(self.p_value):
            return self
        p_value = min(self.p_value * (models - 1), 1.0)
        return replace(self, verdict=_judged(p_value), p_value=p_value)


class Noise(Protocol):
    """How far two models' results on the same rows differ by chance."""

    @property
    def p_value(self) -> float:
        """Of the difference in their mistakes."""

    @property
    def spreads(self) -> Floats:
        """The standard errors of the differences in catches and in false alarms, as observed."""


class SampledNoise(NamedTuple):
    """For weighted or clustered rows, where the cases on which the models disagree are not so many independent ones."""

    p_value: float
    spreads: Floats

    @classmethod
    def of(cls, first: Standing, second: Standing) -> "SampledNoise":
        def both(key: str) -> list[Estimate]:
            return [at_cut(*each.as_observed, None, key, EVEN_STAKES) for each in (first, second)]

        seen = first.as_observed.curve
        errors = floats([Estimate.less(*both(key)).standard_error for key in ("recall", "fpr")])
        sides = (seen.positives, seen.negatives)
        totals, rows = floats([side.total for side in sides]), floats([len(side.scores) for side in sides])
        return cls(Estimate.p_value(*both("accuracy")), np.hypot(errors * totals, ratio(totals, rows)))


def lead_as_they_stand(first: Standing, second: Standing, noise: Noise) -> Lead:
    """At thresholds that were set apart from these rows."""
    caught, false_alarms = _differences(first, second)
    if not (caught or false_alarms):
        return Lead("same", None, 0, 0)
    if caught * false_alarms > 0:
        return Lead("trade_off", int(caught < 0), caught, false_alarms)
    p_value = noise.p_value
    return Lead(_judged(p_value), int(caught < false_alarms), caught, false_alarms, p_value)


def lead_when_matched(first: Standing, second: Standing, key: str, noise: Noise) -> Lead:
    """The second flags the fewest cases with which it reaches the first's `key`: "recall" or "flagged_share"."""
    caught, false_alarms = _differences(first, second)
    if key == "recall":
        target, overshoot, gain = first.counts.tp, -caught, -false_alarms
    else:
        target, overshoot, gain = first.counts.flagged, -caught - false_alarms, caught
    if caught * false_alarms <= 0:  # a win on both counts, however the ties fall
        gain = caught - false_alarms
    elif overshoot > _NOISE * target:
        # The second could as well have stopped short of the tie. A claim must hold on both sides of it.
        caught_short, false_alarms_short = _differences(first, _short_of_tie(second))
        gain_short = -false_alarms_short if key == "recall" else caught_short
        if overshoot > NEAR_ENOUGH * target or gain * gain_short <= 0:
            return Lead("unmatched", None, caught, false_alarms)
    if not gain:
        return Lead("same", None, caught, false_alarms)
    p_value = _off_the_curve(first.as_observed.counts, second.as_observed.curve, noise.spreads)
    return Lead(_judged(p_value), int(gain < 0), caught, false_alarms, p_value)


def _judged(p_value: float) -> Verdict:
    return "untested" if math.isnan(p_value) else "better" if p_value < LEVEL else "unsure"


def _differences(first: Standing, second: Standing) -> tuple[float, float]:
    """In catches and false alarms. Sums of the same weights in another order differ in their last bits."""
    one, other = first.counts, second.counts
    caught, false_alarms = (
        0.0 if math.isclose(a, b, rel_tol=_NOISE) else float(a - b) for a, b in ((one.tp, other.tp), (one.fp, other.fp))
    )
    return caught, false_alarms


def _short_of_tie(standing: Standing) -> Standing:
    curve = standing.curve
    flagged = [side.scores[int(side.ranks(standing.threshold)) :][:1] for side in (curve.positives, curve.negatives)]
    return Standing(curve, float(just_above(np.concatenate(flagged)).min()))


def _off_the_curve(point: Counts, curve: Sweep, spreads: Floats) -> float:
    """The p-value for the first model's point lying on the second's ROC curve.

    McNemar's test would take the matched threshold as given, though it was found on these rows, and so call far too
    many leads real. Here catches and false alarms each have a standard error, and the
    statistic is the distance to the curve in those standard errors.
    """
    if not curve.has_both_classes or np.isnan(spreads).any():
        return math.nan
    near = scores_at(curve.positives, np.rint(curve.positives.total - point.tp + spreads[0] * _SPREADS))
    corners = curve.counts(np.unique(np.concatenate([near, just_above(near), [-math.inf, math.inf]])))
    path = np.column_stack([corners.tp - point.tp, corners.fp - point.fp]) / spreads
    starts, steps = path[:-1], np.diff(path, axis=0)
    along = np.nan_to_num(ratio(-(starts * steps).sum(axis=1), (steps**2).sum(axis=1))).clip(0, 1)
    distance = floats(np.hypot(*(starts + along[:, None] * steps).T)).min()
    return math.erfc(distance / math.sqrt(2))
