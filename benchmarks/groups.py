"""Groups beside fairlearn, and weak spots beside pysubgroup. Both sides start from columns in memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import polars as pl
import pysubgroup
from fairlearn import metrics as fair
from fairlearn.postprocessing import ThresholdOptimizer
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import precision_score, recall_score

from benchmarks.measuring import heading, row, timed
from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.metrics.arrays import Array
from cutline.predictions.model import Model, Predictions, Reason, ScoreColumn
from cutline.predictions.schema import Choices
from cutline.predictions.table import Table
from cutline.topics.groups import report as groups
from cutline.topics.weak_spots.search import weak_spots

_MOST_ROWS = 1_000_000


class _Scores(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fitted model whose one feature is its score."""

    def fit(self, *_: object) -> Self:
        self.classes_ = np.arange(2)
        return self

    def predict_proba(self, features: Array) -> Array:
        return np.hstack([1 - features, features])


def run(sizes: Sequence[int], _: Path) -> None:
    heading("Groups and weak spots", "fairlearn or pysubgroup")
    for rows in sizes:
        if rows <= _MOST_ROWS:
            features, truth, scores = _made(rows)
            _groups(features.select(region="c0"), truth, scores)
            _weak_spots(features, truth, scores)


def _made(rows: int) -> tuple[pl.DataFrame, Array, Array]:
    """Ten columns of five labels and ten of numbers. The model is blind where c1 is a and x1 is under -0.5."""
    rng = np.random.default_rng(0)
    labels = {f"c{index}": pl.Series(list("abcde"))[rng.integers(0, 5, rows)] for index in range(10)}
    features = pl.DataFrame(labels | {f"x{index}": rng.normal(size=rows) for index in range(10)})
    truth, is_blind = rng.random(rows) < 0.1, ((features["c1"] == "a") & (features["x1"] < -0.5)).to_numpy()
    scores = 1 / (1 + np.exp(1.5 - rng.normal(2.5 * (truth & ~is_blind), 1)))
    return features, truth.astype(np.int8), scores


def _analysis(features: pl.DataFrame, truth: Array, scores: Array, **settings: Any) -> Analysis:
    """With nothing cached."""
    model, lines = Model("score", ScoreColumn("score", scores)), np.arange(len(truth))
    predictions = Predictions(
        "made", ("0", "1"), truth, (model,), 1, Reason.CHOSEN, lines, Choices(), table=Table.of(features)
    )
    return Analysis(Dataset(predictions), Settings(threshold=0.5, **settings))


def _groups(features: pl.DataFrame, truth: Array, scores: Array) -> None:
    region = features["region"].to_numpy()
    four = {
        "recall": recall_score,
        "precision": precision_score,
        "fpr": fair.false_positive_rate,
        "flagged_share": fair.selection_rate,
    }
    ours = timed(lambda: groups.numbers(_analysis(features, truth, scores, group="region")))
    flags = (scores >= 0.5).astype(np.int8)
    baseline = timed(lambda: fair.MetricFrame(metrics=four, y_true=truth, y_pred=flags, sensitive_features=region))
    row("5 groups with intervals and tests, against `MetricFrame`", len(truth), ours, baseline)

    wanted = {"group": "region", "goal": "recall>=0.9", "per_group": True}
    optimizer = ThresholdOptimizer(estimator=_Scores().fit(), constraints="true_positive_rate_parity", prefit=True)
    ours = timed(lambda: _analysis(features, truth, scores, **wanted).policy)
    baseline = timed(lambda: optimizer.fit(scores[:, None], truth, sensitive_features=region))
    row("a threshold for each, against `ThresholdOptimizer`", len(truth), ours, baseline)


def _weak_spots(features: pl.DataFrame, truth: Array, scores: Array) -> None:
    frame = pd.DataFrame({column.name: column.to_numpy() for column in features}).assign(wrong=(scores >= 0.5) != truth)

    def subgroups() -> object:
        selectors = pysubgroup.create_selectors(frame, ignore=["wrong"])
        target = pysubgroup.BinaryTarget("wrong", True)
        task = pysubgroup.SubgroupDiscoveryTask(frame, target, selectors, pysubgroup.WRAccQF(), depth=2)
        return pysubgroup.DFS().execute(task)

    ours = timed(lambda: weak_spots(_analysis(features, truth, scores)))
    row("weak spots in 20 columns, against depth 2", len(truth), ours, timed(subgroups))
