"""Check the decision statistics against known populations: `python -m tests.simulations.thresholds`."""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from cutline.metrics import InputError, Stakes, Sweep, sweep
from cutline.metrics.arrays import Floats, Mask, floats
from cutline.metrics.choosing.cautions import breaches
from cutline.metrics.choosing.goal_forms import quantity
from cutline.metrics.goals import Goal, best_threshold, goal_values, merit, parse_goal
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from cutline.metrics.stability import stability

STAKES = Stakes(cost_fn=10)
THRESHOLD_KEYS = ("precision", "recall", "specificity", "accuracy", "f1", "mcc", "kappa", "youden", "lift", "cost")
GOALS = ("f1", "mcc", "youden", "cost", "recall>=0.8", "precision>=0.5", "fpr<=0.05", "flagged<=5%")


@dataclass(frozen=True)
class Setting:
    """Samples from two normal classes `separation` apart, each case scored with its true chance of being positive."""

    name: str
    rows: int
    prevalence: float
    separation: float = 1.5
    decimals: int | None = None  # rounds the normal values, to make ties
    restated_to: float | None = None

    def _scores(self, values: Floats) -> Floats:
        values = values if self.decimals is None else values.round(self.decimals)
        odds = self.prevalence / (1 - self.prevalence) * np.exp(self.separation * (values - self.separation / 2))
        return floats(odds / (1 + odds))

    def draw(self, random: np.random.Generator) -> tuple[Mask, Floats]:
        truth = random.random(self.rows) < self.prevalence
        return truth, self._scores(random.normal(size=self.rows) + self.separation * truth)

    def samples(self, runs: int, seed: int = 1) -> Iterator[Sweep]:
        random = np.random.default_rng(seed)
        for _ in range(runs):
            yield sweep(*self.draw(random)).restated(self.restated_to)

    @cached_property
    def population(self) -> Sweep:
        """Both densities on a fine grid, as weights that add up to one sample's size."""
        values = np.linspace(-7, 7 + self.separation, 50_001)
        densities = [np.exp(-((values - mean) ** 2) / 2) for mean in (0, self.separation)]
        curve = sweep(
            np.repeat([False, True], len(values)), np.tile(self._scores(floats(values)), 2), weights=np.ravel(densities)
        )
        return curve.restated(self.restated_to or self.prevalence, self.rows)

    def best(self, goal: Goal) -> float:
        """The population's best threshold, by trying every one."""
        thresholds = np.unique(self.population.positives.scores)[::-1]
        return float(thresholds[merit(goal, self.population.counts(thresholds), STAKES).argmax()])


SMALL = Setting("200 rows, 50%", 200, 0.5)
SMALL_RARE = Setting("1,000 rows, 2%", 1000, 0.02)
LARGE = Setting("20,000 rows, 50%", 20_000, 0.5)
LARGE_RARE = Setting("50,000 rows, 1%", 50_000, 0.01)
STRONG = Setting("strong", 200, 0.25, separation=3)
TIED = Setting("tied", 2000, 0.2, decimals=0)
RESTATED = Setting("restated", 2000, 0.5, restated_to=0.05)
SETTINGS = (SMALL, SMALL_RARE, LARGE, LARGE_RARE, STRONG, TIED, RESTATED)


def _share_inside(truth: float, intervals: Iterable[tuple[float, float]]) -> float:
    return float(np.mean([low <= truth <= high for low, high in intervals if not math.isnan(low)]))


def threshold_coverage(setting: Setting, runs: int) -> dict[str, float]:
    """How often each interval holds the true value, at the population's best threshold for F1."""
    threshold = setting.best(Goal("f1"))
    truth = setting.population.counts(threshold)
    found = [threshold_intervals(curve, threshold, STAKES, THRESHOLD_KEYS) for curve in setting.samples(runs)]
    return {
        key: _share_inside(
            float(quantity(key, truth, STAKES)), [(run[key][0].item(), run[key][1].item()) for run in found]
        )
        for key in THRESHOLD_KEYS
    }


def curve_coverage(setting: Setting, runs: int) -> dict[str, float]:
    found = [curve_intervals(curve) for curve in setting.samples(runs)]
    truths = setting.population.curve_scores
    return {key: _share_inside(truth, [run[key] for run in found]) for key, truth in truths.items()}


def recall_kept(setting: Setting, runs: int, goals: Sequence[str]) -> dict[str, float]:
    """How often the population's recall meets each goal, among the samples for which it is not refused."""
    kept: dict[str, list[bool]] = {text: [] for text in goals}
    for curve in setting.samples(runs):
        for text in goals:
            goal = parse_goal(text)
            try:
                threshold = best_threshold(curve, goal)
            except InputError:
                continue
            kept[text].append(bool(goal.is_kept_by(goal_values(goal, setting.population.counts(threshold)))))
    return {text: float(np.mean(held)) if len(held) > runs / 2 else math.nan for text, held in kept.items()}


def breaches_called(setting: Setting, runs: int) -> dict[str, float]:
    """How often a recall limit is said to be broken beyond chance, by how far the population is under it."""
    threshold = setting.best(Goal("recall", 0.8))
    recall = setting.population.at(threshold).recall
    limits = {f"{short} points short": Goal("recall", min(recall + short / 100, 1)) for short in (0, 5, 10)}
    called = [
        [any(breach.is_beyond_chance for breach in breaches(curve, limit, threshold)) for limit in limits.values()]
        for curve in setting.samples(runs)
    ]
    return dict(zip(limits, np.mean(called, axis=0).tolist(), strict=True))


@dataclass(frozen=True)
class Choices:
    """What came of choosing a threshold on each sample. Biases are in the goal's own quantity."""

    band_coverage: float
    naive_bias: float
    corrected_bias: float
    bias_error: float  # the standard error of the corrected bias


def choices(setting: Setting, runs: int, text: str) -> Choices:
    goal = parse_goal(text)
    ideal, outcomes = setting.best(goal), []
    for curve in setting.samples(runs):
        try:
            threshold, found = best_threshold(curve, goal, STAKES), stability(curve, goal, STAKES)
        except InputError:
            continue
        naive, truth = (goal_values(goal, on.counts(threshold), STAKES) for on in (curve, setting.population))
        # A threshold beyond every score of the sample is judged as the sample's end, where the band has to stop.
        covered = found.band[0] <= np.clip(ideal, *curve.span) <= found.band[1]
        outcomes.append((covered, naive - truth, found.expected[goal.key] - truth))
    table = floats(outcomes)
    errors = table[np.isfinite(table).all(axis=1), 1:]
    naive_bias, corrected_bias = errors.mean(axis=0)
    return Choices(table[:, 0].mean(), naive_bias, corrected_bias, errors[:, 1].std() / math.sqrt(len(errors)))


def print_table(title: str, columns: dict[str, dict[str, str]]) -> None:
    print(f"\n{title}\n\n| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for key in next(iter(columns.values())):
        print(f"| `{key}` | {' | '.join(column[key] for column in columns.values())} |", flush=True)


def _print_shares(title: str, measure: Callable[[Setting], dict[str, float]]) -> None:
    def percents(shares: dict[str, float]) -> dict[str, str]:
        return {key: "refused" if math.isnan(share) else f"{share * 100:.1f}" for key, share in shares.items()}

    print_table(title, {setting.name: percents(measure(setting)) for setting in SETTINGS})


def print_intervals(runs: int) -> None:
    _print_shares("Interval coverage, %", lambda on: threshold_coverage(on, runs) | curve_coverage(on, runs))


def print_recall(runs: int) -> None:
    goals = ("recall>=0.8", "recall>=0.8@95", "recall>=0.9", "recall>=0.9@95")
    _print_shares("Recall goal met in the population, %", partial(recall_kept, runs=runs, goals=goals))


def print_breaches(runs: int) -> None:
    _print_shares("A limit called broken beyond chance, %", partial(breaches_called, runs=runs))


def print_choices(runs: int) -> None:
    found = {setting: {text: choices(setting, runs, text) for text in GOALS} for setting in SETTINGS}
    _print_shares("Band coverage, %", lambda on: {text: one.band_coverage for text, one in found[on].items()})

    def biases(text: str, one: Choices) -> str:
        factor = 1 if text == "cost" else 100
        return f"{one.naive_bias * factor:+.1f} → {one.corrected_bias * factor:+.1f} ±{one.bias_error * factor:.1f}"

    print_table(
        "Bias, naive → cross-validated ± its standard error (points; cost in false alarms)",
        {setting.name: {text: biases(text, one) for text, one in found[setting].items()} for setting in SETTINGS},
    )


def print_million(runs: int) -> None:
    """Here the count table is far coarser than the data."""
    setting = Setting("1,000,000 rows, 5%", 1_000_000, 0.05)
    shares = curve_coverage(setting, runs)
    shares |= {f"band for {text}": choices(setting, runs, text).band_coverage for text in ("f1", "cost")}
    print_table("Coverage, %", {setting.name: {key: f"{share * 100:.1f}" for key, share in shares.items()}})


def main() -> None:
    tables: dict[str, Callable[[int], None]] = {
        "intervals": print_intervals,
        "recall": print_recall,
        "breaches": print_breaches,
        "choices": print_choices,
        "million": print_million,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables)
    parser.add_argument("--runs", type=int, default=1000, help="samples from each population")
    options = parser.parse_args()
    for name in [options.only] if options.only else tables:
        tables[name](options.runs)


if __name__ == "__main__":
    main()
