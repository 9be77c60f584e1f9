"""Does the decision still hold on new data?"""

import streamlit as st

from cutline.components.shell import checking
from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.check.view import comparison

visit = begin()
# Each part keeps its place, or it would be on screen twice while the page is drawn again.
result, controls = st.container(), st.container()
with controls:
    checking.show(visit)
if visit.analysis.decided:
    with result:
        show_panel(comparison, visit)
