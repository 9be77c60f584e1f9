"""Check intervals and choices in money against heavy-tailed populations: `python -m tests.simulations.money`."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cutline.metrics import Stakes, Sweep, sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.choosing.goal_forms import quantity
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.intervals import threshold_intervals
from cutline.metrics.review import best_thresholds
from cutline.metrics.stability import stability
from tests.simulations.thresholds import Choices, Setting, print_table

STAKES = Stakes(cost_fp=5, share_fp=0.1, cost_fn=15, share_fn=1, cost_review=4)
MEAN_AMOUNT = 100
THRESHOLD, REVIEW_FROM = 0.3, 0.08


@dataclass(frozen=True)
class Priced:
    """A setting whose cases have amounts: lognormal with this sigma, or else Pareto with this index."""

    setting: Setting
    sigma: float = 0
    index: float = 0
    lean: float = 0  # the mean amount grows as the score to this power

    @property
    def name(self) -> str:
        tail = f"lognormal {self.sigma:g}" if self.sigma else f"Pareto {self.index:g}"
        return f"{tail}, {self.setting.rows:,} rows{', leaning' if self.lean else ''}"

    def _means(self, scores: Array) -> Floats:
        return floats(MEAN_AMOUNT * (scores / self.setting.prevalence) ** self.lean)

    def samples(self, runs: int) -> Iterator[Sweep]:
        random = np.random.default_rng(1)
        for _ in range(runs):
            truth, scores = self.setting.draw(random)
            if self.sigma:
                spread = random.lognormal(-(self.sigma**2) / 2, self.sigma, len(truth))
            else:
                spread = (random.pareto(self.index, len(truth)) + 1) * (self.index - 1) / self.index
            yield sweep(truth, scores, amounts=spread * self._means(scores))

    @cached_property
    def population(self) -> Sweep:
        curve = self.setting.population
        sides = (replace(side, amounts=self._means(side.scores)) for side in (curve.positives, curve.negatives))
        return Sweep(*sides)


FEW, SOME, MANY = (Setting(str(rows), rows, 0.1) for rows in (400, 2000, 20_000))
POPULATIONS = (
    Priced(FEW, sigma=1),
    Priced(SOME, sigma=1, lean=-0.3),
    Priced(FEW, sigma=2),
    Priced(SOME, sigma=1.5),
    Priced(MANY, sigma=2),
    Priced(SOME, index=2.5),
    Priced(SOME, index=1.5),
)
FOR_CHOICES = (POPULATIONS[0], POPULATIONS[1], POPULATIONS[3])


def coverage(on: Priced, runs: int) -> dict[str, float]:
    """How often each interval holds the population's value."""
    asked = {key: (key, None) for key in ("amount_recall", "amount_precision", "cost")}
    asked["cost with reviews"] = ("cost", REVIEW_FROM)
    held = dict.fromkeys(asked, 0.0)
    for curve in on.samples(runs):
        for name, (key, review_from) in asked.items():
            low, high = threshold_intervals(curve, THRESHOLD, STAKES, [key], review_from)[key]
            held[name] += bool(low <= quantity(key, on.population.counts(THRESHOLD, review_from), STAKES) <= high)
    return {name: times / runs for name, times in held.items()}


CHOICES = {
    "cost": (parse_goal("cost"), None),
    "cost, flagged<=15%": (parse_goal("cost", ["flagged<=15%"]), None),
    "amount_recall>=0.7": (parse_goal("amount_recall>=0.7"), None),
    "cost with reviews": (parse_goal("cost"), math.inf),
}


def choices(on: Priced, runs: int, name: str) -> Choices:
    """Biases are in the cost, as a share of the population's least. A pair of thresholds has no band."""
    (goal, most), outcomes = CHOICES[name], []
    ideal = best_threshold(on.population, goal, STAKES)
    for curve in on.samples(runs):
        lower, upper = best_thresholds(curve, goal, STAKES) if most else (None, best_threshold(curve, goal, STAKES))
        naive, truth = (seen.at(upper, STAKES, lower).cost for seen in (curve, on.population))
        found = stability(curve, goal, STAKES, most)
        covered = found.band[0] <= np.clip(ideal, *curve.span) <= found.band[1] if found.band else math.nan
        outcomes.append((covered, naive - truth, found.expected["cost"] - truth))
    covered, *errors = floats(outcomes).T
    naive, corrected = floats(errors) / on.population.at(ideal, STAKES).cost
    return Choices(covered.mean(), naive.mean(), corrected.mean(), corrected.std() / math.sqrt(runs))


def _summed_up(found: Choices) -> str:
    band = "" if math.isnan(found.band_coverage) else f"{found.band_coverage * 100:.1f}; "
    return f"{band}{found.naive_bias * 100:+.0f} → {found.corrected_bias * 100:+.0f} ±{found.bias_error * 100:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="samples from each population")
    parser.add_argument("--only", choices=("intervals", "choices"))
    options = parser.parse_args()
    if options.only != "choices":
        shares = {on.name: coverage(on, options.runs) for on in POPULATIONS}
        percents = {name: {key: f"{share * 100:.1f}" for key, share in row.items()} for name, row in shares.items()}
        print_table("Interval coverage, %", percents)
    if options.only != "intervals":
        found = {on.name: {name: _summed_up(choices(on, options.runs, name)) for name in CHOICES} for on in FOR_CHOICES}
        print_table("Band coverage, %; bias of the cost, naive → cross-validated, %", found)


if __name__ == "__main__":
    main()
