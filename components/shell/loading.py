"""Reading what the analyst hands over. A load that fails leaves the data and settings as they were."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from cutline.analysis.carry_over import carried_over
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.model import Predictions
from cutline.predictions.read import Survey, read_predictions, survey
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import working_copies

from . import address
from .address import Address
from .examples import EXAMPLES, example_source
from .memory import dataset_for
from .visit import GoneError, open_visit


@dataclass(frozen=True)
class Files:
    """Sources, and what the user has said about them. Only the tab that uploaded them holds their other columns."""

    sources: tuple[Source, ...]
    choices: Choices = Choices()  # noqa: RUF009 (frozen)
    copy: str | None = None  # the working copy that they were read into


@dataclass(frozen=True)
class Failure:
    files: Files
    message: str
    field: str = ""  # of Choices, where a choice among the candidates would settle it
    candidates: tuple[str, ...] = ()


# Files named on the command line, by the id in the address that it printed. No browser can name another.
OFFERED: dict[str, Files] = {}


def files_of(here: Address) -> Files | None:
    if here.kind == "example":
        return Files((example_source(here.id),), EXAMPLES[here.id].choices)
    own: Files | None = st.session_state.get("files")
    return own if own and own.copy == here.id else OFFERED.get(here.id)


def files_in_hand(here: Address) -> Files | None:
    """Those that failed to load, if any did. Callbacks look files up: Streamlit would keep any that they held."""
    failed = failure()
    return failed.files if failed else files_of(here)


def survey_of(files: Files, sheet: str | None) -> Survey | None:
    """None where the files cannot be opened at all. It is asked for on every run, so the latest answer is kept."""
    surveyed, found = st.session_state.get("survey", (None, None))
    if surveyed != (files.sources, sheet):
        try:
            found = survey(files.sources, sheet)
        except InputError:
            found = None
        st.session_state["survey"] = ((files.sources, sheet), found)
    return cast(Survey | None, found)


def failure() -> Failure | None:
    failed: Failure | None = st.session_state.get("failure")
    return failed


def load(files: Files) -> None:
    """For callbacks: the work is done in the run that follows, where it can show progress."""
    st.session_state["waiting"] = files


def reread(files: Files, changes: dict[str, Any]) -> None:
    if "truth" in changes:
        changes = {"positive": None, **changes}
    load(replace(files, choices=replace(files.choices, **changes)))


def keep(predictions: Predictions, settings: Settings = DEFAULTS, replacing: str | None = None) -> Address:
    copy = working_copies.keep(predictions, replacing=replacing)
    dataset_for(copy.dataset, lambda: predictions)
    return Address("data", copy.id, settings.with_positive_of(predictions))


def uploader(label: str, on_upload: Callable[[tuple[Source, ...]], None], **options: Any) -> None:
    key = f"{label} {st.session_state.get('uploads', 0)}"

    def take() -> None:
        # Until a run has ended, the browser sends the old uploader's files again, though they were taken and freed.
        uploads = [upload for upload in st.session_state.get(key) or () if isinstance(upload, UploadedFile)]
        context = get_script_run_ctx()
        if uploads and context:
            on_upload(tuple(Source(upload.name, upload.getvalue()) for upload in uploads))
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1  # a new, empty uploader
            for upload in uploads:  # Streamlit would hold each one until the tab closes
                context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=take, **options)


def finish_waiting_load() -> None:
    if (offered := st.query_params.get("open")) in OFFERED:
        del st.query_params["open"]
        load(OFFERED[offered])
    files: Files | None = st.session_state.get("waiting")
    if files is None:
        return
    bar = st.progress(0.0, "Reading…")
    try:
        predictions = read_predictions(files.sources, files.choices, lambda done, _: _advance(bar, done))
        bar.progress(0.9, "Keeping it for this address…")
        there = keep(predictions, _settings_for(predictions, files), files.copy)
    except AmbiguousError as error:
        st.session_state["failure"] = Failure(files, str(error), error.field, error.candidates)
    except InputError as error:
        st.session_state["failure"] = Failure(files, str(error))
    except Exception:
        del st.session_state["waiting"]  # or every later run would fail the same way
        raise
    else:
        is_offered = any(files.sources == offer.sources for offer in OFFERED.values())
        st.session_state.update(files=replace(files, copy=there.id), failure=None)
        if is_offered:
            OFFERED[there.id] = st.session_state["files"]
        address.go(there)
        if files.copy is None and st.session_state["page"]:
            st.session_state["wanted_page"] = ""
    del st.session_state["waiting"]
    bar.empty()


def _settings_for(predictions: Predictions, files: Files) -> Settings:
    try:
        before = open_visit()
    except GoneError:
        return DEFAULTS
    is_reread = files.sources == (files_of(before.address) or Files(())).sources
    if is_reread or (before.address.kind == "data" and before.analysis.predictions.name == predictions.name):
        return carried_over(before.analysis, predictions, keep_goal=is_reread)
    return DEFAULTS


def _advance(bar: Any, done: float) -> None:
    bar.progress(0.9 * done, "Reading…")
