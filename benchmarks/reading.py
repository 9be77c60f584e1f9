"""Files that are costly to read, each beside a plain CSV of the same predictions, through `cutline report`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.command import REPORT, process
from benchmarks.inputs import table
from benchmarks.measuring import Figure, heading, median_of, row

_SHAPE = "10% positives"
_MOST_ROWS = 2_000_000
_WIDE = ((200, 4_000), (200, 9_998), (1_000_000, 100))  # rows, and spare columns


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Reading", "Plain CSV")
    rows = min(max(sizes), _MOST_ROWS)
    plain = table(_SHAPE, rows).with_columns(note=pl.lit("checked twice"))
    baseline = _report(plain, folder / "plain.csv")
    row("JSON Lines", rows, _report(plain, folder / "lines.jsonl"), baseline)
    for job, frame in _with_line_breaks(plain):
        row(job, rows, _report(frame, folder / "breaks.csv"), baseline)
    for most, spare in _WIDE:
        plain = table(_SHAPE, min(most, rows))
        features = np.random.default_rng(spare).integers(0, 1000, (plain.height, spare), np.int16)
        wide = plain.hstack(pl.DataFrame(features, [f"feature_{place}" for place in range(spare)], orient="row"))
        ours, baseline = _report(wide, folder / "wide.csv"), _report(plain, folder / "plain.csv")
        row(f"{spare:,} spare columns", plain.height, ours, baseline)


def _with_line_breaks(plain: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    broken = pl.lit("checked\ntwice")
    is_middle = pl.row_index() == plain.height // 2
    yield "one quoted line break", plain.with_columns(note=pl.when(is_middle).then(broken).otherwise("note"))
    yield "a quoted line break in every row", plain.with_columns(note=broken)


def _report(frame: pl.DataFrame, path: Path) -> Figure:
    (frame.write_ndjson if path.suffix == ".jsonl" else frame.write_csv)(path)
    figure = median_of(partial(process, *REPORT, path, "--format", "json"))
    path.unlink()
    return figure
