"""Which class or label each place of a vector is for, where the file does not say."""

from collections.abc import Mapping

import numpy as np

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import listed, quoted
from ..labels import key, polarity
from .classes import LabelColumn, other_class
from .scores import Scores

_ROWS = 200_000
_CLEARLY_BETTER = 0.2  # in correlation
_STANDARD_ERRORS = 5


def classes_by_place(
    scores: Scores, truth: LabelColumn, predicted: LabelColumn | None, notes: list[str]
) -> tuple[str, ...]:
    width, column = len(scores.columns), quoted(scores.columns[0].column)
    names = {**(predicted.names if predicted else {}), **truth.names}
    is_indexed = all(label.isdecimal() and str(int(label)) == label and int(label) < width for label in names)
    is_numbered = scores.columns[0].column.rstrip("]")[-1:].isdigit() and (len(names) < width or not predicted)
    if is_indexed and (scores.columns[0].element is not None or is_numbered):
        return tuple(map(str, range(width)))
    if len(names) == 1 and width == 2 and polarity(only := next(iter(names.values()))) is not None:
        names[key(other_class(only))] = other_class(only)
    if len(names) != width:
        raise InputError(
            f"{column} has {width:,} scores in each row, but the labels show {len(names):,} classes "
            f"({listed(sorted(names.values()), 5)}), so the scores cannot be matched to them."
        )
    order, basis = _order(scores, truth, predicted, names)
    if order is None:
        raise InputError(
            f"Nothing says which class each score in {column} is for, and sorted order does not fit the labels. "
            "Give each class a column named for it" + ("." if predicted else ", or add the predicted label.")
        )
    columns = listed(dict.fromkeys(each.column for each in scores.columns), 3)
    taken = listed(names[label] for label in order)
    notes.append(f"The scores in {columns} name no class; {basis}, they were taken to be for {taken}.")
    return tuple(names[label] for label in order)


def check_label_order(scores: Scores, truths: Mapping[str, Array]) -> None:
    """`truths` are in the order taken. Labels go together, so the scores are matched to them all at once."""
    from scipy.optimize import linear_sum_assignment

    step = max(1, len(scores.columns[0].values) * len(truths) // (5 * _ROWS))
    values = _standardised(np.nan_to_num([column.values[::step] for column in scores.columns], posinf=0, neginf=0))
    correlations = values @ _standardised(np.array([truth[::step] == 1 for truth in truths.values()])).T
    places, best = linear_sum_assignment(correlations, maximize=True)
    gains = (correlations[places, best] - correlations[places, places])[best != places]
    if len(gains) and gains.mean() > max(_CLEARLY_BETTER, _STANDARD_ERRORS / np.sqrt(values.shape[1])):
        names = list(truths)
        raise InputError(
            f"Nothing says which label each score in {quoted(scores.columns[0].column)} is for. The order "
            f"{listed(names, 5)} does not fit the truth, while {listed((names[place] for place in best), 5)} would. "
            "Give each label a column named for it."
        )


def _standardised(rows: Array) -> Array:
    centred = rows - rows.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred / np.where(lengths > 0, lengths, 1))


def _order(
    scores: Scores, truth: LabelColumn, predicted: LabelColumn | None, names: Mapping[str, str]
) -> tuple[list[str] | None, str]:
    is_numeric = all(label.removeprefix("-").isdecimal() for label in names)
    usual = sorted(names, key=lambda label: int(label) if is_numeric else names[label])  # as scikit-learn sorts
    places = {label: place for place, label in enumerate(usual)}
    step = max(1, len(truth.spelled.codes) * len(usual) // (20 * _ROWS))
    matrix = np.nan_to_num([column.values[::step] for column in scores.columns])
    if predicted:
        wins = np.arange(len(usual))[:, None] == matrix.argmax(axis=0)
        favoured = _favoured(wins, predicted.codes(places)[::step])
        if sorted(favoured) == list(range(len(usual))):
            return [usual[place] for place in favoured], "going by the predicted labels"
    if {polarity(label) for label in usual} == {False, True} and len(usual) == 2:
        return sorted(usual, key=lambda label: bool(polarity(label))), "as is usual"
    favoured = _favoured(matrix, truth.codes(places)[::step])
    is_other_order = sorted(favoured) == list(range(len(usual))) and favoured != sorted(favoured)
    agreeing = sum(place == best for place, best in enumerate(favoured))
    return None if is_other_order or 2 * agreeing <= len(usual) else usual, "in sorted order"


def _favoured(matrix: Array, codes: Array) -> list[int]:
    """For each place, the class in whose rows it is highest on average."""
    size, known = len(matrix), codes >= 0
    rows = np.maximum(np.bincount(codes[known], minlength=size), 1)
    return [int((np.bincount(codes[known], values[known], size) / rows).argmax()) for values in matrix]
