"""Why a file was not loaded, and the question or the join that would settle it."""

from typing import Any

import streamlit as st

from cutline.predictions.errors import AmbiguousError
from cutline.predictions.schema import ROLES

from . import address, loading, submissions
from .load_menu import join_dialog
from .messages import literal, notice
from .navigation import switch
from .role_changes import as_choice
from .submissions import Failure, failure

_QUESTIONS = {field: f"{role.title} column" for field, role in ROLES.items()} | {
    "scores": "Score columns",
    "positive": "Positive class",
    "is_confidence": "Meaning of the score",
    "no_truth": "Values that mean the truth is not known",
    "day_first": "Order of day and month",
}
_ANSWERS = {
    "blank_amounts": {"zero": "Zero", "unknown": "Unknown"},
    "day_first": {"true": "Day first", "false": "Month first"},
    "is_confidence": {"confidence": "Confidence in the predicted label", "score": "A class's chance or score"},
}


def show_question() -> None:
    failed = failure()
    if failed is None:
        return
    is_change = failed.files.origin is not None and failed.files.before_join is None
    if is_change:
        notice(f"The change is not applied{' yet' * bool(failed.question)}. {failed.error}")
    else:
        notice(f"{failed.files.name} {'is not loaded yet' if failed.question else 'was not loaded'}. {failed.error}")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if failed.partner:
            st.button(f"Join it to {literal(failed.partner.name)}", on_click=_join_halves, type="primary")
        if failed.question and failed.question.candidates:
            _ask(failed.question, "" if is_change else " in the new file")
        if _lacks_a_file(failed) and st.button("Choose the file to join"):
            join_dialog()
        if st.session_state["page"] != "data" and st.button("Set its columns on the Data page"):
            switch("data", address.current().query)
        st.button("Dismiss", on_click=submissions.dismiss, type="tertiary")


def _lacks_a_file(failed: Failure) -> bool:
    if failed.files.before_join:
        return not failed.question
    return failed.is_half and not failed.partner and not failed.files.origin


def _ask(question: AmbiguousError, suffix: str) -> None:
    label = _QUESTIONS.get(question.field, question.field.replace("_", " ").capitalize()) + suffix
    if question.field == "scores":
        chosen = st.multiselect(label, question.candidates, key="answer", placeholder="One, or several", width=400)
        st.button("Use these", on_click=_answer, type="primary", disabled=not chosen)
    elif question.field == "id" and len(question.candidates) == 1:
        st.button(
            f"Join on {literal(question.candidates[0])}", on_click=_answer, args=question.candidates, type="primary"
        )
    else:
        names = _ANSWERS.get(question.field, {"": "None"})
        st.selectbox(
            label, question.candidates, None, lambda name: names.get(name, name), "answer", on_change=_answer, width=280
        )


def _answer(only: str | None = None) -> None:
    failed, chosen = failure(), st.session_state.pop("answer", only)
    if failed and failed.question and chosen is not None:  # not after a second click
        loading.reread(failed.files, {failed.question.field: _value(failed.question, chosen)})


def _value(question: AmbiguousError, chosen: str | list[str]) -> Any:
    if isinstance(chosen, list):
        return tuple(chosen)
    if question.field in ROLES:
        return as_choice(question.field, (chosen,) if chosen else ())
    return chosen in ("true", "confidence") if question.field in ("day_first", "is_confidence") else chosen


def _join_halves() -> None:
    if (failed := failure()) and failed.partner:
        loading.load(failed.partner.joined(failed.files.sources))
