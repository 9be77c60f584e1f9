"""Three actions: pass, review and flag. Reviewers are taken to decide rightly."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .arrays import Array, Floats, Mask, floats
from .choosing.goal_forms import RECALLS, Goal
from .choosing.limits import OutOfReachError, keeps, may_keep
from .counts import Counts, Stakes, priced
from .curves.decimals import recommended
from .curves.ranked import in_units_of
from .curves.search import NOISE, ends_of_blocks
from .curves.sweeps import Sweep
from .errors import InputError
from .goals import best_threshold, plain_limits

_BLOCK = 256  # rows of each class between two thresholds of the first, coarse pass
Limits = tuple[list[Goal], list[Goal]]  # those on the lower threshold, and those on the upper one


class Thresholds(NamedTuple):
    """Equal where no case is worth a review."""

    review_from: float
    threshold: float


def cost_parts(counts: Counts, stakes: Stakes) -> tuple[Floats, Floats]:
    """The cost of all three actions is the first at `review_from` plus the second at the threshold."""
    reviews = (stakes.cost_review or 0) * counts.flagged
    positives = priced(counts, "fn", stakes.price("fn")) - priced(counts, "tp", stakes.price("tp"))
    negatives = priced(counts, "fp", stakes.price("fp")) - priced(counts, "tn", stakes.price("tn"))
    return positives + reviews, negatives - reviews


def best_thresholds(curve: Sweep, goal: Goal, stakes: Stakes, review_limit: float | None = None) -> Thresholds:
    """The cheapest of every pair of thresholds that sends at most `review_limit` cases to review.

    A limit on recall binds the lower threshold, as what reviewers find is caught; the others bind the upper one. Among
    equally cheap pairs the highest `review_from` wins, and then the fewest reviews.
    """
    if goal.key != "cost":
        raise InputError(f"Both thresholds can be chosen for the least cost, but not for {goal}.")
    if review_limit is not None and not review_limit >= 0:
        raise InputError(f"The limit on reviews cannot be negative; it is {review_limit:g}.")
    most, limits = math.inf if review_limit is None else review_limit, by_handle(plain_limits(curve, goal).values())
    try:
        alone = best_threshold(curve, goal, stakes)
    except OutOfReachError as error:  # reviews may reconcile limits that no one threshold keeps
        if pair := _cheapest(curve, stakes, most, limits, math.inf):
            return Thresholds(*(recommended(curve, score) for score in pair))
        words = f"{error} No review band mends that." if all(limits) else str(error)
        raise OutOfReachError(words, error.nearest, error.conflict) from None
    regret_alone = _regret(curve.counts(alone), stakes)
    if not regret_alone or not (pair := _cheapest(curve, stakes, most, limits, alone)):
        return Thresholds(alone, alone)
    # Priced afresh, as a dear review drowns small differences in the running sums.
    if pair[0] == pair[1] or _regret(curve.counts(pair[1], pair[0]), stakes) >= regret_alone * (1 - NOISE):
        return Thresholds(alone, alone)
    return Thresholds(*(recommended(curve, score) for score in pair))


def by_handle(limits: Iterable[Goal]) -> Limits:
    limits = list(limits)
    return [each for each in limits if each.key in RECALLS], [each for each in limits if each.key not in RECALLS]


def _cheapest(curve: Sweep, stakes: Stakes, most: float, limits: Limits, alone: float) -> tuple[float, float] | None:
    scores = _contenders(curve, stakes, most, limits, alone)
    at = curve.counts(scores)
    pair = cheapest_pair(at, stakes, most, keeps(limits[0], at), keeps(limits[1], at))
    return pair and (scores[pair[0]], scores[pair[1]])


def _regret(counts: Counts, stakes: Stakes) -> Floats:
    """The cost beyond that of a perfect model."""
    final = counts.after_review
    mistakes = priced(final, "fn", stakes.miss) + priced(final, "fp", stakes.false_alarm)
    return mistakes + (stakes.cost_review or 0) * counts.reviewed


def _regret_parts(best_case: Counts, fewest: Floats, most: Floats, stakes: Stakes) -> tuple[Floats, Floats]:
    """The least that each threshold of a pair adds to the regret, where it flags from `fewest` to `most` cases."""
    review = stakes.cost_review or 0
    return (
        priced(best_case, "fn", stakes.miss) + review * fewest,
        priced(best_case, "fp", stakes.false_alarm) - review * most,
    )


def cheapest_pair(at: Counts, stakes: Stakes, most: float, may_review: Mask, may_flag: Mask) -> tuple[int, int] | None:
    """Indices into the counts of ascending thresholds, each where its mask allows; None if no pair will do."""
    flagged = at.flagged
    lower, upper = _regret_parts(at, flagged, flagged, stakes)
    lower[~may_review] = upper[~may_flag] = math.inf
    ends = _reach(flagged, flagged, most)
    totals = lower + _window_minima(upper, np.arange(len(upper)), ends)
    if totals.min() == math.inf:
        return None
    least = totals.min() + _noise(totals.min(), at, stakes)
    first = int(np.flatnonzero(totals <= least)[-1])
    return first, first + int(np.argmax(lower[first] + upper[first : ends[first]] <= least))


def _noise(regret: float, at: Counts, stakes: Stakes) -> float:
    return NOISE * (abs(regret) + (stakes.cost_review or 0) * float(at.total[0]))


def _reach(lower_flags: Floats, upper_flags: Floats, most: float) -> Array:
    """For each lower threshold, the index past the last upper one that leaves at most `most` cases between them."""
    slack = NOISE * upper_flags[0]
    return np.asarray(np.searchsorted(-upper_flags, most + slack - lower_flags, side="right"))


def _window_minima(values: Floats, starts: Array, ends: Array) -> Floats:
    """The least of `values[start:end]` for each window, none of them empty, in n log n time."""
    if (ends == len(values)).all():
        return floats(np.minimum.accumulate(values[::-1])[::-1][starts])
    minima, widths = np.empty(len(starts)), ends - starts
    runs, width = values, 1  # the least of each run of `width` values
    while width <= widths.max():
        due = np.flatnonzero((widths >= width) & (widths < 2 * width))
        minima[due] = np.minimum(runs[starts[due]], runs[ends[due] - width])
        runs, width = np.minimum(runs[:-width], runs[width:]), 2 * width
    return minima


def _contenders(curve: Sweep, stakes: Stakes, most: float, limits: Limits, alone: float) -> Array:
    """Ascending scores, among which are both of the best: a coarse grid, and all of its blocks that may beat it."""
    sides = (curve.positives, curve.negatives)
    ends = in_units_of(curve.span, [alone, math.inf])
    edges = np.unique(np.concatenate([*(side.scores[::_BLOCK] for side in sides), ends]))
    blocks = _promising_blocks(curve.counts(edges), stakes, most, limits)
    found = [edges]
    for side in sides:
        starts, stops = np.searchsorted(side.scores, edges[blocks], side="right"), side.ranks(edges[blocks + 1])
        found += [side.scores[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
    return np.unique(np.concatenate(found))


def _promising_blocks(at: Counts, stakes: Stakes, most: float, limits: Limits) -> Array:
    pair = cheapest_pair(at, stakes, most, keeps(limits[0], at), keeps(limits[1], at))
    on_edges = _regret_parts(at, at.flagged, at.flagged, stakes)
    to_beat = on_edges[0][pair[0]] + on_edges[1][pair[1]] if pair else math.inf
    to_beat += 2 * _noise(to_beat, at, stakes)

    below, above = ends_of_blocks(at)
    lower, upper = _regret_parts(above.with_positives_of(below), above.flagged, below.flagged, stakes)
    lower[~may_keep(limits[0], below, above)] = upper[~may_keep(limits[1], below, above)] = math.inf
    blocks = np.arange(len(lower))
    ends = _reach(above.flagged, below.flagged, most)
    starts = np.searchsorted(ends, blocks, side="right")
    as_lower = lower + _window_minima(upper, blocks, ends)
    as_upper = upper + _window_minima(lower, starts, blocks + 1)
    least = np.minimum(as_lower, as_upper)
    return np.flatnonzero((least <= to_beat) & (least < math.inf))
