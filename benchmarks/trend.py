"""Results for 36 months, beside a pandas group-by with scikit-learn's metrics; and a drag on the Trend page."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from playwright.sync_api import sync_playwright
from sklearn import metrics as sk

from benchmarks.browser import loaded
from benchmarks.gestures import clocked, drag, settle, showing
from benchmarks.inputs import table
from benchmarks.measuring import heading, row, timed
from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.topics.trend import report as trend
from tests.driving import Server, launch_chromium

_DAYS = 1095
_MOST_REPEATS = 5


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Trend", "pandas and scikit-learn")
    for rows in sizes:
        _by_month(_dated_file(folder, rows), rows)
    _in_the_browser(_dated_file(folder, max(sizes)), max(sizes), folder)


def _dated_file(folder: Path, rows: int) -> Path:
    path = folder / f"dated-{rows}.parquet"
    if not path.exists():
        dates = np.datetime64("2024-01-01") + np.random.default_rng(0).integers(0, _DAYS, rows)
        table("10% positives", rows).with_columns(date=pl.Series(dates)).write_parquet(path)
    return path


def _by_month(path: Path, rows: int) -> None:
    predictions = read_predictions([Source(path.name, path)], Choices(time="date"))
    frame = pl.read_parquet(path).to_pandas()

    def of_month(month: pd.DataFrame) -> tuple[object, ...]:
        flagged = month.score >= 0.5
        return (
            sk.confusion_matrix(month.actual, flagged, labels=[0, 1]),
            sk.recall_score(month.actual, flagged, zero_division=0),
            sk.precision_score(month.actual, flagged, zero_division=0),
            sk.roc_auc_score(month.actual, month.score) if month.actual.any() else None,
        )

    def unopened() -> Analysis:
        return Analysis(Dataset(predictions), Settings(period="month"))

    baseline = timed(lambda: [of_month(month) for _, month in frame.groupby(frame.date.dt.to_period("M"))])
    opened = [unopened() for _ in range(_MOST_REPEATS)]
    for analysis in opened:
        _ = analysis.curve  # as after the Threshold page
    ours = timed(lambda: trend.numbers(opened.pop()))
    row("matrix, recall, precision and ROC AUC for 36 months", rows, ours, baseline)
    row("the same, with the sort of the whole file", rows, timed(lambda: trend.numbers(unopened())), baseline)


def _in_the_browser(path: Path, rows: int, folder: Path) -> None:
    with sync_playwright() as playwright, Server.cutline(folder / "home") as server:
        page, _ = loaded(launch_chromium(playwright), server, path, rows)
        settle(page)
        link = page.get_by_role("link", name="Trend")
        row("open Trend", rows, clocked(page, partial(link.dispatch_event, "click"), showing("95% intervals")))
        row("updates during a drag, 36 periods", rows, drag(page)[0])
