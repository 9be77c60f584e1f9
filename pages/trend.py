"""The threshold's results over time."""

import streamlit as st

from cutline.components.shell.controls.widgets import refuse_beside, setting
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import page_with_controls, show_panel
from cutline.topics.trend.calendar import PERIODS
from cutline.topics.trend.timeline import NoTrendError, period_of, timeline_of
from cutline.topics.trend.view import trend

visit = begin()

page, controls = page_with_controls()
with controls.container(horizontal=True, vertical_alignment="center"):
    setting(
        st.segmented_control,
        "Period",
        "period",
        period_of(visit.analysis),
        options=PERIODS,
        format_func="By {}".format,
        required=True,
        label_visibility="collapsed",
    )
    try:
        with st.spinner("Splitting the rows…", show_time=True):
            timeline_of(visit.analysis)
    except NoTrendError as error:
        refuse_beside(str(error))
        st.stop()

with page:
    show_panel(trend, visit)
