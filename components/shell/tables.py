"""Tables of a user's own values, drawn from templates so that they stay text and keep every digit."""

from collections.abc import Callable

import polars as pl
import streamlit as st

from cutline.analysis.cell_text import as_text

from ..markup import render
from .panels import component

_LONGEST_CELL = 20_000  # characters; a hundred cells of any length could not all be sent
_NUMBER_OR_NOTHING = r"^[\s(+−\-\p{Sc}]*(\d[\d.,\s]*([eE][+-]?\d+)?)?[\s)%\p{Sc}]*$"


def show_actions(html: str, key: str, on_action: Callable[[str, str], None]) -> None:
    """HTML whose buttons and lists have a data-action. `on_action` gets that name, and the control's value."""

    def report() -> None:
        action = st.session_state.get(key, {}).get("action")  # absent, if the page has changed meanwhile
        if isinstance(action, dict):
            st.session_state["actions"] = st.session_state.get("actions", 0) + 1
            on_action(str(action.get("name")), str(action.get("value")))

    component("actions")(
        data={"html": html, "answer": st.session_state.get("actions")}, key=key, on_action_change=report
    )


def rows_html(table: pl.DataFrame, label: str, *, sortable: bool = False, sort: tuple[str, bool] | None = None) -> str:
    # st.dataframe would round scores to four places, cut long text, and sort one page only.
    texts = pl.DataFrame([as_text(cells).fill_null("") for cells in table])
    kinds = [_kind(cells, text) for cells, text in zip(table, texts, strict=True)]
    values = {"label": label, "names": table.columns, "kinds": kinds, "rows": texts.rows(), "longest": _LONGEST_CELL}
    return str(render("table", sortable=sortable, sort=sort, **values))


def _kind(cells: pl.Series, texts: pl.Series) -> str:
    if cells.dtype.is_numeric() or texts.str.contains(_NUMBER_OR_NOTHING).all():
        return "is-number"
    return "is-long" if (texts.str.len_chars() > 40).any() else "is-short"
