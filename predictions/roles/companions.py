"""The columns that go with a model's scores: its predicted label, and the list that names its classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from .. import conventions as known
from ..columns import Column
from ..labels import match
from ..names import ends_with, is_called, mentions, own_words, says_output, words
from ..plan import Output, Shape


def find_predicted(free: Sequence[Column], labels: frozenset[str], truth: Column) -> list[Column]:
    def fitting(is_candidate: Callable[[str], bool]) -> list[Column]:
        """Names first, as values are slow to look at in a wide file."""
        candidates = [column for column in free if is_candidate(column.own_name)]
        return [column for column in candidates if _may_be_named_so(column, labels) and _fits(column, labels)]

    named = fitting(lambda name: says_output(name) and not _is_about_the_prediction(name, truth))
    named = [column for column in named if any(match(label, labels) for label in column.labels)] or named
    namesakes = fitting(lambda name: name.casefold() == truth.own_name.casefold())
    either = fitting(lambda name: is_called(name, known.EITHER_SIDE_NAMES))
    lone = [column for column in fitting(lambda _: len(free) == 1) if not column.is_numeric or column.labels <= labels]
    return named or namesakes or [column for column in either if not _is_copy(column, truth)][:1] or lone


def _is_about_the_prediction(name: str, truth: Column) -> bool:
    """As `prediction_correct` and `model_version` are, and `predicted_year` is not."""
    if "predicted" in words(name) or words(name)[-1] in words(truth.own_name):
        return False
    is_metadata = ends_with(name, known.METADATA_WORDS) and not mentions(name, known.PREDICTED_WORDS)
    return is_metadata or ends_with(name, known.GRADE_WORDS)


def _is_copy(column: Column, truth: Column) -> bool:
    return len(column.cells) > 50 and column.text.equals(truth.text)


def _may_be_named_so(column: Column, labels: frozenset[str]) -> bool:
    name = column.own_name
    if is_called(name, known.MODEL_NAMES) or mentions(name, known.PROBABILITY_WORDS):
        return False
    if not column.is_numeric:
        return True
    names_a_class = mentions(name, known.PREDICTED_WORDS) and {"0", "1"} >= labels and words(name)[-1] == "0"
    return not mentions(name, known.LOGIT_WORDS | known.SCORE_WORDS) and not names_a_class


def _fits(column: Column, labels: frozenset[str]) -> bool:
    if not column.may_be_labels:
        return False
    own = column.labels - known.MISSING_OR_CLASS
    strangers = sum(match(label, labels) is None for label in own)
    if column.is_numeric and len(labels) <= 2 < len(own):
        return strangers == 1  # with more, they are whole-number scores
    return strangers < len(column.labels) or mentions(column.own_name, known.PREDICTED_WORDS)


def is_class_list(column: Column) -> bool:
    return column.is_list and ends_with(column.own_name, known.CLASS_LIST_WORDS)


def with_class_list(output: Output, columns: Mapping[str, Column]) -> Output:
    def home(column: Column) -> tuple[int, str]:
        return column.file, column.own_name.rpartition(".")[0]

    if output.shape != Shape.VECTOR:
        return output
    vector = columns[output.columns[0]]
    lists = (column for column in columns.values() if is_class_list(column) and column is not vector)
    return replace(output, class_list=next((column.name for column in lists if home(column) == home(vector)), None))


def paired(outputs: list[Output], predicted: list[Column], columns: Mapping[str, Column], chosen: bool) -> list[Output]:
    """Each model with the predicted label that is in its file alone, or is named like it."""
    if not outputs:
        return [Output(column.name, Shape.LABELS, predicted=column.name) for column in predicted]
    scores = [columns[output.columns[0]] for output in outputs]

    def partner(output: Output, score: Column) -> str | None:
        near = [column for column in predicted if column.file == score.file]
        own = (own_words(score.own_name), words(output.name))
        alike = [column for column in near if own_words(column.own_name) in own]
        found = (alike or near) if sum(other.file == score.file for other in scores) == 1 else alike
        return found[0].name if len(found) == 1 else None

    partners = list(map(partner, outputs, scores))
    if chosen and not any(partners):
        partners[0] = predicted[0].name
    return [replace(output, predicted=name) for output, name in zip(outputs, partners, strict=True)]
