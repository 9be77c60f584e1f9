"""How often a weak spot is seen in noise, and a planted one found: `python -m tests.simulations.segments`."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.special import ndtr

from cutline.analysis.analysis import Analysis
from cutline.analysis.conditions import matching, parse_conditions
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.metrics.arrays import Mask
from cutline.predictions.model import Clusters, Model, Predictions, Reason, ScoreColumn
from cutline.predictions.schema import Choices
from cutline.predictions.table import Table
from cutline.topics.weak_spots.search import weak_spots
from tests.simulations.designs import FEW_UNEVEN, GIANTS, MANY, Design

MISS_RATE, FALSE_ALARM_RATE = 0.2, 0.1


@dataclass(frozen=True)
class Population:
    """A fifth of the cases are positive, and more by phone: a high base rate is no weakness."""

    name: str
    rows: int
    columns: int = 10
    planted: Callable[[pl.DataFrame], pl.Series] | None = None
    miss_rate_there: float = 0.6
    is_weighted: bool = False
    design: Design | None = None  # of clusters: their rows share their columns, and much of their luck

    def draw(self, rng: np.random.Generator) -> tuple[Analysis, Mask]:
        """A file, and the rows of its planted segment."""
        frame, codes = _features(rng, self.rows, self.columns), self.design.codes(rng) if self.design else None
        if codes is not None:
            frame = frame[codes].with_columns(amount=frame["amount"])

        def luck():
            return ndtr(self.design.noise(rng, codes)) if self.design else rng.random(self.rows)

        inside = self.planted(frame).to_numpy() if self.planted else np.zeros(self.rows, dtype=bool)
        is_by_phone = (frame["channel"] == "phone").to_numpy()
        truth = luck() < np.where(is_by_phone, 0.35, 0.15)
        recall = 1 - np.where(inside, self.miss_rate_there, MISS_RATE)
        flagged = luck() < np.where(truth, recall, FALSE_ALARM_RATE)
        # With weights, a third of the phone cases that were not flagged are in the file.
        weights = np.where(is_by_phone & ~flagged, 3.0, 1.0)
        kept = np.flatnonzero(rng.random(self.rows) < (1 / weights if self.is_weighted else 1))
        model = Model("score", ScoreColumn("score", ((flagged + rng.random(self.rows)) / 2)[kept]))
        predictions = Predictions(
            *("made", ("0", "1"), truth[kept].astype(np.int8), (model,), 1, Reason.CHOSEN, kept, Choices()),
            weights=weights[kept] if self.is_weighted else None,
            clusters=None if codes is None else Clusters("id", codes),
            table=Table.of(frame[kept]),
        )
        return Analysis(Dataset(predictions), Settings(threshold=0.5)), inside[kept]


def _features(rng: np.random.Generator, rows: int, columns: int) -> pl.DataFrame:
    kinds = (
        lambda: rng.normal(size=rows),
        lambda: pl.Series(list("abcdefghijkl"))[rng.integers(0, 12, rows)],
        lambda: np.where(rng.random(rows) < 0.1, np.nan, rng.poisson(3, rows)),
        lambda: rng.random(rows) < 0.1,
    )
    channel = pl.Series(["web", "app", "store", "phone"])[rng.integers(0, 4, rows)]
    others = {f"x{index}": kinds[index % len(kinds)]() for index in range(columns - 2)}
    return pl.DataFrame({"channel": channel, "amount": rng.lognormal(3.5, 1, rows).round(2), **others})


def _small_by_phone(frame: pl.DataFrame) -> pl.Series:
    return (frame["channel"] == "phone") & (frame["amount"] < 20)


NOISE = (
    Population("200 rows, 10 columns", 200),
    Population("2,000 rows, 2 columns", 2000, 2),
    Population("2,000 rows, 10 columns", 2000),
    Population("2,000 rows, 60 columns", 2000, 60),
    Population("20,000 rows, 10 columns", 20_000),
    Population("20,000 rows, sampled with weights", 20_000, is_weighted=True),
    *(Population(design.name, design.rows, design=design) for design in (MANY, FEW_UNEVEN, GIANTS)),
)
PLANTED = (
    Population("a category and a range, 1,000 rows", 1000, planted=_small_by_phone),
    Population("the same, 3,000 rows", 3000, planted=_small_by_phone),
    Population("the same, 10,000 rows", 10_000, planted=_small_by_phone),
    Population("the same, 10,000 rows, 35% missed", 10_000, planted=_small_by_phone, miss_rate_there=0.35),
    Population("a band of one number, 3,000 rows", 3000, planted=lambda frame: frame["amount"].is_between(30, 45)),
    Population("a missing value, 3,000 rows", 3000, planted=lambda frame: frame["x2"].is_nan()),
    Population("a category, 400 clusters", 3200, planted=lambda frame: frame["channel"] == "phone", design=MANY),
    Population(
        "a category and a range, 2,000 clusters",
        10_000,
        planted=_small_by_phone,
        design=replace(MANY, rows=10_000, clusters=2000),
    ),
)


def overlaps(population: Population, runs: int) -> Iterator[list[float]]:
    """For each file, how far each spot reported is the planted one: the rows in both, over those in either."""
    rng = np.random.default_rng(0)
    for _ in range(runs):
        analysis, planted = population.draw(rng)
        predictions = analysis.predictions
        found = [matching(parse_conditions(spot.where, predictions), predictions) for spot in weak_spots(analysis)]
        yield [float((inside & planted).sum() / (inside | planted).sum()) for inside in found]


def share_with_any(population: Population, runs: int) -> float:
    return float(np.mean([bool(spots) for spots in overlaps(population, runs)]))


def power(population: Population, runs: int) -> tuple[float, float]:
    """How often the planted spot is found, and how often any other is reported."""
    files = list(overlaps(population, runs))
    found = np.array([max(spots, default=0) >= 0.5 for spots in files])
    return float(found.mean()), float(np.mean([len(spots) for spots in files] > found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=300)
    runs = parser.parse_args().runs
    print("| Noise | Files with any spot reported |\n|---|--:|")
    for population in NOISE:
        print(f"| {population.name} | {share_with_any(population, runs):.1%} |", flush=True)
    print("\n| Planted | Found | Another spot reported |\n|---|--:|--:|")
    for population in PLANTED:
        found, other = power(population, runs)
        print(f"| {population.name} | {found:.0%} | {other:.0%} |", flush=True)


if __name__ == "__main__":
    main()
