"""A long file has a row for each model and case. It becomes a row for each case, with a score from each model."""

from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from .dataset import Dataset, id_text
from .errors import AmbiguousError, listed, quoted
from .labels import tally
from .limits import MAX_MODELS
from .model import Categories, Model, Predictions, ScoreColumn
from .plan import Plan

_CASES_TO_TELL = 10


def split_by_model(stacked: Predictions, models: Categories, is_guess: bool) -> Predictions:
    column, id_column = quoted(stacked.choices.model), stacked.choices.id
    if len(models.names) == 1:
        return stacked
    cases = _cases(stacked.table[id_column]) if id_column else None
    is_paired = cases is not None and cases.max() + 1 < len(cases)
    if is_guess and not id_column and not _is_stacked(models):
        message = f"Does {column} say which model made each prediction? Name it as the model column, or name none."
        raise AmbiguousError(message, "model", (str(stacked.choices.model), ""))
    if is_guess and (len(models.names) > MAX_MODELS or (id_column and not is_paired)):
        note = f"{column} was not used to tell models apart. If it names them, choose it as the model column."
        roles = tuple(role for role in stacked.roles if role.role != "model")
        return replace(stacked, choices=replace(stacked.choices, model=""), roles=roles, notes=(*stacked.notes, note))
    if len(models.names) * len(stacked.models) > MAX_MODELS:
        raise InputError(f"{column} names {len(models.names):,} models; at most {MAX_MODELS} can be compared.")
    if cases is None or not is_paired:
        cases = np.arange(stacked.rows)
        note = f"{column} names the models. No id ties their rows together, so they are compared unpaired."
    else:
        note = f"{column} names the models, and their rows were paired on {quoted(id_column)}."
    first = np.unique(cases, return_index=True)[1]
    _check_pairs(stacked, models, cases, first)
    split = [
        _scattered(model, name if len(stacked.models) == 1 else f"{name}: {model.name}", rows, cases[rows], len(first))
        for place, name in enumerate(models.names)
        for rows in [np.flatnonzero(models.codes == place)]
        for model in stacked.models
    ]
    return replace(
        stacked,
        truth=stacked.truth[first],
        models=tuple(split),
        lines=stacked.lines[first],
        weights=None if stacked.weights is None else stacked.weights[first],
        counts=None if stacked.counts is None else stacked.counts[first],
        groups={name: replace(group, codes=group.codes[first]) for name, group in stacked.groups.items()},
        table=stacked.table.take(first),
        notes=(*stacked.notes, note),
    )


def _is_stacked(models: Categories) -> bool:
    """Each model's rows come together, or all have as many. A `model` of car or phone does neither."""
    changes = np.count_nonzero(np.diff(models.codes))
    return int(changes) < len(models.names) or len(set(tally(models.codes, len(models.names)))) == 1


def refuse_repeated_cases(pooled: Predictions, dataset: Dataset, plan: Plan) -> None:
    """Where every id comes as often as the next, with one truth, the file holds several runs over the same cases."""
    ids = pooled.table[plan.id]
    if ids.dtype.is_nested() or ids.has_nulls():
        return
    repeats = int((ids == ids[0]).sum())
    if repeats == 1 or pooled.rows % repeats or pooled.rows < _CASES_TO_TELL * repeats:
        return
    cases = _cases(ids)
    first = np.unique(cases, return_index=True)[1]
    is_repeated = (np.bincount(cases) == repeats).all() and (pooled.truth == pooled.truth[first][cases]).all()
    if is_repeated and not _has_finer_id(dataset, plan):
        spare = _could_name_runs(dataset, plan)
        hint = f" It could be {listed(spare)}." if spare else ""
        raise AmbiguousError(
            f"Each {quoted(ids.name)} is on {repeats:,} rows, as when runs are stacked, or there is a row for each "
            f"class. Which column tells them apart?{hint} Name none to count every row as a case.",
            "model",
            (*spare, ""),
        )


def _has_finer_id(dataset: Dataset, plan: Plan) -> bool:
    """Such as the file name of each of a patient's images."""
    if dataset.columns[plan.id].is_unique:
        return False
    spare = (column for name, column in dataset.columns.items() if name not in plan.used)
    return any(column.is_unique and not column.is_numeric and not column.is_list for column in spare)


def _could_name_runs(dataset: Dataset, plan: Plan) -> list[str]:
    used = plan.used - {wanted.column for wanted in plan.groups}
    return [name for name, column in dataset.columns.items() if name not in used and len(column.labels) <= MAX_MODELS]


def _cases(ids: pl.Series) -> Array:
    """For each row, its case, numbered in order of appearance. A row without an id is a case by itself."""
    frame = pl.DataFrame({"id": id_text(ids)}).with_row_index("row")
    first_row = pl.when(pl.col("id").is_null()).then("row").otherwise(pl.col("row").min().over("id"))
    return frame.select(first_row.rank("dense") - 1).to_series().cast(pl.Int64).to_numpy()


def _check_pairs(stacked: Predictions, models: Categories, cases: Array, first: Array) -> None:
    def refuse(faulty: Array, fault: str) -> None:
        if faulty.any():
            raise InputError(
                f"On line {stacked.lines[faulty.argmax()]:,}, {quoted(stacked.choices.id)} {fault}. "
                "To compare the models unpaired, choose no id."
            )

    pairs = pl.Series(cases * len(models.names) + models.codes)
    refuse(~pairs.is_first_distinct().to_numpy(), "is repeated for the same model")
    for values, noun in ((stacked.truth, "truth"), (stacked.weights, "weight"), (stacked.counts, "count")):
        if values is not None:
            refuse(values != values[first][cases], f"has a different {noun} than it has for another model")


def _scattered(model: Model, name: str, rows: Array, cases: Array, size: int) -> Model:
    def spread(values: Array, absent: float) -> Array:
        result = np.full(size, absent, dtype=values.dtype)
        result[cases] = values[rows]
        return result

    def moved(column: ScoreColumn) -> ScoreColumn:
        return replace(column, values=spread(column.values, np.nan))

    return replace(
        model,
        name=name,
        score=model.score and moved(model.score),
        class_scores={place: moved(column) for place, column in model.class_scores.items()},
        confidence=model.confidence and moved(model.confidence),
        predicted=None if model.predicted is None else spread(model.predicted, -1),
    )
