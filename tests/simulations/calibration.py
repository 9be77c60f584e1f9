"""How often the verdict on calibration is wrong: `python -m tests.simulations.calibration`."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr

from cutline.metrics import Sweep, sweep
from cutline.metrics.arrays import Floats
from cutline.metrics.probabilities.calibration import calibration
from tests.simulations.designs import FEW_UNEVEN, GIANTS, MANY, Design
from tests.simulations.tables import print_shares


@dataclass(frozen=True)
class Population:
    """True log-odds are normal. `scored` turns them into the model's scores."""

    rows: int
    centre: float = -1
    spread: float = 1.5
    scored: Callable[[Floats], Floats] = expit
    sampling: str = ""
    design: Design | None = None  # of clusters, whose rows have much of their risk and of their luck in common

    def draw(self, random: np.random.Generator) -> Sweep:
        if self.design:
            codes = self.design.codes(random)
            logits = self.centre + self.spread * self.design.noise(random, codes)
            return sweep(ndtr(self.design.noise(random, codes)) < expit(logits), self.scored(logits), clusters=codes)
        logits = random.normal(self.centre, self.spread, self.rows)
        truth, scores = random.random(self.rows) < expit(logits), self.scored(logits)
        if self.sampling == "negatives":
            kept = truth | (random.random(self.rows) < 0.1)
            return sweep(truth[kept], scores[kept], weights=np.where(truth[kept], 1, 10))
        return sweep(truth, scores, weights=random.lognormal(0, 1, self.rows) if self.sampling else None)


CALIBRATED = {
    "30 rows": Population(30),
    "200 rows": Population(200),
    "2,000 rows": Population(2000),
    "50,000 rows": Population(50_000),
    "1,000 rows, 1% positive": Population(1000, -5.5),
    "50,000 rows, 1% positive": Population(50_000, -5.5),
    "500 rows, scores near 0 and 1": Population(500, spread=8),
    "500 rows, the same, to two decimals": Population(500, spread=8, scored=lambda x: expit(x).round(2)),
    "2,000 rows, scores in a narrow range": Population(2000, spread=0.1),
    "2,000 rows, log-normal weights": Population(2000, sampling="unequal"),
    "20,000 rows, a tenth of negatives kept": Population(20_000, -3, sampling="negatives"),
    **{design.name: Population(design.rows, design=design) for design in (MANY, FEW_UNEVEN, GIANTS)},
}
OFF = {
    "log-odds doubled, 200 rows": Population(200, scored=lambda x: expit(2 * x)),
    "log-odds doubled, 2,000 rows": Population(2000, scored=lambda x: expit(2 * x)),
    "log-odds halved, 500 rows": Population(500, scored=lambda x: expit(x / 2)),
    "odds 1.5 times too high, 200 rows": Population(200, scored=lambda x: expit(x + 0.4)),
    "odds 1.5 times too high, 2,000 rows": Population(2000, scored=lambda x: expit(x + 0.4)),
    "odds doubled, 10,000 rows, 1% positive": Population(10_000, -5.5, scored=lambda x: expit(x + 0.7)),
    "scores over 0.7 given as 0.96, 2,000 rows": Population(
        2000, scored=lambda x: np.where(expit(x) > 0.7, 0.96, expit(x))
    ),
    "odds doubled, 2,000 rows, log-normal weights": Population(
        2000, scored=lambda x: expit(x + 0.7), sampling="unequal"
    ),
    **{
        f"odds doubled, {design.name}": Population(design.rows, scored=lambda x: expit(x + 0.7), design=design)
        for design in (MANY, FEW_UNEVEN, GIANTS)
    },
}


def verdicts(population: Population, runs: int) -> dict[str, float]:
    random = np.random.default_rng(1)
    found = Counter(calibration(population.draw(random)).verdict for _ in range(runs))
    return {verdict: found[verdict] / runs for verdict in ("calibrated", "unsure", "off")}


def fit_coverage(population: Population, runs: int) -> dict[str, float]:
    """How often each interval holds the value of calibrated scores; for the smoothed curve, on average along it."""
    random = np.random.default_rng(1)
    fits = [calibration(population.draw(random)).fit for _ in range(runs)]
    covered = {
        key: [low <= right <= high for low, high in (fit.intervals[key] for fit in fits) if not np.isnan(low)]
        for key, right in {"slope": 1, "intercept": 0, "observed_to_expected": 1}.items()
    }
    curves = [fit.smoothed for fit in fits if fit.smoothed]
    covered["smoothed"] = [np.mean((each.low <= each.scores) & (each.scores <= each.high)) for each in curves]
    return {key: float(np.mean(each)) if each else np.nan for key, each in covered.items()}


if __name__ == "__main__":
    print_shares("Coverage", {name: fit_coverage(population, 1000) for name, population in CALIBRATED.items()})
    for title, populations in {"Calibrated scores": CALIBRATED, "Scores that are off": OFF}.items():
        print_shares(title, {name: verdicts(population, 1000) for name, population in populations.items()})
