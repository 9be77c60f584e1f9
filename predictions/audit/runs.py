"""Several runs over the same cases, stacked in one file. Pooled, they would count each case several times."""

import numpy as np

from cutline.metrics.arrays import Array

from ..convert.long_files import case_numbers
from ..errors import AmbiguousError, listed, quoted
from ..infer.plan import Plan
from ..limits import MAX_MODELS
from ..model import Predictions
from ..table import Table

_CASES_TO_TELL = 10
_COMPARED = 30  # columns, as each is read in full


def refuse_stacked_runs(predictions: Predictions, plan: Plan, table: Table) -> None:
    if plan.name_of("model") or plan.is_chosen("model") or plan.name_of("count") or len(plan.files.tables) > 1:
        return
    cases = _cases_by_id(predictions, plan)
    has_id = cases is not None
    if cases is None and (cases := _cases_by_truth(predictions.truth)) is None:
        return
    repeats = len(cases) // (int(cases.max()) + 1)
    spare = [column.name for column in plan.free("groups", "time") if len(column.labels) <= MAX_MODELS][:_COMPARED]
    cells = [each for each in table.frame(spare) if not each.dtype.is_nested() and each.n_unique() == repeats]
    apart = [each.name for each in cells if each.to_frame("run").with_columns(case=cases).is_unique().all()]
    if not has_id and not apart:
        return
    sign = (
        f"Each {quoted(plan.name_of('id'))} is on {repeats:,} rows"
        if has_id
        else f"The truths come {repeats} times over"
    )
    hint = f" It could be {listed(apart or spare)}." if spare else ""
    raise AmbiguousError(
        f"{sign}, as when runs are stacked, or there is a row for each class. Which column tells them apart?{hint} "
        "Name none to count every row as a case.",
        "model",
        (*(apart or spare), ""),
    )


def _cases_by_id(predictions: Predictions, plan: Plan) -> Array | None:
    """Where every id comes as often as the next, with one truth."""
    if not plan.name_of("id"):
        return None
    ids, truth = predictions.table[plan.name_of("id")], predictions.truth
    repeats = 1 if ids.dtype.is_nested() or ids.has_nulls() else int((ids == ids[0]).sum())
    if repeats == 1 or len(ids) % repeats or len(ids) < _CASES_TO_TELL * repeats:
        return None
    cases = case_numbers(ids, predictions.split)
    first = np.unique(cases, return_index=True)[1]
    if (np.bincount(cases) != repeats).any() or (truth != truth[first][cases]).any():
        return None
    has_finer_id = any(each.is_unique and not each.is_numeric and not each.is_list for each in plan.free())
    return None if has_finer_id and not plan["id"][0].is_unique else cases  # such as each of a patient's images


def _cases_by_truth(truth: Array) -> Array | None:
    """Where one irregular sequence of truths comes again and again. A regular one, as of sorted folds, is no sign."""
    for repeats in range(MAX_MODELS, 1, -1):
        size = len(truth) // repeats
        if size and not len(truth) % repeats:
            runs = truth.reshape(repeats, size)
            if (runs[:, :1000] == runs[0, :1000]).all() and (runs == runs[0]).all():
                stretches = np.diff(np.flatnonzero(np.diff(runs[0])))
                is_irregular = len(stretches) >= _CASES_TO_TELL and len(np.unique(stretches)) > 3
                return np.tile(np.arange(size), repeats) if is_irregular else None
    return None
