"""The dialog that makes a link."""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

import streamlit as st

from cutline.metrics import InputError
from cutline.store import links

from . import address
from .messages import notice
from .visit import Visit

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


def open_share_dialog(visit: Visit) -> None:
    st.session_state["shared"] = None
    _dialog(visit)


@st.dialog("Share this view", width="medium")
def _dialog(visit: Visit) -> None:
    if st.session_state["shared"]:
        _show(*st.session_state["shared"])
        return
    with st.form("share", border=False):
        title = st.text_input("Title", visit.analysis.title or visit.analysis.predictions.name, max_chars=120)
        note = st.text_area("Note", max_chars=2000, placeholder="What should people look at?")
        shows_rows = visit.shows_rows and st.checkbox("Let people with the link see and download the rows")
        if visit.link:
            st.caption("This makes a link of your own. It lasts as long as the link that it was made from.")
        if st.form_submit_button("Create link", type="primary"):
            try:
                st.session_state["shared"] = _share(visit, title.strip(), note.strip(), shows_rows)
                st.rerun(scope="fragment")
            except InputError as error:
                notice(str(error))


def _share(visit: Visit, title: str, note: str, shows_rows: bool) -> tuple[links.NewLink, str]:
    analysis, page = visit.analysis, st.session_state["page"]
    page = "" if page == "data" or (page == "rows" and not shows_rows) else page
    settings = replace(analysis.settings, threshold=analysis.threshold) if analysis.has_threshold else analysis.settings
    snapshot = links.Snapshot(title or analysis.predictions.name, note, settings.spelled(), page, shows_rows)
    return links.share(visit.link or visit.stored or analysis.predictions, snapshot), page


def _show(link: links.NewLink, page: str) -> None:
    site, is_local = public_site(address.site(), st.get_option("server.address"))
    st.write("**The link.** Anyone who has it can explore these numbers, and cannot change them.")
    st.code(f"{site}/{page}?link={link.id}", language=None, wrap_lines=True)
    if is_local:
        st.info("It works on this machine alone. To serve your team, start Cutline this way and open the link there:")
        st.code("cutline --host 0.0.0.0", language=None)
    st.write("**The owner link.** Keep it to yourself: it deletes the link above. It is shown only this once.")
    st.code(f"{site}/manage?owner={link.owner_key}", language=None, wrap_lines=True)


def public_site(site: str, listening_on: str | None) -> tuple[str, bool]:
    """The address to give to others, and whether only this machine can reach it."""
    parts = urlsplit(site)
    if parts.hostname not in {*_LOOPBACK, "0.0.0.0"}:
        return site, False
    if listening_on in _LOOPBACK:
        return site, True
    host = socket.gethostname() + (f":{parts.port}" if parts.port else "")
    return parts._replace(netloc=host).geturl(), False
