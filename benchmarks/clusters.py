"""Intervals for rows that come five to a patient, beside a bootstrap by patient and beside independent rows."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright
from sklearn import metrics as sk

import cutline
from benchmarks.browser import loaded
from benchmarks.gestures import drag, settle
from benchmarks.inputs import csv_file, table
from benchmarks.measuring import heading, row, timed
from cutline.metrics import sweep
from cutline.metrics.arrays import Array
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from tests.driving import Server, launch_chromium

_ROWS_TO_RESAMPLE = 100_000
_DRAWS = 1000


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Clusters", "A bootstrap, or the same rows as independent")
    columns = _columns(table("clusters", _ROWS_TO_RESAMPLE))
    ours, baseline = timed(partial(_intervals, *columns)), timed(partial(_bootstrap, *columns))
    row("every interval, against 1,000 draws of three", _ROWS_TO_RESAMPLE, ours, baseline)

    rows = max(sizes)
    frame = table("clusters", rows)
    truth, scores, patients = _columns(frame)
    ours, baseline = (timed(partial(_intervals, truth, scores, ids)) for ids in (patients, None))
    row("a sweep and every interval", rows, ours, baseline)
    ours, baseline = (timed(partial(_report, frame, cluster)) for cluster in ("patient_id", ""))
    row("the whole report from a frame", rows, ours, baseline)

    with sync_playwright() as playwright, Server.cutline(folder / "home") as server:
        page, _ = loaded(launch_chromium(playwright), server, csv_file(folder, "clusters", rows), rows)
        settle(page)
        row("a drag", rows, drag(page)[0])


def _columns(frame: pl.DataFrame) -> tuple[Array, Array, Array]:
    return frame["actual"].to_numpy() == 1, frame["score"].to_numpy(), frame["patient_id"].to_numpy()


def _intervals(truth: Array, scores: Array, patients: Array | None) -> object:
    curve = sweep(truth, scores, clusters=patients)
    return threshold_intervals(curve, 0.5), curve_intervals(curve)


def _report(frame: pl.DataFrame, cluster: str) -> object:
    return cutline.evaluate(frame, cluster=cluster).to_dict()


def _bootstrap(truth: Array, scores: Array, patients: Array) -> object:
    """A patient who is drawn twice weighs double, which is quicker than copying the rows."""
    random, count, flags, draws = np.random.default_rng(0), patients.max() + 1, scores >= 0.5, []
    for _ in range(_DRAWS):
        weights = np.bincount(random.integers(count, size=count), minlength=count)[patients]
        rates = sk.precision_recall_fscore_support(truth, flags, sample_weight=weights, average="binary")[:2]
        draws.append([*rates, sk.roc_auc_score(truth, scores, sample_weight=weights)])
    return np.quantile(draws, [0.025, 0.975], axis=0)
