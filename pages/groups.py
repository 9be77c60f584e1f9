"""The threshold's effect on each group."""

import streamlit as st

from cutline.analysis.grouping import group_column
from cutline.components.shell import address
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.shell.widgets import controlled, setting
from cutline.components.views.groups import audit, page_count

visit = begin()
analysis = visit.analysis
columns = list(analysis.predictions.groups)

with st.container(horizontal=True, key="group_choices"):
    with st.spinner("Splitting the rows…", show_time=True):
        pages = page_count(analysis)
    if len(columns) > 1:
        controlled(
            st.selectbox,
            "Group by",
            group_column(analysis),
            lambda column: address.change({"group": column, "group_page": 1}),
            options=columns,
            width=220,
        )
    if pages > 1:
        page = min(max(analysis.settings.group_page, 1), pages)
        setting(
            st.number_input,
            f"Page of groups (1 to {pages})",
            "group_page",
            page,
            min_value=1,
            max_value=pages,
            width=190,
        )

show_panel(audit, visit)
