"""One model judged on one class against the rest."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from cutline.metrics import Sweep
from cutline.metrics.arrays import Array, Floats, Mask
from cutline.metrics.curves.axis import Axis, axis_for, starting_threshold
from cutline.metrics.curves.sweeps import case_weights
from cutline.predictions.engine_counts import EngineCounts
from cutline.predictions.model import Categories, Model, Predictions

from .memo import Memo, kept
from .sample import Rows as Rows
from .sample import among as among
from .sample import swept
from .scale import Score, score_for

EVERY_ROW = slice(None)
LABEL_THRESHOLD = 1.0  # labels alone are judged as scores of 0 and 1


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
    whole: "TwoClass | None" = None  # the same on every row, which settles the scale for any part of them
    memo: Memo = field(default_factory=lambda: Memo(48))
    unseen: tuple[float, float] | None = None  # as in a Sweep

    @classmethod
    def of(cls, predictions: Predictions, model: Model, positive: int, reverse: bool) -> Self:
        score = score_for(model, positive, len(predictions.classes), reverse=reverse)
        if score:
            values = score.values
        else:
            assert model.predicted is not None
            values = np.where(model.predicted < 0, np.float32("nan"), model.predicted == positive)
        return cls(predictions, model, positive, score, values, rows_where(~np.isnan(values)))

    def rescored(self, score: Score) -> "TwoClass":
        """The same model on another scale, on every row that has a value there."""
        rows = rows_where(~np.isnan(score.values))
        return TwoClass(self.predictions, self.model, self.positive, score, score.values, rows)

    @property
    def held_out(self) -> "TwoClass":
        """For judging the scores themselves, which a recalibration that saw these rows would flatter."""
        return self._out_of_fold or self

    @cached_property
    def _out_of_fold(self) -> "TwoClass | None":
        if self.score is None or self.score.out_of_fold is None:
            return None
        score = replace(self.score, values=self.score.out_of_fold, out_of_fold=None)
        return replace(self, score=score, all_values=score.values, memo=Memo(8))

    def for_other_rows(self, rows: Predictions, label: str | None) -> "TwoClass":
        """The same model on the same scale. Among many labels, `label` is the one in view."""
        models = rows.labels[label].models if label and rows.labels else rows.models
        model = next((model for model in models if model.name == self.model.name), models[0])
        other = TwoClass.of(rows, model, self.positive, reverse=False)
        return other.rescored(self.score.for_other_rows(other.score)) if self.score and other.score else other

    def on(self, rows: Rows, memo_size: int = 8) -> Self:
        return self if rows is self.rows else replace(self, rows=rows, whole=self.whole or self, memo=Memo(memo_size))

    def weighted_by(self, weights: Floats | None) -> Self:
        """`weights` has an entry for each row of the predictions."""
        return replace(self, predictions=replace(self.predictions, weights=weights), memo=Memo(48))

    def within(self, chosen: Mask | None) -> Self:
        """`chosen` has an entry for each row of the predictions."""
        if chosen is None:
            return self
        return self.on(rows_where(chosen) if isinstance(self.rows, slice) else self.rows[chosen[self.rows]], 48)

    @property
    def is_in_view(self) -> Mask:
        """For each row of the predictions."""
        chosen = np.zeros(self.predictions.rows, dtype=bool)
        chosen[self.rows] = True
        return chosen

    def rows_at(self, places: Array) -> Array:
        """The rows of the predictions at these places among the rows in view."""
        return places if isinstance(self.rows, slice) else self.rows[places]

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
        if isinstance(self.predictions, EngineCounts) and self.counts is not None:
            return int(self.counts.sum())
        return self.predictions.rows if isinstance(self.rows, slice) else len(self.rows)

    @property
    def has_cases(self) -> bool:
        cases = among(case_weights(self.predictions.weights, self.predictions.counts), self.rows)
        return bool(self.row_count) and (cases is None or bool(cases.any()))

    @property
    def counts(self) -> Floats | None:
        return among(self.predictions.counts, self.rows)

    @property
    def curve(self) -> Sweep:
        def sort() -> Sweep:
            curve = self.sweep_of(self.values)
            is_raw = curve.is_probability and (self.is_logit or (self.whole is not None and not self.is_probability))
            return replace(curve, is_raw=is_raw, unseen=self.unseen) if is_raw or self.unseen else curve

        return self._curves(None, sort)

    def sweep_of(self, values: Array) -> Sweep:
        """`values` has an entry for each row in view."""
        return swept(self.predictions, self.rows, self.truth, values, among(self.predictions.amounts, self.rows))

    @cached_property
    def _curves(self) -> Memo:
        """Apart from `memo`, so that no number of other results can push the sweep out."""
        return Memo(1)

    @property
    def is_logit(self) -> bool:
        return bool(self.score and self.score.is_logit)

    @cached_property
    def is_probability(self) -> bool:
        if self.whole:
            return self.whole.is_probability
        return not self.is_logit and bool(np.nanmin(self.all_values) >= 0 and np.nanmax(self.all_values) <= 1)

    @cached_property
    def axis(self) -> Axis:
        return replace(axis_for(self.curve), sign=self.sign)

    @property
    def sign(self) -> int:
        return self.score.sign if self.score else 1

    @cached_property
    def start(self) -> float:
        """The same whichever rows are in view, so that a filter does not move the threshold."""
        if not self.score:
            return LABEL_THRESHOLD
        if self.is_logit:
            return 0.0
        curve = self.curve if self.is_probability else (self.whole or self).curve
        return starting_threshold(curve, may_be_percent=self.score.source.is_named_as_percentage)

    def fingerprint(self) -> str:
        """The start of a SHA-256 of the truth, scores, weights, counts and amounts, in file order."""
        extras = (self.predictions.weights, self.predictions.counts, self.predictions.amounts)
        hashed = hashlib.sha256()
        for column in (self.truth, self.values, *(among(extra, self.rows) for extra in extras)):
            hashed.update(b"" if column is None else np.ascontiguousarray(column).data)
        return hashed.hexdigest()[:16]


def partition(predictions: Predictions, categories: Categories, rows: Rows) -> dict[str, Array]:
    """Each category's places among `rows`, in one pass however many there are. Those with no cases are left out."""
    codes, cases = categories.codes[rows], among(case_weights(predictions.weights, predictions.counts), rows)
    ends = np.cumsum(np.bincount(codes, minlength=len(categories.names)))
    members = zip(categories.names, np.split(np.argsort(codes, kind="stable"), ends[:-1]), strict=True)
    return {name: own for name, own in members if len(own) and (cases is None or cases[own].any())}


@kept
def parts_of(cases: TwoClass, categories: Categories) -> dict[str, TwoClass]:
    places = partition(cases.predictions, categories, cases.rows)
    return {name: cases.on(cases.rows_at(own)) for name, own in places.items()}
