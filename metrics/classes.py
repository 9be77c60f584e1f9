"""Metrics for any number of classes, each class judged against the rest by the same registry."""

import numpy as np

from .arrays import Array, Floats, floats, ratio
from .counts import CELLS, Counts
from .registry import METRICS, agreement

REPORT_KEYS = ("precision", "recall", "f1")
_BLOCK = 32_768  # rows that stay in the processor's cache while every class is looked at


def confusion(truth: Array, predicted: Array, classes: int, weights: Floats | None = None) -> Floats:
    """Rows are truth and columns prediction, from class indexes."""
    cells = truth.astype(np.intp)
    cells *= classes
    cells += predicted
    return floats(np.bincount(cells, weights, classes * classes).reshape(classes, classes))


def against_the_rest(matrix: Floats) -> Counts:
    """One two-class matrix for each class."""
    tp = np.diag(matrix)
    mistakes = matrix - np.diag(tp)
    fp, fn = mistakes.sum(axis=0), mistakes.sum(axis=1)
    actual = tp + fn
    return Counts.of(tn=np.maximum(actual.sum() - actual - fp, 0), fp=fp, fn=fn, tp=tp)


def both_classes(counts: Counts) -> Counts:
    """Two-class matrices seen from each class in turn, negative first, along a new first axis."""
    c = counts
    return Counts.of(tn=[c.tp, c.tn], fp=[c.fn, c.fp], fn=[c.fp, c.fn], tp=[c.tn, c.tp])


def occurs(by_class: Counts) -> Array:
    return by_class.positives + by_class.flagged > 0


def averages(by_class: Counts) -> dict[str, Floats]:
    """Macro, weighted and micro averages over the first axis.

    As in scikit-learn, an undefined score counts as 0, and a class that is neither true nor predicted is left out.
    """
    pooled = Counts.of(**{cell: getattr(by_class, cell).sum(axis=0) for cell in CELLS})
    result = {}
    for key in REPORT_KEYS:
        scores = np.nan_to_num(METRICS[key](by_class))
        result[f"macro_{key}"] = _mean(scores, occurs(by_class))
        result[f"weighted_{key}"] = _mean(scores, by_class.positives)
        result[f"micro_{key}"] = METRICS[key](pooled)
    return result


def counted_as_zero(by_class: Counts) -> Array:
    """Whether any average had to count an undefined metric as 0."""
    return np.asarray((occurs(by_class) & ((by_class.positives == 0) | (by_class.flagged == 0))).any(axis=0))


def overall_scores(by_class: Counts) -> dict[str, float]:
    c = by_class
    summary = averages(c)
    beyond_chance = agreement(c).sum()
    spread = (c.flagged * _of_the_others(c.flagged)).sum() * (c.positives * _of_the_others(c.positives)).sum()
    scores = {
        "accuracy": summary["micro_recall"],
        "balanced_accuracy": _mean(np.nan_to_num(METRICS["recall"](c)), c.positives > 0),
        "mcc": ratio(beyond_chance, np.sqrt(spread)),
        "kappa": ratio(beyond_chance, (c.positives * _of_the_others(c.flagged)).sum()),
        **summary,
    }
    return {key: float(score) for key, score in scores.items()}


def curve_averages(key: str, scores: Floats, by_class: Counts) -> dict[str, float]:
    """Macro and weighted means of a one-against-the-rest area, over the classes for which it is defined."""
    defined = ~np.isnan(scores)
    known = np.nan_to_num(scores)
    return {
        f"macro_{key}": float(_mean(known, defined)),
        f"weighted_{key}": float(_mean(known, by_class.positives * defined)),
    }


def highest(columns: list[Array]) -> Array:
    """For each row, which column is highest; the first of equals."""
    best = np.zeros(len(columns[0]), dtype=np.int16)
    precision = np.result_type(*{column.dtype for column in columns})
    for rows in _blocks(len(best)):
        top = columns[0][rows].astype(precision)
        for index, column in enumerate(columns[1:], start=1):
            # Indexes only rise, so a maximum does what a masked write would, with no branch to mispredict.
            np.maximum(best[rows], (column[rows] > top) * np.int16(index), out=best[rows])
            np.maximum(top, column[rows], out=top)
    return best


def score_of(columns: list[Array], chosen: Array) -> Array:
    """For each row, its value in the column that `chosen` names."""
    picked = np.empty(len(chosen), dtype=np.result_type(*{column.dtype for column in columns}))
    for index, column in enumerate(columns):
        rows = np.flatnonzero(chosen == index)
        picked[rows] = column[rows]
    return picked


def top_k_accuracy(truth: Array, columns: list[Array], weights: Floats | None = None) -> dict[int, float]:
    """How often the true class is among the k highest scores. A tie goes to the later class, as in scikit-learn."""
    own = score_of(columns, truth)
    ahead = np.zeros(len(truth), dtype=np.int16)
    for rows in _blocks(len(truth)):
        for index, column in enumerate(columns):
            ahead[rows] += (column[rows] > own[rows]) | ((column[rows] == own[rows]) & (truth[rows] < index))
    within = np.cumsum(np.bincount(ahead, weights, len(columns)))
    return {k: float(within[k - 1] / within[-1]) for k in (2, 3, 5) if k < len(columns)}


def shares(matrix: Floats, base: str) -> Floats:
    """Each cell as a share of its "row", its "column" or the "total". The matrix is the first two axes."""
    axes = {"row": (1,), "column": (0,), "total": (0, 1)}[base]
    return ratio(matrix, matrix.sum(axis=axes, keepdims=True))


def worst_confusions(matrix: Floats, limit: int) -> list[tuple[int, int]]:
    """The (truth, prediction) cells with the most mistakes."""
    mistakes = matrix - np.diag(np.diag(matrix))
    rows, columns = np.nonzero(mistakes)
    order = np.argsort(-mistakes[rows, columns], kind="stable")[:limit]
    return list(zip(rows[order].tolist(), columns[order].tolist(), strict=True))


def _blocks(rows: int) -> list[slice]:
    return [slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK)]


def _mean(scores: Floats, weights: Array) -> Floats:
    return ratio((scores * weights).sum(axis=0), weights.sum(axis=0))


def _of_the_others(totals: Floats) -> Floats:
    return floats(totals.sum() - totals)
