"""Does a decision keep its limits on new data? Each is met or missed by its value, and chance is said apart."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import floats, ratio
from ..choosing.goal_forms import LIMITS, as_read
from ..counts import Counts
from ..curves.search import NOISE
from ..inference.distributions import Z95
from ..inference.likelihood import two_rates_deviance
from ..inference.proportions import wilson
from .days import Days, Variance
from .shift import Sample

_FEW_MISSING = 0.02  # of the flagged cases, and of the others
_UNFAIR = NormalDist().inv_cdf(0.995) ** 2
_STILL_COMING = 0.05  # this much more of the truths is missing than when the decision was made
_OTHER_ODDS = math.log(1.5)

# What new data is, where the decision was made on a sample and restated to another prevalence.
Kind = Literal["alike", "sample", "population"]


class Bound(NamedTuple):
    """A goal's limit, or that on reviews."""

    text: str
    key: str
    bound: float

    @property
    def is_count(self) -> bool:
        return self.key not in LIMITS or not LIMITS[self.key].is_share

    @property
    def is_floor(self) -> bool:
        return self.key in LIMITS and LIMITS[self.key].sign == ">="

    def is_kept_by(self, value: float) -> bool:
        return value >= self.bound * (1 - NOISE) if self.is_floor else value <= self.bound * (1 + NOISE)


@dataclass(frozen=True)
class LimitCheck:
    limit: Bound
    value: float | None
    met: bool | None  # None: it cannot be told yet
    beyond_chance: bool | None  # whether the value is further from the limit, on its side, than chance would put it
    period: str = ""  # of a count: the one with the highest


@dataclass(frozen=True)
class Seen:
    """What a policy did to some cases, as single numbers."""

    known: Counts
    waiting: Counts  # those with no truth, counted as negatives
    unit: float = 1.0  # the cases that are worth one independent one

    @property
    def cases(self) -> float:
        return float(self.known.total + self.waiting.total)

    @property
    def flagged(self) -> float:
        return float(self.known.flagged + self.waiting.flagged)

    @property
    def missing(self) -> float:
        return float(ratio(self.waiting.total, self.cases))

    @property
    def is_fair(self) -> bool:
        """Whether the cases with a truth can stand for all. The first truths are often those of the alerts."""
        known, waiting = self.known, self.waiting
        sides = ((waiting.flagged, known.flagged), (waiting.unflagged, known.unflagged))
        if all(without <= _FEW_MISSING * (without + rest) for without, rest in sides):
            return True
        if not known.total:
            return False
        rates = (floats(each / self.unit) for each in (known.flagged, known.total, waiting.flagged, waiting.total))
        return bool(two_rates_deviance(*rates) < _UNFAIR)

    def completed(self, shares: Sequence[float]) -> Counts:
        """As if these shares of the waiting cases that are passed, reviewed and flagged turned out positive."""
        known, waiting = self.known, self.waiting
        sizes = (waiting.unflagged - waiting.reviewed, waiting.reviewed, waiting.flagged)
        positives = [share * size for share, size in zip(shares, sizes, strict=True)]
        negatives = [size - own for size, own in zip(sizes, positives, strict=True)]

        def from_action(first: int, counts: Counts) -> Counts:
            tn, fp = counts.tn + sum(negatives[:first]), counts.fp + sum(negatives[first:])
            return Counts(tn, fp, counts.fn + sum(positives[:first]), counts.tp + sum(positives[first:]))

        return replace(from_action(2, known), at_review=from_action(1, known.at_review or known))

    def reach(self, key: str) -> tuple[float, float]:
        """The least and the most that the missing truths could make it."""
        if not self.waiting.total:
            return (float(as_read(key, self.known)),) * 2
        if key == "amount_recall":
            return 0.0, 1.0
        values = [float(as_read(key, self.completed(shares))) for shares in product((0, 1), repeat=3)]
        return (math.nan, math.nan) if np.isnan(values).all() else (np.nanmin(values), np.nanmax(values))


class Period(NamedTuple):
    seen: Seen
    is_whole: bool = True
    scale: float = 1.0  # to the length or the volume that the limit is for


def widening(sample: Sample, key: str) -> float:
    """The factor on a rate's variance for the days' differing, with Student's t for how few days show that."""
    spread, trials = sample.spread(key), sample.share(key)[1]
    if not trials or spread.days <= 2:
        return 1.0
    of_cases = Variance(1 / (trials * spread.worth))
    whole = Days(spread.correlation, spread.days - 2).added_to(of_cases, 1 / spread.days)
    t_squared = whole.degrees * math.expm1(Z95**2 / (whole.degrees - 0.5))
    return whole.value / of_cases.value * t_squared / Z95**2


def check_share(
    limit: Bound, seen: Seen, interval: tuple[float, float], widened: float = 1, missing_then: float = 0
) -> LimitCheck:
    """`interval` is the 95% one on the cases with a truth, before its `widening`."""
    if limit.key == "flagged_share":
        value = seen.flagged / seen.cases
        low, high = wilson(floats(seen.flagged / seen.unit), floats(seen.cases / seen.unit))
        return LimitCheck(limit, value, limit.is_kept_by(value), not low <= limit.bound <= high)
    value = float(as_read(limit.key, seen.known))
    if math.isnan(value):
        return LimitCheck(limit, None, None, None)
    arm = interval[1] - value if limit.bound > value else value - interval[0]
    is_clear = abs(value - limit.bound) > arm * math.sqrt(widened)
    found = LimitCheck(limit, value, limit.is_kept_by(value), bool(is_clear))
    return _as_far_as_known(found, seen, seen.reach(limit.key), missing_then)


def check_count(limit: Bound, periods: Mapping[str, Period], whole: Seen, missing_then: float = 0) -> LimitCheck:
    """By the worst period. One that is not over yet can miss a limit, and cannot meet it."""
    false_share = float(ratio(whole.known.fp, whole.known.flagged))

    def count(period: Period) -> float:
        completed = period.seen.completed((0, 0, 1 - np.nan_to_num(false_share, nan=1)))
        return float(as_read(limit.key, completed)) * period.scale

    values = {name: count(period) for name, period in periods.items()}
    judged = [name for name, period in periods.items() if period.is_whole or not limit.is_kept_by(values[name])]
    worst = max(judged or values, key=values.__getitem__)
    value, period = values[worst], periods[worst]
    if limit.key == "false_alarms" and math.isnan(false_share) and not limit.is_kept_by(value):
        return LimitCheck(limit, None, None, None, worst)
    if not judged:
        return LimitCheck(limit, value, None, None, worst)
    met = limit.is_kept_by(value)
    # Poisson's score test. The worst of several periods is over by chance more often than one is.
    tests = 1 if met else len(judged)
    unit = whole.unit * period.scale / (1 - whole.missing if limit.key == "false_alarms" and whole.missing < 1 else 1)
    is_clear = abs(value - limit.bound) > NormalDist().inv_cdf(1 - 0.025 / tests) * math.sqrt(limit.bound * unit)
    reaches = [np.multiply(periods[name].seen.reach(limit.key), periods[name].scale) for name in judged]
    low, high = np.max(reaches, axis=0)
    return _as_far_as_known(LimitCheck(limit, value, met, is_clear, worst), whole, (low, high), missing_then)


def _as_far_as_known(found: LimitCheck, seen: Seen, reach: tuple[float, float], missing_then: float) -> LimitCheck:
    """It stands if no missing truth could overturn it, or if those that are in speak for the rest."""
    if all(found.limit.is_kept_by(end) == found.met for end in reach):
        return found
    is_early = seen.missing > missing_then + _STILL_COMING and not found.beyond_chance
    if not seen.is_fair:
        return LimitCheck(found.limit, None, None, None)
    return replace(found, met=None, beyond_chance=None) if is_early else found


def is_met(limits: Sequence[LimitCheck]) -> bool | None:
    """One miss settles it. None too where there is no limit to hold the data to."""
    if any(each.met is False for each in limits):
        return False
    return True if limits and all(each.met for each in limits) else None


def kind_of(prevalence: float, sampled: float, stated: float | None) -> Kind:
    """By whichever the new data's prevalence is nearer to. Data with no truths was not sampled by class."""

    def apart(one: float, other: float) -> float:
        return abs(math.log((one + NOISE) * (1 - other + NOISE) / ((other + NOISE) * (1 - one + NOISE))))

    if stated is None or not apart(sampled, stated) > _OTHER_ODDS:
        return "alike"
    return "sample" if apart(prevalence, sampled) < apart(prevalence, stated) else "population"
