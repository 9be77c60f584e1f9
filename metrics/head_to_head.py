"""Which of two models is better where they stand, and is that more than chance?"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .arrays import floats, ratio
from .counts import Counts
from .paired import Disagreement
from .resampling import just_above, observed, scores_at
from .sweeps import Sweep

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


def lead_as_they_stand(first: Standing, second: Standing, split: Disagreement | None) -> Lead:
    """At thresholds that were set apart from these rows. Without `split` there is no test."""
    caught, false_alarms = _differences(first, second)
    if not (caught or false_alarms):
        return Lead("same", None, 0, 0)
    if caught * false_alarms > 0:
        return Lead("trade_off", int(caught < 0), caught, false_alarms)
    p_value = split.p_value if split else math.nan
    return Lead(_judged(p_value), int(caught < false_alarms), caught, false_alarms, p_value)


def lead_when_matched(first: Standing, second: Standing, key: str, split: Disagreement | None) -> Lead:
    """The second flags the fewest cases with which it reaches the first's `key`: "recall" or "flagged_share"."""
    caught, false_alarms = _differences(first, second)
    if key == "recall":
        target, overshoot, gain = first.counts.tp, -caught, -false_alarms
    else:
        target, overshoot, gain = first.counts.flagged, -caught - false_alarms, caught
    if overshoot > _NOISE * target:
        # The second could as well have stopped short of the tie. A claim must hold on both sides of it.
        caught_short, false_alarms_short = _differences(first, _short_of_tie(second))
        gain_short = -false_alarms_short if key == "recall" else caught_short
        if overshoot > NEAR_ENOUGH * target or gain * gain_short <= 0:
            return Lead("unmatched", None, caught, false_alarms)
    if not gain:
        return Lead("same", None, caught, false_alarms)
    p_value = _off_the_curve(first.as_observed.counts, second.as_observed.curve, split) if split else math.nan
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


def _off_the_curve(point: Counts, curve: Sweep, split: Disagreement) -> float:
    """The p-value for the first model's point lying on the second's ROC curve.

    McNemar's test would take the matched threshold as given, though it was found on these rows, and so call far too
    many leads real. Here catches and false alarms each vary by the cases on which the two models disagree, and the
    statistic is the distance to the curve in those standard errors.
    """
    if not curve.has_both_classes:
        return math.nan
    among_negatives = split.only_first_right + split.only_second_right - split.among_positives
    spreads = np.sqrt([split.among_positives + 1, among_negatives + 1])
    near = scores_at(curve.positives, np.rint(curve.positives.total - point.tp + spreads[0] * _SPREADS))
    corners = curve.counts(np.unique(np.concatenate([near, just_above(near), [-math.inf, math.inf]])))
    path = np.column_stack([corners.tp - point.tp, corners.fp - point.fp]) / spreads
    starts, steps = path[:-1], np.diff(path, axis=0)
    along = np.nan_to_num(ratio(-(starts * steps).sum(axis=1), (steps**2).sum(axis=1))).clip(0, 1)
    distance = floats(np.hypot(*(starts + along[:, None] * steps).T)).min()
    return math.erfc(distance / math.sqrt(2))
