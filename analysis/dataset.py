"""Predictions in memory, with the slow results that all their viewers share."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cutline.metrics.arrays import Mask
from cutline.predictions.model import Model, Predictions

from .conditions import matching, parse_conditions
from .grouping import Grouping
from .labelling import Labelling
from .many_class import ManyClass, scored_rows
from .memo import Memo
from .population import Parts
from .recalibration import recalibrated
from .scale import Scale
from .two_class import TwoClass


@dataclass(frozen=True, eq=False)
class Dataset:
    predictions: Predictions
    label: str | None = None  # among many, the one that these predictions are of
    unseen: Mask | None = None  # the rows with no truth for which no weighted row stands
    _scales: Memo = field(default_factory=lambda: Memo(6))
    _judged: Memo = field(default_factory=lambda: Memo(8))
    _masks: Memo = field(default_factory=lambda: Memo(4))
    _scored: Memo = field(default_factory=lambda: Memo(2))
    _groupings: Memo = field(default_factory=lambda: Memo(6))
    _labels: dict[str, "Dataset"] = field(default_factory=dict)

    @cached_property
    def labelling(self) -> Labelling | None:
        """None where every row has a truth."""
        blank = self.predictions.unlabelled
        return Labelling(self.predictions, blank) if blank and blank.rows else None

    @cached_property
    def by_score(self) -> "Dataset":
        """With weights by which the rows that have a truth, having been picked by their score, stand for all."""
        if self.labelling is None:
            return self
        is_unseen = self.labelling.by_score.is_unseen
        weighted = replace(self.predictions, weights=self.labelling.weights)
        return Dataset(weighted, unseen=is_unseen if is_unseen.any() else None, _masks=self._masks)

    def for_label(self, name: str) -> "Dataset":
        """One of many labels, as a question with two classes."""
        if name not in self._labels:
            label = self.predictions.labels[name]
            own = {"classes": (f"not {name}", name), "truth": label.truth, "models": label.models, "positive": 1}
            self._labels[name] = Dataset(replace(self.predictions, **own), name, self.unseen, _masks=self._masks)  # type: ignore[arg-type]
        return self._labels[name]

    def in_view(self, where: tuple[str, ...], parts: Parts) -> Mask | None:
        """None where that is every row."""
        if not (where or parts):
            return None
        return self._masks((where, parts), lambda: rows_in_view(self.predictions, where, parts))

    def scored(self, model: Model) -> Mask:
        return self._scored(model.name, lambda: scored_rows(model))

    def grouping(self, rows: Predictions, columns: tuple[str, ...]) -> Grouping:
        """`rows` are these predictions, or those of them that have no truth."""
        return self._groupings((rows, columns), lambda: Grouping.of(rows, columns))

    def two_class(self, scale: Scale, where: tuple[str, ...] = (), parts: Parts = ()) -> TwoClass:
        whole = self._scales(scale, lambda: self._with_unseen(self._on_every_row(scale)))
        if not (where or parts):
            return whole
        return self._judged((scale, where, parts), lambda: whole.within(self.in_view(where, parts)))

    def _on_every_row(self, scale: Scale) -> TwoClass:
        if not (wanted := scale.recalibration):
            return TwoClass.of(self.predictions, self._model(scale.model), scale.positive, scale.reverse)
        plain = self.two_class(replace(scale, recalibration=None), parts=wanted.parts)
        if wanted.saved and plain.score:
            return plain.rescored(plain.score.calibrated(wanted.saved))
        asked = (scale.model, self.predictions.classes[scale.positive], scale.reverse, wanted.method)
        if plain.score and (fit := next((fit for fit in self.predictions.fits if fit.scale == asked), None)):
            return plain.rescored(replace(plain.score.calibrated(fit.calibrator), out_of_fold=fit.out_of_fold))
        return recalibrated(plain, wanted)

    def _with_unseen(self, cases: TwoClass) -> TwoClass:
        if self.unseen is None or self.predictions.unlabelled is None:
            return cases
        scores = cases.for_other_rows(self.predictions.unlabelled, self.label).within(self.unseen).values
        return replace(cases, unseen=(float(scores.min()), float(scores.max()))) if len(scores) else cases

    def many_class(self, model: str, where: tuple[str, ...], parts: Parts) -> ManyClass:
        def judge() -> ManyClass:
            return ManyClass(self.predictions, self._model(model), self.in_view(where, parts))

        return self._judged((model, where, parts), judge)

    def _model(self, name: str) -> Model:
        return next(model for model in self.predictions.models if model.name == name)


def rows_in_view(predictions: Predictions, where: tuple[str, ...], parts: Parts) -> Mask:
    chosen = matching(parse_conditions(where, predictions), predictions)
    if parts and predictions.split:
        split = predictions.split.parts
        chosen &= np.array([name in parts for name in split.names]).take(split.codes)
    return chosen
