"""The dialog of files to take away. Each is made only when it is asked for."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cutline.analysis.rows import Outcomes

from ..live.panel import encode
from ..markup import render
from ..reports.document import html_report, record_page
from ..reports.pictures import PICTURES, pictures
from ..reports.summary import json_report
from ..reports.tables import csv_of, thresholds_csv
from . import address
from .panels import component
from .server import plotly_url
from .visit import Visit

_MEDIA_TYPES = {"html": "text/html", "csv": "text/csv", "json": "application/json"}


def download(label: str, file_name: str, make: Callable[[], bytes], **options: Any) -> None:
    media_type = _MEDIA_TYPES[file_name.rpartition(".")[2]]
    st.download_button(label, make, file_name, media_type, on_click="ignore", icon=":material/download:", **options)


@st.dialog("Take it away")
def export_dialog(visit: Visit) -> None:
    analysis, note = visit.analysis, visit.link.snapshot.note if visit.link else ""
    download("Live report (HTML)", "report.html", lambda: html_report(analysis, note), type="primary", width="stretch")
    st.caption("One file in which the slider still works, with no server. It holds counts, and no rows or ids.")
    if analysis.has_threshold and analysis.goal:
        download("Decision record (HTML)", "decision.html", lambda: record_page(analysis), width="stretch")
    if analysis.has_threshold:
        download("Table of thresholds (CSV)", "thresholds.csv", lambda: thresholds_csv(analysis), width="stretch")
    if visit.shows_rows:
        download(
            "Rows with their outcome (CSV)", "rows.csv", lambda: csv_of(Outcomes(analysis).table()), width="stretch"
        )
    download("All numbers (JSON)", "report.json", lambda: json_report(analysis), width="stretch")
    if figures := pictures(analysis):
        st.caption("Pictures for slides")
        html = str(render("pictures", pictures={key: PICTURES[key] for key in figures}))
        component("pictures")(data=encode({"html": html, "figures": figures, "plotly": plotly_url(address.site())}))
