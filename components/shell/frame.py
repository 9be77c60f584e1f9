"""What surrounds every page: the header, the data bar and any message."""

from pathlib import Path

import streamlit as st

from cutline.metrics import InputError

from ..markup import stylesheet
from . import data_bar, loading
from .address import trust_the_browser
from .exporting import export_dialog
from .messages import notice, show_waiting_message
from .navigation import PAGES, streamlit_pages, switch
from .panels import component
from .question import show_question
from .sharing import open_share_dialog
from .visit import GoneError, Visit, open_visit

_ICON = Path(__file__).with_name("icon.svg")


def run_page() -> None:
    page = st.navigation(streamlit_pages(), position="hidden")
    st.session_state["page"] = page.url_path
    st.set_page_config(f"{page.title} · Cutline", _ICON.read_text(), layout="wide")
    st.html(f"<style>{stylesheet()}</style>")
    try:
        page.run()
    except GoneError as error:
        brand()
        notice(str(error))
        st.page_link(PAGES[""].script, label="Start again", icon=":material/arrow_forward:")
    except InputError as error:
        notice(str(error))
    trust_the_browser()


def brand() -> None:
    st.html('<div class="cl cl-brand">Cutline</div>', width="content")


def begin(*, bare: bool = False) -> Visit:
    """Draw the frame and return the visit. Raises where this page does not apply to it."""
    # These keep their places whether or not they hold anything, so that nothing below them is mounted anew.
    top, status = st.container(key="top", gap="xsmall"), st.container(key="status", gap="xsmall")
    progress, question = status.container(gap="xsmall"), status.container(gap="xsmall")
    with progress:
        loading.finish_waiting_load()
        with st.spinner("Opening the data…", show_time=True):
            visit = open_visit()
            _ = visit.analysis.has_threshold
        show_waiting_message()
    page = PAGES[st.session_state["page"]]
    if (wanted := st.session_state.pop("wanted_page", None)) in PAGES and PAGES[wanted].applies(visit):
        switch(wanted, visit.address.query)
    if not (bare and page.applies(visit)):
        with top:
            _header(visit)
            data_bar.show(visit)
            component("frame")(data={"edits": st.session_state.get("edits", 0)}, key="frame")
        with question:
            show_question()
    if not page.applies(visit):
        raise InputError(page.otherwise)
    return visit


def _header(visit: Visit) -> None:
    with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        brand()
        with st.container(key="tabs", horizontal=True, gap="xsmall"):
            _tabs(visit)
        if visit.link and visit.address.settings != visit.address.base:
            label = "Back to the shared view"
            st.page_link(
                PAGES[visit.link.snapshot.page].script,
                label=label,
                icon=":material/undo:",
                query_params={"link": visit.link.id},
            )
        if st.button("Present", icon=":material/slideshow:"):
            switch("present", visit.address.query)
        if st.button("Export", icon=":material/download:"):
            export_dialog(visit)
        if st.button("Share", icon=":material/link:", type="primary"):
            open_share_dialog(visit)


def _tabs(visit: Visit) -> None:
    analysis, address = visit.analysis, visit.address
    if len(analysis.predictions.classes) > 2 and analysis.positive is not None:
        query = address.changed({"positive": ""}, analysis).query
        st.page_link(PAGES[""].script, label="All classes", query_params=query)
    for path, page in PAGES.items():
        if page.is_tab and page.applies(visit):
            title = "All classes" if not path and analysis.positive is None else page.title
            with st.container(key="current_page" if path == st.session_state["page"] else None, width="content"):
                st.page_link(page.script, label=title, query_params=address.query)
