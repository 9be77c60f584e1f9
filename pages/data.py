"""What was understood from the file, and how to correct it."""

import polars as pl
import streamlit as st

from cutline.components.shell.frame import begin
from cutline.components.shell.intake import column_table, data_forms, submissions
from cutline.components.shell.intake.reading import reading, reasons
from cutline.components.shell.intake.role_changes import roles_by_column
from cutline.components.shell.tables import rows_html

visit = begin()
analysis, predictions, is_example = visit.analysis, visit.analysis.predictions, not visit.stored
pending = submissions.failure()
files = submissions.files_in_hand(visit)
found = submissions.survey_of(files) if files else None
in_force = submissions.choices_in_force(visit, pending)

# Each part keeps its place, or it would be on screen twice while the page is drawn again.
summary, sheets, columns, options, preview = (st.container(key=f"data_part_{part}") for part in range(5))
footer = st.container(horizontal=True, vertical_alignment="bottom")

if not pending:
    summary.html(reading(analysis, is_example=is_example))
why = {} if pending else reasons(analysis, is_example=is_example)
# With a truth column for each label, no one choice names them.
roles = {role.column: "truth" for role in predictions.roles if role.role == "truth" and not pending}
roles |= roles_by_column(in_force)

if found:
    with sheets:
        data_forms.sheet_picker(found, in_force)
    with columns:
        column_table.show(found.columns, found.preview, roles, why)
    with preview.expander("The first rows"):
        st.html(f'<div class="cl">{rows_html(found.preview[:8, :100], "The first rows of the file")}</div>')
elif why:
    with columns:
        column_table.show(tuple(why), pl.DataFrame(), roles, why)
        st.caption("Only these columns were kept. To change a role, load the file again.")

if files:
    with options.expander("How the file is read", expanded=bool(pending and not pending.question)):
        names = [source.short_name for source in files.sources]
        data_forms.reading_options(names, files.choices, in_force, is_pending=bool(pending))

if visit.stored and not pending:
    with footer:
        data_forms.delete_button(visit)
