"""Several models on the same rows."""

import streamlit as st

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.shell.widgets import setting
from cutline.topics.models.comparison import NO_RIVAL, comparison_of, rival_of
from cutline.topics.models.view import MATCHES, comparison

visit = begin()
analysis = visit.analysis
_, *others = comparison_of(analysis).models.values()
if not others:
    st.info(NO_RIVAL)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    if len(others) > 1:
        setting(
            st.selectbox,
            "Tested against",
            "rival",
            rival_of(analysis).model.name,
            options=[judged.model.name for judged in others],
            format_func="against {}".format,
            label_visibility="collapsed",
            width=260,
        )
    if any(judged.score for judged in others):
        setting(
            st.segmented_control,
            "Compare at",
            "match",
            options=list(MATCHES),
            format_func=MATCHES.get,
            required=True,
            wrap=True,
            label_visibility="collapsed",
        )

show_panel(comparison, visit)
