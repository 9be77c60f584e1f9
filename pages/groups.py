"""Where the model fails, and for whom."""

from dataclasses import replace

import streamlit as st

from cutline.analysis.group_columns import lacks_groups, likeliest_column
from cutline.components.shell import address
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.shell.rights.exposure import identifying
from cutline.topics.groups.view import audit, audit_with_shared_spots

visit = begin()

if visit.is_owner and lacks_groups(visit.analysis):
    with st.spinner("Looking for groups…", show_time=True):
        column = likeliest_column(visit.analysis)
    # Into the address, as whoever is given it cannot search the file's columns.
    if column and column not in visit.analysis.group_columns and not identifying(visit.analysis.predictions, [column]):
        address.change({"group": column, "per_group": False})
        st.rerun()

# Anyone can write `spots` into an address, so only those stored with the link are shown.
settings = replace(visit.analysis.settings, spots=address.current().base.spots)
build = audit if visit.is_owner else audit_with_shared_spots
show_panel(build, replace(visit, analysis=replace(visit.analysis, settings=settings)))
