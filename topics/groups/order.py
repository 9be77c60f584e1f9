"""Which groups are on the page, where there are too many to show at once."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.metrics.arrays import floats

from .rates import Audit, audit_of

GROUPS_PER_PAGE = 20
_NAMES = {
    "cases": "size",
    "prevalence": "base rate",
    "roc_auc": "ROC AUC",
    "fpr": "false positive rate",
    "flagged_share": "share flagged",
    "macro_f1": "macro F1",
    "mcc": "MCC",
}


@dataclass(frozen=True)
class GroupPage:
    number: int
    count: int
    shown: list[int]  # places among all the groups
    order: str  # a key of `orders`


def orders(groups: Audit, threshold: str) -> dict[str, str]:
    """Values of `Settings.group_sort`, in words. One that names its threshold keeps the rows still during a drag."""
    found = {"-cases": "largest first", "cases": "smallest first", "name": "by name"}
    for key in list(dict.fromkeys([*groups.keys, *groups.fixed])):
        at, words = (f"@{threshold}", f" at {threshold}") if threshold and key in groups.keys else ("", "")
        name = _NAMES.get(key, key.replace("_", " "))
        found.setdefault(f"{key}{at}", f"lowest {name}{words} first")
        found.setdefault(f"-{key}{at}", f"highest {name}{words} first")
    return found


def page_of(analysis: Analysis) -> GroupPage:
    groups, order = audit_of(analysis), analysis.settings.group_sort
    count = math.ceil(len(groups.names) / GROUPS_PER_PAGE)
    key, _, at = order.removeprefix("-").partition("@")
    if order not in orders(groups, at) or (key in groups.keys and analysis.positive is not None and not _is_number(at)):
        order, key = "-cases", "cases"
    places = np.arange(len(groups.names))
    if count > 1 and key != "name":
        values = groups.fixed[key] if key in groups.fixed else groups.at(floats([at or 0])).values(key)[:, 0]
        places = np.lexsort((-groups.fixed["cases"], -values if order.startswith("-") else values))
    number = min(max(analysis.settings.group_page, 1), count)
    return GroupPage(number, count, places[(number - 1) * GROUPS_PER_PAGE : number * GROUPS_PER_PAGE].tolist(), order)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
