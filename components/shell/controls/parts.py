"""How many rows are in view, and which part of a split a threshold is chosen on and which is reported."""

from collections.abc import Callable

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.population import Parts, parts_reported
from cutline.analysis.settings import DEFAULTS
from cutline.components.formatting import amount_text, counted
from cutline.components.shell import address
from cutline.components.shell.messages import say

from .widgets import controlled


def rows_in_words(analysis: Analysis, written: Callable[[str], str] = str) -> str:
    """As in "test rows: 1,204 of 4,000". `written` is applied to the parts' names, which can be the user's text."""
    noun, in_view, total = _size(analysis)
    if analysis.report_on:
        part = written(analysis.part_words(analysis.report_on))
        words = f"{part} {noun}s: {amount_text(in_view)} of {amount_text(total)}"
    elif analysis.conditions:
        words = f"{amount_text(in_view)} of {counted(total, noun)}"
    else:
        words = "all parts: " * bool(analysis.predictions.split) + counted(total, noun)
    words += analysis.of_clusters
    if analysis.choose_on == analysis.report_on:
        return words
    return f"{words} · goals chosen on {written(analysis.part_words(analysis.choose_on))}"


def _size(analysis: Analysis) -> tuple[str, float, float]:
    """A row of counts stands for several cases."""
    counts = analysis.predictions.counts
    if counts is None or analysis.predictions.labels:
        return "row", analysis.rows, analysis.all_rows
    scored = analysis.dataset.scored(analysis.model)
    chosen = analysis.dataset.in_view(analysis.settings.where, analysis.report_on)
    return "case", counts[scored if chosen is None else scored & chosen].sum(), counts[scored].sum()


def show_choices(analysis: Analysis) -> None:
    split = analysis.predictions.split
    assert split is not None
    single = [(name,) for name in split.parts.names]

    def words(parts: Parts) -> str:
        role = analysis.part_words(parts)
        is_plain = len(parts) != 1 or role.startswith(("“", parts[0].casefold()))
        return " and ".join(parts) + ("" if is_plain else f" ({role})") if parts else "All rows, training included"

    def report_on(parts: Parts) -> None:
        if parts:
            address.change({"report_on": parts[0] if len(parts) == 1 else "", "all_parts": False})
        else:
            address.change({"report_on": "", "choose_on": "", "all_parts": True})

    options = list(dict.fromkeys([*single, parts_reported(split, DEFAULTS), analysis.report_on, ()]))
    controlled(st.selectbox, "Report on", analysis.report_on, report_on, options=options, format_func=words)
    controlled(
        st.selectbox,
        "Choose a goal's threshold on",
        analysis.choose_on,
        lambda parts: address.change({"choose_on": parts[0] if len(parts) == 1 else ""}),
        options=list(dict.fromkeys([*single, analysis.choose_on])),
        format_func=words,
    )
    say(f"The parts come from the column “{split.column}”. A model looks better than it is on its training rows.")
