"""Several models on the same rows."""

import streamlit as st

from cutline.analysis.comparison import pair
from cutline.components.shell import address
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.shell.widgets import controlled, setting
from cutline.components.views.models import MATCHES, comparison

visit = begin()
analysis = visit.analysis
names = [model.name for model in analysis.predictions.models]

with st.container(horizontal=True):
    controlled(
        st.selectbox,
        "On the slider",
        analysis.model.name,
        lambda name: address.change({"model": name}, analysis),
        options=names,
        width=220,
    )
    if len(names) > 2:
        others = [name for name in names if name != analysis.model.name]
        setting(
            st.selectbox, "Tested against", "rival", pair(analysis).entrants[1].model.name, options=others, width=220
        )
    if analysis.has_threshold:
        setting(
            st.segmented_control, "Compare at", "match", options=list(MATCHES), format_func=MATCHES.get, required=True
        )

show_panel(comparison, visit)
