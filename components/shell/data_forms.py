"""The Data page's forms: column roles, class names, pasted cells, typed counts and deletion."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.analysis.core import Analysis
from cutline.metrics import InputError
from cutline.predictions.read import Survey, from_counts
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import working_copies
from cutline.store.datasets import EXPIRY_DAYS

from . import address, loading
from .loading import Files
from .memory import forget
from .messages import notice, tell_next_run
from .navigation import switch
from .visit import Visit
from .widgets import controlled

_ONE_COLUMN = {
    "truth": "Truth",
    "predicted": "Predicted label",
    "id": "Row id",
    "weight": "Weight",
    "count": "Count of cases",
    "model": "Model name (in a long file)",
}
_MANY_COLUMNS = {"scores": "Scores", "groups": "Groups", "keep": "Keep beside each row"}
_SCORE_KINDS = {None: "Recognise it", False: "A class's chance or score", True: "Confidence in the predicted label"}


def sheet_picker(files: Files, found: Survey, shown: Choices) -> None:
    if len(found.sheets) > 1:
        sheet = st.selectbox("Sheet", found.sheets, _place(found.sheets, shown.sheet), width=280)
        if sheet and sheet != shown.sheet:
            loading.reread(replace(files, choices=Choices()), {"sheet": sheet})
            st.rerun()


def roles_form(files: Files, found: Survey, shown: Choices) -> None:
    """Only what the user changes is sent back, so that the rest is still recognised."""
    chosen: dict[str, Any] = {}
    with st.form(f"roles {hash((shown, found.columns))}"):
        with st.container(horizontal=True):
            for field, label in _ONE_COLUMN.items():
                options = [None, "", *found.columns]
                chosen[field] = st.selectbox(
                    label, options, _place(options, getattr(shown, field)) or 0, _column_name, width=190
                )
        with st.container(horizontal=True):
            for field, label in _MANY_COLUMNS.items():
                before = [column for column in getattr(shown, field) or () if column in found.columns]
                after = st.multiselect(label, found.columns, before, placeholder="None", width=290)
                chosen[field] = getattr(shown, field) if after == before else tuple(after)
            kinds = list(_SCORE_KINDS)
            chosen["is_confidence"] = st.selectbox(
                "The score is", kinds, kinds.index(shown.is_confidence), _SCORE_KINDS.__getitem__, width=270
            )
        if st.form_submit_button("Apply", type="primary"):
            loading.reread(files, {field: value for field, value in chosen.items() if value != getattr(shown, field)})
            st.rerun()


def _place(options: Sequence[object], value: object) -> int | None:
    return options.index(value) if value in options else None


def _column_name(column: str | None) -> str:
    return "Recognise it" if column is None else column or "None"


def class_names(analysis: Analysis) -> None:
    """So that a meeting hears of “fraud” and not of “1”."""
    called = dict(analysis.settings.called)
    with st.container(horizontal=True):
        for name, side in zip(reversed(analysis.two_class.names), ("positive", "negative"), strict=True):

            def rename(new: str, name: str = name) -> None:
                names = dict(address.current().settings.called) | {name: new.strip()}
                address.change({"called": tuple(pair for pair in names.items() if pair[1])})

            label = f"Call the {side} class"
            controlled(st.text_input, label, called.get(name, ""), rename, placeholder=name, max_chars=60, width=240)


def join_form() -> None:
    loading.uploader("A file with the truth, or another model's scores, and the same ids", _join)


def _join(sources: tuple[Source, ...]) -> None:
    if files := loading.files_in_hand(address.current()):
        loading.load(Files((*files.sources, *sources)))


def paste_form() -> None:
    with st.form("paste", border=False):
        cells = st.text_area("Cells copied from a spreadsheet", height=160)
        if st.form_submit_button("Read the cells"):
            loading.load(Files((Source("Pasted cells", cells.encode()),)))
            st.rerun()


def counts_form() -> None:
    labels = {"tn": "Correct passes (TN)", "fp": "False alarms (FP)", "fn": "Misses (FN)", "tp": "Catches (TP)"}
    with st.form("counts", border=False):
        with st.container(horizontal=True):
            counts = [st.number_input(label, min_value=0, width=180) for label in labels.values()]
            negative = st.text_input("Negative class's name", "negative", max_chars=60, width=170)
            positive = st.text_input("Positive class's name", "positive", max_chars=60, width=170)
        if st.form_submit_button("Show the scores"):
            tn, fp, fn, tp = counts
            try:
                switch("", loading.keep(from_counts(tn, fp, fn, tp, negative, positive)).query)
            except InputError as error:
                notice(str(error))


def delete_button(visit: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Only the columns with a role are kept, until {EXPIRY_DAYS} days pass without a visit. "
            "Deleting them leaves the links that you shared whole; each has its own owner link."
        )
        asking = st.popover("Delete now", icon=":material/delete:")
        asking.write("This address will stop working, in every tab. It cannot be undone.")
        if asking.button("Delete the data", type="primary") and visit.stored:
            working_copies.delete(visit.address.id)
            forget(visit.stored)
            loading.OFFERED.pop(visit.address.id, None)
            st.session_state.update(files=None, failure=None, survey=(None, None))
            tell_next_run("Your data was deleted. Links that you shared still work.")
            switch("", {})
