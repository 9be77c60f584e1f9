"""Does one policy do differently on two separate sets of cases, by more than chance?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from .arrays import floats, ratio
from .counts import Counts
from .distributions import Z95
from .intervals import wilson
from .registry import METRICS

KEYS = ("recall", "precision", "flagged_share", "prevalence")
COST = "cost_per_case"
LEVEL = 0.05
_AS_COMPLETE = 0.01  # a difference in the share of cases with no truth

Verdict = Literal["changed", "steady", "untested"]
Share = tuple[float, float]  # hits, of so many cases


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None  # 95%


@dataclass(frozen=True)
class Sample:
    """What a policy did on one set of cases, as observed."""

    counts: Counts
    unlabelled: float = 0  # cases with no truth yet
    unlabelled_flagged: float | None = 0  # None where their scores were not kept
    in_money: Mapping[str, Estimate] = field(default_factory=dict)

    def share(self, key: str) -> Share:
        hits, cases = (float(self.counts.sum_of(cells)) for cells in (METRICS[key].above, METRICS[key].below))
        if key == "flagged_share" and self.unlabelled_flagged is not None:  # which needs no truth
            return hits + self.unlabelled_flagged, cases + self.unlabelled
        return hits, cases

    def value(self, key: str) -> float:
        return self.in_money[key].value if key in self.in_money else float(ratio(*self.share(key)))


@dataclass(frozen=True)
class Shift:
    then: float
    now: float
    p_value: float  # allowing for all the metrics tested; NaN where this one was not

    @property
    def is_real(self) -> bool:
        return self.p_value < LEVEL


def shifts(then: Sample, now: Sample, *, can_test: bool = True) -> dict[str, Shift]:
    """Each metric's test, with Holm's correction. They need cases as observed, without weights."""
    keys = [*KEYS, *(key for key in then.in_money if key in now.in_money)]
    testable = keys if can_test else []
    if can_test and not have_comparable_truths(then, now):
        testable = [] if None in (then.unlabelled_flagged, now.unlabelled_flagged) else ["flagged_share"]
    tested = {
        key: _fisher(then.share(key), now.share(key)) if key in KEYS else _apart(then.in_money[key], now.in_money[key])
        for key in testable
    }
    ranked = sorted((p_value, key) for key, p_value in tested.items() if not math.isnan(p_value))
    adjusted, floor = {}, 0.0
    for place, (p_value, key) in enumerate(ranked):
        adjusted[key] = floor = min(1.0, max(floor, p_value * (len(ranked) - place)))
    return {key: Shift(then.value(key), now.value(key), adjusted.get(key, math.nan)) for key in keys}


def intervals_of(sample: Sample) -> dict[str, tuple[float, float]]:
    shares = {key: wilson(*map(floats, sample.share(key))) for key in KEYS}
    found = {key: (float(low), float(high)) for key, (low, high) in shares.items()}
    return found | {key: each.interval for key, each in sample.in_money.items() if each.interval}


def have_comparable_truths(then: Sample, now: Sample) -> bool:
    """The first truths to arrive are often those of flagged cases, which distorts every metric that needs one."""
    before, after = ((each.unlabelled, each.unlabelled + float(each.counts.total)) for each in (then, now))
    if abs(ratio(*before) - ratio(*after)) <= _AS_COMPLETE or _fisher(before, after) >= LEVEL:
        return True
    return _is_labelled_at_random(then) and _is_labelled_at_random(now)


def _is_labelled_at_random(sample: Sample) -> bool:
    if sample.unlabelled_flagged is None:
        return False
    labelled = float(sample.counts.flagged), float(sample.counts.total)
    return not sample.unlabelled or _fisher(labelled, (sample.unlabelled_flagged, sample.unlabelled)) >= LEVEL


def verdict(found: dict[str, Shift]) -> Verdict:
    if all(math.isnan(shift.p_value) for shift in found.values()):
        return "untested"
    return "changed" if any(shift.is_real for shift in found.values()) else "steady"


def _fisher(*shares: Share) -> float:
    from scipy.stats import chi2_contingency, fisher_exact

    if not all(cases for _, cases in shares):
        return math.nan
    table = [[hits, cases - hits] for hits, cases in shares]
    if min(map(min, table)) > 1000:  # where the two agree, and the exact test is slow
        return float(chi2_contingency(table).pvalue)
    return float(fisher_exact(np.rint(table).astype(np.int64)).pvalue)


def _apart(one: Estimate, other: Estimate) -> float:
    """Sums of amounts are skewed, so each one's error is read from the arm of its interval that faces the other."""
    lower, higher = sorted((one, other), key=lambda each: each.value)
    if lower.interval is None or higher.interval is None:
        return math.nan
    error = math.hypot(lower.interval[1] - lower.value, higher.value - higher.interval[0]) / Z95
    return 2 * NormalDist().cdf((lower.value - higher.value) / error) if error else math.nan
