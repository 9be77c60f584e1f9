"""What was understood from the file, how to correct it, and other ways to bring data."""

import numpy as np
import streamlit as st

from cutline.analysis.rows import Outcomes
from cutline.components.markup import render
from cutline.components.reports.summary import left_out
from cutline.components.shell import data_forms, loading
from cutline.components.shell.frame import begin
from cutline.components.shell.tables import show_table
from cutline.predictions.plan import CHOSEN

visit = begin()
analysis, predictions = visit.analysis, visit.analysis.predictions
failed = loading.failure()
files = loading.files_in_hand(visit.address)
choices = failed.files.choices if failed else predictions.choices

# Each part keeps its place, or it would be on screen twice while the page is drawn again.
reading, names, sheets, roles, preview, deletion = (st.container() for _ in range(6))

if not failed:
    positive = None if analysis.positive is None else predictions.classes[analysis.positive]
    said_instead = {} if visit.stored else {CHOSEN.text: "The example sets it."}
    reason = predictions.positive_reason
    why = said_instead.get(reason, reason) if analysis.positive == predictions.positive else CHOSEN.text
    reading.html(
        render(
            "reading",
            predictions=predictions,
            positive=positive,
            why=why,
            rows=analysis.rows,
            left_out=left_out(analysis),
            said_instead=said_instead,
        )
    )
    if len(predictions.classes) == 2:
        with names:
            data_forms.class_names(analysis)

found = files and loading.survey_of(files, choices.sheet)
if files and found:
    with sheets:
        data_forms.sheet_picker(files, found, choices)
    with roles:
        data_forms.roles_form(files, found, choices)
    with preview:
        show_table(found.preview.head(8), "The first rows of the file")
elif not failed:
    roles.caption("To give other columns a role, load the file again. These are the first rows that were kept.")
    with preview:
        show_table(Outcomes(analysis).table(np.arange(min(8, analysis.rows))), "The first rows that were kept")

if visit.stored:
    with deletion:
        data_forms.delete_button(visit)

paste, counts, *join = st.tabs(["Paste cells", "Type four counts", *(["Join another file"] if files else [])])
with paste:
    data_forms.paste_form()
with counts:
    data_forms.counts_form()
if files:
    with join[0]:
        data_forms.join_form()
