"""The dashboard's tables as pandas frames."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from cutline.analysis.analysis import Analysis
from cutline.components.render.frames import as_frame
from cutline.components.reports.chapters import plain_report, tables_in
from cutline.components.reports.tables import thresholds_table
from cutline.topics.rows.calls import rows_table
from cutline.topics.truths.view import sample_table


def tables_of(analysis: Analysis) -> dict[str, Callable[[], pd.DataFrame]]:
    report = plain_report(analysis)
    tables = tables_in(report)
    found: dict[str, Callable[[], pd.DataFrame]] = {
        name: partial(as_frame, tables[name]) for name in dict.fromkeys(["metrics", *tables])
    }
    if analysis.has_threshold:
        found["thresholds"] = lambda: thresholds_table(analysis).to_pandas()
    if "labels" not in report:
        found["segments"] = partial(_segments, analysis)
    found["rows"] = lambda: rows_table(analysis).to_pandas()
    if "unlabelled" in report:
        found["label_next"] = lambda: sample_table(analysis).to_pandas()
    return found


def _segments(analysis: Analysis) -> pd.DataFrame:
    searched = replace(analysis, settings=replace(analysis.settings, segments=True))
    tables = tables_in(plain_report(searched))
    return as_frame(tables["segments"]) if "segments" in tables else pd.DataFrame(columns=["kind", "where", "rows"])
