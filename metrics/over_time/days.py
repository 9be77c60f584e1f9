"""How much a rate varies from day to day beyond chance, and the test of two rates that allows for it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, floats
from ..inference.likelihood import two_rates_deviance
from ..truths.blanks import Rate

_MONTH = 28  # dates that are all this far apart stand for months, whose differences are the very thing to be found
_FEWEST_DEGREES = 6  # with fewer, a week could not show even a collapse


class Variance(NamedTuple):
    """Of a rate r, or of a difference between two, in units of r(1 - r): 1 / n for n independent cases."""

    value: float
    doubt: float = 0.0  # the sum, over its estimated parts, of each one's square over its degrees of freedom

    @classmethod
    def estimated(cls, value: float, degrees: float) -> "Variance":
        return cls(value, value**2 / degrees)

    @classmethod
    def summed(cls, parts: Iterable["Variance"]) -> "Variance":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def degrees(self) -> float:
        """Of freedom, by Satterthwaite's rule."""
        return self.value**2 / self.doubt if self.doubt else math.inf


class Days(NamedTuple):
    """The variation between days, which no number of cases in a day averages out."""

    correlation: float = 0.0  # between two cases of one day
    degrees: float = 0.0  # of freedom

    def added_to(self, of_cases: Variance, unevenness: float) -> Variance:
        """The whole variance is known only as well as the days show it, even where they seem to add nothing."""
        if not self.degrees:
            return of_cases
        whole = Variance.estimated(of_cases.value + self.correlation * unevenness, max(self.degrees, _FEWEST_DEGREES))
        return Variance(whole.value, max(whole.doubt, of_cases.doubt))


def unevenness(trials: Floats) -> float:
    """One over the number of days, if they are equally busy; nearer to one if a few have most of the cases."""
    return float((trials**2).sum() / trials.sum() ** 2)


def are_days(dates: Array) -> bool:
    return len(dates) > 1 and bool(np.diff(dates.view(np.int64)).min() < _MONTH)


def between_days(stretches: Iterable[tuple[Array, Rate]], dispersion: float = 1.0) -> Days:
    """DerSimonian and Laird's estimate, from each stretch's dates and its rate on each.

    Each stretch has its own level and slope, so that a change or a steady slide is not taken for noise. `dispersion`
    is the variance that one trial has by itself: 1 for independent cases.
    """
    scatter = degrees = room = 0.0
    for dates, (hits, trials) in stretches:
        used = trials > 0
        days, hits, trials = floats(dates.view(np.int64)[used]), hits[used], trials[used]
        if len(days) < 3 or not 0 < (level := hits.sum() / trials.sum()) < 1:
            continue
        days -= np.average(days, weights=trials)
        spread = (trials * days**2).sum()
        fitted = level + days * (hits * days).sum() / spread
        leverage = trials * (1 / trials.sum() + days**2 / spread)
        scatter += ((hits - fitted * trials) ** 2 / trials).sum() / (level * (1 - level))
        degrees += len(days) - 2
        room += (trials * (1 - leverage)).sum()
    return Days(max(0.0, float((scatter - dispersion * degrees) / room)), degrees) if degrees else Days()


def p_value(one: Rate, other: Rate, scale: float, degrees: float) -> float:
    """The likelihood-ratio test on the rates' trials times `scale`, read against Student's t."""
    statistic = float(two_rates_deviance(*(part * scale for part in (*one, *other))))
    if math.isfinite(degrees):
        statistic = (degrees - 0.5) * math.log1p(statistic / degrees)  # the normal deviate's square with the same tail
    return math.erfc(math.sqrt(statistic / 2))
