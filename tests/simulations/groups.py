"""How often the verdict on a gap among groups is wrong, each way: `python -m tests.simulations.groups`."""

import argparse

import numpy as np

from cutline.metrics.inference.effective import effective
from cutline.metrics.slices.groups import Gap, ratio_interval, reference_gap
from cutline.metrics.slices.groups import tested_gap as gap_with_test
from tests.simulations.designs import BOTH, FEW_UNEVEN, GIANTS, LOG_NORMAL, MANY, Design

# Each group's cases, and its true rate.
ALIKE = {
    "2 groups of 200, rate 0.7": ([200] * 2, [0.7] * 2),
    "5 groups of 100, rate 0.7": ([100] * 5, [0.7] * 5),
    "45 groups of 25, rate 0.6": ([25] * 45, [0.6] * 45),
    "45 groups of 1 to 2,025, rate 0.02": ([size**2 for size in range(1, 46)], [0.02] * 45),
    "500 groups of 3, rate 0.9": ([3] * 500, [0.9] * 500),
    "10 groups of 100,000, rate 0.3": ([100_000] * 10, [0.3] * 10),
}
# The first group is the lowest.
UNLIKE = {
    "2 groups of 200, at 0.6 and 0.75": ([200] * 2, [0.6, 0.75]),
    "5 groups of 100, one at 0.5 and the rest at 0.7": ([100] * 5, [0.5] + [0.7] * 4),
    "45 groups, one of 23 at 0.05 and the rest of 60 at 0.6": ([23] + [60] * 44, [0.05] + [0.6] * 44),
    "20 groups of 200, evenly from 0.62 to 0.78": ([200] * 20, np.linspace(0.62, 0.78, 20)),
}


# A group and then the reference.
RATIOS = {
    "200 each, at 0.3 and 0.5": ([200, 200], [0.3, 0.5]),
    "15 and 500, at 0.1 and 0.4": ([15, 500], [0.1, 0.4]),
    "500 and 40, at 0.05 and 0.15": ([500, 40], [0.05, 0.15]),
}


def _drawn(cases, rates, runs: int):
    """Each run stands where a threshold would."""
    cases, rates = np.tile(np.array(cases)[:, None], runs), np.array(rates)[:, None]
    return np.random.default_rng(0).binomial(cases, rates).astype(float), cases.astype(float)


def gaps(cases, rates, runs: int, reference: int | None = None) -> Gap:
    drawn = _drawn(cases, rates, runs)
    return gap_with_test(*drawn) if reference is None else reference_gap(*drawn, reference)


def ratio_coverage(cases, rates, runs: int) -> float:
    (low, _), (high, _) = ratio_interval(*_drawn(cases, rates, runs), 1)
    return float(np.mean((low <= rates[0] / rates[1]) & (rates[0] / rates[1] <= high), where=~np.isnan(low)))


def called_different(design: Design, groups: int, handicap: float, runs: int) -> float:
    """Each cluster is in one group. A `handicap` of 0.8 takes the first one's recall from 77% to 48%."""
    random, found = np.random.default_rng(0), []
    for _ in range(runs):
        rows = design.draw_rows(random)
        members = random.integers(groups, size=design.clusters or len(rows.truth))
        members = members if rows.clusters is None else members[rows.clusters]
        each = [
            effective(
                rows.among(members == group).swept(), [design.score_at(0.75 + handicap * (group == 0))], None, "recall"
            )
            for group in np.unique(members)
        ]
        found.append(gap_with_test(*np.swapaxes(each, 0, 1)).is_real[0])
    return float(np.mean(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    runs = parser.parse_args().runs
    print("| Groups that are alike | Called different |\n|---|--:|")
    for name, population in ALIKE.items():
        print(f"| {name} | {gaps(*population, runs).is_real.mean():.1%} |")
    print("\n| Groups that differ | Called different | The right group named lowest |\n|---|--:|--:|")
    for name, population in UNLIKE.items():
        gap = gaps(*population, runs)
        print(f"| {name} | {gap.is_real.mean():.1%} | {np.mean(gap.lowest == 0):.1%} |")
    print("\n| Groups that are alike | Called different from a reference |\n|---|--:|")
    for name, population in ALIKE.items():
        print(f"| {name} | {gaps(*population, runs, reference=1).is_real.mean():.1%} |")
    print("\n| Ratio | Covered |\n|---|--:|")
    for name, population in RATIOS.items():
        print(f"| {name} | {ratio_coverage(*population, runs):.1%} |")
    print("\n| Two groups of | Alike, called different | At 48% and 77%, called different |\n|---|--:|--:|")
    for design in (MANY, FEW_UNEVEN, GIANTS, LOG_NORMAL, BOTH):
        alike, unlike = (called_different(design, 2, handicap, runs // 20) for handicap in (0, 0.8))
        print(f"| {design.name} | {alike:.1%} | {unlike:.1%} |", flush=True)


if __name__ == "__main__":
    main()
