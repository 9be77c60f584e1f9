"""Samples of clustered or weighted rows from the known populations of `thresholds`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cutline.metrics import sweep
from tests.simulations.thresholds import Setting


@dataclass(frozen=True)
class Rows:
    truth: np.ndarray
    scores: np.ndarray
    weights: np.ndarray | None = None
    clusters: np.ndarray | None = None

    def among(self, chosen) -> "Rows":
        return Rows(*(None if column is None else column[chosen] for column in vars(self).values()))

    def swept(self):
        return sweep(self.truth, self.scores, weights=self.weights, clusters=self.clusters)


@dataclass(frozen=True)
class Design(Setting):
    """Each row comes from the setting's population, however the rows were gathered."""

    clusters: int = 0
    unevenness: float = 0.0  # of the clusters' sizes: the standard deviation of their logarithms
    likeness: float = (
        0.6  # the share of the variance, in the truth and in the score, that a cluster's rows have in common
    )
    weighting: str = ""

    def draw_rows(self, random) -> Rows:
        codes = self.codes(random)
        truth = self.noise(random, codes) < NormalDist().inv_cdf(self.prevalence)
        scores = self._scores(self.noise(random, codes) + self.separation * truth)
        if not self.weighting:
            return Rows(truth, scores, clusters=codes)
        chances = {
            "log-normal": np.minimum(np.exp(random.normal(-2, 1, self.rows)), 1),
            "by class": np.where(truth, 1, 0.05),
            "by score": np.where(scores >= self.alerts_from, 1, 0.05),
        }[self.weighting]
        kept = random.random(self.rows) < chances
        return Rows(truth[kept], scores[kept], 1 / chances[kept], None if codes is None else codes[kept])

    @property
    def alerts_from(self) -> float:
        """The score from which every row is reviewed: that which catches 90% of positives."""
        return self.score_at(self.separation - 1.28)

    def score_at(self, value: float) -> float:
        return float(self._scores(np.array(value)))

    def codes(self, random):
        if not self.clusters:
            return None
        sizes = np.exp(random.normal(0, self.unevenness, self.clusters))
        extra = random.multinomial(self.rows - self.clusters, sizes / sizes.sum())
        return np.repeat(np.arange(self.clusters), 1 + extra)

    def noise(self, random, codes):
        own = random.normal(size=self.rows)
        if codes is None:
            return own
        return math.sqrt(self.likeness) * random.normal(size=self.clusters)[codes] + math.sqrt(1 - self.likeness) * own

    def samples(self, runs: int, seed: int = 1) -> Iterator:
        """Each at the population's size, so that costs compare."""
        random = np.random.default_rng(seed)
        for _ in range(runs):
            yield self.draw_rows(random).swept().restated(self.restated_to, self.rows)


MANY = Design("400 clusters", 3200, 0.2, clusters=400)
FEW = Design("30 clusters", 600, 0.3, clusters=30)
FEW_UNEVEN = Design("30 uneven", 900, 0.3, clusters=30, unevenness=0.8)
GIANTS = Design("400, some huge", 4000, 0.2, clusters=400, unevenness=1.5)
UNLIKE = Design("400, unrelated rows", 3200, 0.2, clusters=400, likeness=0)
LOG_NORMAL = Design("log-normal weights", 5000, 0.2, weighting="log-normal")
BY_CLASS = Design("by class", 10_000, 0.02, weighting="by class")
BY_SCORE = Design("by score", 6000, 0.04, separation=3, weighting="by score")
BOTH = Design("clusters and weights", 6000, 0.2, clusters=100, unevenness=0.5, weighting="log-normal")
DESIGNS = (MANY, FEW, FEW_UNEVEN, GIANTS, UNLIKE, LOG_NORMAL, BY_CLASS, BY_SCORE, BOTH)
