"""How often one of two models is called better: `python -m tests.simulations.models`."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cutline.metrics import sweep
from cutline.metrics.curves.matching import matching_thresholds
from cutline.metrics.models.head_to_head import LEVEL, Standing, lead_as_they_stand, lead_when_matched
from cutline.metrics.models.paired import area_differences, disagreement
from cutline.metrics.registry import METRICS
from tests.simulations.tables import print_shares

_TESTS = ("equal recall", "equal flagged", "own thresholds", "ROC AUC", "average precision", "McNemar at equal recall")


@dataclass(frozen=True)
class Population:
    """Two models see the same signal through their own noise. The first is worse if its `noise` is over 0.6."""

    rows: int
    prevalence: float
    noise: float = 0.6
    separation: float = 2.0
    decimals: int = 12  # of the second's scores
    threshold: float = 1.5

    def claims(self, random: np.random.Generator) -> list[str]:
        truth = random.random(self.rows) < self.prevalence
        signal = random.normal(self.separation * truth)
        first, second = random.normal(signal, self.noise), random.normal(signal, 0.6).round(self.decimals)
        leader, rival = Standing(sweep(truth, first), self.threshold), sweep(truth, second)
        own = disagreement(truth, first >= self.threshold, second >= self.threshold)
        found = {"own thresholds": lead_as_they_stand(leader, Standing(rival, self.threshold), own).verdict == "better"}
        for name, key in {"equal flagged": "flagged_share", "equal recall": "recall"}.items():
            (at,) = matching_thresholds(rival, key, METRICS[key](leader.counts)[None])
            split = disagreement(truth, first >= self.threshold, second >= at)
            found[name] = lead_when_matched(leader, Standing(rival, at), key, split).verdict == "better"
        found["McNemar at equal recall"] = split.p_value < LEVEL
        areas = area_differences(truth, (leader.curve, first), (rival, second))
        found["ROC AUC"], found["average precision"] = (area.p_value < LEVEL for area in areas.values())
        return [name for name, is_claimed in found.items() if is_claimed]


EQUAL = {
    "200 rows, 50%": Population(200, 0.5),
    "2,000 rows, 20%": Population(2000, 0.2),
    "1,000 rows, 2%": Population(1000, 0.02),
    "20,000 rows, 1%": Population(20_000, 0.01),
    "500 rows, 30%, strong": Population(500, 0.3, separation=4),
    "2,000 rows, 20%, recall near 0.97": Population(2000, 0.2, threshold=-0.2),
    "2,000 rows, 20%, one with ties": Population(2000, 0.2, decimals=1, threshold=1.45),
}
UNEQUAL = {
    "200 rows, 50%": Population(200, 0.5, noise=1),
    "2,000 rows, 20%": Population(2000, 0.2, noise=1),
    "20,000 rows, 1%": Population(20_000, 0.01, noise=1),
    "10,000 rows, 20%": Population(10_000, 0.2, noise=1),
}


def claims(population: Population, runs: int) -> dict[str, float]:
    random = np.random.default_rng(1)
    found = Counter(name for _ in range(runs) for name in population.claims(random))
    return {name: found[name] / runs for name in _TESTS}


if __name__ == "__main__":
    for title, populations in {"Equal models": EQUAL, "ROC AUC 0.84 against 0.89": UNEQUAL}.items():
        print_shares(title, {name: claims(population, 1000) for name, population in populations.items()})
