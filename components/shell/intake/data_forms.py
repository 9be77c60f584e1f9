"""The Data page's lesser controls: how the file is read, and deletion."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.components.shell.controls.widgets import controlled, number_field
from cutline.components.shell.messages import literal, notice, say, tell_next_run
from cutline.components.shell.navigation import switch
from cutline.components.shell.rights import keeping
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.read import Survey
from cutline.predictions.schema import Choices, FileOptions

from . import loading, submissions
from .role_changes import opening_only

_RECOGNISED = "Recognise it"
_ENCODINGS = ("utf-8", "windows-1252", "windows-1250", "windows-1251", "shift_jis", "gbk", "big5", "euc-kr", "utf-16")
_DATE_ORDERS = {None: _RECOGNISED, True: "Day first: 31/01/2026", False: "Month first: 01/31/2026"}
_BLANK_AMOUNTS = {None: "Zero, if there are few", "zero": "Zero", "unknown": "Unknown: its class's mean"}
_SCORE_KINDS = {None: _RECOGNISED, False: "A class's chance or score", True: "Confidence in the predicted label"}


def _reread(field: str, value: Any, place: int | None = None) -> None:
    """`place` is that of one file among several."""
    if (visit := loading.visit_in_view()) and (files := submissions.files_in_hand(visit)):
        said, changes = files.choices, {field: value}
        # Another sheet or header has other columns, so what was said about these no longer applies.
        if field == "sheet":
            said = Choices()
        elif field in ("header_row", "encoding"):
            said = opening_only(said)
        if place is not None:
            said = said.settled_on(len(files.sources))
            by_file = list(said.by_file or [FileOptions()] * len(files.sources))
            by_file[place] = replace(by_file[place], **changes)
            changes = {"by_file": tuple(by_file)}
        loading.reread(replace(files, choices=said), changes)


def _choice(
    label: str, field: str, value: Any, names: dict[Any, str], place: int | None = None, **options: Any
) -> None:
    def choose(name: str) -> None:
        _reread(field, next((key for key, shown in names.items() if shown == name), name), place)

    controlled(st.selectbox, label, names.get(value), choose, options=list(names.values()), width=250, **options)


def sheet_picker(found: Survey, in_force: Choices) -> None:
    if len(found.sheets) > 1:
        _choice("Sheet", "sheet", in_force.sheet, {sheet: sheet for sheet in found.sheets})


def reading_options(names: list[str], said: Choices, in_force: Choices, *, is_pending: bool) -> None:
    """`names` are the files'."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = st.selectbox("File", range(len(names)), format_func=names.__getitem__, width=250) if names[1:] else None
        own = said.for_file(place or 0)
        number_field(
            "Header row (0 if there is none)",
            own.header_row,
            lambda row: _reread("header_row", None if row is None else int(row), place),
            whole=True,
            optional=True,
            placeholder=_RECOGNISED,
            width=220,
        )
        encodings = {None: _RECOGNISED} | {name: name for name in (*_ENCODINGS, own.encoding) if name}
        _choice("Text encoding", "encoding", own.encoding, encodings, place, accept_new_options=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _choice("Dates", "day_first", said.day_first, _DATE_ORDERS)
        if in_force.amount:
            _choice("A blank amount is", "blank_amounts", said.blank_amounts, _BLANK_AMOUNTS)
        if is_pending or (in_force.scores and in_force.predicted):
            _choice("The score is", "is_confidence", in_force.is_confidence, _SCORE_KINDS)
        if said != Choices():
            st.button("Forget my choices", on_click=_reread, args=("sheet", said.sheet))


def delete_button(visit: Visit) -> None:
    name, identifier = visit.analysis.predictions.name, visit.address.id
    with st.popover("Delete now", icon=":material/delete:", key=f"delete {identifier}"):
        say(f"This deletes {name}, and its address stops working in every tab. Links that you shared still work.")
        if st.button(f"Delete {literal(name)}", key=f"really delete {identifier}", type="primary"):
            try:
                keeping.delete(identifier)
            except InputError as error:
                notice(str(error))
                return
            submissions.dismiss()
            tell_next_run(f"{name} was deleted. Links that you shared still work.")
            switch("", {})
