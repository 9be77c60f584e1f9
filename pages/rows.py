"""The rows behind a number."""

import streamlit as st

from cutline.analysis.rows import Outcomes
from cutline.components.formatting import counted, exact_text
from cutline.components.reports.tables import csv_of
from cutline.components.shell.cell_picker import pick_cell
from cutline.components.shell.exporting import download
from cutline.components.shell.frame import begin
from cutline.components.shell.messages import say
from cutline.components.shell.tables import show_table

ROWS_PER_PAGE = 100

visit = begin()
analysis = visit.analysis
truth, predicted = pick_cell(analysis)
with st.spinner("Finding the rows…", show_time=True):
    outcomes = Outcomes(analysis)
    cell = outcomes.in_cell(truth, predicted)
    count = int(cell.sum())

score = analysis.two_class.score if analysis.has_threshold else None
rule = f" at threshold {exact_text(analysis.threshold)}" if score else ""
rule += f", where the score is {score.label}" if score and outcomes.source else ""
order = "" if outcomes.scores is None else " Those that the model was surest of come first."
say(
    f"{counted(count, 'row')}: actually “{outcomes.names[truth]}”, "
    f"predicted “{outcomes.names[predicted]}”{rule}.{order}"
)

if count:
    table = st.container()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        page = st.pagination(-(-count // ROWS_PER_PAGE), key=f"page of {truth} {predicted} {count}", width="stretch")
        download(
            "Download these rows",
            "rows.csv",
            lambda: csv_of(outcomes.table(outcomes.most_confident(cell, count))),
        )
    with table, st.spinner("Sorting the rows…", show_time=True):
        shown = outcomes.most_confident(cell, page * ROWS_PER_PAGE)[(page - 1) * ROWS_PER_PAGE :]
        show_table(outcomes.table(shown), "The rows in this cell")
    if visit.link is None:
        st.caption(
            "To see other columns of your file here, choose them on the Data page, under “Keep beside each row”."
        )
