"""A fitted scikit-learn classifier as a source of scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.curves.ranked import is_flagged
from cutline.metrics.curves.reversal import mirrored
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key

from .frames import as_series, is_frame
from .own_threshold import declared_by, threshold_giving

_METHODS = {"predict_proba": 0.5, "decision_function": 0.0}  # each with its usual threshold


@dataclass(frozen=True)
class Scorer:
    estimator: Any
    method: str  # one of _METHODS, or "predict" for labels only
    positive: int | None  # of two classes, its place in classes_
    not_features: tuple[str, ...] = ()  # columns of the data that have a role

    @classmethod
    def of(cls, estimator: Any, positive: object, not_features: tuple[str, ...]) -> Self:
        if not hasattr(estimator, "classes_"):
            raise InputError(
                f"estimator= needs a fitted classifier, and this {type(estimator).__name__} has no classes_."
            )
        classes = estimator.classes_
        if isinstance(classes, list) or getattr(estimator, "multilabel_", False):
            raise InputError("This estimator gives several labels at once. Pass a truth and a score column for each.")
        declared = declared_by(estimator)
        usable = [name for name in _METHODS if hasattr(estimator, name) and declared.method in ("auto", name)]
        if len(classes) > 2:  # among many classes, a decision function need not have a column for each
            return cls(estimator, "predict_proba" if "predict_proba" in usable else "predict", None, not_features)
        positive = declared.pos_label if positive is None else positive
        names = [key(str(name)) for name in classes]
        if positive is not None and key(str(positive)) not in names:
            raise InputError(f"The estimator has no class {quoted(positive)}. Its classes are {listed(classes)}.")
        place = len(names) - 1 if positive is None else names.index(key(str(positive)))
        return cls(estimator, next(iter(usable), "predict"), place, not_features)

    @property
    def pos_label(self) -> Any:
        return None if self.positive is None else self.estimator.classes_[self.positive]

    def scores(self, data: Any) -> list[pl.Series]:
        """The positive class's; or a probability for each class, in the order of classes_; or none."""
        if self.method == "predict":
            return []
        values = np.asarray(getattr(self.estimator, self.method)(self._features(data)))
        if self.positive is None:
            return [
                pl.Series(f"p_{name}", column) for name, column in zip(self.estimator.classes_, values.T, strict=True)
            ]
        if self.method == "predict_proba":
            return [pl.Series("probability", values[:, self.positive])]
        return [pl.Series("decision_function", values if self.positive else -values)]

    def labels(self, data: Any) -> list[pl.Series]:
        """Where no threshold decides. Among many classes, `predict` need not pick the most probable."""
        if self.method != "predict" and (self.positive is not None or not hasattr(self.estimator, "predict")):
            return []
        return [as_series("predicted", np.asarray(self.estimator.predict(self._features(data))))]

    def start(self, data: Any, columns: list[pl.Series]) -> tuple[float | None, tuple[str, ...]]:
        """The threshold that gives the estimator's own predictions, unless the usual one does; a note if none does."""
        if self.positive is None or self.method == "predict" or not hasattr(self.estimator, "predict"):
            return None, ()
        (column,) = columns
        scores = (column if column.dtype == pl.Float32 else column.cast(pl.Float64)).to_numpy()
        flagged = np.ravel(self.estimator.predict(self._features(data))) == self.pos_label
        stated = self._stated_threshold()
        threshold = threshold_giving(flagged, scores, stated)
        if threshold is not None:
            return None if threshold == _METHODS[self.method] else threshold, ()
        differing = np.count_nonzero(is_flagged(scores, stated) != flagged)
        return stated, (
            f"No threshold on {self.method} gives the estimator's own predictions: at {stated:g}, "
            f"{differing:,} of {len(scores):,} rows differ. To judge those, pass them as predicted=.",
        )

    def _stated_threshold(self) -> float:
        """On the positive class's scale."""
        declared, is_probability = declared_by(self.estimator), self.method == "predict_proba"
        if declared.threshold is None:
            return _METHODS[self.method]
        own = self.estimator.classes_[-1] if declared.pos_label is None else declared.pos_label
        return declared.threshold if own == self.pos_label else mirrored(declared.threshold, is_probability)

    def _features(self, data: Any) -> Any:
        if not is_frame(data):
            return data
        names = getattr(self.estimator, "feature_names_in_", None)
        if names is not None and set(names) <= set(data.columns):
            return data[list(names)]
        if data.shape[1] == getattr(self.estimator, "n_features_in_", None):
            return data
        return data[[name for name in data.columns if name not in self.not_features]]

    def with_threshold(self, threshold: float) -> Any:
        from sklearn.model_selection import FixedThresholdClassifier

        classifier = FixedThresholdClassifier(
            self.estimator, threshold=threshold, pos_label=self.pos_label, response_method=self.method
        )
        # What `fit` would leave, without training again.
        classifier.estimator_ = self.estimator
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator, name):
                setattr(classifier, name, getattr(self.estimator, name))
        return classifier
