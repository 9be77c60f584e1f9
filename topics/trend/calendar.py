"""Dates to days, weeks, months or quarters."""

from dataclasses import dataclass

import numpy as np

from cutline.metrics.arrays import Array
from cutline.predictions.model import Categories

PERIODS = ("day", "week", "month", "quarter")
NO_DATE = ""
_ROOMY = 36  # periods that a chart shows well
_POSITIVES_IN_EACH = 30
_CHUNK = 1 << 16
_THURSDAY = 3  # 1970-01-01 was one, and an ISO week belongs to the year of its own


def _chunks(times: Array) -> list[Array]:
    """As days since 1970, in pieces whose temporaries stay in the processor's cache."""
    return [times[start : start + _CHUNK].view(np.int64) for start in range(0, len(times), _CHUNK)]


def _first_days(days: Array, period: str) -> Array:
    """Of each day's period."""
    if period == "week":
        return np.asarray(days - (days.astype(np.int64) + _THURSDAY) % 7)
    if period == "day":
        return days
    months = days.astype("datetime64[M]")
    return np.asarray(months - (months.astype(np.int64) % 3 if period == "quarter" else 0)).astype("datetime64[D]")


def _name(first_day: np.datetime64, period: str) -> str:
    month = first_day.astype("datetime64[M]")
    if period == "week":
        thursday = first_day + _THURSDAY
        year = thursday.astype("datetime64[Y]")
        return f"{year}-W{(thursday - year).astype(int) // 7 + 1:02}"
    if period == "quarter":
        return f"{month.astype('datetime64[Y]')}-Q{month.astype(int) % 12 // 3 + 1}"
    return str(first_day if period == "day" else month)


@dataclass(frozen=True, eq=False)
class Calendar:
    """The days on which there are rows."""

    days: Array  # ascending

    def count(self, period: str) -> int:
        return len(np.unique(_first_days(self.days, period)))

    def sensible_period(self, positives: float) -> str:
        """The shortest that fills a chart without crowding it, with enough positives in each if that can be had."""
        # Dates that are all the first of a month stand for months, not for days.
        own = [period for period in PERIODS if (_first_days(self.days, period) == self.days).all()]
        roomy = [period for period in PERIODS[PERIODS.index(own[-1]) :] if self.count(period) <= _ROOMY] or [
            PERIODS[-1]
        ]
        well_filled = [period for period in roomy if positives >= _POSITIVES_IN_EACH * self.count(period)]
        several = [period for period in roomy if self.count(period) >= 3] or roomy[:1]
        return next((period for period in several if period in well_filled), several[-1])

    def names(self, period: str) -> list[str]:
        return [_name(first_day, period) for first_day in np.unique(_first_days(self.days, period))]

    def periods(self, times: Array, period: str) -> Categories:
        """Dates that are missing, or outside the calendar, are NO_DATE."""
        numbers = self.days.view(np.int64)
        before, after = numbers[0] - 1, numbers[-1] + 1
        codes = np.zeros(after - before + 1, dtype=np.int16)
        codes[numbers - before] = 1 + np.unique(_first_days(self.days, period), return_inverse=True)[1]
        of_rows = [codes.take(chunk.clip(before, after) - before) for chunk in _chunks(times)]
        return Categories((NO_DATE, *self.names(period)), np.concatenate(of_rows))
