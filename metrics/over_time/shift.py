"""Does one policy do differently on two separate sets of cases, by more than chance?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, floats, ratio
from ..counts import Counts
from ..curves.sweeps import Sweep
from ..inference.distributions import Z95
from ..inference.effective import effective
from ..intervals import wilson
from ..truths.blanks import NEEDS_NO_TRUTH, Range, Rate, Tally, nearest, ranges, rate_of, table_of, unexplained
from .days import Days, Variance, are_days, between_days, p_value, unevenness

KEYS = ("recall", "precision", "flagged_share", "prevalence")
COST = "cost_per_case"
WITH_REVIEWS = "review_recall"
LEVEL = 0.05

Verdict = Literal["changed", "steady", "untested"]
Share = tuple[float, float]  # hits, of so many cases


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None  # 95%


class Spread(NamedTuple):
    """What makes a rate less sure than its trials would if they were independent."""

    worth: float = 1.0  # in independent cases, of each trial: weights and clusters change it
    correlation: float = 0.0  # between two cases of one day
    days: float = 0.0  # of equal size that those in hand are worth; 0 without dates


def spreads_of(curve: Sweep, threshold: float, dates: Array | None, daily: Tally | None) -> dict[str, Spread]:
    """For each rate that has one. `curve` is as observed, and `daily` has each of the dates and each bucket."""
    found = {}
    for key in KEYS:
        trials = rate_of(key, table_of(curve.counts(threshold))).trials
        spread = Spread(float(effective(curve, threshold, None, key).trials / trials) if trials else 1.0)
        if dates is not None and daily and (len(dates) == 1 or are_days(dates)):
            by_day = rate_of(key, daily.weight.sum(axis=1))
            if by_day.trials.any():
                days = between_days([(dates, by_day)], 1 / spread.worth)
                spread = Spread(spread.worth, days.correlation, 1 / unevenness(by_day.trials))
        found[key] = Spread(*(float(f"{number:.4g}") for number in spread))  # as it is saved
    return {key: spread for key, spread in found.items() if spread != Spread() or not curve.is_independent}


class Flags(NamedTuple):
    """Counted on every row, where the matrix is an estimate from those with a truth."""

    flagged: float
    cases: float
    spread: Spread


@dataclass(frozen=True)
class Sample:
    """What a policy did on one set of cases, as observed."""

    counts: Counts
    unlabelled: float = 0  # cases with no truth, for which no other stands
    unlabelled_flagged: float | None = 0  # None where their scores were not kept
    in_money: Mapping[str, Estimate] = field(default_factory=dict)  # and recall with reviews: what the matrix lacks
    spreads: Mapping[str, Spread] = field(default_factory=dict)  # none for independent cases without dates
    flags: Flags | None = None

    @property
    def worth(self) -> float:
        """Of a case in the matrix, in independent ones."""
        return self.spreads.get(NEEDS_NO_TRUTH, Spread()).worth

    def spread(self, key: str) -> Spread:
        return self.flags.spread if self.flags and key == NEEDS_NO_TRUTH else self.spreads.get(key, Spread())

    def share(self, key: str) -> Share:
        if self.flags and key == NEEDS_NO_TRUTH:
            return self.flags.flagged, self.flags.cases
        flagged = self.unlabelled_flagged
        blanks = () if flagged is None else (self.unlabelled - flagged, flagged)
        if key in ("recall", "prevalence") and blanks and blanks[0] and not self.counts.unflagged:
            return 0.0, 0.0  # only flags were looked into
        hits, trials = rate_of(key, table_of(self.counts, *blanks))
        return float(hits), float(trials)

    def value(self, key: str) -> float:
        return self.in_money[key].value if key in self.in_money else float(ratio(*self.share(key)))


@dataclass(frozen=True)
class Shift:
    then: float
    now: float
    p_value: float  # allowing for all the metrics tested; NaN where this one was not
    awaits_truths: bool = False  # whether it has changed depends on how the blanks turn out

    @property
    def is_real(self) -> bool:
        return self.p_value < LEVEL


def shifts(then: Sample, now: Sample, *, can_test: bool = True, by_class: bool = False) -> dict[str, Shift]:
    """Each metric's test, with Holm's correction. Blanks are taken to turn out as would least show a change.

    Where truths went `by_class`, recall stands whatever the blanks are, and nothing else that needs a truth does.
    """
    keys = [*KEYS, *(key for key in then.in_money if key in now.in_money)]
    tallies = _tallies(then, now)
    tested = {key: (_rate_test if key in KEYS else _money_test)(key, then, now, tallies) for key in keys if can_test}
    if by_class and tested:
        labelled = [replace(each, unlabelled=0, unlabelled_flagged=0) for each in (then, now)]
        tested = {
            NEEDS_NO_TRUTH: tested[NEEDS_NO_TRUTH],
            "recall": _rate_test("recall", then, now, _tallies(*labelled)),
        }
    if None in (then.unlabelled_flagged, now.unlabelled_flagged) and tallies[0].has_blanks | tallies[1].has_blanks:
        tested.pop(NEEDS_NO_TRUTH, None)
    least, most = (_adjusted({key: ends[place] for key, ends in tested.items()}) for place in (0, 1))
    awaiting = {key for key in most if least[key] >= LEVEL > most[key] and tested[key][0] != tested[key][1]}
    return {
        key: Shift(
            then.value(key), now.value(key), math.nan if key in awaiting else least.get(key, math.nan), key in awaiting
        )
        for key in keys
    }


def _adjusted(p_values: dict[str, float]) -> dict[str, float]:
    ranked = sorted((each, key) for key, each in p_values.items() if not math.isnan(each))
    adjusted, floor = {}, 0.0
    for place, (each, key) in enumerate(ranked):
        adjusted[key] = floor = min(1.0, max(floor, each * (len(ranked) - place)))
    return adjusted


def intervals_of(sample: Sample) -> dict[str, tuple[float, float]]:
    shares = {key: wilson(*floats(sample.share(key)) * sample.spread(key).worth) for key in KEYS}
    found = {key: (float(low), float(high)) for key, (low, high) in shares.items()}
    return found | {key: each.interval for key, each in sample.in_money.items() if each.interval}


def verdict(found: dict[str, Shift]) -> Verdict:
    if all(math.isnan(shift.p_value) for shift in found.values()):
        return "untested"
    return "changed" if any(shift.is_real for shift in found.values()) else "steady"


def is_worse(found: dict[str, Shift]) -> bool:
    """Something that matters has really got worse, and nothing better. More flags or positives are neither."""
    moves = {
        (shift.now < shift.then) != (key == COST)
        for key, shift in found.items()
        if shift.is_real and key not in (NEEDS_NO_TRUTH, "prevalence")
    }
    return moves == {True}


def _tallies(then: Sample, now: Sample) -> tuple[Tally, Tally]:
    """Blanks whose scores were not kept could lie on either side. They are left out if both sets have as many."""
    shares = [(each.unlabelled, each.unlabelled + float(each.counts.total)) for each in (then, now)]
    is_left_out = None in (then.unlabelled_flagged, now.unlabelled_flagged) and _fisher(*shares) >= LEVEL

    def tally(sample: Sample) -> Tally:
        flagged = sample.unlabelled_flagged
        blanks = (sample.unlabelled,) * 2 if flagged is None else (sample.unlabelled - flagged, flagged)
        weight = table_of(sample.counts, *(() if is_left_out else blanks))
        return Tally(weight, weight * sample.worth, weight / sample.worth)

    return tally(then), tally(now)


def _rate_test(key: str, then: Sample, now: Sample, tallies: tuple[Tally, Tally]) -> tuple[float, float]:
    """The p-value if the blanks turn out so as to bring the rates together, and if they drive them apart."""
    if not (then.share(key)[1] and now.share(key)[1]):
        return math.nan, math.nan
    spreads = then.spread(key), now.spread(key)
    of_cases, noise = _variances(key, then, now)

    def test(*rates: Rate) -> float:
        if rates[0].value == rates[1].value:
            return 1.0
        one, other = (Rate(*floats(rate) * spread.worth) for rate, spread in zip(rates, spreads, strict=True))
        if all(spread.worth == 1 for spread in spreads) and noise.value == of_cases:
            return _fisher((float(one.hits), float(one.trials)), (float(other.hits), float(other.trials)))
        return p_value(one, other, of_cases / noise.value, noise.degrees)

    if key == NEEDS_NO_TRUTH and (then.flags or now.flags):
        return (test(*(Rate(*floats(each.share(key))) for each in (then, now))),) * 2
    before, after = ranges(key, *tallies)
    least = test(*nearest(before, after))
    if _width(before) + _width(after) == 0:
        return least, least
    return least, min(test(before.low, after.high), test(before.high, after.low))


def _variances(key: str, then: Sample, now: Sample) -> tuple[float, Variance]:
    """Of the difference in a rate: from the cases alone, and with the variation between days that both sets show."""
    of_cases = sum(float(ratio(1, each.share(key)[1] * each.spread(key).worth)) for each in (then, now))
    spreads = then.spread(key), now.spread(key)
    degrees = [max(spread.days - 2, 0) for spread in spreads]
    if not any(degrees):
        return of_cases, Variance(of_cases)
    days = Days(float(np.average([spread.correlation for spread in spreads], weights=degrees)), sum(degrees))
    return of_cases, days.added_to(Variance(of_cases), sum(1 / spread.days for spread in spreads if spread.days))


def _width(possible: Range) -> float:
    return float(possible.high.value - possible.low.value)


def _money_test(key: str, then: Sample, now: Sample, tallies: tuple[Tally, Tally]) -> tuple[float, float]:
    """The same for a sum of amounts. A blank is taken to be worth as much as the cases that it joins."""
    if key == COST:
        mistakes = [float(each.counts.fp + each.counts.fn) for each in (then, now)]
        blanks = [float(unexplained(*pair).sum()) for pair in (tallies, tallies[::-1])]
        costs = [abs(each.value(key)) for each in (then, now)]
        reach = float(np.sum(floats(costs) * blanks / np.maximum(mistakes, 1)))
    else:
        reach = sum(map(_width, ranges("recall", *tallies)))
    lower, higher = sorted((then.in_money[key], now.in_money[key]), key=lambda each: each.value)
    if lower.interval is None or higher.interval is None:
        return math.nan, math.nan
    # Sums of amounts are skewed, so each one's error is read from the arm of its interval that faces the other.
    error = math.hypot(lower.interval[1] - lower.value, higher.value - higher.interval[0]) / Z95
    of_cases, noise = _variances("prevalence" if key == COST else "recall", then, now)
    error *= math.sqrt(noise.value / of_cases)  # as days widen the rate that it follows
    if not error:
        return math.nan, math.nan
    gap = higher.value - lower.value
    return 2 * NormalDist().cdf(-max(gap - reach, 0) / error), 2 * NormalDist().cdf(-(gap + reach) / error)


def _fisher(*shares: Share) -> float:
    from scipy.stats import chi2_contingency, fisher_exact

    if not all(cases for _, cases in shares):
        return math.nan
    table = [[hits, cases - hits] for hits, cases in shares]
    if min(map(min, table)) > 1000:  # where the two agree, and the exact test is slow
        return float(chi2_contingency(table).pvalue)
    return float(fisher_exact(np.rint(table).astype(np.int64)).pvalue)
