"""Rows of a user's file, shown as text with every digit."""

import polars as pl
import streamlit as st

from ..markup import render


def show_table(table: pl.DataFrame, label: str) -> None:
    # st.dataframe would round scores to four places, so that rows on either side of a threshold look the same.
    cells = table.select(pl.selectors.by_dtype(pl.Float32).cast(pl.String)).to_dict(as_series=False)
    columns = table.to_dict(as_series=False) | cells
    st.html(render("table", label=label, names=list(columns), rows=zip(*columns.values(), strict=True)))
