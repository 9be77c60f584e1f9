"""Download buttons. `fetching.py` answers them."""

from collections.abc import Callable
from typing import IO, Literal

import polars as pl
import streamlit as st

from cutline.components.reports.tables import ROW_FORMATS
from cutline.components.shell import address
from cutline.components.shell.buttons import button
from cutline.components.shell.rights.visitor import current_visitor
from cutline.store.database import new_id

from .fetching import DOWNLOAD_PATH, OFFERS, Offer

Width = Literal["content", "stretch"]

_OFFERS_PER_TAB = 40  # a few runs' worth, as a click can come from a button that a run has just replaced


def download(
    label: str,
    file_name: str,
    make: Callable[[], bytes],
    *,
    needs_rows: bool = False,
    is_primary: bool = False,
    width: Width = "content",
) -> None:
    url = _offer(file_name, lambda file: file.write(make()), needs_rows)
    button(label, url=url, file_name=file_name, is_primary=is_primary, width=width)


def row_downloads(make: Callable[[bool], pl.DataFrame], rows: int) -> None:
    """A button for each format that can hold so many rows. `make` is told whether to keep the cells as written."""
    for ending, row_format in ROW_FORMATS.items():

        def write(file: IO[bytes], ending: str = ending) -> None:
            ROW_FORMATS[ending].write(make(not ROW_FORMATS[ending].has_types), file)

        if row_format.holds(rows):
            url = _offer(f"rows.{ending}", write, needs_rows=True)
            button(f"Rows as {row_format.label}", url=url, file_name=f"rows.{ending}")


def _offer(file_name: str, write: Callable[[IO[bytes]], object], needs_rows: bool) -> str:
    here, token = address.current(), new_id()
    offer = Offer(current_visitor(), here.kind, here.id, needs_rows, file_name, write)
    OFFERS[token] = offer
    st.session_state["offers"] = [*st.session_state.get("offers", ()), offer][-_OFFERS_PER_TAB:]
    return f"{address.site()}/{DOWNLOAD_PATH}/{token}"
