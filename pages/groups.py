"""Where the model fails, and for whom."""

from dataclasses import replace

import streamlit as st

from cutline.analysis.group_columns import lacks_groups, suitable_columns
from cutline.components.shell import address
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.shell.rights.exposure import identifying
from cutline.topics.groups.view import audit, audit_with_shared_spots

visit = begin()

if visit.is_owner and lacks_groups(visit.analysis):
    with st.spinner("Looking for groups…", show_time=True):
        columns = suitable_columns(visit.analysis)
    # Into the address, as whoever is given it cannot search the file's columns.
    is_new = columns[:1] != list(visit.analysis.group_columns[:1])
    if is_new and not identifying(visit.analysis.predictions, columns[:1]):
        address.change({"group": columns[0], "per_group": False})
        st.rerun()

# Anyone can write `spots` into an address, so only those stored with the link are shown.
settings = replace(visit.analysis.settings, spots=address.current().base.spots)
build = audit if visit.is_owner else audit_with_shared_spots
show_panel(build, replace(visit, analysis=replace(visit.analysis, settings=settings)))
