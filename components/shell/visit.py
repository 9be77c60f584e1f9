"""From the address to the data and settings that it names, and what this visitor may do with them."""

from dataclasses import dataclass, replace
from datetime import date

from cutline.analysis.core import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import DEFAULTS
from cutline.metrics import InputError
from cutline.predictions.read import read_predictions
from cutline.store import datasets, links, working_copies

from . import address
from .address import Address
from .examples import EXAMPLES, FIRST_EXAMPLE, example_source
from .memory import dataset_for
from .messages import tell_next_run


class GoneError(InputError):
    """The address names nothing that exists."""


@dataclass(frozen=True)
class Visit:
    address: Address
    analysis: Analysis
    stored: str | None  # the dataset's id; None for an example
    link: links.Link | None

    @property
    def shows_rows(self) -> bool:
        return self.link is None or self.link.snapshot.shows_rows


def open_visit() -> Visit:
    """The store is asked on every run, so that what is deleted stops opening at once."""
    query = address.asked_for()
    kind = next((kind for kind in ("link", "data") if kind in query), "example")
    identifier, link, stored = query.get(kind, FIRST_EXAMPLE), None, None
    if kind == "link":
        link = links.find(identifier)
        if link is None:
            raise GoneError("This link does not open anything. Its owner may have deleted it, or it was cut short.")
        stored = link.dataset
    elif kind == "data":
        copy = working_copies.visit(identifier)
        if copy is None:
            raise GoneError(
                f"This data is not here. It was deleted, it expired after {datasets.EXPIRY_DAYS} days without a "
                "visit, or the address was cut short. Links that were shared from it still work."
            )
        stored = copy.dataset
    dataset = dataset_for(stored, lambda: datasets.load(stored)) if stored else example_dataset(identifier)
    settings = base = DEFAULTS.updated(link.snapshot.settings) if link else DEFAULTS
    try:
        settings = base.updated(query)
    except InputError as error:
        tell_next_run(f"The settings in this address were ignored. {error}")
    here = Address(kind, identifier, settings, base)
    address.remember(here)
    analysis = Analysis(dataset, settings)
    if link and settings == base:
        analysis = replace(analysis, title=link.snapshot.title, dated=date.fromtimestamp(link.created))
    elif link:  # an export must not pass a recipient's changes off as the author's
        analysis = replace(analysis, title=f"{link.snapshot.title} (changed)")
    return Visit(here, analysis, stored, link)


def example_dataset(name: str) -> Dataset:
    if name not in EXAMPLES:
        raise GoneError("There is no example of that name.")
    return dataset_for(f"example {name}", lambda: read_predictions([example_source(name)], EXAMPLES[name].choices))
