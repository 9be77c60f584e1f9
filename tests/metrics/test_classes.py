import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from cutline.metrics import sweep
from cutline.metrics.classes import (
    against_the_rest,
    averages,
    both_classes,
    confusion,
    highest,
    overall_scores,
    top_k_accuracy,
)
from tests.metrics.strategies import weighted_rows

pytestmark = pytest.mark.filterwarnings("ignore")
ROWS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 9_000_000_000)), min_size=1, max_size=30)


def reference_averages(truth, predicted, weights):
    return {
        f"{kind}_{key}": score
        for kind in ("macro", "weighted", "micro")
        for key, score in zip(
            ("precision", "recall", "f1"),
            sk.precision_recall_fscore_support(truth, predicted, average=kind, sample_weight=weights, zero_division=0),
            strict=False,
        )
    }


@given(ROWS, st.booleans())
def test_the_report_agrees_with_scikit_learn(rows, is_weighted):
    truth, predicted, weights = map(np.array, zip(*rows, strict=True))
    weights = weights.astype(float) if is_weighted else None
    matrix = confusion(truth, predicted, 6, weights)
    assert matrix == pytest.approx(sk.confusion_matrix(truth, predicted, labels=range(6), sample_weight=weights))
    labels = {"y_true": truth, "y_pred": predicted, "sample_weight": weights}
    wanted = reference_averages(truth, predicted, weights) | {
        "accuracy": sk.accuracy_score(**labels),
        "balanced_accuracy": sk.balanced_accuracy_score(**labels),
        "mcc": sk.matthews_corrcoef(**labels) if min(len(set(truth)), len(set(predicted))) > 1 else np.nan,
        "kappa": sk.cohen_kappa_score(truth, predicted, sample_weight=weights)
        if len({*truth, *predicted}) > 1
        else np.nan,
    }
    assert overall_scores(against_the_rest(matrix)) == pytest.approx(wanted, abs=1e-6, nan_ok=True)


@given(weighted_rows())
def test_the_two_class_report_agrees_with_scikit_learn(rows):
    truth, scores, weights = rows
    found = averages(both_classes(sweep(truth, scores, weights=weights).counts(0.5)))
    assert {key: float(mean) for key, mean in found.items()} == pytest.approx(
        reference_averages(truth, scores >= 0.5, weights), abs=1e-9
    )


def test_top_k_and_the_highest_score_with_ties():
    rng = np.random.default_rng(0)
    truth, scores, weights = rng.integers(0, 6, 300), rng.integers(0, 4, (300, 6)) / 4, rng.random(300)
    assert highest(list(scores.T)).tolist() == scores.argmax(axis=1).tolist()
    assert top_k_accuracy(truth, list(scores.T), weights) == pytest.approx(
        {k: sk.top_k_accuracy_score(truth, scores, k=k, sample_weight=weights) for k in (2, 3, 5)}
    )


def test_rows_past_the_first_block_are_judged_alike():
    rng = np.random.default_rng(0)
    table, truth = rng.integers(0, 9, (70_000, 4)) / 8, rng.integers(0, 4, 70_000)
    columns = list(table.T)
    assert np.array_equal(highest(columns), table.argmax(axis=1))
    assert top_k_accuracy(truth, columns)[2] == pytest.approx(sk.top_k_accuracy_score(truth, table, k=2))
