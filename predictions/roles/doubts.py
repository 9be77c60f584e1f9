"""`label`, `class` and `target` also name predictions and features. This finds when the values say so."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .. import conventions as known
from ..columns import Column
from ..errors import quoted
from ..names import is_called, mentions, own_words, says_output
from .class_columns import class_in_name
from .evidence import decides, is_related, is_unrelated, share_labels, surely_decides

Others = Callable[[], list[Column]]  # put off, as values are slow to look at in a wide file


@dataclass(frozen=True)
class Doubt:
    reason: str
    rivals: list[Column]  # that would fit better


def doubt_about(named: Column, others: Others, columns: Sequence[Column]) -> Doubt | None:
    """`others` gives the columns whose values could be the truth."""
    outputs = [column for column in columns if says_output(column.own_name)]
    scores = [column for column in outputs if column.is_fractional]
    predicted = [each for each in outputs if mentions(each.own_name, known.PREDICTED_WORDS) and each.may_be_labels]
    found = (
        _as_a_prediction(named, others, scores),
        _as_a_feature(named, others, scores, predicted),
        _as_a_grade(named, others, scores),
        _beside_other_labels(named, others, predicted),
        _on_either_side(named, others, columns) if not outputs else None,
    )
    return next((doubt for doubt in found if doubt and doubt.rivals), None)


def _is_scored(candidate: Column, score: Column) -> bool:
    """Whether the score is named after it, as `fraud_score` is after `is_fraud`."""
    return own_words(candidate.own_name) == own_words(score.own_name) != ()


def _related(others: Others, scores: Sequence[Column]) -> list[Column]:
    return [other for other in others() if any(is_related(score, other) for score in scores)]


def _as_a_prediction(named: Column, others: Others, scores: Sequence[Column]) -> Doubt | None:
    for score in scores:
        if decides(score, named):
            is_sure = surely_decides(score, named)
            rivals = [
                other
                for other in others()
                if len(other.labels) == 2 and not decides(score, other)
                if _is_scored(other, score) or (is_sure and (other.file != score.file or is_related(score, other)))
            ]
            reason = f"{quoted(named.name)} looks like a prediction: a threshold on {quoted(score.name)} gives it."
            return Doubt(reason, rivals)
    return None


def _as_a_feature(named: Column, others: Others, scores: Sequence[Column], predicted: Sequence[Column]) -> Doubt | None:
    if len(named.labels - known.MISSING_OR_CLASS) > 2:
        is_unscored = len(scores) == 1 and not class_in_name(scores[0].own_name, named.labels)
        if not is_unscored or any(share_labels(named, each) for each in predicted):
            return None
    elif not scores or not all(is_unrelated(score, named) for score in scores):
        return None
    return Doubt(f"The scores do not seem to be about {quoted(named.name)}.", _related(others, scores))


def _as_a_grade(named: Column, others: Others, scores: Sequence[Column]) -> Doubt | None:
    if not named.labels <= known.GRADE_WORDS:
        return None
    return Doubt(f"{quoted(named.name)} may say whether each prediction was right.", _related(others, scores))


def _beside_other_labels(named: Column, others: Others, predicted: Sequence[Column]) -> Doubt | None:
    if not predicted or any(named.labels & each.labels for each in predicted) or len(named.labels) <= 2:
        return None
    rivals = [other for other in others() if any(other.labels == each.labels for each in predicted)]
    return Doubt(f"The predicted labels are not those of {quoted(named.name)}.", rivals)


def _on_either_side(named: Column, others: Others, columns: Sequence[Column]) -> Doubt | None:
    if not is_called(named.own_name, known.EITHER_SIDE_NAMES) or any(column.is_fractional for column in columns):
        return None
    rivals = [other for other in others() if share_labels(named, other)]
    return Doubt(f"{quoted(named.name)} could be the truth or the prediction.", rivals)
