"""Can the scores be read as probabilities?"""

from dataclasses import replace

import streamlit as st

from cutline.components.shell import address
from cutline.components.shell.controls.widgets import controlled, refuse_beside
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import page_with_controls, show_panel
from cutline.metrics import InputError
from cutline.topics.calibration.view import RECALIBRATIONS, probabilities

visit = begin()
analysis = visit.analysis


def recalibrate(method: str) -> None:
    try:
        _ = replace(analysis, settings=analysis.settings.updated({"recalibrate": method})).two_class
    except InputError as error:
        st.session_state["no_recalibration"] = str(error)
    else:
        address.change({"recalibrate": method}, analysis)


page, controls = page_with_controls()
with controls.container(horizontal=True, vertical_alignment="center"):
    controlled(
        st.segmented_control,
        "Recalibrate",
        analysis.settings.recalibrate,
        recalibrate,
        options=list(RECALIBRATIONS),
        format_func=RECALIBRATIONS.get,
        required=True,
        wrap=True,
        label_visibility="collapsed",
    )
    if reason := st.session_state.pop("no_recalibration", ""):
        refuse_beside(reason)

with page:
    show_panel(probabilities, visit)
