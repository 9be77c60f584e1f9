"""Settings that leave nothing to count, and the buttons that undo them."""

from typing import Any

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.metrics import InputError

from . import address
from .messages import literal, notice


class DeadEndError(InputError):
    def __init__(self, cause: InputError, analysis: Analysis, ways_out: dict[str, dict[str, Any]]) -> None:
        """Each way out is a button's label, and the settings that it changes."""
        super().__init__(str(cause))
        self.analysis, self.ways_out = analysis, ways_out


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
        if analysis.has_threshold and settings.recalibrate:
            _ = analysis.two_class
    except InputError as error:
        return DeadEndError(error, analysis, {"Stop recalibrating": {"recalibrate": ""}})
    return None


def show_ways_out(dead_end: DeadEndError) -> None:
    with st.container(gap="xsmall"):
        notice(str(dead_end))
        with st.container(horizontal=True):
            for place, (label, changes) in enumerate(dead_end.ways_out.items()):
                args = (changes, dead_end.analysis)
                st.button(label, on_click=address.change, args=args, type="secondary" if place else "primary")
