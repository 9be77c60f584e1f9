"""Find the column that holds the truth. A prediction is never taken for it."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..columns import Column
from ..errors import AmbiguousError, listed, quoted
from ..labels import polarity
from ..names import is_called, mentions, own_words, says_id, says_output, says_truth, words
from ..plan import BY_NAME, Why
from .class_columns import class_in_name
from .doubts import doubt_about
from .evidence import share_labels

_OTHER_ROLES = (
    known.GROUP_NAMES
    | known.ATTRIBUTE_NAMES
    | known.MODEL_NAMES
    | known.DIAGNOSTIC_NAMES
    | known.WEIGHT_NAMES
    | known.POSSIBLE_WEIGHT_NAMES
    | known.COUNT_NAMES
    | known.POSSIBLE_COUNT_NAMES
)


def find_truth(columns: Sequence[Column]) -> tuple[str, Why]:
    """`columns` are those that the user has given no other role."""
    free = [column for column in columns if not says_output(column.name) and not column.is_list]
    labelled = [column for column in free if says_truth(column.name) and _may_be_classes(column)]
    if exact := [column for column in labelled if len(words(column.name)) == 1 or not _extra_words(column)]:
        found = _only(exact, columns)
        if is_called(found.name, known.LOOSE_TRUTH_NAMES):
            _ask_if_in_doubt(found, free, columns)
        return found.name, BY_NAME
    pipeline = _label_with_confidence(columns)
    free = [column for column in free if column is not pipeline]
    predicted_of = {own_words(column.name) for column in columns if mentions(column.name, known.PREDICTED_WORDS)}
    if echoed := [column for column in free if _subject(column) in predicted_of - {()} and column.may_be_labels]:
        return _only(echoed, columns).name, Why("A prediction column is named after it.")
    likely = [each for each in free if is_called(each.own_name, known.LIKELY_TRUTH_NAMES) and not _holds_outcomes(each)]
    likely += [column for column in labelled if column not in likely]  # gold_member may be only a feature
    if classes := [column for column in likely if not column.is_fractional]:
        found = _only(classes, columns)
        _ask_if_in_doubt(found, free, columns)
        return found.name, BY_NAME
    soft = likely or [column for column in free if says_truth(column.name)]
    if soft and not any(class_in_name(soft[0].own_name, each.labels) for each in free if len(each.labels) == 2):
        return _only(soft, columns).name, BY_NAME  # to be refused for what it holds
    fitting = _by_values(free, columns, pipeline)
    if fitting:
        return _only(fitting, columns).name, Why("It is the only column whose values fit.")
    message = f"No truth column was found among {listed(column.name for column in columns)}."
    if pipeline:
        message += f" {quoted(pipeline.name)} looks like a predicted label, as no score beside it is under 0.5."
    raise AmbiguousError(f"{message} Which holds the true class?", "truth", (column.name for column in columns))


def _ask_if_in_doubt(named: Column, free: Sequence[Column], columns: Sequence[Column]) -> None:
    if doubt := doubt_about(named, lambda: [column for column in _fitting(free) if column is not named], columns):
        names = [column.name for column in (*doubt.rivals, named)]
        raise AmbiguousError(f"{doubt.reason} Which of {listed(names)} is the truth?", "truth", names)


def _holds_outcomes(column: Column) -> bool:
    """As an `outcome` of TP and FN does."""
    return bool(column.labels) and column.labels <= known.OUTCOME_LABELS


def _subject(column: Column) -> tuple[str, ...]:
    said = words(column.name)
    return said[1:] if said[:1] == ("is",) else said


def _may_be_classes(column: Column) -> bool:
    """Unlike an `obs` that numbers the observations."""
    return not column.is_fractional and not (column.is_unique and len(column.cells) > 3)


def _extra_words(column: Column) -> set[str]:
    fillers = known.FILLER_WORDS - {"is"}  # is_true may say whether the prediction was right
    return set(words(column.name)) - known.TRUTH_WORDS - fillers - known.LIKELY_TRUTH_NAMES


def _only(candidates: Sequence[Column], columns: Sequence[Column]) -> Column:
    with_outputs = {column.file for column in columns if says_output(column.own_name)}
    candidates = [column for column in candidates if column.file not in with_outputs] or candidates
    if len(candidates) > 1:
        candidates = [column for column in candidates if _is_echoed(column, columns)] or candidates
    first, *others = candidates
    is_repeated_name = all(column.own_name.startswith(first.own_name + " (") for column in others)
    if (is_repeated_name or len(first.cells) > 20) and all(_is_copy(column, first) for column in others):
        return first
    names = [column.name for column in candidates]
    raise AmbiguousError(f"The truth could be any of {listed(names)}. Which is it?", "truth", names)


def _is_copy(one: Column, other: Column) -> bool:
    return one.file == other.file and one.text.equals(other.text)


def _is_echoed(candidate: Column, columns: Sequence[Column]) -> bool:
    """Whether its labels turn up as predictions, or in the names of score columns."""
    for other in columns:
        if other is candidate:
            continue
        if other.is_fractional and class_in_name(other.own_name, candidate.labels):
            return True
        if mentions(other.name, known.PREDICTED_WORDS) and other.may_be_labels and share_labels(candidate, other):
            return True
    return False


def _fitting(free: Sequence[Column]) -> list[Column]:
    return [
        column
        for column in free
        if not says_id(column.name)
        and not is_called(column.name, _OTHER_ROLES)
        and column.may_be_labels
        and not (column.is_unique and len(column.cells) > 2)
    ]


def _by_values(free: Sequence[Column], columns: Sequence[Column], pipeline: Column | None) -> list[Column]:
    fitting = _fitting(free)
    if pipeline:
        return [column for column in fitting if share_labels(column, pipeline)]
    if echoed := [column for column in fitting if _is_echoed(column, columns)]:
        return echoed
    two_valued = [column for column in fitting if len(column.labels - known.MISSING_OR_CLASS) <= 2]
    if len(two_valued) == 1 and len(fitting) > 1 and None in map(polarity, two_valued[0].labels):
        return fitting
    return two_valued or fitting


def _label_with_confidence(columns: Sequence[Column]) -> Column | None:
    """A `label` beside a `score` that is never under a half is what a pipeline predicted."""
    score = next((column for column in columns if words(column.own_name) in (("score",), ("confidence",))), None)
    if score is None or not score.is_probability or not score.is_fractional:
        return None
    beside = [column for column in columns if column.file == score.file]
    label = next((column for column in beside if words(column.own_name) == ("label",)), None)
    if label is None or any(mentions(column.own_name, known.PREDICTED_WORDS) for column in beside):
        return None
    steps = np.diff(score.values)
    is_top_of_sorted_file = len(steps) > 500 and bool((steps <= 0).all())
    is_long_enough = len(score.values) >= 8 or any(name.startswith("label_") for name in label.labels)
    least = 1 / max(2, len(label.labels))
    return label if is_long_enough and score.values.min() >= least and not is_top_of_sorted_file else None
