"""The documented Python of `cutline.metrics` keeps running."""

import numpy as np
import pytest

from cutline.metrics import intervals, sweep
from cutline.metrics.goals import OutOfReachError
from cutline.metrics.whatif import cost_ratio_range

# Programs follow these, from the manual of 0.2.
GOALS = """
from cutline.metrics import Stakes, sweep
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from cutline.metrics.stability import stability

curve, goal, stakes = sweep(y_true, y_score), parse_goal("cost"), Stakes(cost_fn=10)
threshold = best_threshold(curve, goal, stakes)
threshold_intervals(curve, threshold, stakes)["recall"]  # (low, high)
curve_intervals(curve)["roc_auc"]
found = stability(curve, goal, stakes)
found.band, found.expected["cost"]
"""
MONEY = """
from cutline.metrics import Stakes, sweep
from cutline.metrics.goals import parse_goal
from cutline.metrics.review import best_thresholds

curve = sweep(y_true, y_score, amounts=amounts)
stakes = Stakes(cost_fp=5, share_fp=0.1, cost_fn=15, share_fn=1, cost_review=4)
review_from, threshold = best_thresholds(curve, parse_goal("cost"), stakes, review_limit=200)
point = curve.at(threshold, stakes, review_from)
point.cost, point.outcomes, point.in_amounts.matrix, point.amount_recall
"""


@pytest.mark.parametrize("code", [GOALS, MONEY], ids=["goals", "money"])
def test_the_released_example_runs(code):
    random = np.random.default_rng(0)
    scores = random.random(500)
    names = {"y_true": random.random(500) < scores, "y_score": scores, "amounts": random.lognormal(3, 1, 500)}
    exec(code, names)
    assert 0 < names["threshold"] <= 1


def test_the_other_published_names_stay_where_they_were():
    curve = sweep([0, 1], [0.2, 0.8])
    assert intervals.auc_caution(curve) is None
    assert cost_ratio_range(curve, 0.5) == (0, np.inf)
    assert OutOfReachError("Too high.", 0.8).nearest == 0.8
