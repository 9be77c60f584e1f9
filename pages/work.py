"""My work: the decisions, files and links that this browser, or this person, owns."""

import streamlit as st

from cutline.components.shell.frame import brand
from cutline.components.shell.messages import notice, say, show_waiting_message
from cutline.components.shell.navigation import PAGES
from cutline.components.shell.rights import work
from cutline.components.shell.rights.visitor import ONLY_THIS_TAB, current_visitor
from cutline.store import histories, links, working_copies

work.open_chosen()
visitor = current_visitor()
copies, shared = working_copies.owned_by(visitor.id), links.owned_by(visitor.id)
decisions = histories.owned_by(visitor.id)
came_from = st.session_state.get("address")
if came_from and came_from.kind != "example" and not (working_copies.find(came_from.id) or links.exists(came_from.id)):
    came_from = None

with st.container(horizontal=True, vertical_alignment="center"):
    brand()
    query = came_from.query if came_from else {}
    st.page_link(PAGES[""].script, label="Back to the dashboard", icon=":material/arrow_back:", query_params=query)

with st.container(width=1000):
    st.header("My work", anchor=False)
    with st.container():
        show_waiting_message()
        if st.query_params.pop("key", None):
            notice("That address added nothing. It has expired, it was cut short, or what it led to was deleted.")
        say(ONLY_THIS_TAB if visitor.is_tab else f"These belong to {visitor.name or 'this browser'}.")

    with st.container():
        is_long = len(decisions) + len(copies) + len(shared) > work.AT_ONCE
        search = st.text_input("Find", placeholder="A title, a file or a goal", width=400).strip() if is_long else ""

    with st.container(key="my_decisions", gap="xsmall"):
        if decisions:
            work.show("Decisions", [work.of_history(history) for history in decisions], search, "")
    with st.container(key="my_files", gap="xsmall"):
        work.show("Files", [work.of_copy(copy) for copy in copies], search, "Files that you load appear here.")
    with st.container(key="my_links", gap="xsmall"):
        work.show("Links", [work.of_link(link) for link in shared], search, "Links made with Share appear here.")

    if (decisions or copies or shared) and not visitor.name:
        work.carrying(visitor.id)
