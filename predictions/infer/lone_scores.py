"""Among columns that name no class, tell the scores from the features."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..errors import AmbiguousError, listed
from ..join.columns import Column, sum_to_one
from ..names import OUTPUT_WORDS, ends_with, is_called, mentions, own_words, says_output, words
from .evidence import decides, lead
from .plan import Output, Plan, Shape


def models_among(named: list[Column], labels: frozenset[str]) -> list[Column]:
    """Of the columns named like scores, those that are; or a question."""
    named = [column for column in named if not column.is_empty] or named
    named = [column for column in named if not _is_derived(column, named)]
    if len(named) < 2:
        return named
    refuse_unmatched_classes(named, labels)
    plain = [column for column in named if not own_words(column.own_name) and not _is_a_model_s_name(column, named)]
    if len(plain) > 1 and all(_same_order(plain[0], column) for column in plain):
        plain = [max(plain, key=lambda column: column.is_probability)]
    if len(plain) == 1 and not any(_is_likelier(column, plain[0]) for column in named):
        start = words(plain[0].own_name)
        rivals = [column for column in named if words(column.own_name)[: len(start)] == start]
        return [column for column in rivals if column is plain[0] or _is_like(column, plain[0])]
    probabilities = [column for column in named if column.is_probability]
    starts = {words(column.own_name)[0] for column in named}
    if not plain and (len(starts) == 1 or len(probabilities) == len(named)):
        return named
    raise which_score(named)


def which_score(columns: Sequence[Column]) -> AmbiguousError:
    names = [column.name for column in columns]
    return AmbiguousError(f"The score could be any of {listed(names)}. Which is it?", "scores", names)


def _is_a_model_s_name(column: Column, named: list[Column]) -> bool:
    """The `logit` of `score_logit` stands where the `forest` of `score_forest` does."""
    said = words(column.own_name)
    others = (words(other.own_name) for other in named if own_words(other.own_name))
    return len(said) > 1 and any(
        (other[: len(said) - 1] == said[:-1] or other[1 - len(said) :] == said[1:]) and not set(said) <= set(other)
        for other in others
    )


def _is_derived(column: Column, named: list[Column]) -> bool:
    """As `pred_std` is from the `pred_mean` beside it, and `.hat` from `.fitted`."""

    def may_be_derived(name: str) -> bool:
        return ends_with(name, known.DERIVED_WORDS) or is_called(name, known.DIAGNOSTIC_NAMES)

    sources = (other for other in named if not may_be_derived(other.own_name) and not _is_loosely_named(other))
    return may_be_derived(column.own_name) and any(sources)


def _is_loosely_named(column: Column) -> bool:
    """Like `credit_score`: named for something else first, and no probability."""
    is_output_first = words(column.own_name)[0] in OUTPUT_WORDS | known.MODEL_WORDS
    return bool(own_words(column.own_name)) and not is_output_first and not column.is_probability


def _is_likelier(column: Column, plain: Column) -> bool:
    """A `churn_probability` may be the model's, and the `score` of 1 to 5 beside it a feature."""
    is_named = mentions(column.own_name, known.PROBABILITY_WORDS) and column.is_probability
    return is_named and not plain.is_probability and not _same_order(plain, column)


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


def is_metadata(column: Column, truth: Column) -> bool:
    """Named after the model, but no output of it: `prediction_id`, `model_version`, `decision_threshold`."""
    if not ends_with(column.own_name, known.METADATA_WORDS):
        return False
    varies = column.is_fractional and column.values.min() < column.values.max()
    return not (varies and (column.is_probability or lead(column, truth).is_real))


def is_feature(column: Column, numeric: Sequence[Column], plan: Plan) -> bool:
    """A `credit_score` is the model's only if it decided the predicted labels, or nothing else could be."""
    predicted, truth = plan["predicted"], plan.truth
    if predicted and all(lead(column, labels).is_chance for labels in predicted) and not may_be_confidence(column):
        return not lead(column, truth).is_real
    if not _is_loosely_named(column) or column.is_empty:
        return False
    if mentions(column.own_name, known.PREDICTED_WORDS | known.PROBABILITY_WORDS | {"logit", "decision"}):
        return False
    if predicted:
        return not any(decides(column, labels) for labels in predicted)
    return any(other.is_probability and other.is_fractional and not says_output(other.own_name) for other in numeric)


def may_be_confidence(column: Column) -> bool:
    lowest, highest = column.values.min(), column.values.max()
    is_high = 0.5 <= lowest <= highest <= 1 or 50 <= lowest <= highest <= 100
    return bool(is_high) or is_called(column.own_name, known.CONFIDENCE_NAMES)
