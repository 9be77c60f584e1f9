"""The slider's axis: where each threshold sits along it, and where the slider can stop."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, floats
from .decimals import as_written, flag_nothing, shortened, shortest_between
from .ranked import run_starts
from .sweeps import Sweep

_KNOTS = np.linspace(0, 1, 401)
_NARROWEST_CLASS = 0.12  # of the track, for the middle 80% of a class's distinct scores
PAST_PROBABILITIES = 2  # a regression's "probability" can overshoot 1
_FEW_SCORES = 30
_BELOW_THE_POSITIVES = 0.1  # the most of a stretched track that lies under 99% of the positives


@dataclass(frozen=True, eq=False)
class Axis:
    """A rising, piecewise linear map from thresholds to positions between 0 and 1."""

    values: Floats
    positions: Floats
    is_stretched: bool
    sign: int = 1  # -1 on a negated score, whose thresholds are labelled as the file has them

    def position(self, thresholds: ArrayLike) -> Floats:
        return floats(np.interp(floats(thresholds), self.values, self.positions))

    def value(self, positions: ArrayLike) -> Floats:
        return floats(np.interp(floats(positions), self.positions, self.values))

    def round_values(self, count: int) -> Floats:
        """About `count` short decimals, spread evenly along the track."""
        low, high = float(self.values[0]), float(self.values[-1])
        if self.is_stretched:
            return np.unique([shortest_between(above, at_most) for above, at_most in self._stretches(count)])
        place = math.floor(math.log10((high - low) / count))
        multiple = next(each for each in (1, 2, 5, 10) if each * 10.0**place >= (high - low) / count * 0.95)
        step = multiple * 10.0**place
        steps = range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
        return floats([float(f"{index * multiple}e{place}") for index in steps])

    def ticks(self, count: int) -> Floats:
        """Values to label. On a stretched scale, 1, 5 or 2 times a power of ten where one is near."""
        if not self.is_stretched:
            return self.round_values(count)
        return np.unique([_roundest(above, at_most) for above, at_most in self._stretches(count)])

    def _stretches(self, count: int) -> list[tuple[float, float]]:
        return list(pairwise(self.value((np.arange(count + 2) - 0.5) / count).tolist()))


def _roundest(above: float, at_most: float) -> float:
    if above <= 0 <= at_most:
        return 0.0
    if above > 0:
        place = math.floor(math.log10(at_most))
        for value in (float(f"{digit}e{place}") for digit in (1, 5, 2)):
            if above < value <= at_most:
                return value
    return shortest_between(above, at_most)


def axis_for(curve: Sweep) -> Axis:
    """Linear where that leaves room to steer through both classes; else log-odds; else stretched by rank."""
    low = 0.0 if curve.is_probability else as_written(curve.span[0])
    high = flag_nothing(curve)
    linear = Axis(floats([low, high]), floats([0, 1]), is_stretched=False)
    samples = [floats(np.unique(side.quantiles(_KNOTS))) for side in (curve.positives, curve.negatives)]
    crowds = [sample for sample in samples if len(sample) >= _FEW_SCORES]

    def is_roomy(axis: Axis) -> bool:
        return all(np.ptp(axis.position(np.quantile(crowd, [0.1, 0.9]))) >= _NARROWEST_CLASS for crowd in crowds)

    if is_roomy(linear):
        return linear
    knots = np.unique(np.concatenate([linear.value(_KNOTS), *samples]).clip(low, high))
    if curve.is_probability:
        inner = knots[(knots > 0) & (knots < 1)]
        by_odds = _stretched(knots, linear, lambda p: _log_odds(p.clip(inner[0], inner[-1])))
        if is_roomy(by_odds):
            return _with_room_to_decide(by_odds, curve)
    by_rank = _stretched(knots, linear, lambda at: floats(sum(_rank_in(crowd, at) for crowd in crowds)))
    return _with_room_to_decide(by_rank, curve)


def _with_room_to_decide(axis: Axis, curve: Sweep) -> Axis:
    """Below the positives, a lower threshold only adds false alarms, so that part of the track is narrowed."""
    if not curve.positives.total:
        return axis
    start = float(axis.position(curve.positives.quantiles(floats([0.01])))[0])
    if not _BELOW_THE_POSITIVES < start < 0.9:
        return axis
    return replace(axis, positions=floats(np.interp(axis.positions, [0, start, 1], [0, _BELOW_THE_POSITIVES, 1])))


def _log_odds(probabilities: Floats) -> Floats:
    return np.log(probabilities) - np.log1p(-probabilities)


def _rank_in(crowd: Floats, at: Floats) -> Floats:
    return floats(np.interp(at, crowd, np.linspace(0, 1, len(crowd))))


def _stretched(knots: Floats, linear: Axis, measure: Callable[[Floats], Floats]) -> Axis:
    measured = measure(knots)
    # Part stays linear, so that empty stretches of the scale keep some width.
    positions = 0.85 * (measured - measured[0]) / np.ptp(measured) + 0.15 * linear.position(knots)
    return Axis(knots, positions, is_stretched=True)


def slider_stops(curve: Sweep, axis: Axis, limit: int) -> Floats:
    """Up to about `limit` ascending thresholds: round numbers, and every distinct score if there are few enough."""
    distinct = _distinct_if_few(curve, limit * 4 // 5)
    if distinct is not None:
        rounds = axis.round_values(min(100, limit // 5))
        if not (curve.is_probability or (distinct % 1).any()):  # between deciles there is nothing to stop at
            rounds = rounds[rounds % 1 == 0]
        return _merged(curve, axis, rounds, shortened(curve, distinct))
    rounds = axis.round_values(limit * 3 // 5)
    spare = limit - len(rounds)
    top = 1 - np.geomspace(1e-7, 0.02, spare // 8)  # where false alarms begin, and a review queue lies
    quantiles = [
        curve.positives.quantiles(np.append(np.linspace(0, 1, spare * 5 // 8), top)),
        curve.negatives.quantiles(np.append(np.linspace(0, 1, spare // 8), top)),
    ]
    written = floats([as_written(score) for score in np.unique(np.concatenate(quantiles))])
    return _merged(curve, axis, rounds, _near(written))


def _distinct_if_few(curve: Sweep, limit: int) -> Array | None:
    sides = (curve.positives.scores, curve.negatives.scores)
    if any(len(run_starts(scores[:: max(1, len(scores) // (4 * limit))])) > limit for scores in sides):
        return None  # a sample is enough to show that
    distinct = np.unique(np.concatenate([scores[run_starts(scores)] for scores in sides]))
    return distinct if len(distinct) <= limit else None


def _near(quantiles: Floats) -> Floats:
    """For each ascending quantile, a short decimal at most half way down to the one before."""
    floors = np.append(quantiles[0], quantiles[:-1] / 2 + quantiles[1:] / 2)
    return floats(list(map(shortest_between, floors.tolist(), quantiles.tolist())))


def _merged(curve: Sweep, axis: Axis, rounds: Floats, others: Floats) -> Floats:
    """The round numbers, and those of the others that give a matrix of their own."""
    rounds = np.union1d(rounds, [axis.values[0], axis.values[-1], *([1.0] if curve.is_probability else [])])
    return np.union1d(
        rounds, others[~np.isin(curve.counts_in_hand(others).flagged, curve.counts_in_hand(rounds).flagged)]
    )


class Bars(NamedTuple):
    """Each bar starts at a position on the track, and all its cases score at least the threshold there."""

    starts: Floats
    width: float
    positives: Floats
    negatives: Floats


def distribution(curve: Sweep, axis: Axis) -> Bars:
    """A bar for each score where scores recur, as deciles do; else equal stretches of the track."""
    scores = _distinct_if_few(curve, 200)
    if scores is not None and len(scores) <= max(_FEW_SCORES, curve.total / 3):
        thresholds = floats([as_written(score) for score in scores])
        starts = axis.position(thresholds)
        width = float(np.clip(np.diff(starts).min(initial=1), 0.004, 0.012))
    else:
        bins = 50 if curve.total < 2000 else 100
        starts, width = np.arange(bins) / bins, 1 / bins
        # Without float noise, which would put a score of 0.35 in the bar before.
        thresholds = floats([-np.inf, *(float(f"{value:.15g}") for value in axis.value(starts[1:]))])
    counts = curve.counts_in_hand(thresholds)
    return Bars(starts, width, -np.diff(counts.tp, append=0.0), -np.diff(counts.fp, append=0.0))


def starting_threshold(curve: Sweep, *, may_be_percent: bool = False) -> float:
    """0.5 for probabilities, 50 for percentages, 0 for both signs; else it flags about as many as are positive."""
    lowest, highest = curve.span
    if curve.is_probability:
        return 0.5
    if lowest < 0 < highest:
        return 0.0
    if may_be_percent and PAST_PROBABILITIES < max(-lowest, highest) <= 100:
        return 50.0 if highest > 0 else -50.0
    stops = slider_stops(curve, axis_for(curve), 200)
    counts = curve.counts_in_hand(stops)
    return float(stops[::-1][np.argmin(abs(counts.flagged - counts.positives)[::-1])])
