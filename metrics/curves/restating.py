"""Results for a population with another share of positives, or another size: a multiplier for each class."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, floats, ratio
from ..counts import Counts
from ..registry import Metric
from .sweeps import Sweep


class Multipliers(NamedTuple):
    positives: float = 1.0
    negatives: float = 1.0

    def of_cell(self, cell: str) -> float:
        return self.positives if cell in ("tp", "fn") else self.negatives


AS_OBSERVED = Multipliers()


def multiplied(curve: Sweep, by: Multipliers) -> Sweep:
    """A part of the rows takes the multipliers of the whole, so that the parts still add up to it."""
    if by == AS_OBSERVED:
        return curve
    return replace(
        curve, positives=curve.positives.at_scale(by.positives), negatives=curve.negatives.at_scale(by.negatives)
    )


def restated_evidence(metric: Metric, stated: Counts, by: Multipliers) -> tuple[Floats, Floats]:
    """The hits and trials of a plain sample that would give this restated proportion, just as surely."""
    seen = {cell: getattr(stated, cell) / by.of_cell(cell) for cell in metric.below}
    trials = floats(sum(seen.values()))
    if len({by.of_cell(cell) for cell in seen}) == 1:
        return floats(sum(seen[cell] for cell in metric.above)), trials
    share, whole = metric(stated), stated.sum_of(metric.below)
    spread = sum(cases * (by.of_cell(cell) * ((cell in metric.above) - share)) ** 2 for cell, cases in seen.items())
    trials = np.fmin(trials, ratio(share * (1 - share) * whole**2, spread))
    return floats(np.nan_to_num(share) * trials), trials
