"""The live panel in someone else's Streamlit app, which has none of Cutline's routes or configuration."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain, count
from typing import Any

import msgspec
import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitDuplicateElementKey
from streamlit.runtime.scriptrunner_utils import script_run_context

from cutline.analysis.analysis import Analysis

from ..live.panel import encode
from ..live.script import bundle, plotly_path
from ..markup import scoped_stylesheet
from .hosted import Hosted


def panel(analysis: Analysis, key: str | None = None) -> float | None:
    place, name = _place(key)
    hosted = _as_left(analysis, name)
    shown = hosted.panel
    cursor = hosted.cursor(shown) | {"plotly": _plotly_url()}
    with place:
        data = encode({"payload": msgspec.Raw(shown.payload), "cursor": cursor})
        _component()(data=data, key=f"{name}-panel", on_changes_change=lambda: None)  # declares the state
    if shown.track is None:
        return math.nan
    has_several = hosted.analysis.positive is not None and hosted.analysis.policy.group_cuts
    return None if has_several else shown.track.resting_at(hosted.analysis)


def _place(key: str | None) -> tuple[DeltaGenerator, str]:
    """Panels without a key are numbered in the order of the run. A fragment that runs alone keeps its numbers."""
    if key is not None:
        name = f"cutline-named-{key.encode().hex()}"  # a component's key cannot hold every character
        return st.container(key=name), name
    fragment, runs_alone = _running_fragment()
    fragments: dict[int, str | None] = st.session_state.setdefault("cutline-fragments", {})
    own = sorted(number for number, its in fragments.items() if its == fragment)
    for number in chain(own, count(len(fragments) if runs_alone else 0)):
        with suppress(StreamlitDuplicateElementKey):
            place = st.container(key=f"cutline-{number}")
            fragments[number] = fragment
            return place, f"cutline-{number}"
    raise AssertionError


def _running_fragment() -> tuple[str | None, bool]:
    """The id of the fragment that is being drawn, and whether this run leaves the rest of the page as it is."""
    context = script_run_context.get_script_run_ctx()
    if context is None:
        return None, False
    if hasattr(context, "current_fragment_id"):  # older releases; Streamlit has no public name for it
        return context.current_fragment_id, bool(context.fragment_ids_this_run)
    return script_run_context.ThreadState.get().fragment_id, bool(context.fragment_ids_this_run)


def _as_left(analysis: Analysis, name: str) -> Hosted:
    """A script may evaluate afresh on each run. Its changes of a setting apply, and then the hand's latest."""
    results, given = Hosted(analysis).panel.id, analysis.settings
    earlier_results, earlier_given, left, confirmed = st.session_state.get(f"{name}-state", (None, None, None, 0))
    if results == earlier_results:
        analysis = replace(analysis, settings=left.updated(given.spelled(earlier_given)))
    hosted = Hosted(analysis, confirmed)
    changes = st.session_state.get(f"{name}-panel", {}).get("changes")
    if changes and changes.get("sent", 0) > confirmed:
        hosted = hosted.after(changes)
    st.session_state[f"{name}-state"] = (results, given, hosted.analysis.settings, hosted.confirmed)
    return hosted


@cache
def _component() -> Callable[..., Any]:
    script, styles = bundle("streamlit-embedded.js"), scoped_stylesheet()
    return st.components.v2.component("cutline_embedded", js=script, css=styles, isolate_styles=False)


def _plotly_url() -> str:
    """Streamlit serves the folder of a declared component, which needs no route of ours."""
    folder = declare_component("plotly", path=plotly_path().parent)
    return f"./component/{folder.name}/{plotly_path().name}"
