"""The same threshold, group by group."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, Floats, Mask, ratio
from .counts import CELLS, Counts
from .registry import Metric
from .sweeps import Sweep

FEWEST_TO_JUDGE = 30  # cases below the line; with fewer, a 95% interval can span over a third of the scale


def rows_by_group(codes: Array, groups: int) -> list[Array]:
    """The row numbers of each group, in one pass however many groups there are."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=groups))[:-1])


def counts_by_group(curves: list[Sweep], thresholds: Floats) -> Counts:
    """Groups along the first axis, thresholds along the second."""
    each = [curve.counts(thresholds) for curve in curves]
    return Counts.of(**{cell: [getattr(counts, cell) for counts in each] for cell in CELLS})


def can_judge(metric: Metric, observed: Counts) -> Array:
    return observed.sum_of(metric.below) >= FEWEST_TO_JUDGE


@dataclass(frozen=True, eq=False)
class Gap:
    """Between the highest and the lowest group, at each threshold. NaN unless two groups can be judged."""

    highest: Array
    lowest: Array
    difference: Floats
    ratio: Floats


def could_be_chance(gap: Gap, low: Floats, high: Floats) -> Mask:
    """Whether the intervals of the highest and the lowest group overlap."""
    stops = np.arange(low.shape[1])
    return np.asarray(~np.isnan(gap.difference) & (low[gap.highest, stops] <= high[gap.lowest, stops]))


def largest_gap(scores: Floats, judged: Array) -> Gap:
    judged = judged & ~np.isnan(scores)
    for_top, for_bottom = np.where(judged, scores, -np.inf), np.where(judged, scores, np.inf)
    comparable = judged.sum(axis=0) >= 2
    top = np.where(comparable, for_top.max(axis=0), np.nan)
    bottom = np.where(comparable, for_bottom.min(axis=0), np.nan)
    return Gap(for_top.argmax(axis=0), for_bottom.argmin(axis=0), top - bottom, ratio(bottom, top))
