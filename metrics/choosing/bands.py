"""The range in which the population's best threshold may lie."""

import numpy as np

from ..arrays import Array, Floats, Mask, floats, ratio
from ..counts import Counts, Stakes
from ..curves.decimals import as_written, flag_nothing, shortest_between
from ..curves.ranked import Ranked, in_units_of
from ..curves.search import NOISE
from ..curves.sweeps import Sweep
from ..goals import aim
from ..inference.effective import Stretch, unit_of
from ..inference.jackknife import left_out, standard_error
from ..inference.resampling import Histogram, Scale, observed
from ..intervals import threshold_intervals
from ..prices import Price
from .goal_forms import LIMITS, RECALLS, Goal

# Standard errors behind the best. Set by simulation: a band spans all that lies between its ends, so 1.96 covers 98%.
_CLEARLY_WORSE = 1.8


def band(curve: Sweep, table: Histogram, best: float, goal: Goal, stakes: Stakes) -> tuple[float, float]:
    """`table` holds the cases seen, and `curve` says how they are restated."""
    at_best = int(np.searchsorted(table.thresholds, in_units_of(table.thresholds, best)))
    if goal.limits:
        plausible = _within_limits(curve, table, goal, stakes)
    elif goal.bound is None:
        plausible = _as_good(curve, table, at_best, goal, stakes)
    else:
        plausible = _near_the_limit(curve, table, goal)
    plausible[at_best] = True
    first, last = np.flatnonzero(plausible)[[0, -1]]
    return min(_lower_end(curve, table, first), best), _upper_end(curve, table, first, last)


def _as_good(curve: Sweep, table: Histogram, at_best: int, goal: Goal, stakes: Stakes) -> Mask:
    """A score test of each threshold against the best, on the cases that lie between the two.

    If both were equally good, those cases would break even: each adds `catch` or takes away `alarm`, with mean zero
    and so with variance catch × alarm. Unlike a bootstrap, this allows for positives where none happened to be seen.
    """
    scale, seen = Scale.of(curve), table.counts
    stated = scale(seen)
    merits = aim(goal, stated, stakes)
    units = _units_between(curve, table.thresholds, at_best)
    if goal.key == "cost" and stakes.has_shares:
        variance = _variance_in_money(curve, stakes, *units)
    else:
        catch, alarm = _slopes(stated.mapped(lambda cells: (cells + cells[at_best]) / 2), goal, stakes)
        up, down = scale.factors(seen.positives, seen.negatives)
        catch, alarm = np.abs(catch * up), np.abs(alarm * down)
        variance = catch * alarm * np.nan_to_num(ratio(catch * units[0] + alarm * units[1], catch + alarm))
    error = np.sqrt(variance * np.abs(seen.flagged - seen.flagged[at_best]))
    if curve.is_clustered:
        replicates = aim(goal, left_out(curve, table.thresholds), stakes)
        with np.errstate(invalid="ignore"):  # an undefined merit is -inf
            behind = standard_error(merits[at_best] - merits, replicates[:, [at_best]] - replicates, curve)
        error = np.maximum(error, np.nan_to_num(behind, posinf=0))
    return np.asarray(merits[at_best] - merits <= _CLEARLY_WORSE * error + NOISE)


def _units_between(curve: Sweep, thresholds: Array, at_best: int) -> tuple[Floats, Floats]:
    """How many positives, and how many negatives, count as one between each threshold and the best."""
    if curve.is_independent:
        return floats(1), floats(1)
    low, high = np.minimum(thresholds, thresholds[at_best]), np.maximum(thresholds, thresholds[at_best])
    seen = observed(curve)
    return unit_of(seen, Stretch(True, low, high)), unit_of(seen, Stretch(False, low, high))


def _variance_in_money(curve: Sweep, stakes: Stakes, catch_unit: Floats, alarm_unit: Floats) -> Floats:
    """The same where each catch and each false alarm has a price of its own, drawn from its class."""
    catch, catch_squared = _price_moments(curve.positives, stakes.miss)
    alarm, alarm_squared = _price_moments(curve.negatives, stakes.false_alarm)
    most = catch * curve.positives.total / curve.positives.scale or 1
    squares = alarm * catch_squared * catch_unit + catch * alarm_squared * alarm_unit
    return np.nan_to_num(ratio(squares, (catch + alarm) * most**2))


def _price_moments(side: Ranked, price: Price) -> tuple[float, float]:
    """The mean of what one case seen stands for, and of its square."""
    amount, squared = (float(side.amount_from_rank(0, power)) / side.total for power in (1, 2))
    mean = price.fixed + price.share * amount
    return mean * side.scale, (mean**2 + price.share**2 * max(squared - amount**2, 0)) * side.scale**2


def _slopes(at: Counts, goal: Goal, stakes: Stakes) -> tuple[Floats, Floats]:
    """What one more catch adds to the merit, and what one more false alarm takes away."""
    step = np.minimum(at.flagged, at.unflagged) / 100  # empties no column, which would leave MCC undefined

    def moved(tp: Floats | float, fp: Floats | float) -> Floats:
        return aim(goal, Counts(tn=at.tn - fp, fp=at.fp + fp, fn=at.fn - tp, tp=at.tp + tp), stakes)

    return ratio(moved(step, 0) - moved(-step, 0), 2 * step), ratio(moved(0, -step) - moved(0, step), 2 * step)


def _maybe_and_surely(curve: Sweep, table: Histogram, limit: Goal) -> tuple[Mask, Mask]:
    """Where the interval allows the limit, and where it keeps the limit throughout."""
    low, high = threshold_intervals(curve, table.thresholds, keys=[limit.key])[limit.key]
    at_worst, at_most = (low, high) if LIMITS[limit.key].sign == ">=" else (high, low)
    return limit.is_kept_by(at_most), limit.is_kept_by(at_worst)


def _within_limits(curve: Sweep, table: Histogram, goal: Goal, stakes: Stakes) -> Mask:
    """Those that may keep every limit, and are not clearly worse than the best that surely does."""
    maybe, surely = np.all([_maybe_and_surely(curve, table, limit) for limit in goal.bounds], axis=0)
    merits = aim(goal, Scale.of(curve)(table.counts), stakes)
    surely &= np.isfinite(merits)
    if not surely.any():
        return np.asarray(maybe & np.isfinite(merits))
    safest = int(np.argmax(np.where(surely, merits, -np.inf)))
    if goal.bound is None:
        return np.asarray(maybe & _as_good(curve, table, safest, goal, stakes))
    return np.asarray(maybe & (merits >= merits[safest]))


def _near_the_limit(curve: Sweep, table: Histogram, goal: Goal) -> Mask:
    """From the boldest threshold that may keep the limit to the first that surely does."""
    boldest_first = slice(None, None, -1 if goal.key in RECALLS else 1)
    maybe, surely = (kept[boldest_first] for kept in _maybe_and_surely(curve, table, goal))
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
