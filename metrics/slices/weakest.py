"""Among many classes, the one with the lowest F1, and whether the average hides it."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..classes import averages, occurs
from ..counts import Counts
from ..registry import METRICS

HIDDEN_BY = 0.15  # how far under the weighted F1 a class must fall
_LEVEL = 0.05


class Weakest(NamedTuple):
    position: int  # among the classes
    is_hidden: bool


def weakest_first(by_class: Counts) -> list[int]:
    """Classes that are only ever predicted follow the real ones, and those that never occur are left out."""
    order = np.lexsort((METRICS["f1"](by_class), by_class.positives == 0))
    return order[occurs(by_class)[order]].tolist()  # type: ignore[no-any-return]


def weakest(by_class: Counts, observed: float) -> Weakest:
    """Hidden where the gap is both large and more than chance, allowing for the number of classes.

    `observed` is the number of cases behind the counts, which differs from their sum under sampling weights.
    """
    order = weakest_first(by_class)
    position, average = order[0], float(averages(by_class)["weighted_f1"])
    f1 = float(METRICS["f1"](by_class)[position])
    involved = (by_class.positives + by_class.fp)[position] * observed / by_class.positives.sum()
    # F1 is 2J / (1 + J), where J is a proportion: the right ones among the cases of the class or called it.
    own, usual = f1 / (2 - f1), average / (2 - average)
    margin = NormalDist().inv_cdf(1 - _LEVEL / len(order)) * np.sqrt(usual * (1 - usual) / involved)
    return Weakest(position, bool(average - f1 > HIDDEN_BY and usual - own - 0.5 / involved > margin))
