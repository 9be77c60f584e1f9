"""How closely a column follows a model's score among cases of the same truth, as another model's output would."""

import numpy as np

from ..arrays import Array, ratio
from .features import Feature, Outputs

_FEWEST_ROWS = 10


def shared_with_score(feature: Feature, outputs: Outputs) -> float:
    """From 0 to 1, in the class where it is least: a blind spot moves the scores of one class only."""
    if outputs.score is None:
        return _correlation_ratio(feature.codes, outputs.truth)
    sides = (side for side in (outputs.truth, ~outputs.truth) if np.count_nonzero(side) >= _FEWEST_ROWS)
    ranks = np.searchsorted(np.sort(outputs.score), outputs.score)
    return min((_correlation_ratio(feature.codes[side], ranks[side]) for side in sides), default=0.0)


def _correlation_ratio(codes: Array, values: Array) -> float:
    """Kelley's epsilon, which takes off what so many bins would explain by chance."""
    values = values - values.mean()
    sizes = np.bincount(codes)
    between = np.nansum(ratio(np.bincount(codes, values) ** 2, sizes))
    total, spare = np.sum(values**2), len(values) - np.count_nonzero(sizes)
    if not (total and spare):
        return 0.0
    return float(np.sqrt(max(0.0, 1 - (total - between) / spare / (total / (len(values) - 1)))))
