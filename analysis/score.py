"""A model's score for whichever class is positive."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.metrics.arrays import Array
from cutline.metrics.recalibration import Calibrator
from cutline.metrics.reversal import complement, has_complement
from cutline.predictions.model import Model, ScoreColumn

Form = Literal["as is", "complement", "negated", "confidence"]
_LABELS: dict[Form, str] = {"as is": "{}", "complement": "1 − {}", "negated": "−{}", "confidence": "chance from {}"}


@dataclass(frozen=True, eq=False)
class Score:
    values: Array
    source: ScoreColumn
    form: Form
    calibrator: Calibrator | None = None  # applied after the form
    is_out_of_fold: bool = False  # the rows reported on have values from other fits than `calibrator`

    @property
    def is_logit(self) -> bool:
        return self.source.is_logit and self.calibrator is None

    @property
    def label(self) -> str:
        label = _LABELS[self.form].format(self.source.label)
        return f"recalibrated {label}" if self.calibrator else label


def score_for(model: Model, positive: int, classes: int, *, reverse: bool = False) -> Score | None:
    """None where the model gives no score for this class, as with labels only."""
    own = model.score or model.class_scores.get(positive)
    other = model.class_scores.get(1 - positive) if classes == 2 else None
    if source := own or other:
        if (own is None) == reverse:
            return Score(source.values, source, "as is")
        if not source.is_logit and has_complement(source.values):
            return Score(complement(source.values), source, "complement")
        return Score(-source.values, source, "negated")
    if model.confidence and model.predicted is not None and classes == 2:
        confidence = model.confidence.values
        against = complement(confidence).astype(confidence.dtype)
        return Score(np.where(model.predicted == positive, confidence, against), model.confidence, "confidence")
    return None
