"""The line under the header, which says what is in view. Each part of it opens the controls that change it."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cutline.analysis.analysis import Analysis
from cutline.analysis.conditions import in_words
from cutline.components.markup import render
from cutline.components.reports.summary import left_out
from cutline.components.shell import address
from cutline.components.shell.intake import load_menu, loading
from cutline.components.shell.intake.examples import EXAMPLES
from cutline.components.shell.messages import literal, say
from cutline.components.shell.navigation import PAGES
from cutline.components.shell.rights import keeping
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.model import Reason

from . import filters, parts
from .widgets import checked_field, controlled

_ALL = ""


def show(visit: Visit) -> None:
    analysis = visit.analysis
    if visit.link:
        in_view = _in_view(analysis) if _is_selectable(analysis) else ""
        st.html(render("source", link=visit.link, shared=date.fromtimestamp(visit.link.created), in_view=in_view))
    with st.container(key="data_line", horizontal=True, gap="xsmall"):
        with st.container(key="in_view", horizontal=True, vertical_alignment="center"):
            _what_is_in_view(visit)
        load_menu.show(visit)
    load_menu.drop_target()


def _what_is_in_view(visit: Visit) -> None:
    analysis = visit.analysis
    _file(visit)
    with st.container(key="subject", horizontal=True):
        if analysis.predictions.roles:  # typed counts have no columns
            _truth(visit)
            _score(visit)
    if _is_selectable(analysis):
        with st.container(key="rows_in_view", horizontal=True):
            _rows(analysis)
        with st.container(key="filters", horizontal=True):
            filters.show(analysis)


def _is_selectable(analysis: Analysis) -> bool:
    """Where the address names a column or a part that is not there, the frame says so."""
    try:
        _ = analysis.rows, analysis.choose_on
    except InputError:
        return False
    return True


def _in_view(analysis: Analysis) -> str:
    where = f" · where {in_words(analysis.conditions)}" if analysis.conditions else ""
    return parts.rows_in_words(analysis) + where


def _menu(name: str, label: str, *, is_guess: bool = False) -> DeltaGenerator:
    # A new label is a new menu, so a choice closes it.
    holder = st.container(key=f"line_{name}", width="content")
    menu = holder.popover(label + " (a guess)" * is_guess, type="tertiary", key=f"menu {label}")
    return menu.container(key=f"menu_{name}", width=320, gap="xsmall")


def _file(visit: Visit) -> None:
    predictions, is_example = visit.analysis.predictions, visit.address.kind == "example"
    copy = visit.access.copy if visit.is_owner else None
    with _menu("file", "Example " * is_example + literal((copy and copy.title) or predictions.name)):
        if is_example:
            say(f"{EXAMPLES[visit.address.id].title} ({EXAMPLES[visit.address.id].origin}).")
        elif copy:
            rename = partial(keeping.rename, copy.id)
            checked_field("Title of this work", copy.title, rename, max_chars=keeping.LONGEST_TITLE)
            say(f"{predictions.name}: {keeping.lifetime(copy)}.")
        st.caption("Examples")
        for name, example in EXAMPLES.items():
            st.page_link(PAGES[""].script, label=example.title, query_params={"example": name})


def _select(label: str, value: str, options: list[str], on_change: Callable[[str], None], **more: Any) -> None:
    controlled(st.selectbox, label, value, on_change, options=list(dict.fromkeys(options)), **more)


def _is_guess(analysis: Analysis, column: str) -> bool:
    """Whether only its values speak for this column's role."""
    return any(role.column == column and role.why == Reason.VALUES for role in analysis.predictions.roles)


def _has_guesses(visit: Visit) -> bool:
    """Sharing a view vouches for how it was read."""
    return not (visit.link or visit.is_guest)


def _truth(visit: Visit) -> None:
    analysis, predictions = visit.analysis, visit.analysis.predictions
    truth, chosen = predictions.choices.truth or "truth", analysis.positive_name
    names = list(predictions.labels or predictions.classes)
    noun, every = ("Label", "All labels") if predictions.labels else ("Positive class", "All classes")
    if predictions.labels:
        label = f"label {literal(chosen)}" if chosen else f"all {len(names):,} labels"
    else:
        label = literal(truth, 28) + (f" = {literal(chosen, 28)}" if chosen else f", {len(names):,} classes")
    is_guess = bool(chosen) and not analysis.settings.positive and predictions.is_positive_a_guess
    with _menu("truth", label, is_guess=_has_guesses(visit) and (is_guess or _is_guess(analysis, truth))):
        if visit.sources and not predictions.labels:
            columns = [truth, *predictions.table.columns]
            _select("Truth column", truth, columns, lambda name: loading.change_role(name, "truth", alone=True))
        _select(
            noun,
            chosen,
            names if len(names) == 2 and not predictions.labels else [_ALL, *names],
            lambda name: address.change({"positive": name}, analysis),
            format_func=lambda name: name or every,
        )
        if len(names) == 2 and not predictions.labels:
            _class_names(analysis)


def _class_names(analysis: Analysis) -> None:
    """So that a meeting hears of “fraud” and not of “1”."""
    called = dict(analysis.settings.called)
    sides = zip(("negative", "positive"), analysis.on_every_row.names, analysis.default_names, strict=True)
    for side, name, default in reversed(list(sides)):

        def rename(new: str, name: str = name) -> None:
            names = dict(address.current().settings.called) | {name: new.strip()}
            address.change({"called": tuple(pair for pair in names.items() if pair[1])})

        label = f"Call the {side} class"
        controlled(st.text_input, label, called.get(name, ""), rename, placeholder=default, max_chars=60)


def _score(visit: Visit) -> None:
    analysis, predictions = visit.analysis, visit.analysis.predictions
    models = [model.name for model in predictions.models]
    if predictions.labels and analysis.label is None and len(models) == 1:
        return
    score = analysis.on_every_row.score if analysis.has_threshold else None
    shown = score.source.column if score and len(models) == 1 else analysis.model.name
    columns = predictions.table.columns if visit.sources and not predictions.labels else ()
    options = [
        *(models if len(models) > 1 else [shown]),
        *(name for name in columns if name != predictions.choices.truth),
    ]

    def choose(name: str) -> None:
        if len(models) > 1 and name in models:
            address.change({"model": name}, analysis)
        else:
            loading.change_role(name, "scores" if analysis.has_scores else "predicted", alone=True)

    can_reverse = score is not None and score.form != "confidence"
    is_reversed = can_reverse and analysis.settings.reverse
    changes = ", reversed" * is_reversed + ", recalibrated" * bool(score and analysis.settings.recalibrate)
    with _menu(
        "score",
        f"by {literal(analysis.name_of(shown), 28)}{changes}",
        is_guess=_has_guesses(visit) and _is_guess(analysis, shown),
    ):
        _select("Score column" if analysis.has_scores else "Prediction", shown, options, choose)
        if can_reverse:
            controlled(
                st.checkbox,
                "Reverse it: a low score means positive",
                is_reversed,
                lambda is_on: address.change({"reverse": is_on}, analysis),
            )


def _rows(analysis: Analysis) -> None:
    predictions = analysis.predictions
    if predictions.split:
        with _menu("part", parts.rows_in_words(analysis, literal)):
            parts.show_choices(analysis)
    facts = [] if predictions.split else [parts.rows_in_words(analysis)]
    if predictions.weights is not None:
        facts.append(
            f"weighted by {predictions.choices.weight}" if predictions.choices.weight else "weighted for missing truths"
        )
    facts += [f"counted by {predictions.choices.count}"] if predictions.choices.count else []
    blanks = predictions.unlabelled.rows if predictions.unlabelled else 0
    are_allowed_for = analysis.settings.labelled_by in ("score", "class") and blanks == analysis.dropped
    with st.container(key="rows_used", width="content"):
        if facts or analysis.dropped:
            dropped = {"dropped": analysis.dropped, "are_allowed_for": are_allowed_for, "why": left_out(analysis)}
            st.html(render("rows_used", facts=facts, **dropped), width="content")
