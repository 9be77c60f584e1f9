"""How the rows came to be here, as every sweep of them must know it."""

from weakref import WeakKeyDictionary

import numpy as np

from cutline.metrics import Sweep, sweep
from cutline.metrics.arrays import Array, Floats, Mask
from cutline.metrics.curves.sweeps import are_counts
from cutline.metrics.inference.sample import buckets_of
from cutline.predictions.model import Predictions

Rows = Array | slice
_BUCKETS: WeakKeyDictionary[Predictions, Array] = WeakKeyDictionary()


def among(column: Floats | None, rows: Rows) -> Floats | None:
    return None if column is None else column[rows]


def is_independent(predictions: Predictions) -> bool:
    """Whether its counts are numbers of independent cases."""
    is_counted = predictions.counts is None or are_counts(predictions.counts)
    return is_counted and predictions.weights is None and predictions.clusters is None


def swept(predictions: Predictions, rows: Rows, truth: Mask, values: Array, amounts: Floats | None = None) -> Sweep:
    """`truth`, `values` and `amounts` have an entry for each of these rows."""
    weights, counts, clusters = predictions.weights, predictions.counts, predictions.clusters
    is_plain = weights is None and counts is None and clusters is None
    return sweep(
        truth,
        values,
        weights=among(weights, rows),
        counts=among(counts, rows),
        amounts=amounts,
        clusters=None if clusters is None else clusters.codes[rows],
        buckets=None if is_plain else buckets_in(predictions)[rows],
    )


def swept_share(predictions: Predictions, rows: Rows, is_hit: Mask) -> Sweep:
    """Any share of these rows, such as the right answers, as the recall at a threshold of 1."""
    return swept(predictions, rows, np.ones(len(is_hit), dtype=bool), is_hit.astype(np.float32))


def buckets_in(predictions: Predictions) -> Array:
    """Of the whole file, so that a row is in the same bucket in every slice."""
    if predictions not in _BUCKETS:
        clusters = predictions.clusters
        _BUCKETS[predictions] = buckets_of(None if clusters is None else clusters.codes, predictions.rows)
    return _BUCKETS[predictions]
