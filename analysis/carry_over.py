"""Which settings still hold when a file is read again, or a newer one of the same name arrives."""

from dataclasses import replace

from cutline.predictions.model import Model, Predictions

from .core import Analysis
from .settings import DEFAULTS, Settings

_OF_THE_SCORE = ("threshold", "reverse", "model", "pins", "shelf")
_OF_THE_CLASS = ("positive", "prevalence", "other_prevalences", "called")


def carried_over(before: Analysis, after: Predictions, *, keep_goal: bool) -> Settings:
    """All of them if the same score is judged against the same truth. Else no threshold means what it did."""
    old = before.predictions
    is_same_truth = _truth(old) == _truth(after)
    same = [model for model in after.models if _columns(model) == _columns(before.model)]
    if is_same_truth and same:
        return replace(before.settings, model=same[0].name if len(after.models) > 1 else "")
    if not keep_goal:
        return DEFAULTS
    return before.settings.without(_OF_THE_SCORE if is_same_truth else _OF_THE_SCORE + _OF_THE_CLASS)


def _truth(predictions: Predictions) -> tuple[object, ...]:
    return predictions.choices.truth, predictions.classes, predictions.positive


def _columns(model: Model) -> tuple[object, ...]:
    scores = [score.label for score in (model.score, model.confidence, *model.class_scores.values()) if score]
    return model.confidence is None, scores or model.predicted_column
