"""The goal, then the answer, then the evidence."""

import streamlit as st

from cutline.components.shell.controls import goal_form
from cutline.components.shell.frame import begin
from cutline.components.shell.navigation import PAGES
from cutline.components.shell.panels import page_with_controls, show_panel
from cutline.topics.decide.view import decision

visit = begin()
# Whoever is sent a decision reads it first.
is_sent = bool(visit.address.base.goal or (visit.is_guest and visit.analysis.goal))
page, controls = page_with_controls()
with controls, st.expander("Change the goal", type="compact") if is_sent else st.container():
    goal_form.show(visit.analysis)
with page:
    show_panel(decision, visit)
if (check := PAGES["check"]).applies(visit):
    st.page_link(check.script, label="Check on new data", icon=":material/update:", query_params=visit.address.query)
