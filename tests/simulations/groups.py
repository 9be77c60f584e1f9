"""How often the verdict on a gap among groups is wrong, each way: `python -m tests.simulations.groups`."""

import argparse

import numpy as np

from cutline.metrics.groups import Gap
from cutline.metrics.groups import tested_gap as gap_with_test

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


def gaps(cases, rates, runs: int) -> Gap:
    """Each run stands where a threshold would."""
    cases, rates = np.tile(np.array(cases)[:, None], runs), np.array(rates)[:, None]
    return gap_with_test(np.random.default_rng(0).binomial(cases, rates).astype(float), cases.astype(float))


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


if __name__ == "__main__":
    main()
