"""A long file has a row for each model and case. It becomes a row for each case, with a score from each model."""

from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import AmbiguousError, quoted
from ..infer.plan import Plan
from ..join.ids import id_text
from ..labels import tally
from ..limits import MAX_MODELS
from ..model import Categories, Label, Model, Predictions, Split
from .rows import take, with_arrays


def split_by_model(stacked: Predictions, models: Categories, plan: Plan, notes: list[str]) -> Predictions:
    column, id_column, is_guess = quoted(plan.name_of("model")), plan.name_of("id"), not plan.is_chosen("model")
    if len(models.names) == 1:
        return stacked
    cases = case_numbers(stacked.table[id_column], stacked.split) if id_column else np.arange(stacked.rows)
    is_paired = cases.max() + 1 < len(cases)
    if is_guess and not id_column and not _is_stacked(models):
        message = f"Does {column} say which model made each prediction? Name it as the model column, or name none."
        raise AmbiguousError(message, "model", (plan.name_of("model"), ""))
    if is_guess and (len(models.names) > MAX_MODELS or (id_column and not is_paired)):
        notes.append(f"{column} was not used to tell models apart. If it names them, choose it as the model column.")
        plan.roles["model"] = ()
        return stacked
    if len(models.names) * len(stacked.models) > MAX_MODELS:
        raise InputError(f"{column} names {len(models.names):,} models; at most {MAX_MODELS} can be compared.")
    if is_paired:
        notes.append(f"{column} names the models, and their rows were paired on {quoted(id_column)}.")
    else:
        notes.append(f"{column} names the models. No id ties their rows together, so they are compared unpaired.")
    first = np.unique(cases, return_index=True)[1]
    _check_pairs(stacked, models, cases, first, id_column)
    rows_by_name = {name: np.flatnonzero(models.codes == place) for place, name in enumerate(models.names)}

    def split(every: tuple[Model, ...]) -> tuple[Model, ...]:
        return tuple(
            _scattered(model, name if len(every) == 1 else f"{name}: {model.name}", rows, cases[rows], len(first))
            for name, rows in rows_by_name.items()
            for model in every
        )

    labels = {name: Label(label.truth[first], split(label.models)) for name, label in stacked.labels.items()}
    return replace(take(replace(stacked, models=(), labels={}), first), models=split(stacked.models), labels=labels)


def _is_stacked(models: Categories) -> bool:
    """Each model's rows come together, or all have as many. A `model` of car or phone does neither."""
    changes = np.count_nonzero(np.diff(models.codes))
    return int(changes) < len(models.names) or len(set(tally(models.codes, len(models.names)))) == 1


def case_numbers(ids: pl.Series, split: Split | None) -> Array:
    """For each row, its case, in order of appearance. Ids may start again in each part; a row without one is alone."""
    frame = pl.DataFrame({"id": id_text(ids), "part": split.parts.codes if split else 0}).with_row_index("row")
    first_row = pl.when(pl.col("id").is_null()).then("row").otherwise(pl.col("row").min().over("id", "part"))
    return frame.select(first_row.rank("dense") - 1).to_series().cast(pl.Int64).to_numpy()


def _check_pairs(stacked: Predictions, models: Categories, cases: Array, first: Array, id_column: str) -> None:
    def refuse(faulty: Array, fault: str) -> None:
        if faulty.any():
            raise InputError(
                f"On line {stacked.lines[faulty.argmax()]:,}, {quoted(id_column)} {fault}. "
                "To compare the models unpaired, choose no id."
            )

    pairs = pl.Series(cases * len(models.names) + models.codes)
    refuse(~pairs.is_first_distinct().to_numpy(), "is repeated for the same model")
    truths = [(label.truth, "truth") for label in stacked.labels.values()] or [(stacked.truth, "truth")]
    for values, noun in (*truths, (stacked.weights, "weight"), (stacked.counts, "count")):
        if values is not None:
            refuse(values != values[first][cases], f"has a different {noun} than it has for another model")


def _scattered(model: Model, name: str, rows: Array, cases: Array, size: int) -> Model:
    def spread(values: Array, gap: float) -> Array:
        result = np.full(size, gap, dtype=values.dtype)
        result[cases] = values[rows]
        return result

    return replace(with_arrays(model, spread), name=name)
