"""Choose the positive class of two. Sort order never decides."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics import sweep
from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import AmbiguousError, listed, quoted
from ..labels import key, match, polarity
from ..model import Predictions, Reason
from ..names import words

_COMPARED_ROWS = 50_000


def chosen_class(wanted: str, classes: Sequence[str]) -> int:
    keys = [key(name) for name in classes]
    if (found := match(wanted, keys)) is None:
        message = f"The positive class {quoted(wanted)} is not among the classes {listed(classes)}."
        raise AmbiguousError(message, "positive", classes)
    return keys.index(found)


def positive_class(predictions: Predictions, chosen: str | None) -> tuple[int | None, Reason]:
    classes, models, cases = predictions.classes, predictions.models, predictions.counts
    if predictions.labels:
        return 1, Reason.MANY_LABELS
    if chosen:
        return chosen_class(chosen, classes), Reason.CHOSEN
    if len(classes) > 2:
        return None, Reason.MANY_CLASSES
    lone = {place for model in models if len(model.class_scores) == 1 for place in model.class_scores}
    if len(lone) == 1:
        return lone.pop(), Reason.NAMED_BY_SCORE
    if (conventional := _conventional(classes)) is not None:
        return conventional, Reason.CONVENTIONAL
    is_second = predictions.truth == 1
    if scored := [model.score for model in models if model.score]:
        if lead := round(sum(_lead(score.values, is_second) for score in scored), 12):
            return int(lead > 0), Reason.HIGHER_SCORES
    else:
        second, total = (is_second.sum(), len(is_second)) if cases is None else (cases[is_second].sum(), cases.sum())
        if 0 < second < total and 2 * second != total:
            return int(2 * second < total), Reason.RARER
    message = f"Nothing says which of {listed(classes)} is the positive class, the one that you want to catch."
    raise AmbiguousError(message, "positive", classes)


def _conventional(classes: Sequence[str]) -> int | None:
    for place, (name, other) in enumerate([classes, classes[::-1]]):
        if polarity(name) and (polarity(other) is False or key(other) == "-1"):
            return place
        if key(name) in ("true", "yes", "positive", "label_1") and not polarity(other):
            return place
        if words(other)[1:] == words(name) != () and words(other)[0] in known.NEGATIONS:
            return place
    return None


def _lead(scores: Array, is_second: Array) -> float:
    """Above zero where the second class tends to score higher. By rank, so that no outlier decides."""
    first, second = (_thinned(scores, rows) for rows in (~is_second, is_second))
    if not len(first) or not len(second):
        return 0
    return sweep(np.arange(len(first) + len(second)) >= len(first), np.concatenate([first, second])).roc_auc - 0.5


def _thinned(scores: Array, rows: Array) -> Array:
    step = max(1, int(np.count_nonzero(rows)) // _COMPARED_ROWS) | 1
    chosen = scores[::step][rows[::step]]
    chosen = chosen if len(chosen) >= _COMPARED_ROWS // 10 else scores[rows]
    return chosen[~np.isnan(chosen)]
