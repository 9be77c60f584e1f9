"""Keeping and deleting data on behalf of the current visitor."""

from collections.abc import Sequence

from cutline.metrics import InputError
from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import datasets, links, owners, working_copies

from .memory import dataset_for, forget
from .visitor import current_visitor

# Files named on the command line whose columns the page must ask about, by the secret in the printed address.
OFFERED: dict[str, tuple[tuple[Source, ...], Choices]] = {}


def keep(
    predictions: Predictions,
    sources: Sequence[Source] = (),
    choices: Choices = datasets.NO_CHOICES,
    *,
    replacing: str | None = None,
) -> str:
    """Returns the working copy's id. A copy that has been deleted cannot be replaced, so it never comes back."""
    owner = current_visitor().id
    if replacing is None:
        copy = working_copies.keep(predictions, sources, choices, owner=owner)
    else:
        before = working_copies.find(replacing)
        if before and not owners.owns(owner, replacing):
            raise InputError("Only its owner can change this data.")
        copy = working_copies.replace(replacing, predictions, sources, choices)
        if before:
            forget(before.dataset)
    remember_in_memory(copy.id, predictions)
    return copy.id


def remember_in_memory(copy_id: str, predictions: Predictions) -> None:
    """Spares the first visit reading back what has just been written."""
    if copy := working_copies.find(copy_id):
        dataset_for(copy.dataset, lambda: datasets.find(copy.dataset).with_stored_table(predictions))


def delete(identifier: str) -> None:
    """A working copy, or a link with its variations. Deleting one that has gone already does nothing."""
    owner = current_visitor().id
    mine: list[links.Link | working_copies.WorkingCopy] = [*links.owned_by(owner), *working_copies.owned_by(owner)]
    for item in mine:
        if item.id == identifier:
            (links if isinstance(item, links.Link) else working_copies).delete(identifier)
            forget(item.dataset)
    if working_copies.find(identifier) or links.exists(identifier):
        raise InputError("Only its owner can delete this.")
