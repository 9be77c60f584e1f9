"""The pages, and which of them the data and the visitor allow."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from cutline.analysis.group_columns import can_be_grouped
from cutline.topics.trend.timeline import has_trend

from . import address
from .intake.submissions import failure
from .visit import Visit


@dataclass(frozen=True)
class Page:
    script: str
    title: str
    applies: Callable[[Visit], bool] = lambda _: True
    otherwise: str = ""
    is_tab: Callable[[Visit], bool] = lambda _: True


def _two_class(visit: Visit) -> bool:
    return visit.analysis.positive is not None


def _is_one_question(visit: Visit) -> bool:
    return _two_class(visit) or not visit.analysis.predictions.labels


def _has_groups(visit: Visit) -> bool:
    return _is_one_question(visit) and bool(can_be_grouped(visit.analysis.predictions) or visit.address.base.spots)


def _has_own_files(visit: Visit) -> bool:
    """On someone else's data too, a visitor can be loading a file of their own."""
    return visit.is_owner or failure() is not None


_NEEDS_SCORES = "This page needs a positive class and a score for each case."
PAGES = {
    "": Page("pages/dashboard.py", "Threshold"),
    "decide": Page("pages/decide.py", "Decide", lambda visit: visit.analysis.has_threshold, _NEEDS_SCORES),
    "check": Page(
        "pages/check.py",
        "Check",
        lambda visit: visit.analysis.has_threshold and not visit.is_guest,
        "This page needs a positive class and a score for each case, in your own data or a shared link.",
        is_tab=lambda visit: bool(
            visit.analysis.decided
            or (visit.link and visit.link.snapshot.history)
            or st.session_state["page"] == "check"
        ),
    ),
    "models": Page(
        "pages/models.py",
        "Models",
        lambda visit: _two_class(visit) and len(visit.analysis.predictions.models) > 1,
        "This page needs a positive class and two or more models.",
    ),
    "groups": Page(
        "pages/groups.py",
        "Groups",
        _has_groups,
        "This page needs a column to group the rows by, and among many labels, one label.",
    ),
    "trend": Page(
        "pages/trend.py",
        "Trend",
        lambda visit: has_trend(visit.analysis),
        "This page needs a positive class and a date column, which is chosen on the Data page.",
    ),
    "calibration": Page(
        "pages/calibration.py", "Calibration", lambda visit: visit.analysis.has_threshold, _NEEDS_SCORES
    ),
    "rows": Page(
        "pages/rows.py",
        "Rows",
        lambda visit: visit.shows_rows and _is_one_question(visit) and bool(visit.analysis.predictions.roles),
        "A file's rows are shown to its owner and in links made with them; among many labels, for one at a time.",
    ),
    "data": Page("pages/data.py", "Data", _has_own_files, "Only its owner can change this data."),
    "present": Page("pages/present.py", "Present", is_tab=lambda _: False),
    "work": Page("pages/work.py", "My work", is_tab=lambda _: False),
}


def streamlit_pages() -> list[st.Page]:
    """Made once for each tab, as Streamlit looks for every script on disk, and marks the page that it runs."""
    if "pages" not in st.session_state:
        st.session_state["pages"] = [
            st.Page(page.script, title=page.title, url_path=path or None, default=not path)
            for path, page in PAGES.items()
        ]
    return list(st.session_state["pages"])


def switch(path: str, query: dict[str, str]) -> None:
    address.trust_the_browser()
    st.switch_page(PAGES[path].script, query_params=query)
