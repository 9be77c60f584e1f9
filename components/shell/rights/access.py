"""What an address gives one visitor the right to. Pages and downloads both ask here, and the store is asked each time,
so that what is deleted stops opening at once.
"""

import re
from dataclasses import dataclass

from cutline.metrics import InputError
from cutline.store import links, owners, working_copies
from cutline.store.housekeeping import EXPIRY_DAYS

from .visitor import Visitor


class GoneError(InputError):
    """The address names nothing that exists."""


@dataclass(frozen=True)
class Access:
    is_owner: bool
    link: links.Link | None = None
    copy: working_copies.WorkingCopy | None = None

    @property
    def stored(self) -> str | None:
        """The dataset's id; None for an example."""
        record = self.link or self.copy
        return record.dataset if record else None

    @property
    def shows_rows(self) -> bool:
        return self.link.snapshot.shows_rows if self.link else self.is_owner


def access_to(kind: str, identifier: str, visitor: Visitor) -> Access:
    if kind == "link":
        link = links.find(identifier)
        if link is None:
            raise GoneError("This link does not open anything. Its owner may have deleted it, or it was cut short.")
        return Access(is_owner=False, link=link)
    if kind == "data":
        # A copy that has no owner yet must not go to one who will soon be gone.
        copy = working_copies.visit(identifier, "" if visitor.is_tab else visitor.id)
        if copy is None:
            raise GoneError(
                f"This data is not here. It was deleted, it expired after {EXPIRY_DAYS} days without a "
                "visit, or the address was cut short. Links that were shared from it still work."
            )
        return Access(owners.owns(visitor.id, copy.id), copy=copy)
    return Access(is_owner=True)


def as_issued(pasted: str) -> str:
    """An id or a key without the full stop, bracket or space that a chat program took for part of the address."""
    found = re.match(r"\s*([0-9a-f]{32})(?![0-9a-z])", pasted.lower())
    return found[1] if found else pasted
