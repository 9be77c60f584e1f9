"""The Check page's upload: a newer file for the decision in view, or a decision file for the data in view."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.decision_file import MOST_BYTES, SavedDecision, is_decision, read_decision
from cutline.analysis.options import Origin, by_decision
from cutline.analysis.stand_in import NoTruthError
from cutline.analysis.unfair import ANSWERS, QUESTION, UnfairSampleError
from cutline.components.shell.address import Address
from cutline.components.shell.intake import loading
from cutline.components.shell.intake.role_changes import opening_only
from cutline.components.shell.messages import in_page_words, notice
from cutline.components.shell.navigation import switch
from cutline.components.shell.rights import keeping
from cutline.components.shell.rights.visitor import current_visitor
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source
from cutline.store import histories
from cutline.topics.check.checks import cases_key, check_of, decision_key
from cutline.topics.check.history import packed

_IN_VIEW = "Newer predictions, or a decision file to apply to these"


@dataclass(frozen=True)
class _Upload:
    sources: tuple[Source, ...]
    answers: dict[str, Any] = field(default_factory=dict)  # by the fields of Choices, and `labelled_by`


def upload(saved: SavedDecision, title: str, visit: Visit | None = None) -> None:
    """A refusal stands beside the field, with the answers that would mend it."""
    loading.uploader(_IN_VIEW if visit else "Newer predictions", _take)
    with st.container(gap="xsmall", key="check_refusal"):
        if not (sources := st.session_state.get("to check")):
            st.session_state.pop("refused", None)
            return
        earlier: _Upload | None = st.session_state.get("refused")
        given = earlier if earlier and earlier.sources is sources else _Upload(sources)
        try:
            with st.spinner("Reading…", show_time=True):
                query = _checked(given, saved, title, visit)
        except InputError as error:
            del st.session_state["to check"]
            st.session_state["refused"] = given
            _refuse(given, error)
            return
    del st.session_state["to check"]
    switch("check", query)


def _take(sources: tuple[Source, ...]) -> None:
    st.session_state["to check"] = sources


def _answer(name: str, value: object) -> None:
    if refused := st.session_state.get("refused"):
        st.session_state["refused"] = replace(refused, answers=refused.answers | {name: value})
        _take(refused.sources)


def _answer_again() -> None:
    if refused := st.session_state.pop("refused", None):
        _take(refused.sources)


def _refuse(given: _Upload, error: InputError) -> None:
    words = f"{error.finding} {QUESTION}" if isinstance(error, UnfairSampleError) else in_page_words(error)
    notice(f"{' + '.join(source.short_name for source in given.sources)} was not loaded. {words}")
    if not isinstance(error, AmbiguousError):
        if given.answers:
            st.button("Answer again", on_click=_answer_again)
        return
    name, answers = error.field, dict[str, object]()
    if name == "no_truth":
        answers = {"Their truth is not known": tuple(filter(None, error.candidates)), "Count them as negative": ()}
    elif name == "labelled_by":
        answers = {ANSWERS[each][0]: each for each in error.candidates}
    elif name == "day_first":
        answers = {"Day first": True, "Month first": False}
    elif name in ROLES or name in ("sheet", "positive"):
        _ask_which(name, [each for each in error.candidates if each])
        answers = {"There are no truths yet": ""} if name == "truth" else {}
    with st.container(horizontal=True):
        for label, value in answers.items():
            st.button(label, on_click=_answer, args=(name, value))


def _ask_which(name: str, candidates: list[str]) -> None:
    role, key = ROLES.get(name), f"which {name} {st.session_state.get('uploads')}"

    def take() -> None:
        if chosen := st.session_state.get(key):
            _answer(name, (chosen,) if role and role.is_repeated else chosen)

    label = f"{role.title} column of this file" if role else f"The {name} of this file"
    st.selectbox(label, candidates, None, key=key, on_change=take)


def _checked(given: _Upload, saved: SavedDecision, title: str, visit: Visit | None) -> dict[str, str]:
    """Returns the query of the page that shows the check."""
    decisions = [source for source in given.sources if is_decision(source.start(200))]
    files = [source for source in given.sources if source not in decisions]
    if len(decisions) > 1:
        raise InputError("Give one decision at a time.")
    if decisions:
        saved = read_decision(decisions[0].start(4 * MOST_BYTES))
        title = saved.results.name
    origin, choices, replacing = Origin(files), Choices(), None
    if not files:
        if not (visit and visit.sources):
            raise InputError("Give the decision together with the predictions to apply it to.")
        origin, choices = Origin(visit.sources), opening_only(visit.choices)
        replacing = visit.address.id if visit.stored else None
    answers = dict(given.answers)
    changes = {"labelled_by": answers.pop("labelled_by")} if "labelled_by" in answers else {}
    try:
        analysis = by_decision(origin, saved, replace(choices, **answers), changes)
    except NoTruthError as error:
        return _add_to_history(error.stand_in, saved, title, has_truths=False)
    copy = keeping.keep(analysis.dataset.predictions, origin.sources, origin.choices, replacing=replacing)
    if analysis.fingerprint != saved.results.fingerprint:
        _add_to_history(analysis, saved, title, has_truths=True)
    return Address("data", copy, analysis.settings).query


def _add_to_history(analysis: Analysis, saved: SavedDecision, title: str, *, has_truths: bool) -> dict[str, str]:
    cases, counts = cases_key(analysis), packed(check_of(analysis, has_truths=has_truths))
    history = histories.add(current_visitor().id, decision_key(saved), title, saved.text, cases, counts)
    return {"history": history, "check": cases}
