"""How often "then beside now" reports a change, when there is none and when there is one."""

import numpy as np

from cutline.metrics import Sweep, sweep
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.shift import shifts, verdict
from tests.simulations.tables import print_shares


def _sample(random: np.random.Generator, rows: int, prevalence: float, separation: float) -> Sweep:
    truth = random.random(rows) < prevalence
    return sweep(truth, random.normal(separation * truth))


def alarm_rate(rows: int, prevalence: float, later_separation: float = 2, goal: str = "", files: int = 1000) -> float:
    """At first, positives score 2 standard deviations above negatives. A goal is met on the first file."""
    random, alarms = np.random.default_rng(rows), 0
    for _ in range(files):
        then, now = _sample(random, rows, prevalence, 2), _sample(random, rows, prevalence, later_separation)
        threshold = best_threshold(then, parse_goal(goal)) if goal else 1.0
        alarms += verdict(shifts(then.counts(threshold), now.counts(threshold))) == "changed"
    return alarms / files


if __name__ == "__main__":
    found = {
        f"{rows:,} rows, {prevalence:.0%} positive": {
            "No change": alarm_rate(rows, prevalence),
            "No change, best F1 chosen then": alarm_rate(rows, prevalence, goal="f1"),
            "Recall falls from 84% to 69%": alarm_rate(rows, prevalence, 1.5),
        }
        for rows, prevalence in ((200, 0.2), (2_000, 0.1), (20_000, 0.01), (20_000, 0.3))
    }
    print_shares("Files called changed (%)", found)
