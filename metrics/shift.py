"""Does one policy do differently on two separate sets of cases, by more than chance?"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .counts import Counts
from .registry import METRICS

KEYS = ("recall", "precision", "flagged_share", "prevalence")
LEVEL = 0.05

Verdict = Literal["changed", "steady", "untested"]


@dataclass(frozen=True)
class Shift:
    then: float
    now: float
    p_value: float  # allowing for all the metrics tested; NaN where this one was not

    @property
    def is_real(self) -> bool:
        return self.p_value < LEVEL


def shifts(then: Counts, now: Counts, *, can_test: bool = True) -> dict[str, Shift]:
    """Fisher's exact test of each metric, with Holm's correction. It needs cases as observed, without weights."""
    tested = {key: _fisher(key, then, now) for key in KEYS if can_test}
    ranked = sorted((p_value, key) for key, p_value in tested.items() if not math.isnan(p_value))
    adjusted, floor = {}, 0.0
    for place, (p_value, key) in enumerate(ranked):
        adjusted[key] = floor = min(1.0, max(floor, p_value * (len(ranked) - place)))
    return {
        key: Shift(float(METRICS[key](then)), float(METRICS[key](now)), adjusted.get(key, math.nan)) for key in KEYS
    }


def verdict(found: dict[str, Shift]) -> Verdict:
    if all(math.isnan(shift.p_value) for shift in found.values()):
        return "untested"
    return "changed" if any(shift.is_real for shift in found.values()) else "steady"


def _fisher(key: str, then: Counts, now: Counts) -> float:
    from scipy.stats import chi2_contingency, fisher_exact

    metric = METRICS[key]
    shares = [(float(counts.sum_of(metric.above)), float(counts.sum_of(metric.below))) for counts in (then, now)]
    if not all(cases for _, cases in shares):
        return math.nan
    table = [[hits, cases - hits] for hits, cases in shares]
    if min(map(min, table)) > 1000:  # where the two agree, and the exact test is slow
        return float(chi2_contingency(table).pvalue)
    return float(fisher_exact(np.rint(table).astype(np.int64)).pvalue)
