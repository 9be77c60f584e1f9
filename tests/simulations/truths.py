"""Files in which only some rows have a truth: `python -m tests.simulations.truths`."""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from cutline.metrics import sweep
from cutline.metrics.intervals import threshold_intervals
from cutline.metrics.truths.prevalence import by_calls, by_classes
from cutline.metrics.truths.strata import Scored, matters, strata_of, weighting
from tests.simulations.tables import print_shares

THRESHOLD = 1.5
RECALL = norm.sf(THRESHOLD - 2)

# How the rows were picked, and each one's chance of a truth from its score and its class.
PICKS = {
    "A fifth, at random": ("chance", lambda scores, _: 0.2),
    "Alerts, and 10% of the rest": ("score", lambda scores, _: np.where(scores >= THRESHOLD, 1, 0.1)),
    "Alerts, and 1% of the rest": ("score", lambda scores, _: np.where(scores >= THRESHOLD, 1, 0.01)),
    "More as the score rises": ("score", lambda scores, _: 1 / (1 + np.exp(1.5 - 1.2 * scores))),
    "A balanced set": ("class", lambda _, truth: np.where(truth, 0.2, 0.022)),
}


class Drawn(NamedTuple):
    truth: np.ndarray
    scores: np.ndarray
    is_labelled: np.ndarray
    clusters: np.ndarray | None


def draw(random, chance, rows, clusters=0, whole_clusters=False) -> Drawn:
    """A tenth are positive, and score 2 standard deviations higher. A cluster's rows share a fifth of the variance."""
    codes = random.integers(0, clusters, rows) if clusters else None

    def noise():
        own = random.normal(size=rows)
        return 0.8**0.5 * own + 0.2**0.5 * random.normal(size=clusters)[codes] if clusters else own

    truth = noise() > norm.isf(0.1)
    scores = 2 * truth + noise()
    lots = random.random(clusters)[codes] if whole_clusters else random.random(rows)
    return Drawn(truth, scores, lots < chance(scores, truth), codes)


def _swept(drawn, chosen, weights=None):
    clusters = None if drawn.clusters is None else drawn.clusters[chosen]
    return sweep(drawn.truth[chosen], drawn.scores[chosen], weights=weights, clusters=clusters)


def outcomes(name, files, rows=8000, **clustering) -> dict[str, float]:
    random, found = np.random.default_rng(1), []
    labelled_by, chance = PICKS[name]
    for _ in range(files):
        drawn = draw(random, chance, rows, **clustering)
        known = drawn.is_labelled
        scored = Scored(known, None, None, np.zeros(rows, dtype=np.intp), drawn.clusters)
        strata = strata_of(scored, [drawn.scores])
        weights = weighting(scored, strata) if labelled_by == "score" else None
        curve = _swept(drawn, known, weights and weights.factors)
        low, high = threshold_intervals(curve, THRESHOLD, keys=["recall"])["recall"]
        estimate = by_classes if labelled_by == "class" else by_calls
        share = estimate(_swept(drawn, known, weights and weights.blanks_each), _swept(drawn, ~known), THRESHOLD)
        found.append(
            {
                "Asked": matters(scored, strata, drawn.truth[known].view("i1")),
                "Mean recall": curve.at(THRESHOLD).scores["recall"],
                "Recall covered": low <= RECALL <= high,
                "Recall's width": high - low,
                "Share covered": share.low <= drawn.truth[~known].mean() <= share.high,
                "Share's width": share.high - share.low,
            }
        )
    return {key: float(np.mean([each[key] for each in found])) for key in found[0]}


if __name__ == "__main__":
    table = {name: outcomes(name, 400) for name in PICKS}
    table["Alerts, and 10% of the rest; 30 clusters"] = outcomes("Alerts, and 10% of the rest", 400, clusters=30)
    table["A fifth of 150 clusters"] = outcomes("A fifth, at random", 400, clusters=150, whole_clusters=True)
    print_shares("Rows with a truth", table)
