"""What each case is worth."""

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Floats, Mask
from cutline.metrics.curves.sweeps import case_weights

from ..errors import AmbiguousError, counted, quoted
from ..join.cells import money
from ..model import Predictions
from .rows import Rows

_FEW_BLANKS, _SMALL_SHARE = 5, 0.05  # up to either of these, blanks count as 0 unasked


def read_amounts(cells: pl.Series, predictions: Predictions, rows: Rows) -> Floats:
    name, notes, blanks = quoted(cells.name), rows.loaded.notes, rows.plan.choices.blank_amounts
    if cells.dtype == pl.String:
        cells = money(cells, rows.plan.files.is_european(cells.name), pl.Series(rows.lines))
    elif not cells.dtype.is_numeric():
        raise InputError(f"The column {name} does not hold one number in each row.")
    values = cells.cast(pl.Float64).to_numpy()
    if values.min() >= 0 and 0 < values.max() < np.inf:
        return values
    is_known, is_counted = np.isfinite(values), predictions.truth >= 0
    if not (amounts := np.where(is_known, np.abs(values), 0)).any():
        raise InputError(f"{name} holds no amounts other than zero.")
    missing, total = int((is_counted & ~is_known).sum()), int(is_counted.sum())
    if blanks is None and missing > max(_FEW_BLANKS, _SMALL_SHARE * total):
        question = f"{name} is blank in {missing:,} of {counted(total)}. Are those amounts zero, or unknown?"
        raise AmbiguousError(question, "blank_amounts", ("zero", "unknown"))
    if missing:
        counts_as = "the mean of its class" if blanks == "unknown" else "0"
        notes.append(f"The amount in {name} is missing in {counted(missing)}, where it counts as {counts_as}.")
    if negative := int((is_counted & is_known & (values < 0)).sum()):
        notes.append(f"The amount in {name} is negative in {counted(negative)}, where it counts by its size.")
    return _with_class_means(amounts, is_known, predictions) if blanks == "unknown" else amounts


def _with_class_means(amounts: Floats, is_known: Mask, predictions: Predictions) -> Floats:
    """A class with no known amount gets the mean of all."""
    weights = case_weights(predictions.weights, predictions.counts)
    known = is_known * (1.0 if weights is None else weights)
    classes = predictions.truth.astype(np.intp) + 1
    sums, cases = np.bincount(classes, known * amounts), np.bincount(classes, known)
    means = np.divide(sums, cases, out=np.full(len(sums), sums.sum() / (cases.sum() or 1)), where=cases > 0)
    return np.where(is_known, amounts, means[classes])
