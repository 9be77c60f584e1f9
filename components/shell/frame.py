"""What surrounds every page: the header, the line that says what is in view and any message."""

from pathlib import Path

import streamlit as st

from cutline.metrics import InputError, vocabulary
from cutline.store import owners

from ..markup import stylesheet
from . import address
from .controls import data_line
from .dead_ends import DeadEndError, check_view, show_ways_out
from .export.exporting import export_dialog
from .export.sharing import open_share_dialog
from .intake import load_menu, loading
from .intake.question import is_asking, show_question
from .messages import notice, say, show_waiting_message
from .navigation import PAGES, streamlit_pages, switch
from .panels import component
from .rights import keeping
from .rights.access import GoneError
from .rights.visitor import ONLY_THIS_TAB, current_visitor
from .visit import Visit, open_visit

_ICON = Path(__file__).with_name("icon.svg")
_TO_A_GUEST = "This data belongs to another browser. You can explore its numbers, but not its rows or other columns."


class _AskingError(Exception):
    """Ends the page, as a question about a file has it to itself."""


def run_page() -> None:
    page = st.navigation(streamlit_pages(), position="hidden")
    st.session_state["page"] = page.url_path
    st.set_page_config(f"{page.title} · Cutline", _ICON.read_text(), layout="wide")
    st.html(f"<style>{stylesheet()}</style>")
    st.session_state.pop("drawn", None)
    try:
        page.run()
        if visit := st.session_state.pop("drawn", None):  # only now, so that nobody waits for the disk
            keeping.note_where_left(visit, page.url_path)
    except GoneError as error:
        brand()
        notice(str(error))
        st.page_link(PAGES[""].script, label="Start again", icon=":material/arrow_forward:")
        st.page_link(PAGES["work"].script, label="My work", icon=":material/folder:")
    except _AskingError:
        pass
    except DeadEndError as error:
        show_ways_out(error)
    except InputError as error:
        notice(str(error))
    address.trust_the_browser()


def brand() -> None:
    st.html('<div class="cl cl-brand">Cutline</div>', width="content")


def begin(*, bare: bool = False) -> Visit:
    """Draw the frame and return the visit. Raises where this page does not apply to it, or nothing can be counted."""
    # These keep their places whether or not they hold anything, so that nothing below them is mounted anew.
    top, status = st.container(key="top", gap="xxsmall"), st.container(key="status", gap="xsmall")
    progress, question = status.container(gap="xsmall"), status.container(gap="xsmall")
    with progress:
        try:
            loading.finish_waiting_load()
            with st.spinner("Opening the data…", show_time=True):
                visit = open_visit()
                dead_end = check_view(visit.analysis)
        except InputError as error:  # whatever the cause, there is no header to lead on from here
            raise GoneError(str(error)) from error
        show_waiting_message()
    vocabulary.in_use.set(visit.analysis.settings.vocabulary)  # for the rest of this run
    page = PAGES[st.session_state["page"]]
    if (wanted := st.session_state.pop("wanted_page", None)) in PAGES and PAGES[wanted].applies(visit):
        switch(wanted, visit.address.query)
    with top:
        if is_asking():
            # Laid out as the usual ones, whose parts stay on screen until the run ends, so that nothing jumps then.
            with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
                brand()
            with st.container(key="data_line", horizontal=True, gap="xsmall"):
                load_menu.show(visit)
            load_menu.drop_target()
            with question:
                show_question()
        elif dead_end or not (bare and page.applies(visit)):
            _header(visit, has_numbers=dead_end is None)
            data_line.show(visit)
            with question:
                show_question()
                if visit.is_guest:
                    say(_TO_A_GUEST)
                elif visit.access.copy and current_visitor().is_tab:
                    say(ONLY_THIS_TAB)
        component("frame")(
            data={"edits": st.session_state.get("edits", 0)}, key="frame", on_reconnected_change=lambda: None
        )
    if is_asking() and st.session_state["page"] != "data":
        raise _AskingError
    if not page.applies(visit):
        raise InputError(page.otherwise)
    if dead_end and not is_asking():
        raise dead_end
    st.session_state["drawn"] = None if dead_end else visit
    return visit


def _header(visit: Visit, *, has_numbers: bool) -> None:
    with st.container(key="header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        brand()
        with st.container(key="tabs", horizontal=True, gap="xsmall"):
            _tabs(visit)
        with st.container(key="shared_view", width="content"):
            if visit.link and visit.address.settings != visit.address.base:
                script, query = PAGES[visit.link.snapshot.page].script, {"link": visit.link.id}
                st.page_link(script, label="Back to the shared view", icon=":material/undo:", query_params=query)
        with st.container(key="my_work", width="content"):
            if owners.has_work(current_visitor().id):
                st.page_link(PAGES["work"].script, label="My work", icon=":material/folder:")
        if st.button("Present", icon=":material/slideshow:", disabled=not has_numbers):
            switch("present", visit.address.changed({"staged": st.session_state["page"]}).query)
        if st.button("Export", icon=":material/download:", disabled=not has_numbers):
            export_dialog(visit)
        if visit.can_share and st.button("Share", icon=":material/link:", type="primary", disabled=not has_numbers):
            open_share_dialog(visit)


def _tabs(visit: Visit) -> None:
    analysis, here = visit.analysis, visit.address
    every = "All labels" if analysis.predictions.labels else "All classes"
    if (len(analysis.predictions.classes) > 2 or analysis.predictions.labels) and analysis.positive is not None:
        st.page_link(PAGES[""].script, label=every, query_params=here.changed({"positive": ""}, analysis).query)
    for path, page in PAGES.items():
        if page.applies(visit) and page.is_tab(visit):
            title = every if not path and analysis.positive is None else page.title
            with st.container(key="current_page" if path == st.session_state["page"] else None, width="content"):
                st.page_link(page.script, label=title, query_params=here.query)
