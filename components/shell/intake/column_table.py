"""The Data page's table: each column with a few of its values, its role, and why."""

from typing import NamedTuple

import polars as pl
import streamlit as st

from cutline.analysis.cell_text import as_text
from cutline.components.markup import render
from cutline.components.shell.tables import show_actions
from cutline.predictions.schema import ROLES

from . import loading
from .reading import Why
from .role_changes import NO_ROLE

_COLUMNS_PER_PAGE = 40
_VALUES_SHOWN = 4


class Entry(NamedTuple):
    name: str
    values: list[str]
    role: str  # a key of ROLES, or NO_ROLE
    why: Why | None


def _few_values(preview: pl.DataFrame, name: str) -> list[str]:
    if name not in preview.columns:
        return []
    texts = as_text(preview[name].head(200)).drop_nulls()
    return texts.filter(texts != "").unique(maintain_order=True).head(_VALUES_SHOWN).to_list()


def show(columns: tuple[str, ...], preview: pl.DataFrame, roles: dict[str, str], reasons: dict[str, Why]) -> None:
    """With no preview there is no file to read again, so the roles are only shown."""
    names, finder, table = list(columns), st.container(horizontal=True, key="column_finder"), st.container()
    if len(names) > _COLUMNS_PER_PAGE:
        with finder:
            names = _page_of(names, roles)
    shown = [Entry(name, _few_values(preview, name), roles.get(name, NO_ROLE), reasons.get(name)) for name in names]
    html = render("columns", entries=shown, roles=ROLES, can_change=bool(preview.columns), is_read=bool(reasons))
    with table:
        show_actions(str(html), "columns", _change_role)


def _page_of(names: list[str], roles: dict[str, str]) -> list[str]:
    """In a wide file, the columns with a role come first."""
    wanted = st.text_input("Find a column", type="search", placeholder="Find a column", label_visibility="collapsed")
    places = {name: place for place, name in enumerate(roles)}
    names = [name for name in names if wanted.strip().casefold() in name.casefold()]
    names.sort(key=lambda name: places.get(name, len(places)))
    page = st.pagination(
        max(1, -(-len(names) // _COLUMNS_PER_PAGE)), key=f"columns with {wanted} {len(names)}", width="stretch"
    )
    return names[(page - 1) * _COLUMNS_PER_PAGE : page * _COLUMNS_PER_PAGE]


def _change_role(column: str, role: str) -> None:
    if role in ROLES or role == NO_ROLE:
        loading.change_role(column, role, of_pending=True)
