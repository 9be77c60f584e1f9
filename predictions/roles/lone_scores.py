"""Among columns that name no class, tell the scores from the features."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..columns import Column, sum_to_one
from ..errors import AmbiguousError, listed
from ..names import OUTPUT_WORDS, mentions, own_words, says_output, words
from ..plan import Output, Shape


def models_among(named: list[Column], labels: frozenset[str]) -> list[Column]:
    """Of the columns named like scores, those that are; or a question."""
    named = [column for column in named if not column.is_empty] or named
    if len(named) < 2:
        return named
    refuse_unmatched_classes(named, labels)
    plain = [column for column in named if not own_words(column.own_name)]
    if len(plain) > 1 and all(_same_order(plain[0], column) for column in plain):
        plain = [max(plain, key=lambda column: column.is_probability)]
    if len(plain) == 1:
        start = words(plain[0].own_name)
        rivals = [column for column in named if words(column.own_name)[: len(start)] == start]
        return [column for column in rivals if column is plain[0] or _is_like(column, plain[0])]
    probabilities = [column for column in named if column.is_probability]
    starts = {words(column.own_name)[0] for column in named}
    if not plain and (len(starts) == 1 or len(probabilities) == len(named)):
        return named
    names = [column.name for column in named]
    raise AmbiguousError(f"The score could be any of {listed(names)}. Which is it?", "scores", names)


def _is_like(column: Column, plain: Column) -> bool:
    is_copy = np.array_equal(column.numbers, plain.numbers, equal_nan=True)
    return column.is_probability == plain.is_probability and column.is_fractional == plain.is_fractional and not is_copy


def _same_order(one: Column, other: Column) -> bool:
    both = ~np.isnan(one.numbers + other.numbers)
    order = np.lexsort((other.numbers[both], one.numbers[both]))
    return bool((np.diff(other.numbers[both][order]) >= 0).all())


def refuse_unmatched_classes(columns: list[Column], labels: frozenset[str]) -> None:
    if sum_to_one(columns):
        names = [column.name for column in columns]
        raise AmbiguousError(
            f"{listed(names)} add up to 1, but their names do not match the classes {listed(sorted(labels))}. "
            "Which is the score for the positive class?",
            "scores",
            names,
        )


def is_rival(column: Column, per_class: list[Output], labels: frozenset[str]) -> bool:
    """A second model's score, beside a first whose column happens to name a class."""
    is_lone = all(len(output.columns) == 1 and output.shape == Shape.NAMED for output in per_class)
    shares_a_word = any(set(words(column.own_name)) & set(words(output.columns[0])) for output in per_class)
    return is_lone and shares_a_word and len(labels) <= 2 and column.is_probability and bool(own_words(column.own_name))


def is_feature(column: Column, numeric: Sequence[Column], predicted: list[Column]) -> bool:
    """A `credit_score` is the model's only if it decided the predicted labels, or nothing else could be."""
    is_loosely_named = own_words(column.own_name) and words(column.own_name)[0] not in OUTPUT_WORDS | known.MODEL_WORDS
    if not is_loosely_named or column.is_probability or column.is_empty:
        return False
    if mentions(column.own_name, known.PREDICTED_WORDS | known.PROBABILITY_WORDS | {"logit", "decision"}):
        return False
    if predicted:
        return not any(_decides(column, labels) for labels in predicted)
    return any(other.is_probability and other.is_fractional and not says_output(other.own_name) for other in numeric)


def scores_by_values(numeric: Sequence[Column], predicted: list[Column]) -> list[Column]:
    fractional = [column for column in numeric if column.is_fractional]
    likely = [column for column in fractional if column.is_probability]
    if predicted:  # a feature may look like a probability, but would not have decided the labels
        likely = [column for column in likely if len(column.values) >= 4 and _decides(column, predicted[0])]
        return likely if len(likely) == 1 else []
    likely = likely or fractional or [column for column in numeric if len(numeric) == 1 and not column.is_running]
    if len({column.file for column in likely}) < len(likely):
        names = [column.name for column in likely]
        raise AmbiguousError(f"The score could be any of {listed(names)}. Which is it?", "scores", names)
    return likely


def _decides(score: Column, predicted: Column) -> bool:
    if score.file != predicted.file:
        return False
    return predicted.text.gather(np.argsort(score.numbers)[: len(score.values)]).rle_id().max() == 1
