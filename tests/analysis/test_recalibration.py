import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.calibration import _SigmoidCalibration
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score

from cutline.components.reports.summary import summary
from cutline.metrics import InputError, sweep
from cutline.metrics.probabilities.recalibration import FOLDS, fit_calibrator, folds_of
from cutline.predictions.model import Categories, Split
from cutline.topics.calibration.report import mapping_json
from tests.support import analyse, read

RNG = np.random.default_rng(0)
LOGITS = RNG.normal(-1, 1.5, 3000)
TRUTH, SCORES = RNG.random(3000) < expit(LOGITS), expit(2 * LOGITS + 1).round(6).clip(1e-6, 1 - 1e-6)
ROWS = pd.DataFrame({"actual": TRUTH.astype(int), "score": SCORES})
METHODS = pytest.mark.parametrize("method", ["isotonic", "sigmoid"])


def by_scikit_learn(method, fitted, applied, weights=None):
    if method == "isotonic":
        fit = IsotonicRegression(out_of_bounds="clip").fit(SCORES[fitted], TRUTH[fitted], weights)
        return fit.predict(SCORES[applied])
    within = SCORES[fitted].min() / 2, (1 + SCORES[fitted].max()) / 2
    fit = _SigmoidCalibration().fit(logit(SCORES[fitted]), TRUTH[fitted], weights)
    return fit.predict(logit(SCORES[applied].clip(*within)))


@METHODS
def test_the_fit_is_scikit_learn_s_with_weights_in_any_unit(method):
    weights, every = np.random.default_rng(1).random(3000), slice(None)
    weights /= np.where(TRUTH, weights[TRUTH].mean(), weights[~TRUTH].mean())
    found = fit_calibrator(sweep(TRUTH, SCORES, weights=weights / 3000), method).apply(SCORES)
    assert found == pytest.approx(by_scikit_learn(method, every, every, weights), abs=1e-5)


@METHODS
def test_test_rows_are_mapped_by_a_fit_on_the_validation_rows(method):
    is_test = np.arange(3000) % 2 == 0
    split = Split("part", Categories(("val", "test"), is_test.astype(int)), validation="val", test="test")
    analysis = analyse(replace(read(ROWS.to_csv(index=False)), split=split), recalibrate=method)
    assert analysis.two_class.values == pytest.approx(by_scikit_learn(method, ~is_test, is_test), abs=1e-5)
    assert "by a fit on the validation rows" in " ".join(summary(analysis)["notes"])


@METHODS
def test_without_validation_rows_no_row_is_judged_by_a_fit_that_saw_it(method):
    analysis, folds = analyse(read(ROWS.to_csv(index=False)), recalibrate=method), folds_of(TRUTH)
    for fold in range(FOLDS):
        wanted = by_scikit_learn(method, folds != fold, folds == fold)
        assert analysis.two_class.held_out.values[folds == fold] == pytest.approx(wanted, abs=1e-5)
    report, every = summary(analysis), slice(None)
    assert analysis.two_class.values == pytest.approx(by_scikit_learn(method, every, every), abs=1e-5)
    held_out = analysis.two_class.held_out.values
    assert report["scores"]["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, held_out))
    assert report["scores"]["brier"] == report["recalibration"]["after"]["brier"]
    assert report["scores"]["brier"] == pytest.approx(np.mean((held_out - TRUTH) ** 2))
    assert report["calibration"]["mean_gap"] > 0.001  # an isotonic fit has none on its own rows
    assert (report["calibration"]["verdict"], report["recalibration"]["out_of_fold"]) == ("calibrated", True)
    assert report["recalibration"]["after"]["brier"] < report["recalibration"]["before"]["brier"]


@METHODS
@pytest.mark.parametrize("scores", [SCORES, 600 + 40 * LOGITS], ids=["chances", "points"])
def test_the_exported_formula_and_the_original_threshold_reproduce_the_mapping(method, scores):
    analysis = analyse(read(ROWS.assign(score=scores).to_csv(index=False)), recalibrate=method)
    calibrator, exported = analysis.two_class.score.calibrator, json.loads(mapping_json(analysis))
    names = exported | {"score": scores, "numpy": np, "exp": np.exp, "clip": np.clip, "logit": logit}
    assert eval(exported["chance"], names) == pytest.approx(calibrator.apply(scores))
    for chance in (0.1, 0.5, float(calibrator.apply(scores[0]))):
        assert ((scores >= calibrator.lowest_score(chance)) == (calibrator.apply(scores) >= chance)).all()
    assert (calibrator.lowest_score(0), calibrator.lowest_score(1.01)) == (-math.inf, math.inf)


def test_too_few_rows_and_counted_rows_are_refused():
    with pytest.raises(InputError, match="at least 5 rows of each class"):
        _ = analyse(read(), recalibrate="sigmoid").two_class
    with pytest.raises(InputError, match="needs validation rows"):
        _ = analyse(read(ROWS.assign(n=2).to_csv(index=False), count="n"), recalibrate="sigmoid").two_class
