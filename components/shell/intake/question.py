"""Why a file was not loaded, and the question or the join that would settle it."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup

from cutline.components.markup import render
from cutline.components.shell import address
from cutline.components.shell.messages import in_page_words, literal, notice
from cutline.components.shell.navigation import switch
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.schema import ROLES

from . import loading, submissions
from .load_menu import join_dialog
from .offers import answer_as_choice, answer_in_words
from .submissions import Failure, failure

_QUESTIONS = {field: f"{role.title} column" for field, role in ROLES.items()} | {
    "scores": "Score columns",
    "positive": "Positive class",
    "no_truth": "Values that mean the truth is not known",
}
_ORDINALS = ("first", "second", "third")
_SEVERAL = ("scores", "no_truth")


def is_asking() -> bool:
    """Then the question has the page to itself, as any numbers would be those of another file or reading."""
    failed = failure()
    return failed is not None and failed.question is not None


def show_question() -> None:
    failed = failure()
    if failed is None:
        return
    is_change = failed.files.origin is not None and failed.files.before_join is None
    cause = in_page_words(failed.error)
    with st.container(horizontal=True):  # Dismiss is beside the message, so that nothing which arrives later moves it
        with st.container():
            _say_why(failed, cause, is_change=is_change)
        st.button("Dismiss", on_click=_dismiss, type="tertiary")

    with st.container(horizontal=True, key="offers"):
        for place, offer in enumerate(failed.offers):
            with st.container(border=True, width=290, height="stretch", vertical_alignment="distribute"):
                st.html(render("offer", offer=offer))
                st.button(
                    f"Use the {_ORDINALS[place]}",
                    f"offer {place}",
                    on_click=_take_offer,
                    args=(place,),
                    type="primary",
                    width="stretch",
                )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if failed.partner:
            st.button(f"Join it to {literal(failed.partner.name)}", on_click=_join_halves, type="primary")
        if failed.question:
            _ask(failed, failed.question, "" if is_change else " in the new file")
        if _lacks_a_file(failed) and st.button("Choose the file to join"):
            join_dialog()
        if st.session_state["page"] != "data" and st.button("Set its columns on the Data page"):
            switch("data", address.current().query)


def _say_why(failed: Failure, cause: str, *, is_change: bool) -> None:
    if not failed.question:
        notice(f"The change is not applied. {cause}" if is_change else f"{failed.files.name} was not loaded. {cause}")
        return
    state = "The change is not applied yet." if is_change else f"{failed.files.name} is not loaded yet."
    box = Markup('<div class="cl"><div class="cl-question" role="alert"><p>{}</p><p>{}</p></div></div>')
    st.html(box.format(state, cause))


def _lacks_a_file(failed: Failure) -> bool:
    if failed.files.before_join:
        return not failed.question
    return failed.is_half and not failed.partner and not failed.files.origin


def _ask(failed: Failure, question: AmbiguousError, suffix: str) -> None:
    field, options = question.field, list(question.candidates)
    label = _QUESTIONS.get(field, field.replace("_", " ").capitalize()) + suffix
    if field == "id" and len(options) == 1:
        st.button(f"Join on {literal(options[0])}", on_click=_answer, args=options, type="primary")
        return
    if field in ROLES and (found := submissions.survey_of(failed.files)):  # the right one may not look likely
        options = list(dict.fromkeys([*options, *found.columns]))
    elif len(options) <= len(failed.offers) and not question.readings and field not in _SEVERAL:
        return

    def in_words(option: str) -> str:
        return answer_in_words(field, option)

    if field in _SEVERAL:
        chosen = st.multiselect(label, options, None, in_words, "answer", placeholder="One, or several", width=400)
        st.button("Use these", on_click=_answer, type="secondary" if failed.offers else "primary", disabled=not chosen)
    elif options:
        st.selectbox(label, options, None, in_words, "answer", on_change=_answer, width=290)


def _answer(only: str | None = None) -> None:
    failed, chosen = failure(), st.session_state.pop("answer", only)
    if not (failed and failed.question) or chosen is None:  # after a second click
        return
    field = failed.question.field
    value = tuple(filter(None, chosen)) if isinstance(chosen, list) else answer_as_choice(field, chosen)
    loading.reread(failed.files, {field: value})


def _take_offer(place: int) -> None:
    if (failed := failure()) and place < len(failed.offers):
        loading.load(replace(failed.files, choices=failed.offers[place].said, kept={}))


def _join_halves() -> None:
    if (failed := failure()) and failed.partner:
        loading.load(failed.partner.joined(failed.files.sources))


def _dismiss() -> None:
    submissions.dismiss()
    if st.session_state["page"] == "data" and (visit := loading.visit_in_view()) and not visit.is_owner:
        st.session_state["wanted_page"] = ""  # that page was open only for their own file
