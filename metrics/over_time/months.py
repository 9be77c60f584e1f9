"""The months that dated cases cover, for limits and volumes that are stated by the month."""

import numpy as np

from ..arrays import Array

_MEAN_DAYS = 365.25 / 12
_FEWEST_DAYS, _MOST_DAYS = 28, 31
_LONG_WEEKEND = 3  # days without a case at either end of a month that is still whole


def whole_months(days: Array) -> set[str]:
    """Such as 2026-11. `days` are the dates that have cases; several that are all a month's first stand for months."""
    months = days.astype("datetime64[M]")
    into, left = (days - months).astype(int), (months + 1 - days).astype(int) - 1
    if len(days) > 1 and not into.any():
        return set(map(str, months))
    return set(map(str, np.intersect1d(months[into <= _LONG_WEEKEND], months[left <= _LONG_WEEKEND])))


def length_in_months(days: Array) -> float | None:
    """None where that is under one. `days` ascend."""
    if not len(days):
        return None
    months = len(np.unique(days.astype("datetime64[M]")))
    if len(whole_months(days)) == months:
        return float(months)
    span = int((days[-1] - days[0]).astype(int)) + 1
    if span < _FEWEST_DAYS:
        return None
    return 1.0 if span <= _MOST_DAYS else span / _MEAN_DAYS
