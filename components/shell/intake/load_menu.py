"""The ways to bring data: files, a further file to join, pasted cells and typed counts."""

import streamlit as st

from cutline.components.shell.controls.typed_numbers import read_number
from cutline.components.shell.controls.widgets import refuse_beside
from cutline.components.shell.messages import say
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.read import from_counts
from cutline.predictions.sources import Source

from . import loading, submissions
from .submissions import Submission

_COUNTS = ("Correct passes (TN)", "False alarms (FP)", "Misses (FN)", "Catches (TP)")


def show(visit: Visit) -> None:
    with st.container(key="load", width="content"):
        menu = st.popover("Load your data" if visit.address.kind == "example" else "Load", icon=":material/upload:")
    with menu, st.container(key="menu_load", gap="xsmall", width=270):
        st.button("Choose files", key="choose_files", type="primary", width="stretch")  # the browser acts on it
        st.caption("Or drop them anywhere on the page. CSV, Excel, Parquet or JSON, up to 1 GB.")
        dialogs = {"Join another file": join_dialog} if submissions.files_to_join(visit) else {}
        dialogs |= {"Paste cells": _paste_dialog, "Type four counts": _counts_dialog}
        chosen = [dialog for label, dialog in dialogs.items() if st.button(label, f"load: {label}", type="tertiary")]
    for dialog in chosen:
        dialog()


def drop_target() -> None:
    """Out of sight until a file is dragged over the page, or is on its way."""
    with st.container(key="drop"):
        loading.uploader(
            "Your predictions", lambda sources: loading.load(Submission(sources)), label_visibility="collapsed"
        )


@st.dialog("Join another file")
def join_dialog() -> None:
    visit = loading.visit_in_view()
    if visit is None or "waiting" in st.session_state:
        st.rerun()
    if files := submissions.files_to_join(visit):
        say(f"Its rows are matched with those of {files.name} by their id.")
        loading.uploader("A file with the truth, or another model's scores, and the same ids", _join)


def _join(sources: tuple[Source, ...]) -> None:
    if (visit := loading.visit_in_view()) and (files := submissions.files_to_join(visit)):
        loading.load(files.joined(sources))


@st.dialog("Paste cells")
def _paste_dialog() -> None:
    with st.form("paste", border=False):
        cells = st.text_area("Cells copied from a spreadsheet", height=200, placeholder="actual\tscore\n1\t0.9\n0\t0.2")
        if st.form_submit_button("Read the cells", type="primary"):
            loading.load(Submission((Source("Pasted cells", cells.encode()),)))
            st.rerun()


@st.dialog("Type four counts")
def _counts_dialog() -> None:
    with st.form("counts", border=False):
        places = [*st.columns(2), *st.columns(2)]
        counts = []
        for label, place in zip(_COUNTS, places, strict=True):
            with place:
                counts.append(_count_field(label))
        left, right = st.columns(2)
        negative = left.text_input("Negative class's name", "negative", max_chars=60)
        positive = right.text_input("Positive class's name", "positive", max_chars=60)
        read = [count for count in counts if count is not None]
        if st.form_submit_button("Show the metrics", type="primary") and len(read) == len(counts):
            tn, fp, fn, tp = read
            try:
                loading.show_typed(from_counts(tn, fp, fn, tp, negative, positive))
                st.rerun()
            except InputError as error:
                refuse_beside(str(error))


def _count_field(label: str) -> float | None:
    """None where it is refused."""
    try:
        return read_number(st.text_input(label, placeholder="0", autocomplete="off").strip() or "0", whole=True)
    except InputError as error:
        refuse_beside(str(error))
        return None
