"""Choose a cell of the confusion matrix."""

import re

import streamlit as st

from cutline.analysis.core import Analysis
from cutline.metrics.classes import worst_confusions
from cutline.metrics.counts import CELLS

from . import address
from .widgets import controlled, setting

_NAMES = {"fp": "False alarms", "fn": "Misses", "tp": "Catches", "tn": "Correct passes"}


def pick_cell(analysis: Analysis) -> tuple[int, int]:
    """The row and the column. It starts on a mistake."""
    chosen = analysis.settings.cell
    if analysis.positive is not None:
        cell = next((cell for cell in CELLS if cell == chosen), CELLS[1])
        options = {"options": list(_NAMES), "format_func": _NAMES.get, "label_visibility": "collapsed"}
        setting(st.segmented_control, "Outcome", "cell", cell, required=True, **options)
        return divmod(CELLS.index(cell), 2)

    classes = analysis.predictions.classes
    named = re.fullmatch(r"([0-9]{1,5}),([0-9]{1,5})", chosen)
    if named and max(map(int, named.groups())) < len(classes):
        truth, predicted = map(int, named.groups())
    else:
        truth, predicted = next(iter(worst_confusions(analysis.many_class.matrix, 1)), (0, 0))
    options = {"options": range(len(classes)), "format_func": classes.__getitem__, "width": 220}
    with st.container(horizontal=True):
        controlled(st.selectbox, "Actual", truth, lambda new: address.change({"cell": f"{new},{predicted}"}), **options)
        controlled(
            st.selectbox, "Predicted", predicted, lambda new: address.change({"cell": f"{truth},{new}"}), **options
        )
    return truth, predicted
