"""The dialog of files to take away. Each is made only when it is asked for."""

import streamlit as st

from cutline.analysis.saved_decision import decision_file
from cutline.topics.calibration.report import mapping_json
from cutline.topics.labels.report import thresholds_table
from cutline.topics.rows.calls import rows_table

from ..live.panel import encode
from ..markup import render
from ..reports.document import html_report, record_page
from ..reports.pictures import PICTURES, pictures
from ..reports.summary import json_report
from ..reports.tables import ROW_FORMATS, csv_of, thresholds_csv
from . import address
from .assets import plotly_url
from .downloads import download, row_downloads
from .panels import component
from .visit import Visit


@st.dialog("Take it away")
def export_dialog(visit: Visit) -> None:
    analysis, note = visit.analysis, visit.link.snapshot.note if visit.link else ""
    download("Live report (HTML)", "report.html", lambda: html_report(analysis, note), is_primary=True, width="stretch")
    st.caption("One file in which the slider still works, with no server. It holds counts, and no rows or ids.")
    if analysis.has_threshold and analysis.goal:
        download("Decision record (HTML)", "decision.html", lambda: record_page(analysis), width="stretch")
    if analysis.has_threshold:
        download(
            "Decision, to apply to new data (JSON)", "decision.json", lambda: decision_file(analysis), width="stretch"
        )
        download("Table of thresholds (CSV)", "thresholds.csv", lambda: thresholds_csv(analysis), width="stretch")
    download("All numbers (JSON)", "report.json", lambda: json_report(analysis), width="stretch")
    if analysis.has_threshold and analysis.settings.recalibrate:
        download("Recalibration mapping (JSON)", "recalibration.json", lambda: mapping_json(analysis), width="stretch")
    if analysis.predictions.labels and analysis.has_scores:
        download(
            "Every label's threshold (CSV)", "labels.csv", lambda: csv_of(thresholds_table(analysis)), width="stretch"
        )
    if visit.shows_rows:
        with st.container(horizontal=True, gap="xsmall"):
            row_downloads(lambda as_written: rows_table(analysis, as_written), analysis.rows)
        st.caption(" ".join(row_format.note for row_format in ROW_FORMATS.values()))
    if figures := pictures(analysis):
        st.caption("Pictures for slides")
        html = str(render("pictures", pictures={key: PICTURES[key] for key in figures}))
        component("pictures")(data=encode({"html": html, "figures": figures, "plotly": plotly_url(address.site())}))
