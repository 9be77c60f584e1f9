"""Predictions in memory, with the slow results that all their viewers share."""

from dataclasses import dataclass, field

from cutline.predictions.model import Model, Predictions

from .many_class import ManyClass
from .memo import Memo
from .two_class import TwoClass


@dataclass(frozen=True, eq=False)
class Dataset:
    predictions: Predictions
    _judged: Memo = field(default_factory=lambda: Memo(6))

    def two_class(self, model: Model, positive: int, reverse: bool = False) -> TwoClass:
        key = (model.name, positive, reverse)
        return self._judged(key, lambda: TwoClass.of(self.predictions, model, positive, reverse))

    def many_class(self, model: Model) -> ManyClass:
        return self._judged(model.name, lambda: ManyClass(self.predictions, model))
