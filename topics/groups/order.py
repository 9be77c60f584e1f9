"""Which groups are on the page, where there are too many to show at once."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.policy import Cut
from cutline.components.formatting import exact_text
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.choosing.goal_forms import CAUGHT

from .rates import FINAL_CALLS, Audit, TwoClassAudit, audit_of, tallies_in_force

GROUPS_PER_PAGE = 20
_NAMES = {
    "cases": "size",
    "prevalence": "base rate",
    "roc_auc": "ROC AUC",
    "fpr": "false positive rate",
    "flagged_share": "share flagged",
    "macro_f1": "macro F1",
    "mcc": "MCC",
    "fnr": "false negative rate",
    "npv": "negative predictive value",
}


@dataclass(frozen=True)
class GroupPage:
    number: int
    count: int
    shown: list[int]  # places among all the groups
    order: str  # a key of `orders`


def orders(groups: Audit, cut: Cut | None) -> dict[str, str]:
    """Values of `Settings.group_sort`, in words. One that names its threshold keeps the rows still during a drag."""
    found = {"-cases": "largest first", "cases": "smallest first", "name": "by name"}
    for key in list(dict.fromkeys([*groups.keys, *groups.fixed])):
        threshold = _threshold_for(groups, key, cut)
        at, words = (f"@{threshold}", f" at {threshold}") if threshold else ("", "")
        name = _NAMES.get(key, key.replace("_", " "))
        found.setdefault(f"{key}{at}", f"lowest {name}{words} first")
        found.setdefault(f"-{key}{at}", f"highest {name}{words} first")
    return found


def moving_keys(groups: Audit) -> tuple[str, ...]:
    """The columns that follow the slider."""
    return (*FINAL_CALLS, *groups.keys) if isinstance(groups, TwoClassAudit) else groups.keys


def next_order(groups: Audit, key: str, cut: Cut | None, in_force: str) -> str:
    """After a click on a column's heading: names from A and numbers from the top, and then the other way."""
    first, second = (key, f"-{key}") if key == "name" else (f"-{key}", key)
    order = second if in_force.partition("@")[0] == first else first
    at = _threshold_for(groups, key, cut)
    return f"{order}@{at}" if at else order


def _threshold_for(groups: Audit, key: str, cut: Cut | None) -> str:
    """Empty for a column that no threshold moves."""
    if cut is None or key not in moving_keys(groups):
        return ""
    return exact_text(cut.caught_from if key in CAUGHT else cut.flag_from)


def page_of(analysis: Analysis) -> GroupPage:
    groups, order = audit_of(analysis), analysis.settings.group_sort
    count = math.ceil(len(groups.names) / GROUPS_PER_PAGE)
    key, _, at = order.removeprefix("-").partition("@")
    is_moving = key in moving_keys(groups) and (analysis.positive is None or _is_number(at))
    if not (is_moving or (key in ("name", *groups.fixed) and not at)):
        order, key = "-cases", "cases"
    places = np.arange(len(groups.names))
    if count > 1:
        values = _values(analysis, groups, key, at)
        places = np.lexsort((-groups.fixed["cases"], -values if order.startswith("-") else values))
    number = min(max(analysis.settings.group_page, 1), count)
    return GroupPage(number, count, places[(number - 1) * GROUPS_PER_PAGE : number * GROUPS_PER_PAGE].tolist(), order)


def _values(analysis: Analysis, groups: Audit, key: str, threshold: str) -> Floats:
    if key == "name":
        return floats(np.arange(len(groups.names)))
    if key in groups.fixed:
        return groups.fixed[key]
    if analysis.positive is None or analysis.policy.group_cuts:
        return tallies_in_force(analysis).values(key)[:, 0]
    return groups.at(floats([threshold])).values(key)[:, 0]


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False
