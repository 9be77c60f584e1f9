"""Reading what the analyst hands over. A load that fails leaves the data and settings as they were."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, cast

import streamlit as st

from cutline.analysis.carry_over import carried_over
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError, HalfError, quoted
from cutline.predictions.model import Predictions
from cutline.predictions.read import Survey, read_predictions, survey
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source
from cutline.store import working_copies

from . import address, keeping
from .address import Address
from .internals import UploadedFile, release_uploads
from .memory import dataset_for
from .messages import tell_next_run
from .role_changes import vacancy, with_joined_scores, with_role
from .visit import Visit, open_visit


@dataclass(frozen=True)
class Files:
    """Sources, and what the user has said about them."""

    sources: tuple[Source, ...]
    choices: Choices = field(default_factory=Choices)
    origin: tuple[str, str] | None = None  # the kind and id of the address, if this reads its data again
    before_join: "Files | None" = None

    @property
    def name(self) -> str:
        return " + ".join(source.short_name for source in self.sources)

    def joined(self, sources: tuple[Source, ...]) -> "Files":
        both = Files((*self.sources, *sources), self.choices, self.origin, before_join=self)
        if self.choices.scores and (before := survey_of(self)) and (after := survey_of(both)):
            return replace(both, choices=with_joined_scores(self.choices, before.columns, after.columns))
        return both


@dataclass(frozen=True)
class Failure:
    files: Files
    error: InputError
    place: tuple[str, str]  # the address that it was shown over
    partner: Files | None = None  # the files that these may be the other half of

    @property
    def question(self) -> AmbiguousError | None:
        return self.error if isinstance(self.error, AmbiguousError) else None

    @property
    def is_half(self) -> bool:
        """The files lack the truth or the predictions, or may."""
        return isinstance(self.error, HalfError)


def _place(here: Address) -> tuple[str, str]:
    return here.kind, here.id


def visit_in_view() -> Visit | None:
    """None if the data has been deleted meanwhile, which the frame goes on to say."""
    try:
        return open_visit()
    except InputError:
        return None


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


def files_of(visit: Visit) -> Files | None:
    return Files(sources, visit.choices, _place(visit.address)) if (sources := visit.sources) else None


def failure() -> Failure | None:
    """A failure is forgotten once other data is in view."""
    failed: Failure | None = st.session_state.get("failure")
    if failed and failed.place != _place(address.current()):
        dismiss()
        return None
    return failed


def dismiss() -> None:
    st.session_state.update(failure=None, survey=(None, None))


def files_in_hand(visit: Visit) -> Files | None:
    """Those that failed to load, if any did. Callbacks look files up: Streamlit would keep any that they held."""
    failed = failure()
    return failed.files if failed else files_of(visit)


def files_to_join(visit: Visit) -> Files | None:
    """A file whose join was refused is no part of the next one."""
    if failed := failure():
        return failed.files.before_join or (failed.files if failed.question else None)
    return files_of(visit) if visit.stored else None


def survey_of(files: Files) -> Survey | None:
    """None where the files cannot be opened at all. It is asked for on every run, so the latest answer is kept."""
    surveyed, found = st.session_state.get("survey", (None, None))
    if surveyed != (files.sources, files.choices):
        try:
            found = survey(files.sources, files.choices)
        except InputError:
            found = None
        st.session_state["survey"] = ((files.sources, files.choices), found)
    return cast(Survey | None, found)


def load(files: Files) -> None:
    """For callbacks: the work is done in the run that follows, where it can show progress."""
    st.session_state["waiting"] = files


def reread(files: Files, changes: dict[str, Any]) -> None:
    if "truth" in changes:
        changes = {"positive": None, **changes}
    load(replace(files, choices=replace(files.choices, **changes)))


def change_role(column: str, role: str, *, alone: bool = False, of_pending: bool = False) -> None:
    """Where that leaves no truth or no score, the page asks for one: no column takes its place unasked."""
    visit = visit_in_view()
    pending = failure() if of_pending else None
    files = pending.files if pending else visit and files_of(visit)
    if not (visit and files):
        return
    in_force = choices_in_force(visit, pending)
    files = replace(files, choices=with_role(files.choices, in_force, column, role, alone=alone))
    vacant = vacancy(in_force, column, role)
    if vacant and (found := survey_of(files)):
        title = ROLES[vacant].title.lower()
        message = f"{quoted(column)} was the {title}. Which column is the {title} instead?"
        others = [name for name in found.columns if name != column]
        st.session_state["failure"] = Failure(files, AmbiguousError(message, vacant, others), _place(address.current()))
    else:
        load(files)


def uploader(label: str, on_upload: Callable[[tuple[Source, ...]], None], **options: Any) -> None:
    key = f"{label} {st.session_state.get('uploads', 0)}"

    def take() -> None:
        # Until a run has ended, the browser sends the old uploader's files again, though they were taken and freed.
        if uploads := [upload for upload in st.session_state.get(key) or () if isinstance(upload, UploadedFile)]:
            on_upload(tuple(Source(upload.name, upload.getvalue()) for upload in uploads))
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1  # a new, empty uploader
            release_uploads(uploads)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take, **options)


def finish_waiting_load() -> None:
    if (offered := st.query_params.get("open")) in keeping.OFFERED:
        del st.query_params["open"]
        load(Files(*keeping.OFFERED[offered]))
    files: Files | None = st.session_state.get("waiting")
    if files is None:
        return
    bar = st.progress(0.0, "Reading…")
    try:
        _read(files, lambda done, step: bar.progress(done, step))
    except Exception:
        del st.session_state["waiting"]  # or every later run would fail the same way
        raise
    del st.session_state["waiting"]  # not in a `finally`: a run that a click overtakes must leave it for the next
    bar.empty()


def _read(files: Files, show_progress: Callable[[float, str], object]) -> None:
    before = visit_in_view()
    kind, identifier = files.origin or ("", "")

    def advance(done: float, _: str) -> None:
        show_progress(0.9 * done, "Reading…")

    try:
        predictions = read_predictions(files.sources, files.choices, advance)
        show_progress(0.9, "Keeping it for this address…")
        copy = keeping.keep(predictions, files.sources, files.choices, replacing=identifier if kind == "data" else None)
    except InputError as error:
        if before is None:
            raise
        failed = Failure(files, _without_frames(error), _place(before.address))
        is_new_half = failed.is_half and not files.origin and not files.before_join
        st.session_state["failure"] = replace(failed, partner=_partner(files, before)) if is_new_half else failed
        return
    settings = _settings_for(_dataset_of(copy, predictions), files, before) if before else DEFAULTS
    dismiss()
    address.go(Address("data", copy, settings.with_positive_of(predictions)))
    if files.origin is None and st.session_state["page"]:
        st.session_state["wanted_page"] = ""


def _dataset_of(copy_id: str, predictions: Predictions) -> Dataset:
    """The one that the next visit gets, so that what is worked out now is not worked out again."""
    copy = working_copies.find(copy_id)
    return dataset_for(copy.dataset, lambda: predictions) if copy else Dataset(predictions)


def _without_frames(error: InputError) -> InputError:
    """Its traceback would keep all that was read in memory."""
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


def _partner(files: Files, before: Visit) -> Files | None:
    earlier = failure()
    if earlier and earlier.files.sources == files.sources:  # an answer that led to another question
        return earlier.partner
    partner = files_to_join(before)
    partner = partner and replace(partner, before_join=None)
    return partner if partner and partner.name != files.name else None


def _settings_for(after: Dataset, files: Files, before: Visit) -> Settings:
    is_reread = files.origin == _place(before.address)
    if not (is_reread or (before.stored and before.is_owner)):
        return DEFAULTS
    settings = carried_over(before.analysis, after, is_reread=is_reread)
    name = before.analysis.predictions.name
    if not is_reread and name != after.predictions.name and (settings.threshold is not None or settings.goal):
        tell_next_run(f"This file has the same columns as {name}, so the threshold, goal and costs are kept.")
    return settings


def show_typed(predictions: Predictions) -> None:
    """Predictions that come from no file."""
    address.go(Address("data", keeping.keep(predictions)))
    st.session_state["wanted_page"] = "" if st.session_state["page"] else None
