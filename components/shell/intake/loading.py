"""Reading what the analyst hands over. A load that fails leaves the data and settings as they were."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline.analysis.carry_over import carried_over
from cutline.analysis.dataset import Dataset
from cutline.analysis.decision_file import is_decision
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.components.shell import address
from cutline.components.shell.address import Address
from cutline.components.shell.internals import UploadedFile, release_uploads
from cutline.components.shell.messages import tell_next_run
from cutline.components.shell.rights import keeping
from cutline.components.shell.rights.memory import dataset_for
from cutline.components.shell.visit import Visit, open_visit
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError, quoted
from cutline.predictions.model import Predictions
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import ROLES
from cutline.predictions.sources import Source
from cutline.store import working_copies

from .offers import offers_for
from .role_changes import read_keeping, untouched, vacancy, with_role
from .submissions import (
    Failure,
    Submission,
    choices_in_force,
    dismiss,
    failure,
    files_of,
    files_to_join,
    place_of,
    survey_of,
)


def visit_in_view() -> Visit | None:
    """None if the data has been deleted meanwhile, which the frame goes on to say."""
    try:
        return open_visit()
    except InputError:
        return None


def load(files: Submission) -> None:
    """For callbacks: the work is done in the run that follows, where it can show progress."""
    st.session_state["waiting"] = files


def reread(files: Submission, changes: dict[str, Any]) -> None:
    if "truth" in changes:
        changes = {"positive": None, **changes}
    load(replace(files, choices=replace(files.choices, **changes), kept={}))


def change_role(column: str, role: str, *, alone: bool = False, of_pending: bool = False) -> None:
    """Where that leaves no truth or no score, the page asks for one: no column takes its place unasked."""
    visit = visit_in_view()
    pending = failure() if of_pending else None
    files = pending.files if pending else visit and files_of(visit)
    if not (visit and files):
        return
    in_force = choices_in_force(visit, pending)
    said = with_role(files.choices, in_force, column, role, alone=alone)
    files = replace(files, choices=said, kept=untouched(in_force, column, role))
    vacant = vacancy(in_force, column, role)
    if vacant and (found := survey_of(files)):
        title = ROLES[vacant].title.lower()
        message = f"{quoted(column)} was the {title}. Which column is the {title} instead?"
        others = [name for name in found.columns if name != column]
        st.session_state["failure"] = Failure(
            files, AmbiguousError(message, vacant, others), place_of(address.current())
        )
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
        load(Submission(*keeping.OFFERED[offered]))
    files: Submission | None = st.session_state.get("waiting")
    if files is None:
        return
    if any(is_decision(source.start(200)) for source in files.sources):
        st.session_state.update({"to check": st.session_state.pop("waiting").sources, "wanted_page": "check"})
        return
    bar = st.progress(0.0, "Reading…")
    try:
        _read(files, lambda done, step: bar.progress(done, step))
    except Exception:
        del st.session_state["waiting"]  # or every later run would fail the same way
        raise
    del st.session_state["waiting"]  # not in a `finally`: a run that a click overtakes must leave it for the next
    bar.empty()


def _read(files: Submission, show_progress: Callable[[float, str], object]) -> None:
    before = visit_in_view()
    kind, identifier = files.origin or ("", "")

    def advance(done: float, _: str) -> None:
        show_progress(0.9 * done, "Reading…")

    try:
        read = partial(read_predictions, files.sources, progress=advance)
        predictions, said = read_keeping(read, files.choices, files.kept)
        show_progress(0.9, "Keeping it for this address…")
        copy = keeping.keep(predictions, files.sources, said, replacing=identifier if kind == "data" else None)
    except InputError as error:
        if before is None:
            raise
        offers = offers_for(files.sources, files.choices, error) if isinstance(error, AmbiguousError) else ()
        failed = Failure(files, _without_frames(error), place_of(before.address), offers=offers)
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


def _partner(files: Submission, before: Visit) -> Submission | None:
    earlier = failure()
    if earlier and earlier.files.sources == files.sources:  # an answer that led to another question
        return earlier.partner
    partner = files_to_join(before)
    partner = partner and replace(partner, before_join=None)
    return partner if partner and partner.name != files.name else None


def _settings_for(after: Dataset, files: Submission, before: Visit) -> Settings:
    is_reread = files.origin == place_of(before.address)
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
