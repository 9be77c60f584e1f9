"""Predictions with only some of their table's columns, and no trace of the others."""

from collections.abc import Collection
from dataclasses import replace

from cutline.predictions.errors import quoted
from cutline.predictions.model import Predictions
from cutline.predictions.schema import ROLES


def cut_down(predictions: Predictions, columns: Collection[str]) -> Predictions:
    """The names of the columns that the numbers come from stay, as every page says what it shows."""
    choices = predictions.choices
    choices = replace(
        choices,
        id=choices.id if choices.id in columns else "",
        keep=tuple(name for name in choices.keep if name in columns),
    )
    named = {*columns, *predictions.groups}
    for role in ROLES:
        chosen = getattr(choices, role) or ()
        named.update([chosen] if isinstance(chosen, str) else chosen)
    hidden = {*predictions.table.columns, predictions.choices.id, *predictions.choices.keep} - named
    mentions = [quoted(name) for name in hidden if name]
    return replace(
        predictions,
        table=predictions.table.only(columns),
        unlabelled=predictions.unlabelled and cut_down(predictions.unlabelled, columns),
        choices=choices,
        roles=tuple(role for role in predictions.roles if role.column not in hidden),
        notes=tuple(note for note in predictions.notes if not any(mention in note for mention in mentions)),
    )
