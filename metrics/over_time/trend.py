"""Results by period: are they steady, and if not, what changed and when?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, Floats, Mask, floats, ratio
from ..curves.decimals import shortened
from ..curves.ranked import run_starts
from ..curves.restating import AS_OBSERVED, Multipliers
from ..curves.sweeps import Sweep
from ..inference.distributions import Z95
from ..inference.jackknife import even_buckets, variance, without_each
from ..inference.likelihood import two_rates_deviance
from ..probabilities.reliability import score_bands
from ..truths.blanks import BLANK, NEEDS_NO_TRUTH, Rate, Tally, nearest, ranges, rate_of
from .days import Variance, are_days, between_days, p_value, unevenness

LEVEL = 0.05
WATCHED = ("recall", "precision", "flagged_share", "prevalence")
FEWEST_TO_JUDGE = 30  # labelled cases in each of two stretches of time, for "steady"
_FEWEST_FOR_REFERENCE = 300
_FAMILIES = len(WATCHED) + 1  # and the scores themselves
_TRUTHS_RUN_OUT = 15  # a likelihood-ratio statistic that chance gives to about one file in a hundred
_TENTHS = np.arange(10) / 10
_CROWDED = 0.2  # of the cases at one score, which would swallow a cut


class Restating(NamedTuple):
    by: Multipliers = AS_OBSERVED
    blanks_too: bool = True  # each then counts as the other cases with its call do


NOT_RESTATED = Restating()


@dataclass(frozen=True, eq=False)
class History:
    """A tally for each day, in order, and each bucket of clusters. Independent cases are all in one bucket."""

    dates: Array
    periods: Array  # each day's, counted from 0
    tally: Tally
    restating: Restating = NOT_RESTATED  # for telling a change, which is tested on the cases seen

    def mapped(self, function: Callable[[Floats], Floats]) -> "History":
        return replace(self, tally=self.tally.mapped(function))

    def on(self, days: Mask) -> "History":
        if days.all():
            return self
        return replace(self.mapped(lambda table: table[days]), dates=self.dates[days], periods=self.periods[days])

    @cached_property
    def by_day(self) -> Tally:
        return self.tally.mapped(lambda table: table.sum(axis=1))

    def by_period(self, by_day: Floats) -> Floats:
        """For the periods that have a day here."""
        return floats(np.add.reduceat(by_day, run_starts(self.periods)))

    def told(self, key: str, table: Floats) -> float:
        """The rate in some of the days, restated."""
        seen = self.by_day.weight.sum(axis=0)[:BLANK]
        by_class = np.repeat([[self.restating.by.negatives], [self.restating.by.positives]], 2, axis=1)
        of_blanks = np.nan_to_num(ratio((seen * by_class).sum(axis=0), seen.sum(axis=0)), nan=1.0)
        return float(
            rate_of(key, table * np.vstack([by_class, of_blanks if self.restating.blanks_too else [1, 1]])).value
        )

    @cached_property
    def is_settled(self) -> Mask:
        """For each day, whether it comes before the truths begin to run out."""
        cases = self.by_day.cases
        blank, whole = (np.cumsum(each, axis=0) for each in (cases[:, BLANK], cases.sum(axis=1)))
        last = len(cases) - 1
        while last:
            early = Rate(blank[:last], whole[:last])
            late = Rate(blank[last] - early.hits, whole[last] - early.trials)
            rise = np.where(late.value > early.value, two_rates_deviance(*early, *late), 0).sum(axis=-1)
            if rise.max() < _TRUTHS_RUN_OUT:
                break
            last = int(rise.argmax())
        return np.arange(len(cases)) <= last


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
    verdict: Literal["steady", "changed", "unsure"]
    changes: tuple[TrendChange, ...] = ()  # in the order of WATCHED
    awaiting: tuple[int, ...] = ()  # the periods whose missing truths could yet show a change

    def changed(self, period: int) -> bool:
        return any(change.first <= period <= change.last for change in self.changes)


def trend(history: History, caught: History, drift: TrendChange | None = None) -> Trend:
    """Under one policy. In `caught`, cases sent to review count as flagged. `drift` is that of the scores."""
    found = [change for key in WATCHED if (change := _change_in(key, caught if key == "recall" else history))]
    if drift and all(change.metric != NEEDS_NO_TRUTH for change in found):  # which would say the same twice
        found.append(drift)
    awaiting = tuple(np.unique(history.periods[~history.is_settled]).tolist())
    if found:
        return Trend("changed", tuple(found), awaiting)
    before = np.cumsum(history.by_period(rate_of("prevalence", history.by_day.cases).trials))
    is_enough = np.minimum(before, before[-1] - before).max() >= FEWEST_TO_JUDGE
    return Trend("steady" if is_enough else "unsure", awaiting=awaiting)


def _change_in(key: str, history: History) -> TrendChange | None:
    """Many blanks at the end would blur every comparison, so the days before them are also judged by themselves."""
    views = (
        [history] if key == NEEDS_NO_TRUTH or history.is_settled.all() else [history, history.on(history.is_settled)]
    )
    changes = [change for view in views if (change := _plainest_change(key, view, _FAMILIES))]
    return min(changes, key=lambda change: change.p_value, default=None)


def score_drift(bands: History, cuts: Floats) -> TrendChange | None:
    """The last axis of `bands` has the cases from each cut up to the next. The first cut is below every score."""

    def flagging_from(cut: int) -> History:
        return bands.mapped(lambda table: np.add.reduceat(table, [0, cut], axis=-1))

    changes = [
        replace(change, metric="scores", score=float(cuts[cut]))
        for cut in range(1, len(cuts))
        if (change := _plainest_change(NEEDS_NO_TRUTH, flagging_from(cut), _FAMILIES * (len(cuts) - 1)))
    ]
    return min(changes, key=lambda change: (change.p_value, -abs(change.within - change.elsewhere)), default=None)


def _plainest_change(key: str, history: History, tests: int) -> TrendChange | None:
    """Every stretch of periods is set against all the rest, and the plainest of each kind is tested."""
    history = history.on(np.isin(history.periods, history.periods[history.by_day.rate(key).trials > 0]))
    periods = np.unique(history.periods)
    if len(periods) < 2:
        return None
    before = history.by_day.mapped(lambda table: np.insert(history.by_period(table).cumsum(axis=0), 0, 0, axis=0))
    per_case = float(history.by_day.rate(key).trials.sum() / rate_of(key, history.by_day.cases).trials.sum())
    candidates: list[tuple[float, float, TrendChange]] = []
    for starts, ends, share in _stretches(len(periods)):
        inside, outside = _inside_and_outside(before, starts, ends)
        own, rest = nearest(*ranges(key, inside, outside))
        statistics = two_rates_deviance(*(part / per_case for part in (*own, *rest)))
        at = int(statistics.argmax())
        if statistics[at] < Z95**2:  # and allowing for anything only lowers it
            continue
        first, last = int(periods[starts[at]]), int(periods[ends[at] - 1])
        noise = _variance(key, history, (history.periods >= first) & (history.periods <= last), per_case)
        seen = inside.rate(key), outside.rate(key)
        scale = sum(1 / rate.trials[at] for rate in seen) / noise.value
        alone = p_value(Rate(own.hits[at], own.trials[at]), Rate(rest.hits[at], rest.trials[at]), scale, noise.degrees)
        change = TrendChange(
            key,
            first,
            last,
            lasts=bool(ends[at] == len(periods)),
            within=history.told(key, inside.weight[at]),
            elsewhere=history.told(key, outside.weight[at]),
            p_value=alone * tests * len(starts) / share,  # Bonferroni's bound
        )
        candidates.append((change.p_value, -statistics[at], change))
    plainest = min(candidates, key=lambda candidate: candidate[:2], default=None)
    return plainest[2] if plainest and plainest[0] < LEVEL else None


def _inside_and_outside(before: Tally, starts: Array, ends: Array) -> tuple[Tally, Tally]:
    inside = before.mapped(lambda table: table[ends] - table[starts])
    return inside, before.mapped(lambda table: table[starts] + (table[-1] - table[ends]))


def _variance(key: str, history: History, is_inside: Mask, per_case: float) -> Variance:
    """Of the difference between the days inside and the rest: from cases, clusters and weights, and from days."""
    hits, trials = history.by_day.rate(key)
    sides = (is_inside, ~is_inside)
    per_trial = sum(1 / trials[side].sum() for side in sides)
    dispersion = max(per_case, _by_weights(key, history))
    of_cases = Variance(dispersion * per_trial)
    if history.tally.weight.shape[1] > 1 and 0 < hits.sum() < trials.sum():
        dispersion = max(dispersion, _by_clusters(key, history, sides))
        jackknifed, degrees = _between_buckets(key, history, sides)
        of_cases = Variance.estimated(max(dispersion * per_trial, jackknifed), degrees)
    if not are_days(history.dates):
        return of_cases
    days = between_days([(history.dates[side], Rate(hits[side], trials[side])) for side in sides], dispersion)
    return days.added_to(of_cases, sum(unevenness(trials[side]) for side in sides))


def _by_weights(key: str, history: History) -> float:
    """The variance of one trial, by Kish's typical weight of a hit and of a miss."""
    whole = history.by_day.mapped(lambda table: table.sum(axis=0))
    rate, squares = whole.rate(key), rate_of(key, whole.squares)
    hit, miss = ratio(squares.hits, rate.hits), ratio(squares.trials - squares.hits, rate.trials - rate.hits)
    return float(np.nan_to_num((1 - rate.value) * hit + rate.value * miss))


def _by_clusters(key: str, history: History, sides: tuple[Mask, Mask]) -> float:
    """The same, from how the buckets of each period scatter."""
    hits, trials = history.tally.rate(key)
    levels = np.where(sides[0], *(hits[side].sum() / trials[side].sum() for side in sides))[:, None]
    scatter = (history.by_period(hits - levels * trials) ** 2).sum()
    return float(np.nan_to_num(ratio(scatter, (trials * levels * (1 - levels)).sum())))


def _between_buckets(key: str, history: History, sides: tuple[Mask, Mask]) -> tuple[float, float]:
    """The jackknife, for clusters that span periods, and its degrees of freedom."""
    hits, trials = history.tally.rate(key)
    level = hits.sum() / trials.sum()
    own, rest = (Rate(hits[side].sum(axis=0), trials[side].sum(axis=0)) for side in sides)
    degrees = float(min(even_buckets(own.trials), even_buckets(rest.trials))) - 1
    if degrees <= 0:  # one cluster is all that there is of a side
        return 1.0, 1.0
    gap = own.hits.sum() / own.trials.sum() - rest.hits.sum() / rest.trials.sum()
    replicates = Rate(*map(without_each, own)).value - Rate(*map(without_each, rest)).value
    return float(variance(gap, replicates, own.trials + rest.trials) / (level * (1 - level))), max(degrees, 1)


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


def drift_bands(curve: Sweep) -> Floats:
    """Tenths of the cases. A score that many share, such as zero, has its own band, and the tenths are of the rest."""
    starts = score_bands(curve).astype(curve.span.dtype)
    sides = (curve.positives, curve.negatives)
    at_least, above = np.sum([side.at_least_and_above(starts) for side in sides], axis=0)
    crowded = starts[at_least - above > _CROWDED * curve.total]
    if not len(crowded) or above[-1] + (above[:-1] - at_least[1:]).sum() <= 0:  # or each score has a band already
        return score_bands(curve)
    rest = np.sort(np.concatenate([side.scores[~np.isin(side.scores, crowded)] for side in sides]))
    places = np.append((_TENTHS * len(rest)).astype(np.intp), np.searchsorted(rest, crowded))
    return shortened(curve, np.union1d(crowded, rest.take(places, mode="clip")))


def reference_periods(cases: Floats) -> int:
    """How many of the first periods the others' scores are compared with: one, unless it is too small to go by."""
    enough = int(np.searchsorted(np.cumsum(cases), _FEWEST_FOR_REFERENCE)) + 1
    return max(1, min(enough, len(cases) // 2))


def population_stability(bands: Tally) -> Floats:
    """PSI against the reference, from each period's cases in each band. An empty band is given half a case."""
    half_a_case = bands.weight.sum() / bands.cases.sum() / 2
    reference = bands.weight[: reference_periods(bands.cases.sum(axis=1))].sum(axis=0)
    filled = (np.where(cases > 0, cases, half_a_case) for cases in (bands.weight, reference))
    shares, expected = (ratio(cases, cases.sum(axis=-1, keepdims=True)) for cases in filled)
    return floats(((shares - expected) * np.log(shares / expected)).sum(axis=1))
