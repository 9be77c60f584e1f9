"""At the starting threshold, the matrix is that of the estimator's own `predict`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score, make_scorer
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

import cutline

VALUES, PLACES = make_classification(400, 5, weights=[0.25], flip_y=0.15, random_state=0)
X, Y = pd.DataFrame(VALUES, columns=list("abcde")), np.array(["fraud", "ok"])[PLACES]


class Cautious(LogisticRegression):
    """Has a threshold, and does not say so."""

    def predict(self, rows):
        return np.where(self.predict_proba(rows)[:, 0] > 0.1234, "fraud", "ok")


class Overruled(LogisticRegression):
    def predict(self, rows):
        return np.where(rows["a"] > 1, "fraud", super().predict(rows))


def tuned(model=None, **options):
    scoring = make_scorer(f1_score, pos_label="fraud")
    return TunedThresholdClassifierCV(model or LogisticRegression(), scoring=scoring, cv=2, thresholds=20, **options)


def fixed(**options):
    return FixedThresholdClassifier(LogisticRegression(), **options)


ESTIMATORS = {
    "plain": LogisticRegression(),
    "tied votes": RandomForestClassifier(4, random_state=0),
    "tied neighbours": KNeighborsClassifier(2),
    "tuned for the first class": tuned(),
    "tuned on a decision function": tuned(LinearSVC()),
    "tuned on the second method": make_pipeline(tuned(response_method="decision_function")),
    "fixed on ties": FixedThresholdClassifier(KNeighborsClassifier(4), threshold=0.25, pos_label="fraud"),
    "in a pipeline": make_pipeline(StandardScaler(), fixed(threshold=0.8)),
    "in a search": GridSearchCV(make_pipeline(fixed()), {"fixedthresholdclassifier__threshold": [0.2, 0.3]}, cv=2),
    "frozen": FrozenEstimator(tuned().fit(X, Y)),
    "in a soft vote, which ignores it": VotingClassifier([("only", fixed(threshold=0.9))], voting="soft"),
    "undeclared": Cautious(),
}


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("name", ESTIMATORS)
def test_the_matrix_is_that_of_predict(name, dtype):
    features = X.astype(dtype)
    model = ESTIMATORS[name].fit(features, Y)
    for positive in (None, "fraud", "ok"):
        result = cutline.evaluate(features, truth=Y, estimator=model, positive=positive)
        report = result.to_dict()
        assert result.matrix == confusion_matrix(Y, model.predict(features), labels=report["classes"]).tolist()
        assert result.classifier().predict(features).tolist() == model.predict(features).tolist()
        assert not any("No threshold" in note for note in report["notes"])


def test_a_declared_threshold_and_its_class_are_shown_as_they_are():
    model = make_pipeline(StandardScaler(), tuned()).fit(X, Y)
    result = cutline.evaluate(X, truth=Y, estimator=model)
    assert (result.threshold, result.to_dict()["classes"]) == (model[-1].best_threshold_, ["ok", "fraud"])
    assert cutline.evaluate(X, truth=Y, estimator=fixed(threshold=0.8).fit(X, Y), positive="fraud").threshold == 0.2
    assert cutline.evaluate(X, truth=Y, estimator=KNeighborsClassifier(2).fit(X, Y)).threshold == 0.500001
    assert cutline.evaluate(X, truth=Y, estimator=model, threshold=0).threshold == 0


def test_where_no_threshold_gives_predict_it_is_said():
    model = Overruled().fit(X, Y)
    differing = np.count_nonzero((model.predict_proba(X)[:, 1] >= 0.5) != (model.predict(X) == "ok"))
    with pytest.warns(UserWarning, match=f"No threshold on predict_proba .* at 0.5, {differing} of 400 rows differ"):
        result = cutline.evaluate(X, truth=Y, estimator=model)
    assert "No threshold on predict_proba" in result.to_text()


def test_the_classifier_is_fitted_as_scikit_learn_sees_it():
    scaler = StandardScaler().set_output(transform="pandas").fit(X)
    scaled = scaler.transform(X)
    result = cutline.evaluate(scaled, truth=Y, estimator=LogisticRegression().fit(scaled, Y), threshold=0.8)
    classifier = result.classifier()
    check_is_fitted(classifier)
    assert (list(classifier.feature_names_in_), classifier.n_features_in_) == (list("abcde"), 5)
    assert confusion_matrix(Y, make_pipeline(scaler, classifier).predict(X)).tolist() == result.matrix


def test_a_lazy_frame_is_run_once():
    rows = pl.from_pandas(X).with_columns(y=Y)
    model = LogisticRegression().fit(X, Y)
    shuffled = rows.lazy().map_batches(lambda frame: frame.sample(fraction=1, shuffle=True))
    result = cutline.evaluate(shuffled, truth="y", estimator=model)
    assert result.matrix == confusion_matrix(Y, model.predict(X)).tolist()
    assert result.predict(rows.lazy()).tolist() == model.predict(X).tolist()


class Partial(LogisticRegression):
    def predict(self, rows):
        return self.classes_[(self.predict_proba(rows) * [1, 3, 1]).argmax(axis=1)]


@pytest.mark.parametrize("model", [KNeighborsClassifier(2), Partial()], ids=["ties", "not the most probable"])
def test_among_many_classes_too_the_matrix_is_that_of_predict(model):
    features, places = make_classification(300, 6, n_informative=4, n_classes=3, random_state=0)
    truth = np.array(["c10", "c2", "c9"])[places]  # scikit-learn and Cutline put these in different orders
    result = cutline.evaluate(features, truth=truth, estimator=model.fit(features, truth))
    assert result.matrix == confusion_matrix(truth, model.predict(features), labels=["c2", "c9", "c10"]).tolist()
    assert result.predict(features).tolist() == model.predict(features).tolist()
    one = cutline.evaluate(features, truth=truth, estimator=model, positive="c9", threshold=0.3)
    assert one.matrix == confusion_matrix(truth == "c9", model.predict_proba(features)[:, 2] >= 0.3).tolist()
