"""The goal, then the answer, then the evidence."""

import streamlit as st

from cutline.components.shell import goal_form
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.components.views.decide import decision

visit = begin()
with st.container():
    goal_form.show(visit.analysis)
if visit.analysis.goal:
    show_panel(decision, visit)
