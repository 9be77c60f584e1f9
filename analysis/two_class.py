"""One model judged on one class against the rest."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from cutline.metrics import Sweep, sweep
from cutline.metrics.arrays import Array, Floats, Mask
from cutline.metrics.axis import Axis, axis_for, starting_threshold
from cutline.metrics.ranked import is_flagged
from cutline.predictions.model import Model, Predictions

from .memo import Memo
from .score import Score, score_for

Rows = Array | slice
EVERY_ROW = slice(None)
LABEL_THRESHOLD = 1.0  # labels alone are judged as scores of 0 and 1


def among(column: Floats | None, rows: Rows) -> Floats | None:
    return None if column is None else column[rows]


def rows_where(chosen: Mask) -> Rows:
    """An index for these rows that copies nothing when it is all of them."""
    return EVERY_ROW if chosen.all() else np.flatnonzero(chosen)


@dataclass(frozen=True, eq=False)
class TwoClass:
    predictions: Predictions
    model: Model
    positive: int
    score: Score | None  # None: labels only
    all_values: Array  # for every row of the predictions; NaN where the model gave none
    rows: Rows
    memo: Memo = field(default_factory=lambda: Memo(24))

    @classmethod
    def of(cls, predictions: Predictions, model: Model, positive: int, reverse: bool) -> Self:
        score = score_for(model, positive, len(predictions.classes), reverse=reverse)
        if score:
            values = score.values
        else:
            assert model.predicted is not None
            values = np.where(model.predicted < 0, np.float32("nan"), model.predicted == positive)
        return cls(predictions, model, positive, score, values, rows_where(~np.isnan(values)))

    def on(self, rows: Rows) -> Self:
        return self if rows is self.rows else replace(self, rows=rows, memo=Memo(4))

    @property
    def names(self) -> tuple[str, str]:
        """Negative, then positive."""
        classes = self.predictions.classes
        name = classes[self.positive]
        return classes[1 - self.positive] if len(classes) == 2 else f"not {name}", name

    @property
    def truth(self) -> Mask:
        return np.equal(self.predictions.truth[self.rows], self.positive)

    @property
    def values(self) -> Array:
        return self.all_values[self.rows]

    @property
    def row_count(self) -> int:
        return self.predictions.rows if isinstance(self.rows, slice) else len(self.rows)

    @property
    def counts(self) -> Floats | None:
        return among(self.predictions.counts, self.rows)

    @property
    def curve(self) -> Sweep:
        weights = self.predictions.weights
        return self.memo(
            "sweep", lambda: sweep(self.truth, self.values, weights=among(weights, self.rows), counts=self.counts)
        )

    @cached_property
    def axis(self) -> Axis:
        return axis_for(self.curve)

    @cached_property
    def start(self) -> float:
        return starting_threshold(self.curve) if self.score else LABEL_THRESHOLD

    def flags(self, threshold: float) -> Mask:
        return is_flagged(self.values, threshold)
