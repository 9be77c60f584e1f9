"""Why a file was not loaded, and the question that would settle it."""

import streamlit as st

from . import address
from .loading import failure, reread
from .messages import notice
from .navigation import switch

_QUESTIONS = {
    "truth": "Truth column",
    "scores": "Score columns",
    "positive": "Positive class",
    "model": "Model column",
    "count": "Count column",
    "is_confidence": "Meaning of the score",
}


def show_question() -> None:
    failed = failure()
    if failed is None:
        return
    names = ", ".join(source.name for source in failed.files.sources)
    notice(
        f"{names} is not loaded yet. {failed.message}" if failed.field else f"{names} was not loaded. {failed.message}"
    )

    label = _QUESTIONS.get(failed.field, failed.field.capitalize()) + " in the new file"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if failed.field in {"scores", "groups", "keep"}:
            chosen = st.multiselect(label, failed.candidates, key="answer", placeholder="One, or several", width=480)
            st.button("Use these", on_click=_answer, type="primary", disabled=not chosen)
        elif failed.candidates:
            st.selectbox(
                label, failed.candidates, None, lambda name: name or "None", "answer", on_change=_answer, width=280
            )
        if st.session_state["page"] != "data" and st.button("Set its columns on the Data page"):
            switch("data", address.current().query)
        st.button("Dismiss", on_click=lambda: st.session_state.pop("failure", None), type="tertiary")


def _answer() -> None:
    failed, chosen = failure(), st.session_state.pop("answer", None)
    if failed is None or chosen is None:  # a second click
        return
    is_list = isinstance(chosen, list)
    value = chosen == "confidence" if failed.field == "is_confidence" else tuple(chosen) if is_list else chosen
    reread(failed.files, {failed.field: value})
