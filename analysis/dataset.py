"""Predictions in memory, with the slow results that all their viewers share."""

from dataclasses import dataclass, field, replace

import numpy as np

from cutline.metrics.arrays import Mask
from cutline.predictions.model import Model, Predictions

from .conditions import matching, parse_conditions
from .many_class import ManyClass, scored_rows
from .memo import Memo
from .recalibration import recalibrated
from .selection import Parts, Selection
from .two_class import TwoClass


@dataclass(frozen=True, eq=False)
class Dataset:
    predictions: Predictions
    _scales: Memo = field(default_factory=lambda: Memo(6))
    _judged: Memo = field(default_factory=lambda: Memo(8))
    _masks: Memo = field(default_factory=lambda: Memo(4))
    _scored: Memo = field(default_factory=lambda: Memo(2))
    _labels: dict[str, "Dataset"] = field(default_factory=dict)

    def for_label(self, name: str) -> "Dataset":
        """One of many labels, as a question with two classes."""
        if name not in self._labels:
            label = self.predictions.labels[name]
            own = {"classes": (f"not {name}", name), "truth": label.truth, "models": label.models, "positive": 1}
            self._labels[name] = Dataset(replace(self.predictions, **own), _masks=self._masks)  # type: ignore[arg-type]
        return self._labels[name]

    def in_view(self, where: tuple[str, ...], parts: Parts) -> Mask | None:
        """None where that is every row."""
        if not (where or parts):
            return None
        return self._masks((where, parts), lambda: rows_in_view(self.predictions, where, parts))

    def scored(self, model: Model) -> Mask:
        return self._scored(model.name, lambda: scored_rows(model))

    def two_class(self, selection: Selection) -> TwoClass:
        if not (selection.where or selection.parts):
            return self._scales(selection, lambda: self._on_every_row(selection))
        whole = self.two_class(replace(selection, where=(), parts=()))
        return self._judged(selection, lambda: whole.within(self.in_view(selection.where, selection.parts)))

    def _on_every_row(self, selection: Selection) -> TwoClass:
        assert selection.positive is not None
        if not (wanted := selection.recalibration):
            return TwoClass.of(self.predictions, self._model(selection), selection.positive, selection.reverse)
        plain = self.two_class(replace(selection, recalibration=None, parts=wanted.parts))
        if wanted.saved and plain.score:
            return plain.rescored(
                replace(plain.score, values=wanted.saved.apply(plain.all_values), calibrator=wanted.saved)
            )
        return recalibrated(plain, wanted)

    def many_class(self, selection: Selection) -> ManyClass:
        def judge() -> ManyClass:
            return ManyClass(self.predictions, self._model(selection), self.in_view(selection.where, selection.parts))

        return self._judged(selection, judge)

    def _model(self, selection: Selection) -> Model:
        return next(model for model in self.predictions.models if model.name == selection.model)


def rows_in_view(predictions: Predictions, where: tuple[str, ...], parts: Parts) -> Mask:
    chosen = matching(parse_conditions(where, predictions), predictions)
    if parts and predictions.split:
        split = predictions.split.parts
        chosen &= np.isin(split.codes, [code for code, name in enumerate(split.names) if name in parts])
    return chosen
