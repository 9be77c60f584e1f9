"""How often the interval for ROC AUC holds the truth: `python -m tests.simulations.roc_auc`."""

import math
from statistics import NormalDist

import numpy as np

from cutline.metrics import sweep
from cutline.metrics.arrays import Floats
from cutline.metrics.inference.curve_intervals import auc_interval
from tests.simulations.tables import print_shares

SIZES = ((5, 200), (10, 10), (10, 500), (20, 500), (50, 150), (100, 100), (100, 500), (300, 300))
SHAPES = (("normal", 0.6), ("normal", 0.86), ("normal", 0.99), ("wide", 0.7), ("wide", 0.9), ("hidden", 0.95))


def _positives(shape: str, auc: float, size: int, random: np.random.Generator) -> Floats:
    """Against standard normal negatives. "hidden" ones score like negatives, and the rest far above them."""
    noise = random.normal(size=size)
    if shape == "hidden":
        return noise + 20 * (random.random(size) > 2 * (1 - auc))
    spread = 3 if shape == "wide" else 1
    return spread * noise + NormalDist().inv_cdf(auc) * math.hypot(1, spread)


def coverage(shape: str, auc: float, positives: int, negatives: int, runs: int) -> float:
    random, held = np.random.default_rng(1), 0
    truth = np.arange(positives + negatives) < positives
    for _ in range(runs):
        scores = np.append(_positives(shape, auc, positives, random), random.normal(size=negatives))
        low, high = auc_interval(sweep(truth, scores))
        held += low <= auc <= high
    return held / runs


if __name__ == "__main__":
    table = {
        f"{size[0]}, {size[1]}": {f"{shape} {auc}": coverage(shape, auc, *size, 2000) for shape, auc in SHAPES}
        for size in SIZES
    }
    print_shares("Positives, negatives", table)
