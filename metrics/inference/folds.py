"""Cross-validation that keeps each bucket whole, and so each cluster."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, floats, ratio
from ..curves.sweeps import Sweep
from ..errors import InputError
from .areas import bucket_table
from .jackknife import sample_of
from .resampling import SEED, Histogram


def bucket_folds(curve: Sweep, table: Histogram, folds: int, repeats: int) -> tuple[Histogram, Histogram]:
    """As `Histogram.folds`, for the table of a weighted or clustered sweep."""
    positives, negatives = bucket_table(curve, table.thresholds)
    filled = np.flatnonzero((positives + negatives).any(axis=1))
    if len(filled) < 2:
        raise InputError("How stable the threshold is cannot be told from one cluster.")
    folds = min(folds, len(filled))
    dealt = np.random.default_rng(SEED).permuted(np.tile(np.arange(len(filled)) % folds, (repeats, 1)), axis=1)
    is_held_out = (dealt[:, None, :] == np.arange(folds)[:, None]).reshape(-1, len(filled))
    kept, held_out = (
        replace(table, positives=floats(chosen) @ positives[filled], negatives=floats(chosen) @ negatives[filled])
        for chosen in (~is_held_out, is_held_out)
    )
    return kept, held_out


def row_folds(curve: Sweep, folds: int) -> Array:
    """Each row's fold. Buckets are dealt in turn by their share of positives, so that the classes are spread evenly."""
    sample = sample_of(curve)
    positives, negatives = sample.positives.cases.totals, sample.negatives.cases.totals
    if min(np.count_nonzero(positives), np.count_nonzero(negatives)) < folds:
        raise InputError(f"Recalibration needs at least {folds} clusters with each class to fit on.")
    places = np.argsort(np.argsort(ratio(positives, positives + negatives), kind="stable"))
    return (places % folds).astype(np.int8).take(sample.positives.rows.buckets)
