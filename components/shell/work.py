"""The parts of My work: a visitor's files and links, and the way to take them to another browser."""

from datetime import date, timedelta
from urllib.parse import urlencode

import streamlit as st

from cutline.metrics import InputError
from cutline.store import owners
from cutline.store.housekeeping import EXPIRY_DAYS
from cutline.store.links import Link
from cutline.store.working_copies import WorkingCopy

from ..markup import render
from . import address, keeping
from .copying import copy_button, copyable
from .messages import say, tell_next_run
from .navigation import PAGES
from .sharing import public_site


def show_copy(copy: WorkingCopy) -> None:
    visited = date.fromtimestamp(copy.visited)
    facts = [
        f"{max(copy.size / 1e6, 0.1):,.1f} MB",
        f"opened on {visited}",
        f"expires on {visited + timedelta(EXPIRY_DAYS)} unless opened again",
        "rows for you alone",
    ]
    warning = "Its address will stop working. Links that you shared from it stay."
    _item(copy.name, facts, "", ("data", copy.id), "Copy address", warning)


def show_link(link: Link) -> None:
    snapshot = link.snapshot
    facts = [
        f"shared on {date.fromtimestamp(link.created)}",
        "lasts as long as the link that it was made from" if link.is_variation else "never expires",
        "rows are shared" if snapshot.shows_rows else "no rows",
    ]
    warning = "It will stop working for everyone, and so will the variations that they shared from it."
    _item(snapshot.title, facts, snapshot.page, ("link", link.id), "Copy link", warning)


def carrying(owner: str) -> None:
    if st.button("Use in another browser", icon=":material/devices:"):
        st.write(
            f"Open this address there within {owners.CARRYING_MINUTES} minutes. Keep it to yourself: "
            "whoever opens it can read and delete everything listed above."
        )
        copyable(f"{_site()}/work?owner={owners.key_for_work_of(owner)}")


def _item(title: str, facts: list[str], page: str, named: tuple[str, str], copy_label: str, warning: str) -> None:
    identifier = named[1]
    with st.container(key=f"item_{identifier}", border=True, horizontal=True, vertical_alignment="center"):
        st.html(render("work_item", title=title, facts=facts))
        st.page_link(PAGES[page].script, label="Open", icon=":material/arrow_forward:", query_params=[named])
        copy_button(f"{_site()}/{page}?{urlencode([named])}", copy_label)
        with st.popover("Delete", icon=":material/delete:", key=f"ask {identifier}"):
            say(f"Delete “{title}”? {warning} This cannot be undone.")
            st.button("Delete it", key=f"delete {identifier}", type="primary", on_click=_delete, args=(named, title))


def _delete(named: tuple[str, str], title: str) -> None:
    try:
        keeping.delete(named[1])
        tell_next_run(f"“{title}” was deleted.")
    except InputError as error:
        tell_next_run(str(error))


def _site() -> str:
    return public_site(address.site(), st.get_option("server.address"))[0]
