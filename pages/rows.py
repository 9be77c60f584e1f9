"""The rows behind a number."""

import streamlit as st

from cutline.components.markup import render
from cutline.components.reports.tables import ROW_FORMATS
from cutline.components.shell import address
from cutline.components.shell.controls import row_controls
from cutline.components.shell.export.downloads import row_downloads
from cutline.components.shell.frame import begin
from cutline.components.shell.tables import rows_html, show_actions
from cutline.topics.rows.listing import Listing
from cutline.topics.rows.words import headline, sameness

ROWS_PER_PAGE = 100

visit = begin()
controls = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="row_controls")
with st.container(key="working"), st.spinner("Finding the rows…", show_time=True):
    listing = Listing(visit.analysis, tuple(st.session_state.get("further_columns", ())))
    count, same = listing.count, sameness(listing)

with controls:
    row_controls.show(listing)
    with st.popover("Download these rows", icon=":material/download:", disabled=not count):
        with st.container(horizontal=True):
            row_downloads(lambda as_written: listing.table(listing.first(count), as_written=as_written), count)
        st.caption(" ".join(row_format.note for row_format in ROW_FORMATS.values()), width=400)
st.html(render("rows", headline=headline(listing), sameness=same))

table, footer = st.container(), st.container(horizontal=True, horizontal_alignment="distribute")
if count:
    settings = listing.settings
    place = f"page of {(settings.cell, settings.changed, settings.search, settings.sort, count)}"
    page = footer.pagination(-(-count // ROWS_PER_PAGE), key=place, width="stretch") if count > ROWS_PER_PAGE else 1
    places = listing.first(page * ROWS_PER_PAGE)[(page - 1) * ROWS_PER_PAGE :]
    shown = listing.table(places, listing.headings, as_written=True)
    with table:
        html = rows_html(shown, "The rows", sortable=True, sort=listing.sort)
        show_actions(html, "rows", lambda column, direction: address.change({"sort": direction + column}))
    if listing.beyond:
        label = f"{len(listing.beyond):,} more in the download. Show and search these too:"
        footer.multiselect(label, listing.beyond, key="further_columns", max_selections=50, select_all=False, width=420)
