"""The controls of the Decide page: the goal, its reason, and what if."""

from dataclasses import replace
from decimal import Decimal
from typing import Any

import streamlit as st

from cutline.analysis.core import Analysis
from cutline.analysis.settings import LONGEST_TEXT
from cutline.metrics import InputError
from cutline.metrics.goals import LIMITS, Goal, parse_goal

from . import address
from .messages import tell_next_run
from .scenarios import SCENARIOS
from .widgets import controlled, setting

# Each kind of goal: its label, and the goal that choosing it starts with.
_KINDS = {
    "cost": ("Least cost", "cost"),
    "recall": ("Catch at least… (recall)", "recall>=0.9"),
    "precision": ("Flags right at least… (precision)", "precision>=0.8"),
    "flagged": ("Flag at most… cases", "flagged<=100"),
    "flagged_share": ("Flag at most… a share", "flagged<=5%"),
    "false_alarms": ("False alarms at most… cases", "false_alarms<=10"),
    "fpr": ("False alarms at most… a share", "fpr<=5%"),
    "f1": ("Best F1", "f1"),
    "fbeta": ("Best F-beta", "fbeta"),
    "mcc": ("Best MCC", "mcc"),
    "balanced_accuracy": ("Best balanced accuracy", "balanced_accuracy"),
    "youden": ("Best Youden's J", "youden"),
}
_NUMBER: dict[str, Any] = {"format": "%g", "step": 1.0, "width": 150}


def show(analysis: Analysis) -> None:
    goal = analysis.goal
    with st.container(horizontal=True, vertical_alignment="bottom", key="goal_form"):
        controlled(
            st.selectbox,
            "Goal",
            goal and goal.key,
            lambda key: address.change({"goal": _KINDS[key][1] if key in _KINDS else key or ""}),
            options=list(dict.fromkeys([*_KINDS, *([goal.key] if goal else [])])),
            format_func=lambda key: _KINDS[key][0] if key in _KINDS else key.capitalize(),
            placeholder="Choose a goal",
            width=250,
        )
        if goal:
            _terms(goal)
            setting(st.text_input, "Why this goal", "reason", max_chars=LONGEST_TEXT, placeholder="For the record")
            _what_if(analysis)
            if chosen := st.menu_button("Start from", list(SCENARIOS), type="tertiary"):
                _start_from(chosen)
                st.rerun()
    if goal is None:
        _starting_points()


def _terms(goal: Goal) -> None:
    if goal.key == "cost":
        _costs()
    elif goal.key == "fbeta":
        setting(st.number_input, "Beta", "beta", **_NUMBER)
    elif goal.bound is not None:
        is_share = LIMITS[goal.key].is_share
        controlled(
            st.number_input,
            "Limit (%)" if is_share else "Limit (cases)",
            _shifted(goal.bound, 2 * is_share),
            lambda limit: _amend(goal, bound=_shifted(limit, -2 * is_share)),
            **_NUMBER,
        )
    if goal.key == "recall":
        controlled(
            st.checkbox,
            "With 95% confidence",
            goal.confident,
            lambda is_on: _amend(goal, confidence=0.95 if is_on else None),
            help="Leaves a margin, so that the recall holds on new data 19 times in 20.",
        )


def _costs() -> None:
    setting(st.number_input, "A false alarm costs", "cost_fp", **_NUMBER)
    setting(st.number_input, "A miss costs", "cost_fn", **_NUMBER)
    setting(st.text_input, "Unit", "unit", max_chars=20, placeholder="USD", width=80)


def _what_if(analysis: Analysis) -> None:
    prevalence = analysis.settings.prevalence
    with st.popover("What if", key="what_if"):
        controlled(
            st.number_input,
            "Share of positives in real life (%)",
            prevalence and _shifted(prevalence, 2),
            _set_prevalence,
            value=None,
            format="%g",
            step=1.0,
            placeholder="As in the data",
        )
        setting(
            st.number_input,
            "Cases a month",
            "volume",
            format="%.0f",
            step=1000.0,
            placeholder="As in the data",
            value=None,
        )
        with st.container(horizontal=True):
            if analysis.settings.goal != "cost":
                _costs()
        with st.container(horizontal=True):
            setting(st.number_input, "A catch earns", "value_tp", **_NUMBER)
            setting(st.number_input, "A correct pass earns", "value_tn", **_NUMBER)


def _set_prevalence(percent: float | None) -> None:
    if percent is not None and not 0 < percent < 100:
        tell_next_run(f"The share of positives must be above 0% and below 100%, not {percent:g}%.")
    else:
        address.change({"prevalence": percent and _shifted(percent, -2)})


def _starting_points() -> None:
    st.write(
        "No score is right everywhere. Say what matters here, before you look at results, or start from one of these."
    )
    with st.container(horizontal=True):
        for name, scenario in SCENARIOS.items():
            with st.container(border=True, width=310, height="stretch", gap="xsmall"):
                st.button(name, on_click=_start_from, args=(name,))
                st.write(scenario.reason)
                st.caption(parse_goal(scenario.settings["goal"]).words + ".")


def _start_from(name: str) -> None:
    reason = address.current().settings.reason
    is_own = reason and all(reason != scenario.reason for scenario in SCENARIOS.values())
    address.change({**SCENARIOS[name].settings, "reason": reason if is_own else SCENARIOS[name].reason})


def _amend(goal: Goal, **changes: Any) -> None:
    try:
        address.change({"goal": str(replace(goal, **changes))})
    except InputError as error:
        tell_next_run(str(error))


def _shifted(number: float, places: int) -> float:
    """Between a share and a percentage, without float noise."""
    return float(Decimal(repr(number)).scaleb(places))
