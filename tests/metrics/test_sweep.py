import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from cutline.metrics import InputError, Stakes, sweep
from cutline.metrics.registry import METRICS
from tests.metrics.strategies import weighted_rows

pytestmark = pytest.mark.filterwarnings("ignore")
STAKES = Stakes(beta=3, cost_fp=2, cost_fn=7, value_tp=5, value_tn=0.5)
NAN = {"zero_division": np.nan}


def _if_both(values, score):
    return score() if len(set(values)) == 2 else np.nan


def _likelihood_ratios(y, p, w):
    return sk.class_likelihood_ratios(y, p, sample_weight=w) if len(set(y)) == 2 else (np.nan, np.nan)


def _over(above, below):
    return above / below if below else np.nan


# Each takes the truth, the prediction and the weights.
REFERENCE = {
    "precision": lambda y, p, w: sk.precision_score(y, p, sample_weight=w, **NAN),
    "recall": lambda y, p, w: sk.recall_score(y, p, sample_weight=w, **NAN),
    "f1": lambda y, p, w: sk.f1_score(y, p, sample_weight=w, **NAN),
    "fbeta": lambda y, p, w: sk.fbeta_score(y, p, beta=3, sample_weight=w, **NAN),
    "specificity": lambda y, p, w: sk.recall_score(~y, ~p, sample_weight=w, **NAN),
    "npv": lambda y, p, w: sk.precision_score(~y, ~p, sample_weight=w, **NAN),
    "fpr": lambda y, p, w: sk.recall_score(~y, p, sample_weight=w, **NAN),
    "fnr": lambda y, p, w: sk.recall_score(y, ~p, sample_weight=w, **NAN),
    "accuracy": lambda y, p, w: sk.accuracy_score(y, p, sample_weight=w),
    "balanced_accuracy": lambda y, p, w: _if_both(y, lambda: sk.balanced_accuracy_score(y, p, sample_weight=w)),
    "youden": lambda y, p, w: _if_both(y, lambda: sk.balanced_accuracy_score(y, p, sample_weight=w, adjusted=True)),
    "mcc": lambda y, p, w: _if_both(y, lambda: _if_both(p, lambda: sk.matthews_corrcoef(y, p, sample_weight=w))),
    "kappa": lambda y, p, w: _if_both([*y, *p], lambda: sk.cohen_kappa_score(y, p, sample_weight=w)),
    "lr_positive": lambda y, p, w: _likelihood_ratios(y, p, w)[0],
    "lr_negative": lambda y, p, w: _likelihood_ratios(y, p, w)[1],
    "lift": lambda y, p, w: _over(sk.precision_score(y, p, sample_weight=w, **NAN), np.average(y, weights=w)),
    "flagged_share": lambda y, p, w: np.average(p, weights=w),
    "prevalence": lambda y, p, w: np.average(y, weights=w),
    "cost": lambda y, p, w: (np.array([[-0.5, 2], [7, -5]])[y * 1, p * 1] * (1 if w is None else w)).sum(),
}


@pytest.mark.parametrize("key", METRICS)
@given(rows=weighted_rows(), data=st.data())
def test_every_score_agrees_with_scikit_learn(key, rows, data):
    truth, scores, weights = rows
    threshold = data.draw(st.sampled_from([*scores, 0.5, 99.0]))
    score = getattr(sweep(truth, scores, weights=weights).at(threshold, STAKES), key)
    assert score == pytest.approx(REFERENCE[key](truth, scores >= threshold, weights), rel=1e-6, abs=1e-6, nan_ok=True)
    low, high = METRICS[key].bounds
    assert math.isnan(score) or low - 1e-12 <= score <= high + 1e-12


@pytest.mark.parametrize("key", [key for key, metric in METRICS.items() if metric.higher_is_better is not None])
def test_fewer_mistakes_move_a_score_the_way_it_says_is_better(key):
    worse, better = (
        getattr(sweep([0, 0, 1, 1], [0, 1, 0, 1], counts=counts).at(1, STAKES), key)
        for counts in ([162, 13, 33, 17], [170, 5, 10, 40])
    )
    assert (better > worse) == METRICS[key].higher_is_better


@pytest.mark.parametrize("key", METRICS)
def test_the_formula_on_show_is_the_one_computed(key):
    point = sweep([0, 0, 1, 1], [0, 1, 0, 1], counts=[162, 13, 33, 17]).at(1, STAKES)
    written = METRICS[key].formula.format(**vars(point), **vars(STAKES))
    for sign, python in {"×": "*", "−": "-", "²": "**2", ")(": ")*(", "√": "sqrt"}.items():
        written = written.replace(sign, python)
    assert eval(written, {"sqrt": math.sqrt}) == pytest.approx(getattr(point, key))


@given(weighted_rows())
def test_curve_scores_agree_with_scikit_learn(rows):
    truth, scores, weights = rows
    curve, weighted = sweep(truth, scores, weights=weights), {"sample_weight": weights}
    is_probability = scores.min() >= 0 and scores.max() <= 1
    wanted = {
        "roc_auc": _if_both(truth, lambda: sk.roc_auc_score(truth, scores, **weighted)),
        "average_precision": sk.average_precision_score(truth, scores, **weighted) if truth.any() else np.nan,
        "brier": sk.brier_score_loss(truth, scores, pos_label=True, **weighted) if is_probability else np.nan,
        "log_loss": sk.log_loss(truth, scores, labels=[False, True], **weighted) if is_probability else np.nan,
    }
    assert curve.curve_scores == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_areas_agree_with_scikit_learn_across_parts_with_ties_and_near_ties(is_weighted):
    random = np.random.default_rng(1)
    truth = random.random(600_000) < 0.5
    spread = random.normal(size=len(truth)) + truth
    tied = spread.round()
    near_ties = tied * (1 + random.integers(1, 50, len(truth)) * 2.0**-52)
    scores = np.choose(random.integers(0, 3, len(truth)), [spread, tied, near_ties])
    weights = random.random(len(truth)) if is_weighted else None
    curve = sweep(truth, scores, weights=weights)
    assert curve.roc_auc == pytest.approx(sk.roc_auc_score(truth, scores, sample_weight=weights), abs=1e-12)
    wanted = sk.average_precision_score(truth, scores, sample_weight=weights)
    assert curve.average_precision == pytest.approx(wanted, abs=1e-12)


def test_a_score_equal_to_the_threshold_is_flagged_at_its_own_precision():
    assert sweep([0, 1], np.float32([0.2, 0.7])).at(0.7).matrix == [[1, 0], [0, 1]]
    assert sweep([0, 1], [0.1, 0.3]).at(0.1 + 0.2).matrix == [[1, 0], [1, 0]]


def test_labels_lists_and_series():
    curve = sweep(pd.Series(["late", "ok", "late"], index=[7, 3, 5]), [0.9, 0.6, 0.3], positive="late")
    assert (curve.roc_auc, curve.at(0.5).matrix, curve.at(0.5).precision) == (0.5, [[0, 1], [1, 1]], 0.5)
    assert isinstance(curve.at(0.5).tp, int)


def test_the_caller_s_arrays_are_left_alone():
    scores = np.array([0.9, 0.1, 0.5])
    curve = sweep([1, 1, 1], scores)
    scores[:] = 0
    assert curve.at(0.5).tp == 2


def test_restating_is_reweighting_the_classes():
    rng = np.random.default_rng(0)
    truth, scores = rng.random(200) < 0.4, rng.random(200)
    weights = np.where(truth, 10 / truth.sum(), 990 / (~truth).sum())
    restated, weighted = sweep(truth, scores).restated(0.01, 1000), sweep(truth, scores, weights=weights)
    assert restated.at(0.5).scores == pytest.approx(weighted.at(0.5).scores)
    assert restated.curve_scores == pytest.approx(weighted.curve_scores)


@pytest.mark.parametrize(
    ("truth", "scores", "options", "message"),
    [
        (["a", "b"], [0.1, 0.2], {}, "name the positive class"),
        ([1, 2], [0.1, 0.2], {}, "name the positive class"),
        (["a", "b"], [0.1, 0.2], {"positive": "c"}, "'c' is not among the labels"),
        (["a", float("nan")], [0.1, 0.2], {"positive": "a"}, "y_true has missing values"),
        (pd.Series([True, None], dtype="boolean"), [0.1, 0.2], {}, "y_true has missing values"),
        ([0, 1], [0.1, np.nan], {}, "y_score has missing or infinite values"),
        ([0, 1], np.ma.array([0.1, 0.2], mask=[0, 1]), {}, "y_score has missing values: some are masked"),
        (np.ma.array([False, True], mask=[0, 1]), [0.1, 0.2], {}, "y_true has missing values: some are masked"),
        ([0, 1], ["low", "high"], {}, "must hold numbers only"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], {}, "must be one column"),
        ([0, 1, 1], [0.1, 0.2], {}, "y_true has 3 values, but y_score has 2"),
        ([], [], {}, "y_score is empty"),
        ([0, 1], [2**60, 2**60 + 1], {}, "too large to tell apart"),
        ([0, 1], [0.1, 0.2], {"weights": [1, -1]}, "cannot be negative"),
    ],
)
def test_bad_input_is_refused(truth, scores, options, message):
    with pytest.raises(InputError, match=message):
        sweep(truth, scores, **options)
