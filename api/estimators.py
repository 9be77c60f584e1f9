"""A fitted scikit-learn classifier as a source of scores."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.reversal import mirrored
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key

from .frames import as_series, is_frame

_METHODS = ("predict_proba", "decision_function")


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
        wanted = getattr(estimator, "response_method", "auto")  # that of a classifier with a threshold of its own
        usable = [name for name in _METHODS if hasattr(estimator, name) and wanted in ("auto", name)]
        if len(classes) > 2:  # among many classes, a decision function need not have a column for each
            return cls(estimator, "predict_proba" if "predict_proba" in usable else "predict", None, not_features)
        positive = getattr(estimator, "pos_label", None) if positive is None else positive
        names = [key(str(name)) for name in classes]
        if positive is not None and key(str(positive)) not in names:
            raise InputError(f"The estimator has no class {quoted(positive)}. Its classes are {listed(classes)}.")
        place = len(names) - 1 if positive is None else names.index(key(str(positive)))
        return cls(estimator, next(iter(usable), "predict"), place, not_features)

    @property
    def own_threshold(self) -> float | None:
        """That of a FixedThresholdClassifier or a TunedThresholdClassifierCV, on the positive class's scale."""
        threshold = getattr(self.estimator, "best_threshold_", getattr(self.estimator, "threshold", None))
        if not (hasattr(self.estimator, "response_method") and isinstance(threshold, int | float | np.floating)):
            return None
        own = getattr(self.estimator, "pos_label", None)
        if self.pos_label == (self.estimator.classes_[-1] if own is None else own):
            return float(threshold)
        # A case on the threshold goes to the estimator's own class, and so is not flagged here.
        return float(np.nextafter(mirrored(float(threshold), self.method == "predict_proba"), np.inf))

    @property
    def pos_label(self) -> Any:
        return None if self.positive is None else self.estimator.classes_[self.positive]

    def outputs(self, data: Any) -> list[pl.Series]:
        """Labels; or the positive class's score; or a probability for each class, in the order of classes_."""
        values = np.asarray(getattr(self.estimator, self.method)(self._features(data)))
        if self.method == "predict":
            return [as_series("predicted", values)]
        if self.positive is None:
            return [
                pl.Series(f"p_{name}", column) for name, column in zip(self.estimator.classes_, values.T, strict=True)
            ]
        if self.method == "predict_proba":
            return [pl.Series("probability", values[:, self.positive])]
        return [pl.Series("decision_function", values if self.positive else -values)]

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

        return FixedThresholdClassifier(
            self.estimator, threshold=threshold, pos_label=self.pos_label, response_method=self.method
        )
