"""Costs by amount and the two-threshold optimum, beside running totals in pandas."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import table
from benchmarks.measuring import heading, row, timed
from cutline.metrics import Stakes, sweep
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.intervals import threshold_intervals
from cutline.metrics.review import best_thresholds

_STAKES = Stakes(cost_fp=5, share_fp=0.1, cost_fn=15, share_fn=1, cost_review=4)


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Money and reviews", "pandas")
    for rows in sizes:
        frame = table("10% positives", rows).to_pandas()
        frame["amount"] = np.random.default_rng(0).lognormal(3.5, 1.5, rows).round(2)
        _choosing(frame)


def _choosing(frame: pd.DataFrame) -> None:
    rows, goal = len(frame), parse_goal("cost")
    swept = partial(sweep, frame.actual, frame.score, amounts=frame.amount)
    baseline = timed(lambda: _least_cost_in_pandas(frame))
    row("sort, and choose both thresholds", rows, timed(lambda: best_thresholds(swept(), goal, _STAKES)), baseline)

    curve = swept()
    pair = best_thresholds(curve, goal, _STAKES)
    cost = curve.at(pair.threshold, _STAKES, pair.review_from).cost
    np.testing.assert_allclose(cost, _least_cost_in_pandas(frame))
    row("both thresholds, for new costs", rows, timed(lambda: best_thresholds(curve, goal, _STAKES)), baseline)
    row("the same, reviewing at most 5%", rows, timed(lambda: best_thresholds(curve, goal, _STAKES, rows / 20)))
    limited = parse_goal("cost", ["flagged<=20%", "precision>=0.4"])
    row("least cost within two limits", rows, timed(lambda: best_threshold(curve, limited, _STAKES)))
    intervals = partial(threshold_intervals, curve, pair.threshold, _STAKES, review_from=pair.review_from)
    row("every interval, with amounts and reviews", rows, timed(intervals))


def _least_cost_in_pandas(frame: pd.DataFrame) -> float:
    """Exact too, for distinct scores and no limit on reviews."""
    ranked = frame.sort_values("score")
    review = _STAKES.cost_review or 0
    misses = (_STAKES.cost_fn + _STAKES.share_fn * ranked.amount) * ranked.actual
    alarms = (_STAKES.cost_fp + _STAKES.share_fp * ranked.amount) * (1 - ranked.actual)
    passing = (misses - review).cumsum().cummin().clip(upper=0)
    return float(alarms.sum() + min((passing + (review - alarms).cumsum()).min(), 0))
