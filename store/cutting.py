"""Predictions with only some of their columns or rows, and no trace of the others."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cutline.metrics.arrays import Array
from cutline.predictions.convert.rows import take
from cutline.predictions.errors import quoted
from cutline.predictions.model import Model, Predictions, ScoreColumn

_ROLES_OF_ROWS = ("id", "kept")  # no number comes from these


def id_columns(predictions: Predictions) -> set[str]:
    return {role.column for role in predictions.roles if role.role == "id"}


def cut_down(predictions: Predictions, columns: Collection[str]) -> Predictions:
    """Only these columns in the table. Those that the numbers come from keep their names, as every page says them."""
    in_use = {role.column for role in predictions.roles if role.role not in _ROLES_OF_ROWS}
    hidden = {*predictions.table.columns, *(role.column for role in predictions.roles)} - in_use - set(columns)
    mentions = [quoted(name) for name in hidden]
    choices = replace(
        predictions.choices,
        id="" if id_columns(predictions) - set(columns) else predictions.choices.id,
        keep=tuple(name for name in predictions.choices.keep if name not in hidden),
    )
    return replace(
        predictions,
        table=predictions.table.only(columns),
        unlabelled=predictions.unlabelled and cut_down(predictions.unlabelled, columns),
        choices=choices,
        roles=tuple(role for role in predictions.roles if role.column not in hidden),
        notes=tuple(note for note in predictions.notes if not any(mention in note for mention in mentions)),
    )


def context_columns(predictions: Predictions) -> set[str]:
    """The amount, the date and the groups: held apart from the table, though the matrix does not need them."""
    return set(filter(None, (predictions.choices.amount, predictions.choices.time, *predictions.groups)))


def without_context(predictions: Predictions, columns: Collection[str]) -> Predictions:
    """As if these of its `context_columns` had never had a role."""
    if not columns:
        return predictions
    choices, groups = predictions.choices, predictions.groups
    if choices.amount in columns:
        predictions, choices = replace(predictions, amounts=None), replace(choices, amount="")
    if choices.time in columns:
        predictions, choices = replace(predictions, times=None), replace(choices, time="")
    kept = {name: group for name, group in groups.items() if name not in columns}
    return replace(
        predictions,
        groups=kept,
        choices=replace(choices, groups=tuple(kept)),
        roles=tuple(role for role in predictions.roles if role.column not in columns),
        unlabelled=predictions.unlabelled and without_context(predictions.unlabelled, columns),
    )


def only_rows(predictions: Predictions, rows: Array) -> Predictions:
    """These rows by index, without the unlabelled ones. They keep the scale and the parts that the whole has."""
    split = predictions.split
    labels = {name: replace(label, models=_scaled(label.models)) for name, label in predictions.labels.items()}
    taken = take(
        replace(predictions, models=_scaled(predictions.models), labels=labels, unlabelled=None, fits=()), rows
    )
    return replace(taken, split=split and replace(split, parts=replace(split.parts, codes=split.parts.codes[rows])))


def _scaled(models: tuple[Model, ...]) -> tuple[Model, ...]:
    """Scores that are no probabilities must not pass for them in rows where all lie between 0 and 1."""

    def marked(column: ScoreColumn) -> ScoreColumn:
        is_outside = np.any((column.values < 0) | (column.values > 1))
        return replace(column, is_logit=True) if is_outside else column

    return tuple(
        replace(
            model,
            score=model.score and marked(model.score),
            class_scores={place: marked(column) for place, column in model.class_scores.items()},
        )
        for model in models
    )
