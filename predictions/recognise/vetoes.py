"""What a column cannot be taken for, whatever its name says. Truths, labels and scores share these."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..convert.confidence import cannot_be_chance
from ..join.columns import Column
from ..names import (
    NUMBER_WORDS,
    Part,
    ends_with,
    is_called,
    is_runner_up,
    mentions,
    own_words,
    part_named,
    says_id,
    says_truth,
    words,
)
from .evidence import (
    ENOUGH_ROWS,
    SOME_ROWS,
    are_aligned,
    decides,
    is_right,
    marks_agreement,
    skill,
    surely_decides,
)

_ROWS_OF_A_PIPELINE = 8


def names_cases(column: Column) -> bool:
    """An id or free text."""
    if says_id(column.name):
        return True
    filled = column.text.count()
    if 2 * column.text.n_unique() <= filled or column.is_fractional or column.is_list:
        return False
    if filled <= SOME_ROWS:
        return column.is_running and filled > 3
    return column.is_unique or not (column.is_numeric or column.holds_sets)


def is_prose(column: Column) -> bool:
    return 2 * int(column.text.str.contains(r"\S\s+\S+\s+\S+\s+\S").sum()) > column.filled


def is_grade(mark: Column, truth: Column, predicted: Column, is_later: bool) -> bool:
    """It says whether the prediction was right. Of two yes-or-no columns each does so for the other, so signs vote."""
    if not marks_agreement(mark, truth, predicted):
        return False
    if len(truth.labels) > 2:
        return len(truth.labels) <= SOME_ROWS * max(2, len(predicted.labels))  # else it is a measurement
    if any(mentions(each.own_name, known.GRADE_WORDS) for each in (truth, mark)):
        return mentions(mark.own_name, known.GRADE_WORDS)

    def signs_of_a_truth(column: Column, other: Column) -> int:
        is_spelled_alike = bool(column.labels & predicted.labels) and not mentions(predicted.name, NUMBER_WORDS)
        fits_better = skill(column, predicted).size > skill(other, predicted).size + 0.2
        return is_spelled_alike + fits_better

    is_named = says_truth(mark.own_name) or is_called(mark.own_name, known.LIKELY_TRUTH_NAMES)
    return signs_of_a_truth(truth, mark) + is_later > signs_of_a_truth(mark, truth) + (not is_later) + is_named


def is_graded_score(score: Column, truth: Column, predicted: Column) -> bool:
    """It is high just where the prediction was right, as the probability of the true class is."""
    if not score.is_fractional:
        return marks_agreement(score, truth, predicted)
    if not are_aligned(score, truth, predicted) or not score.is_probability or len(truth.labels) > 2:
        return False
    agree = is_right(truth, predicted)
    right, wrong = (score.numbers[rows & ~np.isnan(score.numbers)] for rows in (agree, ~agree))
    is_split = cannot_be_chance(len(right), len(wrong)) and wrong.max() <= 0.5 <= right.min() and wrong.min() < 0.5
    return bool(is_split) and not decides(score, predicted) and len(predicted.labels) > 1


def is_thresholded(labels: Column, score: Column) -> bool:
    """A threshold gives it, with scores crowding both sides. A perfect model would leave a gap."""
    if not score.is_fractional or len(score.values) < ENOUGH_ROWS or not surely_decides(score, labels):
        return False
    values = np.sort(score.values)
    below = int((labels.keys == labels.keys[np.nanargmin(score.numbers)]).sum())
    if below == len(values):
        return False
    widest_step = max(np.diff(side).max(initial=0) for side in (values[:below], values[below:]))
    return bool(values[below] - values[below - 1] < max(0.1 * (values[-1] - values[0]), 2 * widest_step))


def is_of_a_pipeline(labels: Column, score: Column) -> bool:
    """A `label` beside a score that is high for every class, as confidence in it is."""
    if not is_called(labels.own_name, known.EITHER_SIDE_NAMES) or labels.file != score.file:
        return False
    if not (score.is_fractional and score.is_probability) or score.values.min() < 0.99 / max(2, len(labels.labels)):
        return False
    is_numbered = any(label.startswith("label_") for label in labels.labels)
    is_as_a_pipeline_s = words(score.own_name) in (("score",), ("confidence",))
    if is_numbered or (is_as_a_pipeline_s and len(score.values) >= _ROWS_OF_A_PIPELINE):
        return True
    return len(labels.labels) > 1 and not decides(score, labels)


def is_about_an_output(column: Column, truth: Column) -> bool:
    """Named after the model, but not its answer: `prediction_id`, `model_version`, `top2`, `pred_correct`."""
    name, said = column.own_name, words(column.own_name)
    if is_runner_up(name):
        return True
    if not said or said[-1] in words(truth.own_name):
        return False
    if mentions(name, known.GRADE_WORDS) and said[0] != "predicted" and not column.is_fractional:
        return True
    if not ends_with(name, known.METADATA_WORDS):
        return False
    return not (column.is_fractional and column.is_probability) or column.is_constant


def is_derived(column: Column) -> bool:
    """Such as `pred_std` or `prob_lower`, so long as there is a score to derive it from."""
    return ends_with(column.own_name, known.DERIVED_WORDS) or is_called(column.own_name, known.DIAGNOSTIC_NAMES)


def of_one_part(outputs: Sequence[Column], truth: Column) -> list[Column]:
    """Beside `pred_test`, `pred_train` is no second model, but the same one on rows that it has seen."""
    parts = {column: part_named(column.own_name) for column in outputs}
    held_out = [part for part in (Part.TEST, Part.VALIDATION) if part in parts.values()]
    wanted = part_named(truth.own_name) or (held_out[0] if held_out and Part.TRAINING in parts.values() else None)
    return [column for column in outputs if not wanted or parts[column] in (None, wanted)] or list(outputs)


def is_for_another(output: Column, about: frozenset[str], subjects: Sequence[frozenset[str]]) -> bool:
    """Beside the truths `toxic` and `threat`, `prob_toxic` is no output for `threat`, nor is `prob_severe_threat`."""
    said = set(own_words(output.own_name))
    is_ours = bool(about) and about <= said
    return any(other <= said and (about < other or not is_ours) for other in subjects if other != about)
