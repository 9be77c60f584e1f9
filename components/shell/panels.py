"""The live panel inside Streamlit."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from cutline.analysis.core import Analysis

from ..live.panel import Panel, encode
from ..live.script import bundle
from . import address
from .server import plotly_url
from .visit import Visit


@cache
def component(name: str) -> Callable[..., Any]:
    # Without a shadow root, as Plotly puts its styles in the page's head.
    return st.components.v2.component(f"cutline_{name}", js=bundle(f"streamlit-{name}.js"), isolate_styles=False)


def panel_for(build: Callable[[Analysis], Panel], analysis: Analysis) -> Panel:
    judged = analysis.many_class if analysis.positive is None else analysis.two_class

    def built() -> Panel:
        panel = build(analysis.steady)
        _ = panel.payload
        return panel

    return judged.memo((build, analysis.settings.steady), built)


def show_panel(build: Callable[[Analysis], Panel], visit: Visit) -> None:
    with st.container(key="working"), st.spinner("Working out the numbers…", show_time=True):
        panel = panel_for(build, visit.analysis)
        cursor = panel.cursor(visit.analysis)
    cursor |= {"confirmed": st.session_state.get("confirmed", 0), "plotly": plotly_url(address.site())}
    cursor["has_rows"] = visit.shows_rows
    address.trust_the_browser()  # the cursor releases a held click, which may lead back
    component("cursor")(data=encode(cursor), key="cursor")
    component("panel")(data=panel.payload, key="panel", on_changes_change=lambda: _take_changes(visit.analysis))


def _take_changes(analysis: Analysis) -> None:
    changes = st.session_state.get("panel", {}).get("changes")  # absent, if the page has changed meanwhile
    if isinstance(changes, dict):
        st.session_state.update(confirmed=changes.get("sent", 0), wanted_page=changes.get("page"))
        address.change(changes, analysis)
