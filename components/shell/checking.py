"""Apply the decision in view to a newer file, or a decision file to the data in view."""

from dataclasses import replace

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.decision_file import MOST_BYTES, SavedDecision, is_decision, parse_decision, read_decision
from cutline.analysis.options import Origin
from cutline.analysis.saved_decision import applied, choices_for, decision_of, settings_of
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.topics.check.changes import chosen_again

from ..formatting import exact_text
from . import address, keeping, loading
from .address import Address
from .messages import in_page_words, notice, say
from .navigation import switch
from .role_changes import opening_only
from .visit import Visit


def show(visit: Visit) -> None:
    analysis = visit.analysis
    words, problem = st.container(), st.container()
    with words:
        if not analysis.decided:
            if analysis.settings.decision:
                made_for = parse_decision(analysis.settings.decision).policy
                notice(
                    f"The decision flags “{made_for.positive}” by {made_for.model or made_for.score}. The class, score "
                    "or recalibration in view differs: change it back to see then and now."
                )
            policy = (
                "each group's threshold"
                if analysis.settings.per_group
                else f"threshold {exact_text(analysis.threshold)}"
            )
            say(
                f"Does the decision still hold? Give a newer file with the same columns, and Cutline applies {policy} "
                "to it, with no tuning, and sets its results beside these."
            )
        elif analysis.goal and analysis.best.threshold is not None:
            st.button("Choose again on this data", on_click=_choose_again)
    loading.uploader("Newer predictions, or a decision file to apply to these", _take, width=520)
    if sources := st.session_state.get("to check"):
        with problem:
            try:
                with st.spinner("Reading…", show_time=True):
                    there = _checked(visit, sources)
            except InputError as error:
                there = None
                names = " + ".join(source.short_name for source in sources)
                notice(f"{names} was not loaded. {in_page_words(error)}")
                if isinstance(error, AmbiguousError) and error.field == "no_truth":
                    _ask_about_truths(sources, tuple(filter(None, error.candidates)))
            del st.session_state["to check"]
        if there:
            switch("check", there.query)


def _ask_about_truths(sources: tuple[Source, ...], values: tuple[str, ...]) -> None:
    with st.container(horizontal=True):
        st.button("Their truth is not known", on_click=_take, args=(sources, values), type="primary")
        st.button("Count them as negative", on_click=_take, args=(sources, ()))


def _take(sources: tuple[Source, ...], no_truth: tuple[str, ...] | None = None) -> None:
    st.session_state["to check"], st.session_state["no truth"] = sources, no_truth


def _choose_again() -> None:
    if visit := loading.visit_in_view():
        address.change(chosen_again(visit.analysis))
        st.session_state["wanted_page"] = "decide"


def _checked(visit: Visit, sources: tuple[Source, ...]) -> Address:
    decisions = [source for source in sources if is_decision(source.start(200))]
    files = [source for source in sources if source not in decisions]
    saved = _saved(visit.analysis, decisions)
    if not (files or visit.sources):
        raise InputError("Give the decision together with the predictions to apply it to.")
    origin = Origin(files or visit.sources)
    given = Choices() if files else opening_only(visit.choices)
    given = replace(given, no_truth=st.session_state.get("no truth"))
    settings = settings_of(saved)
    predictions = origin.read(choices_for(saved, origin.columns(given), given), settings)
    analysis = applied(saved, Dataset(predictions), settings)
    analysis.require_rows()
    replacing = visit.address.id if visit.stored and not files else None
    return Address(
        "data", keeping.keep(predictions, origin.sources, origin.choices, replacing=replacing), analysis.settings
    )


def _saved(analysis: Analysis, decisions: list[Source]) -> SavedDecision:
    """A third month is set beside the month of the decision, as the second was."""
    if len(decisions) > 1:
        raise InputError("Give one decision at a time.")
    if decisions:
        return read_decision(decisions[0].start(4 * MOST_BYTES))
    return analysis.decided or decision_of(analysis)
