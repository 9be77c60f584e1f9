"""The lists of My work. Each is one piece of HTML, as a widget for each entry would take seconds to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from urllib.parse import urlencode

import streamlit as st

from cutline.analysis.decision_file import parse_decision
from cutline.components.formatting import counted
from cutline.components.markup import render
from cutline.components.shell import address
from cutline.components.shell.buttons import copyable
from cutline.components.shell.export.sharing import public_site
from cutline.components.shell.messages import tell_next_run
from cutline.components.shell.navigation import PAGES, switch
from cutline.components.shell.tables import show_actions
from cutline.metrics import InputError
from cutline.store import owners
from cutline.store.histories import History
from cutline.store.links import Link
from cutline.store.working_copies import Headline, WorkingCopy
from cutline.topics.check.history import checks_in, period_of
from cutline.topics.check.words import STANDINGS, policy_words

from . import keeping

AT_ONCE = 20


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    name: str  # what stands in for the title; empty where the title cannot be changed
    headline: Headline
    facts: list[str]
    page: str
    query: dict[str, str]
    copy_label: str
    warning: str

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def path(self) -> str:
        return f"{self.page}?{urlencode(self.query)}"

    def mentions(self, text: str) -> bool:
        return text.casefold() in " ".join([self.label, *self.headline, *self.facts]).casefold()


def of_copy(copy: WorkingCopy) -> Entry:
    facts = [
        *([copy.name] if copy.title else []),
        f"opened on {date.fromtimestamp(copy.visited)}",
        keeping.lifetime(copy),
    ]
    query = {"data": copy.id, **copy.left.settings}
    warning = "Its address will stop working. Links that you shared from it stay, and so do its checks."
    return Entry(
        copy.id, copy.title, copy.name, copy.left.headline, facts, copy.left.page, query, "Copy address", warning
    )


def of_link(link: Link) -> Entry:
    snapshot = link.snapshot
    facts = [
        f"{PAGES[snapshot.page].title} page",
        "rows are shared" if snapshot.shows_rows else "no rows",
        f"shared on {datetime.fromtimestamp(link.created):%Y-%m-%d at %H:%M}",
        *(["lasts as long as the link that it was made from"] if link.is_variation else []),
        *([f"“{snapshot.note[:80]}{'…' * (len(snapshot.note) > 80)}”"] if snapshot.note else []),
    ]
    warning = "It will stop working for everyone, and so will the variations that they shared from it."
    return Entry(
        link.id, snapshot.title, "", snapshot.headline, facts, snapshot.page, {"link": link.id}, "Copy link", warning
    )


def of_history(history: History) -> Entry:
    headline = Headline("Its stored counts are damaged.")
    if not history.is_damaged:
        checks = list(checks_in(history.checks).values())
        standings = [f"{period_of(check)} {STANDINGS[check.met] * bool(check.limits)}".strip() for check in checks[-3:]]
        numbers = " · ".join([counted(len(checks), "check"), *["…"] * (len(checks) > 3), *standings])
        headline = Headline(policy_words(parse_decision(history.decision)), numbers)
    facts = [f"last checked on {date.fromtimestamp(history.changed)}", "kept until you delete it"]
    warning = "Its history of checks will go. Files and links stay."
    return Entry(
        history.id,
        history.title,
        "Decision",
        headline,
        facts,
        "check",
        {"history": history.id},
        "Copy address",
        warning,
    )


def show(heading: str, entries: Sequence[Entry], search: str, when_empty: str) -> None:
    found = [entry for entry in entries if entry.mentions(search)]
    room = st.session_state.get(f"room for {heading}", AT_ONCE)
    shown = {entry.id: entry for entry in found[:room]}

    def act(action: str, value: str) -> None:
        verb, _, identifier = action.partition(" ")
        if verb == "more":
            st.session_state[f"room for {heading}"] = room + 5 * AT_ONCE
        elif verb in _ACTIONS and identifier in shown:
            try:
                _ACTIONS[verb](shown[identifier], value)
            except InputError as error:
                tell_next_run(str(error))

    st.subheader(heading, anchor=False)
    empty = "None has those words." if entries else when_empty
    html = render("work_list", entries=shown.values(), more=len(found) - len(shown), empty=empty, site=_site())
    show_actions(html, f"list of {heading}", act)


def _open(entry: Entry, _: str) -> None:
    st.session_state["opening"] = entry.page, entry.query  # a callback cannot change the page


def open_chosen() -> None:
    if chosen := st.session_state.pop("opening", None):
        switch(*chosen)


def _delete(entry: Entry, _: str) -> None:
    keeping.delete(entry.id)
    tell_next_run(f"“{entry.label}” was deleted.")


_ACTIONS: dict[str, Callable[[Entry, str], None]] = {
    "open": _open,
    "delete": _delete,
    "rename": lambda entry, title: keeping.rename(entry.id, title),
}


def carrying(owner: str) -> None:
    if st.button("Use in another browser", icon=":material/devices:"):
        st.write(
            f"Open this address there within {owners.CARRYING_MINUTES} minutes. Keep it to yourself: "
            "whoever opens it can read and delete everything listed above."
        )
        copyable(f"{_site()}/work?owner={owners.key_for_work_of(owner)}")


def _site() -> str:
    return public_site(address.site(), st.get_option("server.address"))[0]
