"""Each feature called from Python, beside scikit-learn or pandas."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics as sk

import cutline
from benchmarks.inputs import csv_file, table
from benchmarks.measuring import heading, row, timed
from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.metrics import sweep
from cutline.metrics.arrays import Array
from cutline.metrics.classes import against_the_rest, confusion, overall_scores
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.models.paired import area_differences
from cutline.predictions.read import read_predictions
from cutline.predictions.sources import Source
from cutline.topics.decide.view import decision

_SHAPES = ("10% positives", "50% positives", "0.1% positives", "heavy ties", "weights")
_MOST_ROWS_TO_RESAMPLE = 1_000_000
_MOST_WIDE_ROWS = 1_000_000


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Python", "scikit-learn or pandas")
    for rows in sizes:
        for shape in _SHAPES:
            _curves(shape, rows)
        _evaluating(rows)
        _reading(folder, rows)
        _deciding(folder, rows)
        _comparing(rows)


def _curves(shape: str, rows: int) -> None:
    columns = table(shape, rows)
    truth, scores = columns["actual"].to_numpy(), columns["score"].to_numpy()
    weights = columns["sample_weight"].to_numpy() if shape == "weights" else None

    def areas() -> tuple[float, float]:
        curve = sweep(truth, scores, weights=weights)
        return curve.roc_auc, curve.average_precision

    four = (sk.roc_curve, sk.precision_recall_curve, sk.roc_auc_score, sk.average_precision_score)
    ours = timed(areas)
    row(
        f"curves and areas, {shape}", rows, ours, timed(lambda: [f(truth, scores, sample_weight=weights) for f in four])
    )
    if shape in _SHAPES[:2]:
        baseline = timed(lambda: sk.confusion_matrix_at_thresholds(truth, scores))
        row("the same, against `confusion_matrix_at_thresholds`", rows, ours, baseline)


def _evaluating(rows: int) -> None:
    for shape in ("10% positives", "text labels", *(["10 classes"] if rows <= _MOST_WIDE_ROWS else [])):
        frame = table(shape, rows).to_pandas()
        baseline = timed(partial(_many_classes if shape == "10 classes" else _two_classes, frame))
        row(f"`evaluate(df).scores`, {shape}", rows, timed(partial(_headline, frame)), baseline)


def _headline(frame: pd.DataFrame) -> object:
    return cutline.evaluate(frame).scores


def _two_classes(frame: pd.DataFrame) -> object:
    truth, scores = frame["actual"].isin([1, "late"]), frame["score"]
    of_flags = (sk.confusion_matrix, sk.precision_recall_fscore_support, sk.accuracy_score, sk.matthews_corrcoef)
    of_scores = (sk.roc_auc_score, sk.average_precision_score, sk.brier_score_loss, sk.log_loss)
    return [each(truth, scores >= 0.5) for each in of_flags], [each(truth, scores) for each in of_scores]


def _many_classes(frame: pd.DataFrame) -> object:
    truth, chances = frame["actual"], frame.drop(columns="actual").to_numpy()
    of_labels = (sk.confusion_matrix, sk.precision_recall_fscore_support, sk.matthews_corrcoef)
    areas = sk.roc_auc_score(truth, chances, multi_class="ovr"), sk.average_precision_score(truth, chances)
    return [each(truth, chances.argmax(axis=1)) for each in of_labels], areas


def _reading(folder: Path, rows: int) -> None:
    for shape in ("10% positives", "text labels", *(["100 columns"] if rows <= _MOST_WIDE_ROWS else [])):
        path = csv_file(folder, shape, rows)
        ours = timed(partial(read_predictions, [Source(path.name, path)]))
        row(f"read and check a CSV, {shape}", rows, ours, timed(partial(pd.read_csv, path)))


def _deciding(folder: Path, rows: int) -> None:
    predictions = read_predictions([Source("predictions.csv", csv_file(folder, "10% positives", rows))])
    assert predictions.models[0].score
    truth, scores = predictions.truth, predictions.models[0].score.values
    curve, goal = sweep(truth, scores), parse_goal("mcc")
    row(
        "a new goal, against one sort", rows, timed(lambda: best_threshold(curve, goal)), timed(lambda: np.sort(scores))
    )

    def whole_page() -> object:
        analysis = Analysis(Dataset(predictions), Settings(goal="f1"))
        panel = decision(analysis)
        return panel.payload, panel.cursor(analysis)

    def resample() -> None:
        rng = np.random.default_rng(0)
        for _ in range(200):
            drawn = rng.integers(0, rows, rows)
            precision, recall, _ = sk.precision_recall_curve(truth[drawn], scores[drawn])
            np.argmax(precision * recall / (precision + recall + 1e-12))

    baseline = timed(resample) if rows <= _MOST_ROWS_TO_RESAMPLE else None
    row("the Decide page, against 200 resamples", rows, timed(whole_page), baseline)


def _comparing(rows: int) -> None:
    models = table("5 models", rows)
    truth = models["actual"].to_numpy() == 1
    pair: list[Array] = [models[name].to_numpy() for name in ("score_a", "score_b")]
    ours = timed(lambda: area_differences(truth, (sweep(truth, pair[0]), pair[0]), (sweep(truth, pair[1]), pair[1])))
    row("paired DeLong, against two AUCs", rows, ours, timed(lambda: [sk.roc_auc_score(truth, each) for each in pair]))

    actual, predicted = (column.to_numpy() for column in table("100 classes", rows))
    ours = timed(lambda: overall_scores(against_the_rest(confusion(actual, predicted, 100))))
    baseline = timed(lambda: sk.classification_report(actual, predicted, zero_division=0))
    row("report on 100 classes", rows, ours, baseline)
