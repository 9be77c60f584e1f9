"""The Models page and the verdict on calibration, beside scikit-learn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from benchmarks.inputs import table
from benchmarks.measuring import heading, row, timed
from cutline import evaluate
from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import Settings
from cutline.metrics import sweep
from cutline.metrics.arrays import Array
from cutline.metrics.probabilities.calibration import calibration
from cutline.metrics.probabilities.recalibration import fit_calibrator
from cutline.predictions.read import read_predictions
from cutline.predictions.sources import Source
from cutline.topics.models.ranking import ranking_of
from cutline.topics.models.view import comparison

_MODELS = ("score_a", "score_b")


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Models and calibration", "scikit-learn")
    for rows in sizes:
        path, columns = folder / f"two-models-{rows}.parquet", table("5 models", rows).select("actual", *_MODELS)
        columns.write_parquet(path)
        truth, *scores = (column.to_numpy() for column in columns)
        _comparing(path, truth, scores)
        _calibrating(truth, scores[0])
    _ranking(min(max(sizes), 1_000_000))


def _comparing(path: Path, truth: Array, scores: list[Array]) -> None:
    predictions, rows = read_predictions([Source(path.name, path)]), len(truth)

    def whole_page() -> object:
        analysis = Analysis(Dataset(predictions), Settings())
        panel = comparison(analysis)
        return panel.payload, panel.cursor(analysis)

    four = (sk.roc_curve, sk.precision_recall_curve, sk.roc_auc_score, sk.average_precision_score)
    baseline = timed(lambda: [function(truth, each) for each in scores for function in four])
    row("the Models page with its tests, against two models' curves and areas", rows, timed(whole_page), baseline)

    dataset, thresholds = Dataset(predictions), iter(range(1, 100))
    panel = comparison(Analysis(dataset, Settings()))

    def release() -> object:
        return panel.cursor(Analysis(dataset, Settings(threshold=next(thresholds) / 20)))

    release()  # as opening the page does
    row("the verdict on models after a drag", rows, timed(release))


def _ranking(rows: int) -> None:
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.1
    signal = random.normal(1.5 * truth)
    scores = {f"score_v{number}": random.normal(signal, 0.5 + number / 100) for number in range(20)}
    predictions = evaluate(truth=truth, score=scores).analysis.predictions
    ours = timed(lambda: ranking_of(Analysis(Dataset(predictions), Settings())))
    areas = (sk.roc_auc_score, sk.average_precision_score)
    baseline = timed(lambda: [area(truth, each) for each in scores.values() for area in areas])
    row("ranking 20 models with its tests, against their areas alone", rows, ours, baseline)


def _calibrating(truth: Array, scores: Array) -> None:
    ours = timed(lambda: calibration(sweep(truth, scores)))
    baseline = timed(lambda: calibration_curve(truth, scores, n_bins=10))
    row("calibration curve, verdict and slope, against the curve alone", len(truth), ours, baseline)
    ours = timed(lambda: fit_calibrator(sweep(truth, scores), "isotonic"))
    row("an isotonic fit", len(truth), ours, timed(lambda: IsotonicRegression().fit(scores, truth)))
