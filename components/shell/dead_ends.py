"""Settings that leave nothing to count, and the buttons that undo them."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.unfair import ANSWERS, QUESTION, UnfairSampleError, require_fair_sample
from cutline.metrics import InputError

from . import address
from .messages import literal, notice


class DeadEndError(InputError):
    def __init__(self, cause: InputError, analysis: Analysis, ways_out: dict[str, dict[str, Any]]) -> None:
        """Each way out is a button's label, and the settings that it changes."""
        super().__init__(str(cause))
        self.cause, self.analysis, self.ways_out = cause, analysis, ways_out


def check_view(analysis: Analysis) -> DeadEndError | None:
    settings = analysis.settings
    ways_out: dict[str, dict[str, Any]] = {}
    try:
        analysis.require_rows()
        _ = analysis.choose_on
    except InputError as error:
        if len(settings.where) > 1:
            ways_out[f"Remove {literal(settings.where[-1])}"] = {"where": settings.where[:-1]}
        if settings.where:
            ways_out["Remove the filter"] = {"where": ()}
        if settings.report_on or settings.choose_on:
            ways_out["Use the usual parts"] = {"report_on": "", "choose_on": ""}
        if analysis.predictions.split and not settings.all_parts:
            ways_out["Count every part"] = {"report_on": "", "choose_on": "", "all_parts": True}
        return DeadEndError(error, analysis, ways_out)
    try:
        require_fair_sample(analysis)
    except UnfairSampleError as error:
        return DeadEndError(error, analysis, {name: {"labelled_by": name} for name in error.candidates})
    try:
        if analysis.has_threshold and settings.recalibrate:
            _ = analysis.two_class
    except InputError as error:
        return DeadEndError(error, analysis, {"Stop recalibrating": {"recalibrate": ""}})
    return None


def show_ways_out(dead_end: DeadEndError) -> None:
    if isinstance(dead_end.cause, UnfairSampleError):
        _ask_how_picked(dead_end, dead_end.cause.finding)
        return
    with st.container(gap="xsmall"):
        notice(str(dead_end))
        with st.container(horizontal=True):
            for place, (label, changes) in enumerate(dead_end.ways_out.items()):
                args = (changes, dead_end.analysis)
                st.button(label, on_click=address.change, args=args, type="secondary" if place else "primary")


def _ask_how_picked(dead_end: DeadEndError, finding: str) -> None:
    question = Markup('<div class="cl"><div class="cl-question" role="alert"><p>{}</p><p>{}</p></div></div>')
    with st.container(gap="xsmall"):
        st.html(question.format(finding, QUESTION))
        with st.container(horizontal=True):
            for name, changes in dead_end.ways_out.items():
                label, meaning = ANSWERS[name]
                with st.container(border=True, width=290, height="stretch", vertical_alignment="distribute"):
                    st.text(meaning)
                    args = (changes, dead_end.analysis)
                    st.button(label, on_click=address.change, args=args, type="primary", width="stretch")
