"""Values of the truth that are no class: those that mean "not known", odd ones, and those new to a decision."""

from collections.abc import Collection, Mapping

import numpy as np

from ..conventions import IGNORE_LABELS, ODD_SHARE, UNKNOWN_TRUTHS
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..labels import is_number, key, match, polarity
from ..names import is_called
from ..schema import Choices
from .classes import LabelColumn

_MOST_ODD = 3  # different values


def without_unknowns(
    truth: LabelColumn, given: set[str], width: int, choices: Choices, notes: list[str]
) -> LabelColumn:
    """`given` are the classes that the models predict or score by name, and `width` is how many scores one has."""
    expected = {key(name) for name in choices.expected_truths}
    if choices.no_truth is None:
        unknown = _not_known(set(truth.names), given | expected | {key(choices.positive or "")}, width)
    else:
        unknown = {key(name) for name in choices.no_truth} & set(truth.names)
    if choices.no_truth != ():
        _ask_about_strangers(truth, set(truth.names) - unknown, expected)
    if unknown:
        names = listed(sorted(truth.names[label] for label in unknown))
        notes.append(f"{names} in {quoted(truth.column)} was read as no truth.")
    return truth.respelled(dict.fromkeys(unknown, ""))


def odd_labels(cells: Mapping[str, int]) -> set[str]:
    """From each label's count, the few that are no class beside two numbers, or yes and no: a draw's 0.5, or `void`."""
    classes = {label for label in cells if polarity(label) is not None or label.removeprefix("-").isdecimal()}
    odd = set(cells) - classes
    are_few = len(odd) <= _MOST_ODD and sum(cells[label] for label in odd) <= ODD_SHARE * sum(cells.values())
    return odd if len(classes) == 2 and are_few else set()


def odd_truths(truth: LabelColumn, given: set[str], choices: Choices) -> set[str]:
    if not 2 < len(truth.names) <= 2 + _MOST_ODD or choices.no_truth is not None:
        return set()
    cells = {label: int(np.count_nonzero(truth.codes({label: 0}) == 0)) for label in truth.names}
    return odd_labels(cells) - given - {key(choices.positive or "")}


def refuse_a_placeholder(truth: LabelColumn, predicted: set[str], choices: Choices, columns: Collection[str]) -> None:
    """A test set whose truths are withheld has -1 in their place."""
    if len(truth.names) == 1 and truth.names.keys() <= IGNORE_LABELS - predicted and not choices.positive:
        raise HalfError(
            f"{quoted(truth.column)} is {listed(truth.names.values())} in every row, which stands for no truth. "
            "If another file has the truth, load the two together.",
            "truth",
            columns,
        )


def _not_known(labels: set[str], classes: set[str], width: int) -> set[str]:
    found = {label for label in labels - classes if is_called(label, UNKNOWN_TRUTHS)}
    others = labels - found
    is_one_of_two = len(labels) == 2 and not any(is_number(each) or polarity(each) is not None for each in others)
    has_its_score = width == len(labels) > 2
    return set() if is_one_of_two or has_its_score else found


def _ask_about_strangers(truth: LabelColumn, labels: set[str], expected: set[str]) -> None:
    """Where no value is as it was, and there are no more of them, the classes have only been renamed."""
    strangers = sorted(truth.names[label] for label in labels if match(label, expected) is None)
    if expected and strangers and not len(strangers) == len(labels) <= len(expected):
        raise AmbiguousError(
            f"{quoted(truth.column)} holds {listed(strangers)}, which the decision never saw. Name each value that "
            "means the truth is not known, or name none to count them as negative.",
            "no_truth",
            (*strangers, ""),
        )
