"""The line under the header: which data this is, its main columns, and the way to load more."""

from datetime import date

import streamlit as st

from cutline.analysis.core import Analysis
from cutline.predictions.sources import Source
from cutline.store.datasets import EXPIRY_DAYS

from ..formatting import counted
from ..markup import render
from ..reports.summary import left_out
from . import address, loading
from .address import Address
from .examples import EXAMPLES
from .loading import Files
from .navigation import switch
from .visit import Visit
from .widgets import controlled

_ALL_CLASSES = ""
_NOT_KEPT = "Only the columns in use were kept. Load the file again to choose another."


def show(visit: Visit) -> None:
    if visit.link:
        _source(visit)
        return
    with st.container(key="data_bar", horizontal=True, vertical_alignment="center"):
        _source(visit)
        _columns(visit)
        _positive_class(visit.analysis)
        loading.uploader("Your predictions", _load_new, label_visibility="collapsed", width=275)
        chosen = st.menu_button(
            "Examples", list(EXAMPLES), format_func=lambda name: EXAMPLES[name].title, type="tertiary"
        )
    if chosen:
        switch("", Address("example", chosen).query)


def _load_new(sources: tuple[Source, ...]) -> None:
    loading.load(Files(sources))


def _source(visit: Visit) -> None:
    analysis, predictions = visit.analysis, visit.analysis.predictions
    facts = [counted(analysis.rows, "row")]
    facts += [f"weighted by {predictions.choices.weight}"] if predictions.weights is not None else []
    facts += [f"counted by {predictions.choices.count}"] if predictions.choices.count else []
    if visit.link:
        facts = [predictions.name, *facts, f"shared on {date.fromtimestamp(visit.link.created)}"]
    elif visit.stored:
        facts.append(f"kept {EXPIRY_DAYS} days from the last visit")
    html = render(
        "source",
        link=visit.link,
        name=predictions.name,
        example=None if visit.stored else EXAMPLES[visit.address.id],
        facts=facts,
        dropped=analysis.dropped,
        why=" ".join(left_out(analysis)),
    )
    st.html(html)


def _columns(visit: Visit) -> None:
    analysis, predictions = visit.analysis, visit.analysis.predictions
    files = loading.files_of(visit.address)
    found = files and loading.survey_of(files, predictions.choices.sheet)
    columns = found.columns if found else ()
    truth, models = predictions.choices.truth or "typed counts", [model.name for model in predictions.models]
    score = analysis.model.name
    if len(models) == 1 and analysis.has_threshold and analysis.two_class.score:
        score = analysis.two_class.score.source.column

    def choose_score(name: str) -> None:
        if len(models) > 1 and name in models:
            address.change({"model": name}, analysis)
        elif files:
            loading.reread(files, {"scores": (name,), "is_confidence": None})

    def choose_truth(name: str) -> None:
        if files:
            loading.reread(files, {"truth": name})

    scores = [*(models if len(models) > 1 else [score]), *(column for column in columns if column != truth)]
    for label, value, options, choose in (
        ("Truth column", truth, [truth, *columns], choose_truth),
        ("Score column" if analysis.has_scores else "Prediction", score, scores, choose_score),
    ):
        is_guess = any(role.guessed for role in predictions.roles if role.column == value)
        options = list(dict.fromkeys(options))
        controlled(
            st.selectbox,
            label + " (a guess)" * is_guess,
            value,
            choose,
            key=label,
            options=options,
            help=_NOT_KEPT if files is None and len(options) == 1 else None,
            width=165,
        )


def _positive_class(analysis: Analysis) -> None:
    predictions, classes = analysis.predictions, analysis.predictions.classes
    is_guess = not analysis.settings.positive and predictions.positive_reason.startswith("A guess")
    controlled(
        st.selectbox,
        "Positive class" + " (a guess)" * is_guess,
        _ALL_CLASSES if analysis.positive is None else classes[analysis.positive],
        lambda name: address.change({"positive": name}, analysis),
        options=classes if len(classes) == 2 else (_ALL_CLASSES, *classes),
        format_func=lambda name: name or "All classes",
        key="Positive class",
        width=165,
    )
