"""Which score a threshold is on, and the one mapping to it from the file's own columns."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.metrics.arrays import Array
from cutline.metrics.curves.reversal import complement, has_complement
from cutline.metrics.probabilities.recalibration import Calibrator
from cutline.predictions.model import Model, ScoreColumn

Form = Literal["as is", "complement", "negated", "confidence"]
_LABELS: dict[Form, str] = {"as is": "{}", "complement": "1 − {}", "negated": "−{}", "confidence": "chance from {}"}


@dataclass(frozen=True)
class Recalibration:
    method: str
    parts: tuple[str, ...]  # the rows that it is fitted on, whatever the filter
    is_out_of_fold: bool  # as those are the rows reported on
    saved: Calibrator | None = None  # from a decision, in place of any fit


@dataclass(frozen=True)
class Scale:
    model: str
    positive: int
    reverse: bool = False
    recalibration: Recalibration | None = None


@dataclass(frozen=True, eq=False)
class Score:
    """A model's score on a scale."""

    values: Array
    source: ScoreColumn
    form: Form
    calibrator: Calibrator | None = None  # applied after the form
    out_of_fold: Array | None = None  # where `calibrator` saw the rows reported on, chances from fits that did not

    @property
    def is_logit(self) -> bool:
        return self.source.is_logit and self.calibrator is None

    @property
    def label(self) -> str:
        label = _LABELS[self.form].format(self.source.label)
        return f"recalibrated {label}" if self.calibrator else label

    @property
    def sign(self) -> int:
        """People read "−score ≥ -550" as "score ≤ 550", so thresholds are shown times this."""
        return -1 if self.form == "negated" and not self.calibrator else 1

    @property
    def test(self) -> tuple[str, str]:
        """What stands before a threshold that is shown."""
        return (self.source.label, "≤") if self.sign < 0 else (self.label, "≥")

    def calibrated(self, calibrator: Calibrator) -> "Score":
        return replace(self, values=calibrator.apply(self.values), calibrator=calibrator)

    def for_other_rows(self, other: "Score") -> "Score":
        """The same model's scores of other rows, on this scale. The file settled the form, and those rows do not."""
        values = other.values if self.form == "confidence" else _in_form(other.source.values, self.form)
        plain = Score(values, other.source, self.form)
        return plain.calibrated(self.calibrator) if self.calibrator else plain


def _in_form(values: Array, form: Form) -> Array:
    if form == "complement":
        return complement(values)
    return -values if form == "negated" else values


def score_for(model: Model, positive: int, classes: int, *, reverse: bool = False) -> Score | None:
    """None where the model gives no score for this class, as with labels only."""
    own = model.score or model.class_scores.get(positive)
    other = model.class_scores.get(1 - positive) if classes == 2 else None
    if source := own or other:
        form: Form = "as is"
        if (own is None) != reverse:
            form = "complement" if not source.is_logit and has_complement(source.values) else "negated"
        return Score(_in_form(source.values, form), source, form)
    if model.confidence and model.predicted is not None and classes == 2:
        confidence = model.confidence.values
        against = complement(confidence).astype(confidence.dtype)
        return Score(np.where(model.predicted == positive, confidence, against), model.confidence, "confidence")
    return None
