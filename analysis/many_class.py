"""One model judged on all its classes at once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cutline.metrics import Counts, Sweep
from cutline.metrics.arrays import Array, Floats, Mask, floats
from cutline.metrics.classes import (
    against_the_rest,
    confusion,
    curve_averages,
    highest,
    overall_scores,
    score_of,
    top_k_accuracy,
)
from cutline.metrics.curves.sweeps import case_weights
from cutline.metrics.inference.effective import effective
from cutline.predictions.model import Model, Predictions

from .memo import Memo
from .sample import is_independent, swept, swept_share
from .two_class import EVERY_ROW, Rows, among, rows_where

AREAS = ("roc_auc", "average_precision")


def scored_rows(model: Model) -> Mask:
    for score in (model.score, *model.class_scores.values()):
        if score:
            return ~np.isnan(score.values)
    assert model.predicted is not None
    return np.asarray(model.predicted >= 0)


@dataclass(frozen=True, eq=False)
class ManyClass:
    predictions: Predictions
    model: Model
    in_view: Mask | None = None
    memo: Memo = field(default_factory=lambda: Memo(8))

    @cached_property
    def rows(self) -> Rows:
        """Those in view for which this model made a prediction."""
        scored = scored_rows(self.model)
        return rows_where(scored if self.in_view is None else scored & self.in_view)

    @property
    def truth(self) -> Array:
        return self.predictions.truth[self.rows]

    @cached_property
    def weights(self) -> Floats | None:
        return among(case_weights(self.predictions.weights, self.predictions.counts), self.rows)

    @property
    def _columns(self) -> list[Array]:
        return [score.values[self.rows] for _, score in sorted(self.model.class_scores.items())]

    @property
    def rule(self) -> str:
        if self.model.predicted is None:
            return "each case gets the class with the highest score"
        return f"each case gets the label in {self.model.predicted_column or 'the file'}"

    @cached_property
    def predicted(self) -> Array:
        if self.model.predicted is None:
            return highest(self._columns)
        own = self.model.predicted[self.rows]
        return np.where(own < 0, highest(self._columns), own) if (own < 0).any() else own

    @cached_property
    def confidence(self) -> Array | None:
        if self.model.confidence:
            return self.model.confidence.values[self.rows]
        return score_of(self._columns, self.predicted) if self.model.class_scores else None

    @cached_property
    def matrix(self) -> Floats:
        return confusion(self.truth, self.predicted, len(self.predictions.classes), self.weights)

    @cached_property
    def by_class(self) -> Counts:
        return against_the_rest(self.matrix)

    @cached_property
    def areas(self) -> dict[str, Floats]:
        """ROC AUC and average precision of each class against the rest; NaN for a class with no scores."""
        table = np.full((len(self.predictions.classes), len(AREAS)), np.nan)
        for index, score in self.model.class_scores.items():
            curve = swept(self.predictions, self.rows, self.truth == index, score.values[self.rows])
            table[index] = [getattr(curve, key) for key in AREAS]
        return {key: floats(column) for key, column in zip(AREAS, table.T, strict=True)}

    @cached_property
    def scores(self) -> dict[str, float]:
        scores = overall_scores(self.by_class)
        for key, areas in self.areas.items():
            scores |= curve_averages(key, areas, self.by_class)
        if self.model.class_scores:
            top = top_k_accuracy(self.truth, self._columns, self.weights)
            scores |= {f"top_{k}_accuracy": share for k, share in top.items()}
        return scores

    @cached_property
    def is_independent(self) -> bool:
        return is_independent(self.predictions)

    def evidence(self, places: Rows = EVERY_ROW) -> tuple[float, float]:
        """The right answers and the trials that accuracy rests on, for these of the rows in view."""
        is_right = self._is_right[places]
        if self.is_independent:
            wrong, right = np.bincount(is_right, among(self.weights, places), 2).tolist()
            return right, right + wrong
        rows = places if isinstance(self.rows, slice) else self.rows[places]
        hits, trials = effective(swept_share(self.predictions, rows, is_right), 1, None, "recall")
        return float(hits), float(trials)

    @cached_property
    def _is_right(self) -> Mask:
        return np.asarray(self.truth == self.predicted)

    @cached_property
    def acceptance(self) -> Sweep | None:
        """Right answers against confidence: what is flagged is accepted, so precision is its accuracy."""
        if self.confidence is None:
            return None
        return swept(self.predictions, self.rows, self.truth == self.predicted, self.confidence)
