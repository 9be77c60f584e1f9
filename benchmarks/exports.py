"""Applying a filter, listing rows, and writing them to a file, beside pandas."""

import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.metrics import confusion_matrix, roc_auc_score

from benchmarks.inputs import table
from benchmarks.measuring import Figure, heading, memory_mb, row, timed
from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.components.reports.tables import ROW_FORMATS
from cutline.predictions.read import read_predictions
from cutline.predictions.sources import Source
from cutline.topics.rows.calls import OUTCOMES, rows_table
from cutline.topics.rows.listing import Listing
from cutline.topics.threshold.view import dashboard

_MOST_EXPORTED = 5_000_000
_MOST_IN_EXCEL = 50_000  # both libraries write it cell by cell, so more would only take longer
_REPEATS = 4
_SPELLINGS = count()


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Filters, rows and exports", "pandas")
    for rows in sizes:
        dataset, frame = _loaded(folder, rows)
        _ = dashboard(Analysis(dataset, Settings())).payload  # as a filter is applied to a page that is open
        for where, query in (("region=r1", "region == 'r1'"), ("age>=40", "age >= 40")):
            ours = timed(partial(_filter, dataset, where))
            row(f"filter {where}: matrix and AUC", rows, ours, timed(partial(_filter_by_hand, frame, query)))
            row(f"filter {where}: the whole page", rows, timed(partial(_filtered_page, dataset, where)))
        ours = timed(partial(_list, dataset, Settings(cell="all", sort="-age")))
        row("rows sorted by a column", rows, ours, timed(partial(frame.nlargest, 100, "age")))
        ours = timed(partial(_list, dataset, Settings(cell="all", search="CASE-77")))
        row("rows searched", rows, ours, timed(partial(_search_by_hand, frame, "CASE-77")))
        if rows > _MOST_EXPORTED:
            del dataset, frame
            dataset, frame = _loaded(folder, _MOST_EXPORTED)
        _exports(dataset, frame)
    dataset, frame = _loaded(folder, min(max(sizes), _MOST_IN_EXCEL))
    row(
        "rows as Excel",
        len(frame),
        timed(partial(_export, dataset, "xlsx")),
        timed(partial(_by_hand, frame, "to_excel")),
    )


def _loaded(folder: Path, rows: int) -> tuple[Dataset, pd.DataFrame]:
    path = folder / f"cases-{rows}.parquet"
    if not path.exists():
        ages = np.random.default_rng(0).integers(18, 90, rows)
        table("5 groups", rows).with_columns(id="case-" + pl.row_index().cast(pl.String), age=ages).write_parquet(path)
    return Dataset(read_predictions([Source(path.name, path)])), pd.read_parquet(path)


def _exports(dataset: Dataset, frame: pd.DataFrame) -> None:
    for kind in ("parquet", "csv"):
        ours = timed(partial(_export, dataset, kind))
        row(f"rows as {ROW_FORMATS[kind].label}", len(frame), ours, timed(partial(_by_hand, frame, f"to_{kind}")))
    before = memory_mb("self")
    for _ in range(_REPEATS):
        _export(dataset, "csv")
    row(f"memory gained over {_REPEATS} more exports", len(frame), Figure(max(0, memory_mb("self") - before), "MB"))


def _filtered(dataset: Dataset, where: str) -> Analysis:
    """Each time spelled with one more space, so that no result is kept from the time before."""
    return Analysis(dataset, Settings(where=(where + " " * next(_SPELLINGS),)))


def _filter(dataset: Dataset, where: str) -> None:
    analysis = _filtered(dataset, where)
    _ = analysis.point.matrix, analysis.curve.roc_auc


def _filtered_page(dataset: Dataset, where: str) -> None:
    _ = dashboard(_filtered(dataset, where)).payload


def _filter_by_hand(frame: pd.DataFrame, query: str) -> None:
    chosen = frame.query(query)
    confusion_matrix(chosen.actual, chosen.score >= 0.5)
    roc_auc_score(chosen.actual, chosen.score)


def _list(dataset: Dataset, settings: Settings) -> None:
    listing = Listing(Analysis(dataset, settings))
    listing.table(listing.first(100), listing.headings, as_written=True)


def _search_by_hand(frame: pd.DataFrame, text: str) -> Any:
    found = frame.id.str.contains(text, case=False) | frame.region.str.contains(text, case=False)
    return frame[found].nlargest(100, "score")


def _export(dataset: Dataset, kind: str) -> None:
    with tempfile.TemporaryFile() as file:
        ROW_FORMATS[kind].write(rows_table(Analysis(dataset, Settings()), not ROW_FORMATS[kind].has_types), file)


def _by_hand(frame: pd.DataFrame, method: str) -> None:
    flagged = (frame.score >= 0.5).astype(int)
    outcome = pd.Categorical.from_codes((2 * frame.actual + flagged).to_numpy(), pd.Index(OUTCOMES.values()))
    with tempfile.TemporaryFile() as file:
        getattr(frame.assign(predicted=flagged, outcome=outcome), method)(file, index=False)
