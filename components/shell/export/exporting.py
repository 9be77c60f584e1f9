"""The dialog of files to take away. Each is made only when it is asked for."""

from collections.abc import Callable

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.saved_decision import decision_file
from cutline.components.formatting import counted
from cutline.components.live.panel import encode
from cutline.components.markup import render
from cutline.components.reports.document import html_report, record_page
from cutline.components.reports.pictures import PICTURES, pictures
from cutline.components.reports.slides import slides
from cutline.components.reports.summary import json_report
from cutline.components.reports.tables import csv_of, thresholds_csv
from cutline.components.reports.workbook import workbook
from cutline.components.shell import address
from cutline.components.shell.assets import plotly_url
from cutline.components.shell.panels import component
from cutline.components.shell.visit import Visit
from cutline.topics.calibration.report import mapping_json
from cutline.topics.labels.report import thresholds_table
from cutline.topics.rows.calls import rows_table
from cutline.topics.truths.estimates import next_to_label
from cutline.topics.truths.view import has_card, sample_table

from .downloads import download, row_downloads


@st.dialog("Take it away")
def export_dialog(visit: Visit) -> None:
    analysis, note = visit.analysis, visit.link.snapshot.note if visit.link else ""
    _offer("Slides", "slides.pptx", "A short PowerPoint deck, ready to present.", lambda: slides(analysis))
    _offer("Record", "record.html", "To print, for an auditor or a journal.", lambda: record_page(analysis))
    _offer("Live report", "report.html", "One file in which the slider works.", lambda: html_report(analysis, note))
    _offer("Workbook", "tables.xlsx", "Every table, for Excel.", lambda: workbook(analysis))
    st.caption("All four hold counts, and no rows or ids.")
    if visit.shows_rows and has_card(analysis) and (rows := len(next_to_label(analysis))):
        purpose = f"A random {counted(rows, 'row')} with no truth, as CSV."
        _offer("Label next", "label-next.csv", purpose, lambda: csv_of(sample_table(analysis, True)), needs_rows=True)
    with st.expander("Other files"):
        _for_programs(analysis)
        if visit.shows_rows:
            with st.container(horizontal=True, gap="xsmall"):
                row_downloads(lambda as_written: rows_table(analysis, as_written), analysis.rows)
        if figures := pictures(analysis):
            html = str(render("pictures", pictures={key: PICTURES[key] for key in figures}))
            component("pictures")(data=encode({"html": html, "figures": figures, "plotly": plotly_url(address.site())}))


def _offer(label: str, file_name: str, purpose: str, make: Callable[[], bytes], *, needs_rows: bool = False) -> None:
    button, words = st.columns([1, 2.4], vertical_alignment="center")
    with button:
        download(label, file_name, make, needs_rows=needs_rows, is_primary=True, width="stretch")
    words.text(purpose)


def _for_programs(analysis: Analysis) -> None:
    download("All numbers (JSON)", "report.json", lambda: json_report(analysis), width="stretch")
    if analysis.has_threshold:
        download(
            "Decision, to apply to new data (JSON)", "decision.json", lambda: decision_file(analysis), width="stretch"
        )
        download("Table of thresholds (CSV)", "thresholds.csv", lambda: thresholds_csv(analysis), width="stretch")
    if analysis.has_threshold and analysis.settings.recalibrate:
        download("Recalibration mapping (JSON)", "recalibration.json", lambda: mapping_json(analysis), width="stretch")
    if analysis.predictions.labels and analysis.has_scores:
        download(
            "Every label's threshold (CSV)", "labels.csv", lambda: csv_of(thresholds_table(analysis)), width="stretch"
        )
