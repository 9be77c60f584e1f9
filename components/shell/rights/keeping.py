"""Keeping and deleting data on behalf of the current visitor."""

from collections.abc import Sequence
from datetime import date

from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import datasets, histories, links, owners, working_copies
from cutline.store.working_copies import Left

from .headline import headline_of
from .memory import dataset_for, forget
from .visitor import current_visitor

LONGEST_TITLE = 120
_PASSING_PAGES = ("data", "present")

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


def note_where_left(visit: Visit, page: str) -> None:
    """So that a working copy reopens as it is now, and My work can say what it shows."""
    copy, link, here = visit.access.copy, visit.link, visit.address
    if copy and visit.is_owner:
        page = copy.left.page if page in _PASSING_PAGES else page
        working_copies.leave(copy, Left(page, here.settings.spelled(here.base), headline_of(visit.analysis)))
    elif link and not any(link.snapshot.headline) and here.settings == here.base:
        links.give_headline(link, headline_of(visit.analysis))


def lifetime(copy: working_copies.WorkingCopy) -> str:
    if copy.expires is None:
        return "kept until you delete it"
    return f"expires on {date.fromtimestamp(copy.expires)} unless it is opened, or gets a title, a goal or a link"


def rename(identifier: str, title: str) -> None:
    """A working copy or a history. A link never changes."""
    if not owners.owns(current_visitor().id, identifier):
        raise InputError("Only its owner can change this.")
    title = " ".join(title.split())[:LONGEST_TITLE]
    (working_copies if working_copies.find(identifier) else histories).rename(identifier, title)


def delete(identifier: str) -> None:
    """A working copy, a history, or a link with its variations. Deleting one that has gone already does nothing."""
    owner = current_visitor().id
    mine: list[links.Link | working_copies.WorkingCopy] = [*links.owned_by(owner), *working_copies.owned_by(owner)]
    for item in mine:
        if item.id == identifier:
            (links if isinstance(item, links.Link) else working_copies).delete(identifier)
            forget(item.dataset)
    if owners.owns(owner, identifier):
        histories.delete(identifier)
    if working_copies.find(identifier) or links.exists(identifier):
        raise InputError("Only its owner can delete this.")
