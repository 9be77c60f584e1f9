"""The controls of the Decide page: the goal, its further limits, and its reason."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.settings import LONGEST_TEXT
from cutline.components.shell import address
from cutline.metrics.goals import LIMITS, Goal, parse_goal
from cutline.metrics.vocabulary import worded

from . import stakes_form
from .scenarios import SCENARIOS
from .widgets import controlled, number_field, number_setting, setting

# Each kind of goal: its label, and the goal that choosing it starts with.
_KINDS = {
    "cost": ("Least cost", "cost"),
    "recall": ("Recall: catch enough positives", "recall>=0.9"),
    "amount_recall": ("Recall by amount: catch enough of the money", "amount_recall>=0.9"),
    "precision": ("Precision: enough flags are right", "precision>=0.8"),
    "flagged": ("Cases flagged: stay within a number", "flagged<=100"),
    "flagged_share": ("Share flagged: stay within a percentage", "flagged<=5%"),
    "false_alarms": ("False alarms: stay within a number", "false_alarms<=10"),
    "fpr": ("False positive rate: disturb few negatives", "fpr<=5%"),
    "f1": ("Best F1", "f1"),
    "fbeta": ("Best F-beta", "fbeta"),
    "mcc": ("Best MCC", "mcc"),
    "balanced_accuracy": ("Best balanced accuracy", "balanced_accuracy"),
    "youden": ("Best Youden's J", "youden"),
}


def show(analysis: Analysis) -> None:
    goal = analysis.goal
    has_amounts = analysis.predictions.amounts is not None
    kinds = [key for key in _KINDS if has_amounts or key != "amount_recall"]
    with st.container(horizontal=True, vertical_alignment="top", gap="xsmall", key="goal_form"):
        controlled(
            st.selectbox,
            "Goal",
            goal and goal.key,
            _choose,
            options=list(dict.fromkeys([*kinds, *([goal.key] if goal else []), *SCENARIOS])),
            format_func=_label,
            placeholder="Choose a goal, or an example like yours",
            width=300 if goal else 480,
        )
        if goal:
            _terms(goal, has_amounts=has_amounts)
            _further_limits(goal, [key for key in kinds if key in LIMITS])
            stakes_form.reviews(analysis)
            stakes_form.what_if(analysis)
            setting(st.text_input, "Why this goal", "reason", max_chars=LONGEST_TEXT, placeholder="For the record")


def _label(key: str) -> str:
    if key in SCENARIOS:
        return f"Example · {key}"
    return worded(_KINDS[key][0]) if key in _KINDS else key.replace("_", " ").capitalize()


def _choose(key: str | None) -> None:
    if key is None:
        address.change({"goal": "", "limits": ()})
    else:
        address.change(SCENARIOS.get(key) or {"goal": _KINDS[key][1] if key in _KINDS else key})


def _terms(goal: Goal, *, has_amounts: bool) -> None:
    if goal.key == "cost":
        stakes_form.costs(has_amounts=has_amounts)
    elif goal.key == "fbeta":
        number_setting("Beta", "beta", width=130)
    elif goal.bound is not None:
        _bound(goal, "", lambda limit: address.change_or_refuse({"goal": str(limit)}), width=130)
    if goal.key == "recall":
        controlled(
            st.checkbox,
            "With 95% confidence",
            goal.confident,
            lambda is_on: address.change({"goal": str(replace(goal, confidence=0.95 if is_on else None))}),
            key="confident",
            help=worded("Leaves a margin, so that the recall holds on new data 19 times in 20."),
        )


def _bound(limit: Goal, name: str, on_change: Callable[[Goal], None], **options: object) -> None:
    form = LIMITS[limit.key]
    label = f"{name}{'at least' if form.sign == '>=' else 'at most'} ({'%' if form.is_share else 'cases'})"
    number_field(
        label[0].upper() + label[1:],
        limit.bound,
        lambda bound: on_change(replace(limit, bound=bound)),
        percent=form.is_share,
        whole=not form.is_share,
        optional=False,
        **options,
    )


def _further_limits(goal: Goal, kinds: list[str]) -> None:
    with st.popover(f"Limits ({len(goal.limits)})" if goal.limits else "Limits", key="further_limits"):
        st.caption("Each must hold as well as the goal.")
        for index, limit in enumerate(goal.limits):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = _label(limit.key).partition(":")[0]
                _bound(limit, f"{name} ", partial(_swap_limit, limit), key=f"limit {index} {limit.key}")
                st.button("Remove", key=f"remove {index} {limit}", on_click=_swap_limit, args=(limit, None))
        taken = {limit.key for limit in goal.bounds}
        controlled(
            st.selectbox,
            "Add a limit",
            None,
            _add_limit,
            options=[key for key in kinds if key not in taken],
            format_func=_label,
            placeholder="Choose one",
            width=360,
        )


def _add_limit(key: str | None) -> None:
    if key:
        address.change({"limits": (*address.current().settings.limits, _KINDS[key][1])})


def _swap_limit(old: Goal, new: Goal | None) -> None:
    """By value, so that a second click on Remove takes no other limit with it."""
    limits = (new if limit == old else limit for limit in map(parse_goal, address.current().settings.limits))
    address.change_or_refuse({"limits": tuple(str(limit) for limit in limits if limit)})
