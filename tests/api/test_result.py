import urllib.request

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import cutline
from tests.driving import ROOT

PAYMENTS = pd.read_csv(ROOT / "examples/payments.csv").dropna()
TEST = PAYMENTS[PAYMENTS["split"] == "test"]
X, Y = make_classification(400, 6, n_informative=4, flip_y=0.1, random_state=0)
FEATURES = pd.DataFrame(X, columns=["model", "score", "weight", "label", "pred", "x"], index=np.arange(400)[::-1])


def test_it_prints_as_a_short_summary():
    assert repr(cutline.evaluate(ROOT / "examples/deliveries.csv")).splitlines() == [
        "deliveries.csv: 225 rows",
        "Flag as late when p_late >= 0.5",
        "Actual \\ predicted  on time  late",
        "on time                 162    13",
        "late                     33    17",
        "Precision 0.567, Recall 0.340, F1 0.425, ROC AUC 0.795",
    ]


@pytest.mark.parametrize("example", ["payments", "loans", "digits", "comments"])
def test_every_table_and_figure_can_be_had(example):
    result = cutline.evaluate(ROOT / f"examples/{example}.csv")
    assert all(len(result.table(name)) or name == "segments" for name in result.tables)
    assert all(result.figure(name).data for name in result.figures)
    assert result.table("metrics")["value"].to_dict() == pytest.approx(result.scores, nan_ok=True)
    with pytest.raises(cutline.InputError, match='It has "metrics"'):
        result.table("chairs")


def test_a_table_of_groups_has_each_group_s_own_numbers():
    groups = cutline.evaluate(PAYMENTS, group="channel", threshold=0.2).table("groups")
    for name, rows in TEST.groupby("channel"):
        wanted = confusion_matrix(rows["actual"] == "fraud", rows["p_fraud"] >= 0.2).ravel().tolist()
        assert groups.loc[name, ["tn", "fp", "fn", "tp"]].tolist() == wanted


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "f1"},
        {"goal": "recall>=0.7", "per_group": True, "group": "channel"},
        {"recalibrate": "isotonic", "threshold": 0.3},
        {"positive": "genuine", "threshold": 0.9},
    ],
    ids=str,
)
def test_predictions_for_new_rows_give_the_matrix_shown(options):
    result = cutline.evaluate(PAYMENTS, **options)
    predicted = result.predict(TEST.drop(columns="actual"))
    assert predicted.index.equals(TEST.index)
    assert confusion_matrix(TEST["actual"], predicted, labels=result.to_dict()["classes"]).tolist() == result.matrix


def test_predictions_keep_the_truth_s_type_and_mark_reviews_and_gaps():
    result = cutline.evaluate(truth=[0, 0, 1, 1], score=[0.1, 0.4, 0.5, 0.9])
    assert result.predict([0.5, 0.49]).tolist() == [1, 0]
    banded = cutline.evaluate(truth=[0, 0, 1, 1], score=[0.1, 0.4, 0.5, 0.9], threshold=0.8, review_from=0.3)
    assert banded.predict([0.8, 0.3, 0.29, np.nan]).tolist() == [1, "review", 0, None]
    with pytest.raises(cutline.InputError, match='"score"'):
        result.predict(pd.DataFrame({"other": [0.3]}))


def test_predictions_for_many_classes_and_many_labels():
    digits, comments = (pd.read_csv(ROOT / f"examples/{name}.csv") for name in ("digits", "comments"))
    result = cutline.evaluate(digits)
    assert confusion_matrix(digits["actual"], result.predict(digits.drop(columns="actual"))).tolist() == result.matrix
    result = cutline.evaluate(comments, goal="f1")
    flags = result.predict(comments.filter(like="prob_"))
    for name, own in result.to_dict()["labels"].items():
        assert confusion_matrix(comments[f"true_{name}"], flags[name]).tolist() == own["matrix"]


@pytest.mark.parametrize(
    "model", [make_pipeline(StandardScaler(), LogisticRegression()), LinearSVC()], ids=["proba", "svc"]
)
@pytest.mark.parametrize(
    ("labels", "positive"), [([0, 1], None), (["ok", "bad"], "bad"), ([False, True], None)], ids=str
)
def test_the_classifier_gives_exactly_the_matrix_shown(model, labels, positive):
    truth = pd.Series(np.array(labels)[Y], FEATURES.index)
    result = cutline.evaluate(
        FEATURES, truth=truth, estimator=model.fit(FEATURES, truth), goal="recall>=0.9", positive=positive
    )
    classifier = result.classifier()
    assert isinstance(classifier, FixedThresholdClassifier)
    assert confusion_matrix(truth, classifier.predict(FEATURES), labels=labels).tolist() == result.matrix
    assert result.predict(FEATURES).tolist() == classifier.predict(FEATURES).tolist()
    assert result.scores["recall"] >= 0.9
    assert cutline.evaluate(FEATURES.assign(y=truth), truth="y", estimator=classifier).matrix == result.matrix
    other = cutline.evaluate(FEATURES, truth=truth, estimator=classifier, positive=labels[0])
    assert other.matrix == np.flip(result.matrix).tolist()


@pytest.mark.parametrize("labels", [[10, 2, 33], ["z", "very late", "a_b"]], ids=str)
def test_probability_columns_follow_the_estimator_s_classes(labels):
    features, places = make_classification(300, 6, n_informative=4, n_classes=3, random_state=0)
    truth = np.array(labels)[places]
    model = LogisticRegression().fit(features, truth)
    result = cutline.evaluate(features, truth=truth, estimator=model)
    wanted = confusion_matrix(
        truth.astype(str), model.predict(features).astype(str), labels=result.to_dict()["classes"]
    )
    assert result.matrix == wanted.tolist()
    assert result.predict(features).tolist() == model.predict(features).tolist()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"review_from": 0.2}, "third action"),
        ({"recalibrate": "sigmoid"}, "recalibrated"),
        ({"reverse": True}, "reversed"),
    ],
)
def test_a_policy_that_is_no_single_threshold_says_why(options, reason):
    with pytest.raises(cutline.InputError, match=reason):
        cutline.evaluate(X, truth=Y, estimator=LogisticRegression().fit(X, Y), **options).classifier()


def test_open_starts_one_dashboard_and_reuses_it():
    first, second = (cutline.evaluate(PAYMENTS, threshold=threshold).open() for threshold in (0.2, 0.3))
    assert first.partition("?")[0] == second.partition("?")[0]
    assert ("threshold=0.2" in first, "threshold=0.3" in second) == (True, True)
    with urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()).open(
        first
    ) as page:
        assert (page.status, "owner=" in page.url) == (200, False)


def test_what_predict_cannot_take_is_named():
    result = cutline.evaluate(PAYMENTS)
    with pytest.raises(cutline.InputError, match="is for probabilities"):
        result.predict(TEST.assign(p_fraud=100 * TEST["p_fraud"]))
    with pytest.raises(cutline.InputError, match="SQL rule"):
        result.predict(duckdb.sql("SELECT 0.7 AS p_fraud"))


def test_the_text_tells_what_a_least_confidence_accepts_and_when_training_rows_count():
    assert (
        "a confidence of 0.6 or more" in cutline.evaluate(ROOT / "examples/digits.csv", least_confidence=0.6).to_text()
    )
    texts = [cutline.evaluate(PAYMENTS, goal="f1", report_on=part).to_text() for part in ("train", "test")]
    assert ["was not trained on them" in text for text in texts] == [False, True]
