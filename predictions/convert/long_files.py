"""A long file has a row for each model and case. It becomes a row for each case, as does one with a row per label."""

from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import AmbiguousError, quoted
from ..join.ids import id_text
from ..labels import polarity, tally
from ..limits import MAX_MODELS
from ..model import Categories, Label, Model, Predictions, Split
from ..names import is_called
from ..plan import Plan
from .rows import take, with_arrays


def split_by_model(stacked: Predictions, models: Categories, plan: Plan, notes: list[str]) -> Predictions:
    column, id_column, is_guess = quoted(plan.name_of("model")), plan.name_of("id"), not plan.is_chosen("model")
    if len(models.names) == 1:
        return stacked
    cases = case_numbers(stacked.table[id_column], stacked.split) if id_column else np.arange(stacked.rows)
    is_paired = cases.max() + 1 < len(cases)
    if is_paired and not is_called(plan.name_of("model"), known.MODEL_NAMES) and is_by_label(stacked, cases):
        notes.append(f"{column} names the labels, and their rows were put together on {quoted(id_column)}.")
        return _split_by_label(stacked, models, cases, id_column)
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
    if len(rows := _without_gaps(stacked.truth, cases)) < stacked.rows:
        stacked, models = take(stacked, rows), replace(models, codes=models.codes[rows])
        cases = np.unique(cases[rows], return_inverse=True)[1]
    first = np.unique(cases, return_index=True)[1]
    truths = [label.truth for label in stacked.labels.values()] or [stacked.truth]
    _check_pairs(stacked, models, cases, first, id_column, truths)
    rows_of = {name: np.flatnonzero(models.codes == place) for place, name in enumerate(models.names)}
    rows_by_name = dict(sorted(rows_of.items(), key=lambda item: _is_constant(stacked.models[0], item[1])))

    def split(every: tuple[Model, ...]) -> tuple[Model, ...]:
        return tuple(
            _scattered(model, name if len(every) == 1 else f"{name}: {model.name}", rows, cases[rows], len(first))
            for name, rows in rows_by_name.items()
            for model in every
        )

    labels = {name: Label(label.truth[first], split(label.models)) for name, label in stacked.labels.items()}
    return replace(take(replace(stacked, models=(), labels={}), first), models=split(stacked.models), labels=labels)


def _without_gaps(truth: Array, cases: Array) -> Array:
    """The rows, but for those that lack a truth which their case has for another model."""
    has_truth = np.bincount(cases, truth >= 0) > 0
    return np.flatnonzero((truth >= 0) | ~has_truth[cases])


def is_by_label(stacked: Predictions, cases: Array) -> bool:
    """The truth is a yes or no, and seldom yes in all of a case's rows, as it would be for several models."""
    is_plain = not stacked.labels and not any(model.class_scores or model.confidence for model in stacked.models)
    if not is_plain or list(map(polarity, stacked.classes)) != [False, True]:
        return False
    yes, no = (np.bincount(cases, stacked.truth == side) > 0 for side in (1, 0))
    return bool(2 * (yes & no).sum() > yes.sum())


def _split_by_label(stacked: Predictions, names: Categories, cases: Array, id_column: str) -> Predictions:
    first = np.unique(cases, return_index=True)[1]
    _check_pairs(stacked, names, cases, first, id_column, [])
    has_truth = np.bincount(cases, stacked.truth >= 0) > 0
    is_usable = (stacked.truth >= 0) | ~has_truth[cases]
    models = [replace(each, score=each.score and replace(each.score, is_indirect=True)) for each in stacked.models]
    labels = {}
    for place, name in enumerate(names.names):
        rows = np.flatnonzero((names.codes == place) & is_usable)
        truth = has_truth.astype(np.int8) - 1
        truth[cases[rows]] = stacked.truth[rows]
        labels[name] = Label(
            truth, tuple(_scattered(each, each.name, rows, cases[rows], len(first)) for each in models)
        )
    name, label = next(iter(labels.items()))
    each_case = take(replace(stacked, models=()), first)
    return replace(each_case, classes=(f"not {name}", name), truth=label.truth, models=label.models, labels=labels)


def _is_constant(model: Model, rows: Array) -> bool:
    """As a baseline is, which should not be the first that is shown."""
    column = model.score or next(iter(model.class_scores.values()), None)
    values = column.values if column else model.predicted
    return values is not None and bool((values[rows] == values[rows[:1]]).all())


def _is_stacked(models: Categories) -> bool:
    """Each model's rows come together, or all have as many. A `model` of car or phone does neither."""
    changes = np.count_nonzero(np.diff(models.codes))
    return int(changes) < len(models.names) or len(set(tally(models.codes, len(models.names)))) == 1


def case_numbers(ids: pl.Series, split: Split | None) -> Array:
    """For each row, its case, in order of appearance. Ids may start again in each part; a row without one is alone."""
    frame = pl.DataFrame({"id": id_text(ids), "part": split.parts.codes if split else 0}).with_row_index("row")
    first_row = pl.when(pl.col("id").is_null()).then("row").otherwise(pl.col("row").min().over("id", "part"))
    return frame.select(first_row.rank("dense") - 1).to_series().cast(pl.Int64).to_numpy()


def _check_pairs(
    stacked: Predictions, models: Categories, cases: Array, first: Array, id_column: str, truths: list[Array]
) -> None:
    def refuse(faulty: Array, fault: str) -> None:
        if faulty.any():
            raise InputError(
                f"On line {stacked.lines[faulty.argmax()]:,}, {quoted(id_column)} {fault}. "
                "To compare the models unpaired, choose no id."
            )

    pairs = pl.Series(cases * len(models.names) + models.codes)
    refuse(~pairs.is_first_distinct().to_numpy(), "is repeated for the same model")
    for values, noun in (*((each, "truth") for each in truths), (stacked.weights, "weight"), (stacked.counts, "count")):
        if values is not None:
            refuse(values != values[first][cases], f"has a different {noun} than it has for another model")


def _scattered(model: Model, name: str, rows: Array, cases: Array, size: int) -> Model:
    def spread(values: Array, gap: float) -> Array:
        result = np.full(size, gap, dtype=values.dtype)
        result[cases] = values[rows]
        return result

    return replace(with_arrays(model, spread), name=name)
