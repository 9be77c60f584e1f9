"""Several runs or labels for the same cases, stacked in one file. Pooled, they would count each case several times."""

from dataclasses import replace
from statistics import mode

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array

from .. import conventions as known
from ..convert.long_files import case_numbers, is_by_label
from ..errors import AmbiguousError, listed, quoted
from ..labels import key
from ..limits import MAX_MODELS
from ..model import Predictions
from ..names import mentions, says_cluster
from ..plan import Plan
from ..table import Table

_CASES_TO_TELL = 10
_COMPARED = 30  # columns, as each is read in full


def stacked_runs(predictions: Predictions, plan: Plan, table: Table) -> dict[str, str]:
    """The roles that part them, where the file leaves no doubt. Where it leaves some, a question."""
    if plan.name_of("model") or plan.is_chosen("model") or plan.name_of("count") or len(plan.files.tables) > 1:
        return {}
    cases = _cases_by_id(predictions, plan)
    if cases is not None and is_by_label(predictions, cases):
        return _labels(plan, _telling_apart(cases, plan, table))
    has_id = cases is not None and _are_runs(predictions.truth, cases, plan)
    if not has_id:
        cases = _cases_by_truth(predictions.truth)
    if cases is None:
        return {}
    apart = _telling_apart(cases, plan, table)
    if not has_id and not apart:
        return {}
    is_one_patient_s = has_id and says_cluster(plan.name_of("id"))
    if apart and all(_names_runs(each, predictions, plan) for each in apart) and (has_id or not plan.is_chosen("id")):
        plainest = min(apart, key=lambda each: mentions(each.name, known.ID_WORDS))
        return {"model": plainest.name} | ({} if has_id else {"id": _id_of(cases, plan, table)})
    if is_one_patient_s and not any(len(each.rle()) == each.n_unique() for each in apart):
        return {}  # each has as many visits as the next
    repeats, names = np.bincount(cases).max(), [each.name for each in apart] or _spare(plan)
    sign = (
        f"Each {quoted(plan.name_of('id'))} is on {repeats:,} rows"
        if has_id
        else f"The truths come {repeats} times over"
    )
    unsettled = replace(predictions.choices, id=plan.choices.id, cluster=plan.choices.cluster)
    hint = f" It could be {listed(names)}." if names else ""
    raise AmbiguousError(
        f"{sign}, as when runs are stacked, or there is a row for each class. Which column tells them apart?{hint} "
        "Name none to count every row as a case.",
        "model",
        (*names, ""),
        [replace(unsettled, model=name) for name in (*names[:2], "")],
    )


def _spare(plan: Plan) -> list[str]:
    return [column.name for column in plan.free("groups", "time") if len(column.labels) <= MAX_MODELS][:_COMPARED]


def _telling_apart(cases: Array, plan: Plan, table: Table) -> list[pl.Series]:
    repeats = np.bincount(cases).max()
    cells = [each for each in table.frame(_spare(plan)) if not each.dtype.is_nested() and each.n_unique() == repeats]
    return [each for each in cells if each.to_frame("run").with_columns(case=cases).is_unique().all()]


def _names_runs(cells: pl.Series, predictions: Predictions, plan: Plan) -> bool:
    """Each run's rows come together, and it is no class, date or part of a split."""
    is_class = set(map(key, cells.cast(pl.String).drop_nulls().unique())) == set(map(key, predictions.classes))
    is_time = cells.name == plan.name_of("time") or mentions(cells.name, known.TIME_WORDS)
    is_in_blocks = len(cells.rle()) == cells.n_unique() <= MAX_MODELS // len(predictions.models)
    return is_in_blocks and not (is_class or is_time or predictions.split)


def _id_of(cases: Array, plan: Plan, table: Table) -> str:
    """A column that has a value of its own for each case, the same in every run."""
    names = [each.name for each in plan.free("id") if not each.is_fractional and not each.is_list][:_COMPARED]
    cells = (each for each in table.frame(names) if not each.dtype.is_nested() and each.n_unique() == cases.max() + 1)
    return next((each.name for each in cells if each.equals(each.gather(cases))), "")


def _labels(plan: Plan, apart: list[pl.Series]) -> dict[str, str]:
    """A customer's months and a patient's two eyes have truths of their own too, and each is a case."""
    names = [each.name for each in apart if mentions(each.name, known.LABEL_WORDS)]
    if names:
        return {"model": names[0]}
    in_words = [each for each in apart if each.dtype == pl.String and not each.str.contains(r"\d").all()]
    if names := [each.name for each in in_words if each.n_unique() > 2 and not mentions(each.name, known.TIME_WORDS)]:
        raise AmbiguousError(
            f"Each {quoted(plan.name_of('id'))} has a row for each {quoted(names[0])}. If those are labels to be "
            "judged apart, name that as the model column. Name none to count every row as a case.",
            "model",
            (*names, ""),
        )
    return {}


def _cases_by_id(predictions: Predictions, plan: Plan) -> Array | None:
    """Where nearly every id comes as often as the next. A few rows may have been left out."""
    if not plan.name_of("id") or plan.name_of("id") == plan.choices.cluster:
        return None
    ids = predictions.table[plan.name_of("id")]
    if ids.dtype.is_nested() or ids.has_nulls():
        return None
    sizes = [int((ids == each).sum()) for each in ids.gather_every(len(ids) // 5 + 1)]
    repeats = mode(sizes)
    if repeats == 1 or 2 * sizes.count(repeats) < len(sizes) or len(ids) < _CASES_TO_TELL * repeats:
        return None
    cases = case_numbers(ids, predictions.split)
    rows = np.bincount(cases)
    return cases if rows.max() == repeats and np.mean(rows == repeats) >= 0.8 else None


def _are_runs(truth: Array, cases: Array, plan: Plan) -> bool:
    """Each case has one truth, and no finer id, such as each of a patient's images has."""
    first = np.unique(cases, return_index=True)[1]
    if (truth != truth[first][cases]).any():
        return False
    return plan["id"][0].is_unique or not any(
        each.is_unique and not each.is_numeric and not each.is_list for each in plan.free()
    )


def _cases_by_truth(truth: Array) -> Array | None:
    """Where one irregular sequence of truths comes again and again. A regular one, as of sorted folds, is no sign."""
    for repeats in range(MAX_MODELS, 1, -1):
        size = len(truth) // repeats
        if size and not len(truth) % repeats:
            runs = truth.reshape(repeats, size)
            if (runs[:, :1000] == runs[0, :1000]).all() and (runs == runs[0]).all():
                return np.tile(np.arange(size), repeats) if _is_irregular(runs[0]) else None
    return None


def _is_irregular(truth: Array) -> bool:
    """Neither sorted, nor in turns."""
    changes = np.flatnonzero(np.diff(truth))
    stretches = np.diff(changes[:1000])
    has_a_period = any((stretches[shift:] == stretches[:-shift]).all() for shift in range(1, len(stretches) // 2 + 1))
    return len(changes) > max(_CASES_TO_TELL, 2 * int(truth.max())) and not has_a_period
