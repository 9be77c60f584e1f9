"""Choose the positive class of two. Sort order never decides."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Array, Floats

from . import conventions as known
from .errors import AmbiguousError, listed, quoted
from .labels import key, match, polarity
from .model import Model
from .names import words

_COMPARED_ROWS = 50_000


def chosen_class(wanted: str, classes: Sequence[str]) -> int:
    keys = [key(name) for name in classes]
    if (found := match(wanted, keys)) is None:
        message = f"The positive class {quoted(wanted)} is not among the classes {listed(classes)}."
        raise AmbiguousError(message, "positive", classes)
    return keys.index(found)


def likely_positive(
    classes: Sequence[str], truth: Array, models: Sequence[Model], cases: Floats | None
) -> tuple[int, str]:
    """The class, and why."""
    lone = {
        place: column.column
        for model in models
        if len(model.class_scores) == 1
        for place, column in model.class_scores.items()
    }
    if len(lone) == 1:
        ((place, column),) = lone.items()
        return place, f"The score column {quoted(column)} names it."
    if (conventional := _conventional(classes)) is not None:
        return conventional, "It is the conventional positive class."
    is_second = truth == 1
    if scored := [model.score for model in models if model.score]:
        lead = sum(_lead(score.values, is_second) for score in scored)
        if lead:
            return int(lead > 0), "A guess: it is the class with the higher scores."
    else:
        second, total = (is_second.sum(), len(truth)) if cases is None else (cases[is_second].sum(), cases.sum())
        if 0 < second < total and 2 * second != total:
            return int(2 * second < total), "A guess: it is the rarer class."
    raise AmbiguousError(f"Nothing says which of {listed(classes)} is the positive class.", "positive", classes)


def _conventional(classes: Sequence[str]) -> int | None:
    for place, (name, other) in enumerate([classes, classes[::-1]]):
        if polarity(name) and (polarity(other) is False or key(other) == "-1"):
            return place
        if key(name) in ("true", "yes", "positive", "label_1") and not polarity(other):
            return place
        if words(other)[1:] == words(name) != () and words(other)[0] in known.NEGATIONS:
            return place
    return None


def _lead(scores: Array, is_second: Array) -> int:
    """Above zero where the second class tends to score higher. By rank, so that no outlier decides."""
    first, second = (_thinned(scores, rows) for rows in (~is_second, is_second))
    first.sort()
    second.sort()
    below, not_above = (int(np.searchsorted(first, second, side).sum()) for side in ("left", "right"))
    return below + not_above - len(first) * len(second)


def _thinned(scores: Array, rows: Array) -> Array:
    step = max(1, int(np.count_nonzero(rows)) // _COMPARED_ROWS) | 1
    chosen = scores[::step][rows[::step]]
    chosen = chosen if len(chosen) >= _COMPARED_ROWS // 10 else scores[rows]
    return chosen[~np.isnan(chosen)]
