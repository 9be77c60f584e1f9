"""The filter's part of the line: a chip for each column that is filtered on, and the form behind it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.conditions import Condition, filter_columns, in_words
from cutline.analysis.filter_options import Span, Values, options_for
from cutline.components.shell import address
from cutline.components.shell.messages import literal
from cutline.metrics import InputError

from .typed_numbers import number_text, read_number
from .widgets import refuse_beside

_NEW = "new filter"
_MOST_PILLS = 12
_WIDTH = 420
_FIRST_DAY, _LAST_DAY = date(1900, 1, 1), date(2199, 12, 31)
_ENDS = {">=": "At least", ">": "Over", "<=": "At most", "<": "Under"}
_DATE_ENDS = {">=": "From", ">": "After", "<=": "Up to", "<": "Before"}
Reader = Callable[[], list[Condition]]  # what a form's fields hold, once it is submitted


def show(analysis: Analysis) -> None:
    # A chip keeps its place when another goes or is edited, or it would be on screen twice until the run ends.
    filtered = dict.fromkeys(condition.column for condition in analysis.conditions)
    st.session_state["chips"] = chips = st.session_state.get("chips", {}) | filtered if filtered else {}
    for place, column in enumerate(chips):
        if column not in filtered:
            st.empty()
            continue
        words = in_words(condition for condition in analysis.conditions if condition.column == column)
        with st.container(key=f"chip_{place}", horizontal=True, width="content", gap=None, wrap=False):
            menu = st.popover(literal(words, 60), type="tertiary", key=f"filter {column}", on_change="rerun")
            st.button(
                f"Remove the filter on {literal(column)}",
                key=f"remove filter {column}",
                on_click=_apply,
                args=(analysis, column, []),
                icon=":material/close:",
                type="tertiary",
            )
        if menu.open:
            with menu:
                _form(analysis, column, f"filter {column}")
    if columns := filter_columns(analysis.predictions):
        with st.container(key="add_filter", width="content"):
            menu = st.popover("Filter", icon=":material/add:", type="tertiary", key=_NEW, on_change=_start_afresh)
        with menu, st.container(width=_WIDTH):
            chosen = st.selectbox("Column", columns, None, key="filter column", placeholder="Choose a column")
            if chosen is not None and menu.open:
                _form(analysis, chosen, _NEW)


def _start_afresh() -> None:
    if not st.session_state.get(_NEW):
        st.session_state["filter column"] = None


def _form(analysis: Analysis, column: str, menu: str) -> None:
    before = [condition for condition in analysis.conditions if condition.column == column]
    key = f"{menu}: {column} {[str(condition) for condition in before]}"
    try:
        options = options_for(analysis.predictions, column)
    except InputError as error:
        refuse_beside(str(error))
        return
    if isinstance(options, Span) and any(condition.sign not in _ENDS for condition in before):
        options = Values((), is_complete=False)

    def submit() -> None:
        try:
            _apply(analysis, column, read())
        except InputError as error:
            st.session_state["filter refusal"] = str(error)
        except KeyError:  # the page has changed meanwhile
            return
        else:
            st.session_state.update({menu: False, "filter column": None})

    with st.form(key, border=False, width=_WIDTH):
        # The button is beside the fields, as a list or a calendar would cover it below them.
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            with st.container(gap="xsmall"):
                if isinstance(options, Span):
                    read = _range_fields(column, options, before, key)
                else:
                    read = _value_fields(column, options, before, key)
            st.form_submit_button("Apply", on_click=submit, type="primary")
        if refusal := st.session_state.pop("filter refusal", ""):
            refuse_beside(refusal)


def _value_fields(column: str, options: Values, before: list[Condition], key: str) -> Reader:
    sign = "!=" if before and all(condition.sign == "!=" for condition in before) else "="
    chosen = [condition.value for condition in before if condition.sign == sign]
    names = list(dict.fromkeys([*options.names, *chosen]))
    signs = {"=": "Keep only", "!=": "Leave out"}
    st.segmented_control(
        "Keep or leave out",
        list(signs),
        default=sign,
        format_func=signs.__getitem__,
        key=f"{key} sign",
        required=True,
        label_visibility="collapsed",
    )
    if options.is_complete and len(names) <= _MOST_PILLS:
        st.pills(
            "Values",
            names,
            selection_mode="multi",
            default=chosen,
            format_func=lambda name: literal(name) if name else "missing",
            key=f"{key} values",
            label_visibility="collapsed",
        )
    else:
        st.multiselect(
            "Values",
            names,
            chosen,
            lambda name: name or "(missing)",
            f"{key} values",
            placeholder="Choose or type values",
            accept_new_options=not options.is_complete,
            label_visibility="collapsed",
            select_all=False,
        )
    state = st.session_state
    return lambda: [Condition(column, state[f"{key} sign"], value) for value in state[f"{key} values"]]


def _range_fields(column: str, span: Span, before: list[Condition], key: str) -> Reader:
    """An end that came in as strict, as a weak spot's can, stays so."""
    given = {condition.sign: condition.value for condition in before}
    signs = (">" if ">" in given else ">=", "<" if "<" in given else "<=")
    with st.container(horizontal=True, gap="xsmall"):
        for sign, end in zip(signs, (span.lowest, span.highest), strict=True):
            if span.is_dates:
                day = date.fromisoformat(given[sign]) if sign in given else end
                # The widget would drop a day that is past its limits, which are ten years away unless they are given.
                limits = {
                    "min_value": min(day, span.lowest, _FIRST_DAY),
                    "max_value": max(day, span.highest, _LAST_DAY),
                }
                st.date_input(_DATE_ENDS[sign], day, key=f"{key} {sign}", format="YYYY-MM-DD", **limits)
            else:
                text = _as_typed(given.get(sign, ""))
                st.text_input(_ENDS[sign], text, key=f"{key} {sign}", placeholder=f"{end:.7g}", autocomplete="off")

    def read() -> list[Condition]:
        ends = {sign: st.session_state[f"{key} {sign}"] for sign in signs}
        if span.is_dates:
            unmoved = {">=": span.lowest, "<=": span.highest}
            return [Condition(column, sign, str(day)) for sign, day in ends.items() if day != unmoved.get(sign)]
        return [Condition(column, sign, _exact(text.strip())) for sign, text in ends.items() if text.strip()]

    return read


def _as_typed(value: str) -> str:
    return number_text(float(value)) if value.replace(".", "", 1).lstrip("-").isdecimal() and "." in value else value


def _exact(text: str) -> str:
    """Whole numbers stay as typed, as an id can be too long for a float."""
    return text if text.isdecimal() else repr(read_number(text, percent="%" in text)).removesuffix(".0")


def _apply(analysis: Analysis, column: str, conditions: list[Condition]) -> None:
    others = [condition for condition in analysis.conditions if condition.column != column]
    where = tuple(str(condition) for condition in (*others, *conditions))
    _ = replace(analysis, settings=analysis.settings.updated({"where": where})).rows  # refuses what it cannot read
    address.change({"where": where, "group_page": 1}, analysis)
