"""Predictions with only some of their table's columns, and no trace of the others."""

from collections.abc import Collection
from dataclasses import replace

from cutline.predictions.errors import quoted
from cutline.predictions.model import Predictions

_ROLES_OF_ROWS = ("id", "kept")  # no number comes from these


def id_columns(predictions: Predictions) -> set[str]:
    return {role.column for role in predictions.roles if role.role == "id"}


def cut_down(predictions: Predictions, columns: Collection[str]) -> Predictions:
    """The names of the columns that the numbers come from stay, as every page says what it shows."""
    in_use = {role.column for role in predictions.roles if role.role not in _ROLES_OF_ROWS}
    hidden = {*predictions.table.columns, *(role.column for role in predictions.roles)} - in_use - set(columns)
    mentions = [quoted(name) for name in hidden]
    choices = replace(
        predictions.choices,
        id="" if hidden & id_columns(predictions) else predictions.choices.id,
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
