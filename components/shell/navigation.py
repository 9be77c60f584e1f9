"""The pages, and which of them the data and the visitor allow."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from . import address
from .visit import Visit


@dataclass(frozen=True)
class Page:
    script: str
    title: str
    applies: Callable[[Visit], bool] = lambda _: True
    otherwise: str = ""
    is_tab: bool = True


def _two_class(visit: Visit) -> bool:
    return visit.analysis.positive is not None


_NEEDS_SCORES = "This page needs a positive class and a score for each case."
PAGES = {
    "": Page("pages/dashboard.py", "Threshold"),
    "decide": Page("pages/decide.py", "Decide", lambda visit: visit.analysis.has_threshold, _NEEDS_SCORES),
    "models": Page(
        "pages/models.py",
        "Models",
        lambda visit: _two_class(visit) and len(visit.analysis.predictions.models) > 1,
        "This page needs a positive class and two or more models.",
    ),
    "groups": Page(
        "pages/groups.py",
        "Groups",
        lambda visit: _two_class(visit) and bool(visit.analysis.predictions.groups),
        "This page needs a positive class and a group column, which is chosen on the Data page.",
    ),
    "calibration": Page(
        "pages/calibration.py", "Calibration", lambda visit: visit.analysis.has_threshold, _NEEDS_SCORES
    ),
    "rows": Page(
        "pages/rows.py", "Rows", lambda visit: visit.shows_rows, "The author of this link did not share its rows."
    ),
    "data": Page("pages/data.py", "Data", lambda visit: visit.link is None, "A shared link's data cannot be changed."),
    "present": Page("pages/present.py", "Present", is_tab=False),
    "manage": Page("pages/manage.py", "Manage a link", is_tab=False),
}


def streamlit_pages() -> list[st.Page]:
    return [
        st.Page(page.script, title=page.title, url_path=path or None, default=not path) for path, page in PAGES.items()
    ]


def switch(path: str, query: dict[str, str]) -> None:
    address.trust_the_browser()
    st.switch_page(PAGES[path].script, query_params=query)
