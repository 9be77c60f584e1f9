"""False alarms and power of the verdict over time: `python -m tests.simulations.trend`."""

from dataclasses import replace

import numpy as np
from scipy.stats import norm

from cutline.metrics.inference.sample import buckets_of
from cutline.metrics.over_time.trend import History, Trend, score_drift, trend
from cutline.metrics.truths.blanks import Tally
from tests.simulations.streams import STREAMS, THRESHOLD, Rows, Stream
from tests.simulations.tables import print_shares

_CUTS = np.append(-np.inf, norm.ppf(np.arange(1, 10) / 10) + 0.2)


def tally(rows: Rows, calls, count) -> tuple[np.ndarray, Tally]:
    """The dates, and what was done on each."""
    days, day = np.unique(rows.day, return_inverse=True)
    buckets = np.zeros_like(day) if rows.cluster is None else buckets_of(rows.cluster, len(day))
    shape = (len(days), buckets.max() + 1, 3, count)
    cells = np.ravel_multi_index((day, buckets, rows.truth, calls), shape)
    weight = np.ones(len(day)) if rows.weight is None else rows.weight
    tables = (np.bincount(cells, weight**power, np.prod(shape)).reshape(shape) for power in (1, 0, 2))
    return days.astype("datetime64[D]"), Tally(*tables)


def judged(rows: Rows, days_in_period: int) -> Trend:
    dates, calls = tally(rows, (rows.score >= THRESHOLD) * 1, 2)
    periods = dates.view(np.int64) // days_in_period
    history = History(dates, periods, calls)
    bands = History(dates, periods, tally(rows, np.digitize(rows.score, _CUTS) - 1, len(_CUTS))[1])
    return trend(history, history, score_drift(bands, _CUTS))


def alarms(stream: Stream, runs: int, days_in_period: int = 7) -> float:
    random = np.random.default_rng(1)
    return np.mean([judged(stream.draw(random), days_in_period).verdict == "changed" for _ in range(runs)])


if __name__ == "__main__":
    table = {}
    for name, stream in STREAMS.items():
        weeks, days = replace(stream, days=84, cases=100), replace(stream, days=28, cases=300)
        table[name] = {
            "12 weeks, steady": alarms(weeks, 300),
            "12 weeks, a fall": alarms(replace(weeks, drop=1), 50),
            "28 days, steady": alarms(days, 300, 1),
            "28 days, a fall": alarms(replace(days, drop=1), 50, 1),
        }
    print_shares("Files called changed (%)", table)
