"""Which model is best?"""

import streamlit as st

from cutline.components.shell.frame import begin
from cutline.components.shell.panels import show_panel
from cutline.topics.models.comparison import has_rival, no_rival_words
from cutline.topics.models.view import comparison

visit = begin()
if has_rival(visit.analysis):
    show_panel(comparison, visit)
else:
    st.info(no_rival_words(visit.analysis))
