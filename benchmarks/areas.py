"""ROC AUC with average precision, beside the fastest libraries that give both."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import polars_ds
import rapidstats
import scors

from benchmarks.inputs import table
from benchmarks.measuring import heading, row, timed
from cutline.metrics import sweep
from cutline.metrics.arrays import Array

_SHAPES = ("10% positives", "50% positives", "0.1% positives", "heavy ties", "weights")


def run(sizes: Sequence[int], _: Path) -> None:
    heading("ROC AUC and average precision", "The fastest of scors, rapidstats and polars-ds")
    for rows in sizes:
        for shape in _SHAPES:
            _compare(shape, rows)


def _compare(shape: str, rows: int) -> None:
    columns = table(shape, rows)
    truth, scores = columns["actual"].to_numpy() == 1, columns["score"].to_numpy()
    weights = columns["sample_weight"].to_numpy() if shape == "weights" else None

    def ours() -> tuple[float, float]:
        curve = sweep(truth, scores, weights=weights)
        return curve.roc_auc, curve.average_precision

    others = {name: timed(job) for name, job in _others(truth, scores, weights).items()}
    fastest = min(others, key=lambda name: others[name].value)
    row(f"{shape} ({fastest})", rows, timed(ours), others[fastest])


def _others(truth: Array, scores: Array, weights: Array | None) -> dict[str, Callable[[], object]]:
    labels, frame = truth.view(np.uint8), pl.DataFrame({"truth": truth, "score": scores})

    def with_scors() -> object:
        order = np.argsort(scores)[::-1]  # sorted once for both, which is its quickest way
        ranked = labels[order], scores[order], None if weights is None else weights[order]
        descending = scors.Order.DESCENDING
        return scors.roc_auc(*ranked, order=descending), scors.average_precision(*ranked, order=descending)

    def with_rapidstats() -> object:
        return rapidstats.metrics.roc_auc(truth, scores, weights), rapidstats.metrics.average_precision(
            truth, scores, weights
        )

    jobs: dict[str, Callable[[], object]] = {"scors": with_scors, "rapidstats": with_rapidstats}
    if weights is None:
        jobs["polars-ds"] = lambda: frame.select(polars_ds.query_binary_metrics("truth", "score"))
    return jobs
