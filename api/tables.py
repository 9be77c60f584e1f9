"""The dashboard's tables as pandas frames. They are the JSON report's numbers, laid out."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from cutline.analysis.analysis import Analysis
from cutline.components.render.blocks import Summary
from cutline.components.reports.summary import json_report
from cutline.components.reports.tables import thresholds_table
from cutline.metrics.counts import CELLS
from cutline.topics.rows.calls import rows_table

# Each of these keys of the report has a result for each name, and this is what the names are.
_BY_NAME = {
    "per_class": "class",
    "groups": "group",
    "gaps": "metric",
    "models": "model",
    "periods": "period",
    "labels": "label",
}
_BY_COLUMN = ("calibration", "deciles", "observed_rates")


def tables_of(analysis: Analysis) -> dict[str, Callable[[], pd.DataFrame]]:
    report = json.loads(json_report(analysis))
    found: dict[str, Callable[[], pd.DataFrame]] = {"metrics": partial(_metrics, report)}
    found |= {key: partial(_matrix, report, key) for key in ("matrix", "amounts") if report.get(key)}
    if analysis.has_threshold:
        found["thresholds"] = lambda: thresholds_table(analysis).to_pandas()
    for key, index in _BY_NAME.items():
        if report.get(key):
            found["classes" if key == "per_class" else key] = partial(_by_name, report[key], index)
    found |= {key: partial(_by_column, report[key]) for key in _BY_COLUMN if report.get(key)}
    if "check" in report:
        found["check"] = partial(_by_name, report["check"]["metrics"], "metric")
    if "requirements" in report:
        found["requirements"] = lambda: pd.DataFrame(report["requirements"])
    if "labels" not in report:
        found["segments"] = partial(_segments, analysis)
    found["rows"] = lambda: rows_table(analysis).to_pandas()
    return found


def _metrics(report: Summary) -> pd.DataFrame:
    rows = {key: (value, *(report["intervals"].get(key) or (None, None))) for key, value in report["scores"].items()}
    return pd.DataFrame.from_dict(rows, "index", float, ["value", "low", "high"]).rename_axis("metric")


def _matrix(report: Summary, key: str) -> pd.DataFrame:
    actual, predicted = (pd.Index(report["classes"], name=name) for name in ("actual", "predicted"))
    return pd.DataFrame(report[key], actual, predicted)


def _by_name(results: Summary, index: str) -> pd.DataFrame:
    return pd.DataFrame([_flat(result) for result in results.values()], pd.Index(list(results), name=index))


def _flat(result: Summary) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for key, value in result.items():
        if key == "matrix":
            row |= dict(zip(CELLS, np.ravel(value).tolist(), strict=True)) if np.shape(value) == (2, 2) else {}
        elif key == "intervals":
            for metric, ends in value.items():
                row[f"{metric}_low"], row[f"{metric}_high"] = ends or (np.nan, np.nan)
        elif isinstance(value, dict):
            row |= {name if key == "scores" else f"{key}_{name}": _number(each) for name, each in value.items()}
        else:
            row[key] = _number(value)
    return row


def _number(value: object) -> object:
    return np.nan if value is None else value


def _by_column(columns: Summary) -> pd.DataFrame:
    height = len(columns["cases"]) if "cases" in columns else max(map(len, columns.values()))
    lists = {key: value for key, value in columns.items() if isinstance(value, list) and len(value) == height}
    return pd.DataFrame({key: values for key, values in lists.items() if not key.endswith("interval")}, dtype=float)


def _segments(analysis: Analysis) -> pd.DataFrame:
    searched = replace(analysis, settings=replace(analysis.settings, segments=True))
    segments = json.loads(json_report(searched))["segments"]
    return pd.DataFrame(
        [_flat(segment) for segment in segments], columns=None if segments else ["kind", "where", "rows"]
    )
