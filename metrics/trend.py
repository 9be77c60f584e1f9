"""Results by period: are they steady, and if not, what changed and when?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .arrays import Array, Floats, Mask, floats, ratio
from .counts import Counts
from .likelihood import two_rates_deviance
from .registry import METRICS

LEVEL = 0.05
WATCHED = ("recall", "precision", "flagged_share", "prevalence")
FEWEST_TO_JUDGE = 30  # labelled cases in each of two stretches of time, for "steady"
_FEWEST_FOR_REFERENCE = 300
_FAMILIES = len(WATCHED) + 1  # and the scores themselves


@dataclass(frozen=True, eq=False)
class History:
    """Periods, in order, along the first axis. `labelled` and `flagged` may have thresholds along a second."""

    labelled: Counts
    flagged: Floats  # with or without a truth
    cases: Floats  # the same

    def rate(self, key: str) -> tuple[Floats, Floats]:
        """The hits and the trials. The share flagged needs no truth, so every case counts in it."""
        if key == "flagged_share":
            return self.flagged, self.cases
        counts = self.labelled.after_review if key == "recall" else self.labelled
        return counts.sum_of(METRICS[key].above), counts.sum_of(METRICS[key].below)


@dataclass(frozen=True)
class TrendChange:
    metric: str  # one of WATCHED, or "scores"
    first: int  # the periods that stand apart, both included
    last: int
    lasts: bool  # to the latest period that could be judged
    within: float
    elsewhere: float
    p_value: float  # allows for every metric and every stretch of periods
    score: float | None = None  # for "scores", the rates are the shares of cases that score at least this


@dataclass(frozen=True)
class Trend:
    verdict: Literal["steady", "changed", "unsure", "untested"]
    changes: tuple[TrendChange, ...] = ()  # in the order of WATCHED

    def changed(self, period: int) -> bool:
        return any(change.first <= period <= change.last for change in self.changes)


def awaits_truth(labelled: Floats, cases: Floats) -> Mask:
    """Periods that lack more truths than is usual in the file. Those that come first are seldom a fair sample."""
    missing = 1 - labelled / cases
    return np.asarray(missing > 1.5 * np.quantile(missing, 0.25, method="lower") + 0.01)


def trend(history: History, drift: TrendChange | None = None) -> Trend:
    """At one threshold, on counted cases. `drift` is that of the scores."""
    changes = [_plainest_change(key, *history.rate(key), _FAMILIES) for key in WATCHED]
    found = [change for change in changes if change]
    if drift and all(change.metric != "flagged_share" for change in found):  # which would say the same twice
        found.append(drift)
    if found:
        return Trend("changed", tuple(found))
    before = np.cumsum(history.labelled.total)
    return Trend("steady" if np.minimum(before, before[-1] - before).max() >= FEWEST_TO_JUDGE else "unsure")


def score_drift(at_least: Floats, cuts: Floats) -> TrendChange | None:
    """`at_least` has the cases from each cut up, for each period. The first cut is below every score."""
    changes = [
        replace(change, score=float(cuts[index]))
        for index in range(1, len(cuts))
        if (change := _plainest_change("scores", at_least[:, index], at_least[:, 0], _FAMILIES * (len(cuts) - 1)))
    ]
    return min(changes, key=lambda change: (change.p_value, -abs(change.within - change.elsewhere)), default=None)


def _plainest_change(key: str, hits: Floats, trials: Floats, tests: int) -> TrendChange | None:
    """Every stretch of periods is tested against all the rest."""
    periods = np.flatnonzero(trials > 0)
    hits_before, trials_before = (np.append(0, np.cumsum(each[periods])) for each in (hits, trials))
    candidates: list[tuple[float, float, TrendChange]] = []
    for starts, ends, share in _stretches(len(periods)):
        inside = hits_before[ends] - hits_before[starts], trials_before[ends] - trials_before[starts]
        outside = hits_before[-1] - inside[0], trials_before[-1] - inside[1]
        statistics = two_rates_deviance(*inside, *outside)
        at = int(statistics.argmax())
        change = TrendChange(
            key,
            first=int(periods[starts[at]]),
            last=int(periods[ends[at] - 1]),
            lasts=bool(ends[at] == len(periods)),
            within=float(inside[0][at] / inside[1][at]),
            elsewhere=float(outside[0][at] / outside[1][at]),
            p_value=math.erfc(math.sqrt(statistics[at] / 2)) * tests * len(starts) / share,  # Bonferroni's bound
        )
        candidates.append((change.p_value, -statistics[at], change))
    plainest = min(candidates, key=lambda candidate: candidate[:2], default=None)
    return plainest[2] if plainest and plainest[0] < LEVEL else None


def _stretches(periods: int) -> Iterator[tuple[Array, Array, float]]:
    """Lasting changes, single periods and longer episodes, each with its share of the 5%."""
    starts, ends = np.triu_indices(periods + 1, 1)
    # A stretch from the first period on is the same comparison as the rest against it.
    starts, ends = starts[starts > 0], ends[starts > 0]
    lasts, is_single = ends == periods, ends - starts == 1
    is_episode = ~lasts & ~is_single & (ends - starts <= periods / 2)  # any longer, and it would be the norm
    for kind, share in ((lasts, 0.5), (is_single & ~lasts, 0.25), (is_episode, 0.25)):
        if kind.any():
            yield starts[kind], ends[kind], share


def reference_periods(cases: Floats) -> int:
    """How many of the first periods the others' scores are compared with: one, unless it is too small to go by."""
    enough = int(np.searchsorted(np.cumsum(cases), _FEWEST_FOR_REFERENCE)) + 1
    return max(1, min(enough, len(cases) // 2))


def population_stability(at_least: Floats, one_case: float = 1.0) -> Floats:
    """PSI of each period against the reference. An empty band is given half a case."""
    bands = -np.diff(at_least, append=0.0)
    reference = bands[: reference_periods(at_least[:, 0] / one_case)].sum(axis=0)
    filled = (np.where(cases > 0, cases, one_case / 2) for cases in (bands, reference))
    shares, expected = (ratio(cases, cases.sum(axis=-1, keepdims=True)) for cases in filled)
    return floats(((shares - expected) * np.log(shares / expected)).sum(axis=1))
