"""Values of the truth that are no class: those that mean "not known", and those that a decision never saw."""

from ..conventions import UNKNOWN_TRUTHS
from ..errors import AmbiguousError, listed, quoted
from ..labels import is_number, key, match, polarity
from ..names import is_called
from ..schema import Choices
from .classes import LabelColumn


def without_unknowns(
    truth: LabelColumn, given: set[str], width: int, choices: Choices, notes: list[str]
) -> LabelColumn:
    """`given` are the classes that the models predict or score by name, and `width` is how many scores one has."""
    expected = {key(name) for name in choices.expected_truths}
    if choices.no_truth is None:
        unknown = _not_known(set(truth.names), given | expected | {key(choices.positive or "")}, width)
        _ask_about_strangers(truth, set(truth.names) - unknown, expected)
    else:
        unknown = {key(name) for name in choices.no_truth} & set(truth.names)
    if unknown:
        names = listed(sorted(truth.names[label] for label in unknown))
        notes.append(f"{names} in {quoted(truth.column)} was read as no truth.")
    return truth.respelled(dict.fromkeys(unknown, ""))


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
