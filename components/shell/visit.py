"""From the address to the data and settings that it names, as far as this visitor may see them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date

import streamlit as st

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.metrics import InputError
from cutline.predictions.model import Predictions
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import datasets, links, working_copies
from cutline.store.cutting import cut_down

from . import address
from .address import Address
from .intake.examples import EXAMPLES, FIRST_EXAMPLE, example_source
from .messages import tell_next_run
from .pasted import settings_from
from .rights.access import Access, GoneError, access_to, as_issued
from .rights.exposure import category_columns, columns_named, identifying
from .rights.memory import dataset_for
from .rights.visitor import current_visitor


@dataclass(frozen=True)
class Visit:
    address: Address
    analysis: Analysis  # its table has only the columns that this visitor may use
    access: Access

    @property
    def stored(self) -> str | None:
        return self.access.stored

    @property
    def link(self) -> links.Link | None:
        return self.access.link

    @property
    def is_owner(self) -> bool:
        """Of an example, everyone is. On a link nobody is, as a link never changes."""
        return self.access.is_owner

    @property
    def is_guest(self) -> bool:
        """Someone else, at an owner's address."""
        return not self.is_owner and self.link is None

    @property
    def shows_rows(self) -> bool:
        return self.access.shows_rows

    @property
    def can_share(self) -> bool:
        return not self.is_guest

    @property
    def sources(self) -> tuple[Source, ...]:
        """The files to read again with other roles. None for anyone but the owner, or if no file was kept."""
        if not self.is_owner:
            return ()
        return datasets.find(self.stored).sources if self.stored else (example_source(self.address.id),)

    @property
    def choices(self) -> Choices:
        """What was said about the sources, as against what was recognised."""
        if not self.is_owner:
            return Choices()
        return datasets.find(self.stored).choices if self.stored else EXAMPLES[self.address.id].choices


def open_visit() -> Visit:
    query = address.asked_for()
    kind = next((kind for kind in ("link", "data") if kind in query), "example")
    identifier = as_issued(query.get(kind, FIRST_EXAMPLE))
    access = access_to(kind, identifier, current_visitor())
    if st.session_state.get("offers_of") != access.stored:  # a download on offer holds its data in memory
        st.session_state.update(offers=[], offers_of=access.stored)
    link, copy = access.link, access.copy
    if link:
        dataset = _view_of(link.dataset, link.snapshot.columns, lambda: datasets.load(link.dataset))
    elif copy:
        dataset = dataset_for(copy.dataset, lambda: datasets.load(copy.dataset))
    else:
        dataset = example_dataset(identifier)

    base = DEFAULTS.updated(link.snapshot.settings) if link else DEFAULTS
    is_reopened = copy and access.is_owner and len(query) == 1 and not _is_open(identifier)
    if copy and is_reopened:
        query |= copy.left.settings
    settings, problems = settings_from(query, base, dataset.predictions)
    if problems:
        tell_next_run(" ".join(problems))
    here = Address(kind, identifier, settings, base)
    (address.go if is_reopened else address.remember)(here)

    if copy and access.is_owner:
        working_copies.note_columns_used(copy, columns_named(settings, dataset.predictions.table.columns))
    elif copy:
        dataset = _guest_view(copy, dataset.predictions, settings)
    analysis = Analysis(dataset, settings)
    if copy and access.is_owner:
        analysis = replace(analysis, title=copy.title)
    elif link and settings == base:
        analysis = replace(analysis, title=link.snapshot.title, dated=date.fromtimestamp(link.created))
    elif link:  # an export must not pass a recipient's changes off as the author's
        analysis = replace(analysis, title=f"{link.snapshot.title} (changed)")
    return Visit(here, analysis, access)


def _is_open(identifier: str) -> bool:
    """In this tab, where an address without settings then means that the user went back to the defaults."""
    return "address" in st.session_state and address.current().id == identifier


def example_dataset(name: str) -> Dataset:
    if name not in EXAMPLES:
        raise GoneError("There is no example of that name.")
    return dataset_for(f"example {name}", lambda: read_predictions([example_source(name)], EXAMPLES[name].choices))


def _guest_view(copy: working_copies.WorkingCopy, whole: Predictions, settings: Settings) -> Dataset:
    """A guest can edit the address, so it opens a column only if an owner has used that column too."""
    named = columns_named(settings, copy.columns_used.intersection(whole.table.columns))

    def checked() -> Predictions:
        if identifying(whole, named):
            raise InputError("This view picks out single cases, so only the owner of the data can open it.")
        return whole

    return _view_of(copy.dataset, named | category_columns(whole), checked)


def _view_of(stored: str, columns: Collection[str], load: Callable[[], Predictions]) -> Dataset:
    return dataset_for(f"{stored} {sorted(columns)}", lambda: cut_down(load(), columns))
