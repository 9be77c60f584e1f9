"""False alarms and power of the verdict over time: `python -m tests.simulations.trend`."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from cutline.metrics import Counts
from cutline.metrics.arrays import Floats
from cutline.metrics.trend import History, score_drift, trend
from tests.simulations.tables import print_shares

_CUTS = np.append(-np.inf, norm.ppf(np.arange(1, 10) / 10) + 0.2)
_FLAGS_FROM = 9  # the band at which the threshold stands


@dataclass(frozen=True)
class Stream:
    """Two normal classes. The positives' scores fall by `drop` in the periods `during`."""

    periods: int
    cases: int
    prevalence: float = 0.1
    drop: float = 0.0
    during: slice | None = None

    def draw(self, random: np.random.Generator) -> tuple[History, Floats]:
        means = np.full(self.periods, 2.0)
        means[self.during or slice(0)] -= self.drop
        positives = random.binomial(self.cases, self.prevalence, self.periods)
        caught, alarms = (
            random.multinomial(cases, -np.diff(norm.sf(_CUTS - mean), append=0))[:, ::-1].cumsum(axis=1)[:, ::-1]
            for cases, mean in ((positives, means[:, None]), (self.cases - positives, 0))
        )
        tp, fp = caught[:, _FLAGS_FROM], alarms[:, _FLAGS_FROM]
        counts = Counts.of(tn=self.cases - positives - fp, fp=fp, fn=positives - tp, tp=tp)
        return History(counts, counts.flagged, counts.total), (caught + alarms).astype(float)


def alarms(stream: Stream, runs: int) -> float:
    random = np.random.default_rng(1)
    drawn = (stream.draw(random) for _ in range(runs))
    return sum(bool(trend(history, score_drift(at_least, _CUTS)).changes) for history, at_least in drawn) / runs


if __name__ == "__main__":
    sizes = {f"{cases:,} cases each": cases for cases in (20, 200, 2000, 100_000)}
    steady = {
        f"{n} periods": {name: alarms(Stream(n, size), 1000) for name, size in sizes.items()} for n in (2, 6, 36, 120)
    }
    print_shares("Steady", steady)
    sizes = {f"{cases:,} cases each": cases for cases in (200, 500, 2000)}
    drops = {
        "the last 6 of 12": (12, slice(6, None)),
        "the last 6 of 36": (36, slice(30, None)),
        "3 in the middle of 12": (12, slice(5, 8)),
        "the last 1 of 12": (12, slice(11, None)),
    }
    power = {
        label: {name: alarms(Stream(n, size, drop=0.5, during=during), 500) for name, size in sizes.items()}
        for label, (n, during) in drops.items()
    }
    print_shares("Recall falls from 70% to 51% in", power)
