"""The controls of the Rows page: which rows, and a search among them."""

import streamlit as st

from cutline.analysis.settings import LONGEST_TEXT
from cutline.components.shell import address
from cutline.metrics.counts import CELLS
from cutline.topics.rows.changes import changes_on_offer
from cutline.topics.rows.listing import ALL, MISTAKES, REVIEW, Listing

from .widgets import controlled, setting

_CELL_NAMES = {"fp": "False alarms", "fn": "Misses", "tp": "Catches", "tn": "Correct passes"}
_PAIR = "pair"


def show(listing: Listing) -> None:
    """Each keeps its place whether or not it is there, so that the others are not drawn twice meanwhile."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        if listing.calls.is_two_class:
            _outcome(listing)
        else:
            _classes(listing)
    with st.container(width="content", key="row_changes"):
        _changes(listing)
    options = {"type": "search", "max_chars": LONGEST_TEXT, "label_visibility": "collapsed"}
    setting(st.text_input, "Search these rows", "search", placeholder="Search these rows", **options)


def _list(cell: str) -> None:
    address.change({"cell": cell, "changed": ""})


def _segments(names: dict[str, str], chosen: str | None) -> None:
    options = {"options": list(names), "format_func": names.get, "label_visibility": "collapsed"}
    controlled(st.segmented_control, "Outcome", chosen, _list, required=True, **options)


def _several_cells(listing: Listing) -> str | None:
    if listing.change:
        return None
    return REVIEW if listing.is_review else MISTAKES if listing.settings.cell == MISTAKES else ALL


def _outcome(listing: Listing) -> None:
    chosen = CELLS[2 * listing.cell[0] + listing.cell[1]] if listing.cell else _several_cells(listing)
    names = _CELL_NAMES | ({MISTAKES: "Mistakes"} if chosen == MISTAKES else {})
    names |= {} if listing.calls.reviewed is None else {REVIEW: "To review"}
    _segments(names | {ALL: "All"}, chosen)


def _classes(listing: Listing) -> None:
    _segments({_PAIR: "One cell", MISTAKES: "Mistakes", ALL: "All"}, _PAIR if listing.cell else _several_cells(listing))
    if listing.cell is None:
        return
    (truth, predicted), classes = listing.cell, listing.calls.names
    for label, value, spelling in (("Actual", truth, f"{{}},{predicted}"), ("Predicted", predicted, f"{truth},{{}}")):

        def choose(new: int, spelling: str = spelling) -> None:
            _list(spelling.format(new))

        controlled(
            st.selectbox,
            label,
            value,
            choose,
            options=range(len(classes)),
            format_func=lambda place, label=label: f"{label}: {classes[place]}",
            label_visibility="collapsed",
            width=200,
        )


def _changes(listing: Listing) -> None:
    if offered := changes_on_offer(listing.calls.analysis):
        controlled(
            st.selectbox,
            "Changed between",
            listing.settings.changed if listing.change else None,
            lambda chosen: address.change({"changed": chosen or ""}),
            options=list(offered),
            index=None,
            format_func=lambda key: " and ".join(offered[key]),
            placeholder="Changed between…",
            label_visibility="collapsed",
            width=290,
        )
