"""The range of thresholds that the data cannot tell from the best."""

import numpy as np

from .arrays import Floats, Mask, ratio
from .counts import Counts, Stakes
from .decimals import as_written, flag_nothing, shortest_between
from .goal_forms import LIMITS, Goal
from .goals import merit
from .intervals import threshold_intervals
from .ranked import in_units_of
from .resampling import Histogram, Scale
from .search import NOISE
from .sweeps import Sweep

# Standard errors behind the best. Set by simulation: a band spans all that lies between its ends, so 1.96 covers 98%.
_CLEARLY_WORSE = 1.8


def band(curve: Sweep, table: Histogram, best: float, goal: Goal, stakes: Stakes) -> tuple[float, float]:
    """`table` holds the cases seen, and `curve` says how they are restated."""
    at_best = int(np.searchsorted(table.thresholds, in_units_of(table.thresholds, best)))
    if goal.bound is None:
        plausible = _as_good(table.counts, at_best, Scale.of(curve), goal, stakes)
    else:
        plausible = _near_the_limit(curve, table, goal)
    plausible[at_best] = True
    first, last = np.flatnonzero(plausible)[[0, -1]]
    return _lower_end(curve, table, first), _upper_end(curve, table, first, last)


def _as_good(seen: Counts, at_best: int, scale: Scale, goal: Goal, stakes: Stakes) -> Mask:
    """A score test of each threshold against the best, on the cases that lie between the two.

    If both were equally good, those cases would break even: each adds `catch` or takes away `alarm`, with mean zero
    and so with variance catch × alarm. Unlike a bootstrap, this allows for positives where none happened to be seen.
    """
    stated = scale(seen)
    merits = merit(goal, stated, stakes)
    halfway = Counts(*((cells + cells[at_best]) / 2 for cells in (stated.tn, stated.fp, stated.fn, stated.tp)))
    catch, alarm = _slopes(halfway, goal, stakes)
    up, down = scale.factors(seen.positives, seen.negatives)
    error = np.sqrt(np.abs(catch * up * alarm * down) * np.abs(seen.flagged - seen.flagged[at_best]))
    return np.asarray(merits[at_best] - merits <= _CLEARLY_WORSE * error + NOISE)


def _slopes(at: Counts, goal: Goal, stakes: Stakes) -> tuple[Floats, Floats]:
    """What one more catch adds to the merit, and what one more false alarm takes away."""
    step = np.minimum(at.flagged, at.unflagged) / 100  # empties no column, which would leave MCC undefined

    def moved(tp: Floats | float, fp: Floats | float) -> Floats:
        return merit(goal, Counts(tn=at.tn - fp, fp=at.fp + fp, fn=at.fn - tp, tp=at.tp + tp), stakes)

    return ratio(moved(step, 0) - moved(-step, 0), 2 * step), ratio(moved(0, -step) - moved(0, step), 2 * step)


def _near_the_limit(curve: Sweep, table: Histogram, goal: Goal) -> Mask:
    """From the boldest threshold that may keep the limit to the first that surely does."""
    low, high = threshold_intervals(curve, table.thresholds, keys=[goal.key])[goal.key]
    at_worst, at_most = (low, high) if LIMITS[goal.key].sign == ">=" else (high, low)
    boldest_first = slice(None, None, -1 if goal.key == "recall" else 1)
    maybe, surely = goal.is_kept_by(at_most)[boldest_first], goal.is_kept_by(at_worst)[boldest_first]
    plausible = np.logical_or.accumulate(maybe) & ~np.logical_or.accumulate(surely)
    plausible[np.argmax(surely) if surely.any() else -1] = True
    return plausible[boldest_first]


def _lower_end(curve: Sweep, table: Histogram, first: int) -> float:
    lowest = min(as_written(table.thresholds[first]), flag_nothing(curve))
    return _short(table, first - 1, lowest) if first else lowest


def _upper_end(curve: Sweep, table: Histogram, first: int, last: int) -> float:
    """Rounded up to a short decimal, unless that would step over a tie of some size."""
    if last == len(table.thresholds) - 1:
        return flag_nothing(curve)
    highest = as_written(table.thresholds[last])
    flagged = table.counts.flagged
    following = min(as_written(table.thresholds[last + 1]), flag_nothing(curve))
    if flagged[last] - flagged[last + 1] > max(1, (flagged[first] - flagged[last]) / 5) or following == highest:
        return highest
    return 0.0 - shortest_between(-following, -highest)


def _short(table: Histogram, below: int, threshold: float) -> float:
    """The fewest digits that still leave out the scores at `below`, at their own precision."""
    short = shortest_between(as_written(table.thresholds[below]), threshold)
    return short if in_units_of(table.thresholds, short) > table.thresholds[below] else threshold
