"""The goal, then the answer, then the evidence."""

import streamlit as st

from components.shell import goal_form
from components.shell.frame import begin
from components.shell.panels import show_panel
from components.views.decide import decision

visit = begin()
with st.container():
    goal_form.show(visit.analysis)
if visit.analysis.goal:
    show_panel(decision, visit)
