"""Files with what was said about them: those in view, and those that have not loaded yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

import streamlit as st

from cutline.components.shell import address
from cutline.components.shell.address import Address
from cutline.components.shell.visit import Visit
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError, HalfError
from cutline.predictions.read import Survey, survey
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

from .offers import Offer
from .role_changes import with_joined_scores


@dataclass(frozen=True)
class Submission:
    """Sources, and what the user has said about them."""

    sources: tuple[Source, ...]
    choices: Choices = field(default_factory=Choices)
    origin: tuple[str, str] | None = None  # the kind and id of the address, if this reads its data again
    before_join: "Submission | None" = None
    kept: Mapping[str, Any] = field(default_factory=dict)  # the choices in force that a change of role must leave alone

    @property
    def name(self) -> str:
        return " + ".join(source.short_name for source in self.sources)

    def joined(self, sources: tuple[Source, ...]) -> "Submission":
        said = self.choices.settled_on(len(self.sources))
        both = Submission((*self.sources, *sources), said, self.origin, before_join=self)
        if self.choices.scores and (before := survey_of(self)) and (after := survey_of(both)):
            return replace(both, choices=with_joined_scores(said, before.columns, after.columns))
        return both


@dataclass(frozen=True)
class Failure:
    files: Submission
    error: InputError
    place: tuple[str, str]  # the address that it was shown over
    partner: Submission | None = None  # the files that these may be the other half of
    offers: tuple[Offer, ...] = ()

    @property
    def question(self) -> AmbiguousError | None:
        return self.error if isinstance(self.error, AmbiguousError) else None

    @property
    def is_half(self) -> bool:
        """The files lack the truth or the predictions, or may."""
        return isinstance(self.error, HalfError)


def place_of(here: Address) -> tuple[str, str]:
    return here.kind, here.id


def choices_in_force(visit: Visit, pending: Failure | None) -> Choices:
    """Every column's role, as far as it is known. A change that is pending lies on top of the reading in view."""
    read = visit.analysis.dataset.predictions.choices
    if read.id and read.id not in visit.analysis.predictions.table.columns:  # two names, as in "order=order_no"
        read = replace(read, id=read.id.partition("=")[0])
    if pending is None:
        return read
    if pending.files.origin is None or pending.files.before_join:
        return pending.files.choices
    said = {name: value for name, value in vars(pending.files.choices).items() if value is not None}
    return replace(read, **said)


def files_of(visit: Visit) -> Submission | None:
    return Submission(sources, visit.choices, place_of(visit.address)) if (sources := visit.sources) else None


def failure() -> Failure | None:
    """A failure is forgotten once other data is in view."""
    failed: Failure | None = st.session_state.get("failure")
    if failed and failed.place != place_of(address.current()):
        dismiss()
        return None
    return failed


def dismiss() -> None:
    st.session_state.update(failure=None, survey=(None, None))


def files_in_hand(visit: Visit) -> Submission | None:
    """Those that failed to load, if any did. Callbacks look files up: Streamlit would keep any that they held."""
    failed = failure()
    return failed.files if failed else files_of(visit)


def files_to_join(visit: Visit) -> Submission | None:
    """A file whose join was refused is no part of the next one."""
    if failed := failure():
        return failed.files.before_join or (failed.files if failed.question else None)
    return files_of(visit) if visit.stored else None


def survey_of(files: Submission) -> Survey | None:
    """None where the files cannot be opened at all. It is asked for on every run, so the latest answer is kept."""
    surveyed, found = st.session_state.get("survey", (None, None))
    if surveyed != (files.sources, files.choices):
        try:
            found = survey(files.sources, files.choices)
        except InputError:
            found = None
        st.session_state["survey"] = ((files.sources, files.choices), found)
    return cast(Survey | None, found)
