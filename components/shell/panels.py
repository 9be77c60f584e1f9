"""The live panel inside Streamlit."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cutline.analysis.analysis import Analysis
from cutline.metrics import InputError

from ..live.panel import Panel, encode, panel_for
from ..live.script import bundle
from . import address
from .assets import plotly_url
from .visit import Visit


@cache
def component(name: str) -> Callable[..., Any]:
    # Without a shadow root, as Plotly puts its styles in the page's head.
    return st.components.v2.component(f"cutline_{name}", js=bundle(f"streamlit-{name}.js"), isolate_styles=False)


def page_with_controls() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Places for a panel and for the page's own controls, which the stylesheet puts just under the panel's slider."""
    page = st.container(key="page")
    return page, page.container(key="page_controls")


def show_panel(build: Callable[[Analysis], Panel], visit: Visit) -> None:
    with st.container(key="working"), st.spinner("Working out the numbers…", show_time=True):
        panel = panel_for(build, visit.analysis)
        cursor = panel.cursor(visit.analysis, is_whole=False)
    cursor |= {
        "panel": panel.id,
        "confirmed": st.session_state.get("confirmed", 0),
        "refusal": st.session_state.get("refusal", ""),
        "plotly": plotly_url(address.site()),
        "has_rows": visit.shows_rows,
    }
    address.trust_the_browser()  # the cursor releases a held click, which may lead back
    sent = encode(cursor)
    component("cursor")(data=sent, key="cursor")
    data = encode({"id": panel.id, "payload": msgspec.Raw(panel.payload)})
    component("panel")(data=data, key="panel", on_changes_change=lambda: _take_changes(visit.analysis))
    if slots := panel.late(visit.analysis):
        component("late")(data=encode({"cursor": sent.decode(), "slots": slots}), key="late")


def _take_changes(analysis: Analysis) -> None:
    changes = st.session_state.get("panel", {}).get("changes")  # absent, if the page has changed meanwhile
    if not isinstance(changes, dict):
        return
    st.session_state.update(confirmed=changes.get("sent", 0), wanted_page=changes.get("page"), refusal="")
    try:
        address.change_or_refuse(changes, analysis)
    except InputError as error:  # said in the panel, as the top of the page may be out of sight
        st.session_state["refusal"] = str(error)
