"""The cases in view month by month, with or without a truth, and in whichever part of a split."""

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array
from cutline.metrics.curves.sweeps import case_weights
from cutline.metrics.over_time.months import length_in_months, whole_months
from cutline.predictions.model import Categories

from .analysis import Analysis
from .daily import daily_of
from .memo import kept
from .two_class import TwoClass, among
from .unlabelled import as_read, unlabelled_in_view


def dates_in_view(analysis: Analysis) -> Array:
    """Those on which there are cases, ascending."""
    if analysis.predictions.times is None:
        return np.zeros(0, dtype="datetime64[D]")
    return daily_of(analysis.two_class, unlabelled_in_view(analysis)).dates


@kept
def months_of(cases: TwoClass) -> Categories:
    """For every row of the predictions. Those with no date are in "NaT"."""
    assert cases.predictions.times is not None
    days = pl.Series(cases.predictions.times).dt.truncate("1mo")
    months = days.unique().sort(nulls_last=True)
    codes = days.rank("dense").fill_null(len(months)) - 1
    return Categories(tuple(map(str, months.to_numpy().astype("datetime64[M]"))), codes.to_numpy())


def monthly_volume(analysis: Analysis) -> int | None:
    """The mean of the whole months, or else going by the dates' span. None without a month of dates."""
    if analysis.predictions.times is None:
        return None
    everywhere = analysis.across_parts
    return _monthly_volume(as_read(everywhere), unlabelled_in_view(everywhere))


@kept
def _monthly_volume(labelled: TwoClass, unlabelled: TwoClass | None) -> int | None:
    dates = daily_of(labelled, unlabelled).dates
    whole, length = whole_months(dates), length_in_months(dates)
    if not (whole or length):
        return None
    total = 0.0
    for part in filter(None, (labelled, unlabelled)):
        months, weights = months_of(part), case_weights(part.predictions.weights, part.predictions.counts)
        cases = np.bincount(months.codes[part.rows], among(weights, part.rows), len(months.names))
        total += cases[np.isin(months.names, list(whole))].sum() if whole else cases.sum()
    return max(round(total / (len(whole) or length or 1)), 1)
