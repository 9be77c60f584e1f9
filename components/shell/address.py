"""The address is the state: which data, and every setting that is not the default."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.analysis.switching import switched
from cutline.metrics import InputError

from .messages import tell_next_run


@dataclass(frozen=True)
class Address:
    kind: str  # "example", "data" for a working copy, or "link"
    id: str
    settings: Settings = DEFAULTS
    base: Settings = DEFAULTS  # what a shared link holds, which the address need not repeat

    @property
    def query(self) -> dict[str, str]:
        return {self.kind: self.id, **self.settings.spelled(self.base)}

    def changed(self, changes: Mapping[str, Any], analysis: Analysis | None = None) -> "Address":
        """A change of model, class or direction needs the analysis."""
        if analysis is None:
            return replace(self, settings=self.settings.updated(changes))
        return replace(self, settings=switched(replace(analysis, settings=self.settings), changes))


def current() -> Address:
    address: Address = st.session_state["address"]
    return address


def remember(address: Address) -> None:
    st.session_state["address"] = address


def go(address: Address) -> None:
    remember(address)
    if (before := st.query_params.to_dict()) != address.query:
        st.session_state.setdefault("outdated", []).append(before)
        st.query_params.from_dict(address.query)


def asked_for() -> dict[str, str]:
    """The address bar's query. A run that overtakes a change still carries the old one, and must not undo it."""
    if st.query_params.to_dict() in st.session_state.get("outdated", ()):
        go(current())
    return st.query_params.to_dict()


def trust_the_browser() -> None:
    """Once the browser has been told, an earlier address means that the user went back."""
    st.session_state.pop("outdated", None)


def change(changes: Mapping[str, Any], analysis: Analysis | None = None) -> None:
    """For callbacks. It starts from the last run's settings, as the browser's address can lag behind a quick hand."""
    try:
        change_or_refuse(changes, analysis)
    except InputError as error:
        tell_next_run(str(error))


def change_or_refuse(changes: Mapping[str, Any], analysis: Analysis | None = None) -> None:
    """As `change`, but raises InputError, for a field that shows the reason itself."""
    go(current().changed(changes, analysis))


def site() -> str:
    """The dashboard's own address as this browser sees it, with any proxy's prefix."""
    url, page = (st.context.url or "").rstrip("/"), st.session_state["page"]
    return url.removesuffix(f"/{page}") if page else url
