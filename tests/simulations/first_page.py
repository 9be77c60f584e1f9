"""How often the first page's two warnings are wrong. `python -m tests.simulations.first_page` prints the tables."""

from statistics import NormalDist

import numpy as np

from cutline.metrics import sweep
from cutline.metrics.classes import against_the_rest, confusion
from cutline.metrics.curves.direction import direction
from cutline.metrics.intervals import curve_intervals
from cutline.metrics.slices.weakest import weakest


def called_backwards(roc_auc, positives, negatives, trials, seed=0):
    """The share of files whose score is said to point the wrong way. Scores are binormal with this true AUC."""
    rng = np.random.default_rng(seed)
    truth = np.arange(positives + negatives) < positives
    shift = np.sqrt(2) * NormalDist().inv_cdf(roc_auc)
    curves = (sweep(truth, rng.normal(shift * truth)) for _ in range(trials))
    return np.mean([direction(c.roc_auc, curve_intervals(c)["roc_auc"]) == "backwards" for c in curves])


def called_hidden(classes, cases_each, weak_recall, trials, seed=0):
    """The share of files said to hide a weak class. Every class has a recall of 0.85, but for the first."""
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(classes), cases_each)

    def is_hidden():
        is_right = rng.random(len(truth)) < np.where(truth == 0, weak_recall, 0.85)
        predicted = np.where(is_right, truth, (truth + rng.integers(1, classes, len(truth))) % classes)
        return weakest(against_the_rest(confusion(truth, predicted, classes)), len(truth)).is_hidden

    return np.mean([is_hidden() for _ in range(trials)])


if __name__ == "__main__":
    print("| Positives, negatives | True AUC 0.5 | 0.42 | 0.3 |\n|---|--:|--:|--:|")
    for sizes in [(10, 90), (50, 175), (500, 4500)]:
        shares = [f"{called_backwards(area, *sizes, 1000):.1%}" for area in (0.5, 0.42, 0.3)]
        print(f"| {sizes[0]:,}, {sizes[1]:,} | {' | '.join(shares)} |")
    print("\n| Classes, cases in each | No weak class | One with recall 0.4 |\n|---|--:|--:|")
    for sizes in [(3, 10), (10, 10), (10, 50), (100, 10), (100, 50)]:
        shares = [f"{called_hidden(*sizes, recall, 1000):.1%}" for recall in (0.85, 0.4)]
        print(f"| {sizes[0]}, {sizes[1]} | {' | '.join(shares)} |")
