"""The dialog that makes a link."""

import socket
from dataclasses import replace
from urllib.parse import urlsplit

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.analysis.spare_columns import spare_names
from cutline.components.formatting import counted
from cutline.components.shell import address
from cutline.components.shell.buttons import copyable
from cutline.components.shell.controls.check_history import decision_in, history_of
from cutline.components.shell.messages import notice, say
from cutline.components.shell.rights.access import access_to
from cutline.components.shell.rights.gate import is_loopback
from cutline.components.shell.rights.headline import headline_of
from cutline.components.shell.rights.keeping import LONGEST_TITLE
from cutline.components.shell.rights.visitor import ONLY_THIS_TAB, current_visitor
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.store import links
from cutline.topics.check.checks import decision_key
from cutline.topics.check.history import Checks, packed_for_link
from cutline.topics.weak_spots.search import packed_spots

from .extract import Extract, Extractor

_NAMELESS_CLASSES = {"0", "1", "-1", "true", "false"}
_SPOTS = "Include the weak spots, as sentences that name columns and values but no rows"


def open_share_dialog(visit: Visit) -> None:
    st.session_state["shared"] = None
    _dialog(visit)


@st.dialog("Share this view", width="medium", on_dismiss="rerun")
def _dialog(visit: Visit) -> None:
    if st.session_state["shared"]:
        _show(st.session_state["shared"])
        return
    if not visit.can_share:
        st.write("Only the owner of this data can make a link to it. This page's address shows the same numbers.")
        return
    analysis, predictions = visit.analysis, visit.analysis.predictions
    title = st.text_input("Title", analysis.title or predictions.name, max_chars=LONGEST_TITLE)
    note = st.text_area("Note", max_chars=2000, placeholder="What should people look at?")
    settings = replace(_as_shown(analysis), called=_class_names(analysis))
    with st.container():
        shows_rows = visit.shows_rows and st.checkbox("Let people with the link see and download the rows")
        extractor = Extractor(replace(analysis, settings=settings), st.session_state["page"], shows_rows)
        chosen = _columns(extractor, is_variation=bool(visit.link))
    has_all_labels = bool(predictions.labels) and analysis.positive is None
    has_spots = visit.is_owner and bool(spare_names(predictions)) and not has_all_labels and st.checkbox(_SPOTS)
    checks = history_of(visit)[0] if analysis.has_threshold else {}
    is_on_check = st.session_state["page"] == "check"
    if not (checks and st.checkbox(f"Include the history of {counted(len(checks), 'check')}, as counts", is_on_check)):
        checks = {}
    if visit.link:
        st.caption("This makes a link of your own. It lasts as long as the link that it was made from.")
    if st.button("Create link", type="primary"):
        try:
            extract = extractor.extract(chosen)
            if has_spots:
                with st.spinner("Searching for weak spots…"):
                    spots = packed_spots(extractor.analysis)
                extract = replace(extract, settings=replace(extract.settings, spots=spots))
            st.session_state["shared"] = _share(visit, extract, title.strip(), note.strip(), shows_rows, checks)
            if not visit.link:
                address.change({"called": settings.called})
            st.rerun(scope="fragment")
        except InputError as error:
            notice(str(error))


def _as_shown(analysis: Analysis) -> Settings:
    """With the threshold at which the slider starts, which a link's fewer rows could move."""
    return replace(analysis.settings, threshold=analysis.threshold) if analysis.has_threshold else analysis.settings


def _class_names(analysis: Analysis) -> tuple[tuple[str, str], ...]:
    """So that a recipient reads of fraud, and not of “1”."""
    called = dict(analysis.settings.called)
    if analysis.positive is None or not {name.lower() for name in analysis.default_names} <= _NAMELESS_CLASSES:
        return analysis.settings.called
    with st.container(horizontal=True):
        for name, example in zip(reversed(analysis.two_class.names), ("fraud", "genuine"), strict=True):
            typed = st.text_input(f"What is “{name}”?", called.get(name, ""), 60, placeholder=f"such as {example}")
            called[name] = typed.strip()
    return tuple((name, new_name) for name, new_name in called.items() if new_name)


def _columns(extractor: Extractor, *, is_variation: bool) -> list[str]:
    """The one list of what leaves the server."""
    say(extractor.words)
    if not extractor.optional:
        return []
    label = "Other columns to show" if extractor.shows_rows else "Other columns to break the numbers down by"
    return st.multiselect(label, extractor.optional, extractor.optional if is_variation else extractor.usual)


def _share(visit: Visit, extract: Extract, title: str, note: str, shows_rows: bool, checks: Checks) -> str:
    """Returns the link's path and query."""
    whole, page, visitor = visit.analysis.dataset.predictions, st.session_state["page"], current_visitor()
    access_to(visit.address.kind, visit.address.id, visitor)  # the dialog may have been open since before a deletion
    page = "" if page == "data" or (page == "rows" and not shows_rows) else page
    shared = Analysis(Dataset(extract.predictions), extract.settings)
    snapshot = links.Snapshot(
        title=title or whole.name,
        note=note,
        settings=extract.settings.spelled(),
        page=page,
        shows_rows=shows_rows,
        columns=extract.columns,
        author=visitor.name,
        history=packed_for_link(checks, decision_key(decision_in(shared))) if checks else "",
        headline=headline_of(replace(visit.analysis, settings=extract.settings)),
    )
    origin = f"{visit.stored} {extract.key}" if visit.stored else ""
    if visit.link:
        fewer = None if extract.predictions is whole else extract.predictions
        link_id = links.share_variation(visit.link, snapshot, visitor.id, fewer, origin=origin)
    else:
        source = visit.address.id if visit.stored else ""
        link_id = links.share(extract.predictions, snapshot, visitor.id, origin=origin, source=source)
    return f"{page}?link={link_id}"


def _show(path: str) -> None:
    site, is_local = public_site(address.site(), st.get_option("server.address"))
    st.write("**The link.** Anyone who has it can explore these numbers, and cannot change them.")
    copyable(f"{site}/{path}", "Copy link")
    if is_local:
        st.info("It works on this machine alone. To serve your team, start Cutline this way and open the link there:")
        copyable("cutline --host 0.0.0.0")
    st.caption(ONLY_THIS_TAB if current_visitor().is_tab else "You can find it again, or delete it, under My work.")


def public_site(site: str, listening_on: str | None) -> tuple[str, bool]:
    """The address to give to others, and whether only this machine can reach it."""
    parts = urlsplit(site)
    if not is_loopback(parts.hostname) and parts.hostname != "0.0.0.0":
        return site, False
    if is_loopback(listening_on):
        return site, True
    host = socket.gethostname() + (f":{parts.port}" if parts.port else "")
    return parts._replace(netloc=host).geturl(), False
