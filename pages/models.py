"""Which model is best?"""

import streamlit as st

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.models.comparison import NO_RIVAL, has_rival
from cutline.topics.models.view import comparison

visit = begin()
if has_rival(visit.analysis):
    show_panel(comparison, visit)
else:
    st.info(NO_RIVAL)
