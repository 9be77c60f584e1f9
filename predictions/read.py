"""The way in. Files pass once through formats, join, recognise and convert."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from cutline.metrics import InputError

from .convert.build import convert
from .convert.new_rows import converted_like
from .errors import AmbiguousError
from .formats.file_table import FileTable, Progress
from .formats.opening import open_table
from .join.by_id import Joined
from .join.cells import compacted, typed
from .join.files import Files
from .join.ids import find_ids
from .join.stacked import Stacked, parts_of
from .model import ROW_LABEL, Predictions
from .names import is_conventional
from .plan import Plan
from .recognise.reading import recognise
from .recognise.remarks import reviewed
from .recognise.runs import stacked_runs
from .schema import Choices
from .sources import Source
from .table import Table
from .typed_counts import from_counts

__all__ = ["Survey", "from_counts", "read_columns", "read_predictions", "reopen_table", "score_like", "survey"]

_UNSAID = Choices()


@dataclass(frozen=True, eq=False)
class Survey:
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    preview: pl.DataFrame


def read_predictions(
    sources: Sequence[Source], choices: Choices = _UNSAID, progress: Progress | None = None
) -> Predictions:
    report = progress or _unreported
    report(0.0, "Opening the file")
    files = _combined(_opened(sources, choices, report), choices)
    for opened, sample in zip(files.tables, files.samples, strict=True):
        if sample.is_empty() and opened.is_whole:
            raise InputError(f"{opened.name} has no rows of data.")
    plan = recognise(files, choices)
    report(0.1, "Reading the rows")
    try:
        predictions = _converted(plan, report)
    except AmbiguousError as error:
        if error.field != "positive" or not choices.positive or choices.model is not None:
            raise
        with suppress(InputError):  # it may name a label, in a file with a row for each case and label
            if (found := read_predictions(sources, replace(choices, positive=None))).labels:
                return read_predictions(sources, replace(found.choices, positive=choices.positive), progress)
        raise
    table = _whole_table(files, predictions, sources)
    if roles := stacked_runs(predictions, plan, table):  # which shows only once every row is in
        plan.reassign(roles)
        predictions = _converted(plan, _unreported)
        table = _whole_table(files, predictions, sources)
    predictions = reviewed(predictions, plan)
    unlabelled = predictions.unlabelled
    report(1.0, "Done")
    return replace(
        predictions,
        table=table,
        unlabelled=unlabelled and replace(unlabelled, table=_whole_table(files, unlabelled, sources).typed_like(table)),
    )


def reopen_table(sources: Sequence[Source], predictions: Predictions) -> Table:
    """The whole table for predictions that were stored."""
    choices = predictions.choices
    return _whole_table(_combined(_opened(sources, choices, _unreported), choices), predictions)


def score_like(frame: pl.DataFrame, like: Predictions) -> Predictions:
    """New rows with no truth, with their scores converted as those of `like` were. Nothing is recognised anew."""
    files = Files(_opened([Source("The new data", frame)], _UNSAID, _unreported))
    predictions = converted_like(files, like)
    return replace(predictions, table=_whole_table(files, predictions))


def survey(sources: Sequence[Source], choices: Choices = _UNSAID) -> Survey:
    """What there is to choose from, whether or not the roles can be recognised."""
    tables = _opened(sources, choices, _unreported, glance=len(sources) == 1)
    try:
        files = _combined(tables, choices)
    except InputError:
        files = Joined(tables)
    sheets = dict.fromkeys(name for table in tables for name in table.sheets)
    return Survey(tuple(files.columns), tuple(sheets), files.preview)


def read_columns(sources: Sequence[Source], choices: Choices, names: Sequence[str]) -> pl.DataFrame:
    """Every row of these columns of one file, with no role given to any."""
    files = Files(_opened(sources, choices, _unreported))
    cells = files.scan(0, names)
    return pl.DataFrame([typed(cells[name], files.is_european(name), choices.day_first) for name in names])


def _converted(plan: Plan, report: Progress) -> Predictions:
    loaded = plan.files.load(plan.requests)
    report(0.7, "Checking the rows")
    return convert(plan, loaded)


def _unreported(share: float, step: str) -> None:
    """Stands in where nobody watches the progress."""


def _opened(sources: Sequence[Source], choices: Choices, progress: Progress, glance: bool = False) -> list[FileTable]:
    if not sources:
        raise InputError("No file was given.")
    if len(sources) == 1:
        return [open_table(sources[0], choices.for_file(0), progress, glance)]
    return [_one_of_several(source, place, choices, progress) for place, source in enumerate(sources)]


def _one_of_several(source: Source, place: int, choices: Choices, progress: Progress) -> FileTable:
    """A header row that was given for all is not forced on a file whose header is plainly on another line."""

    def opened(said: Choices, glance: bool = False) -> FileTable:
        return open_table(source, said.for_file(place), progress, glance)

    def known_names(said: Choices) -> int:
        with suppress(InputError):
            return sum(map(is_conventional, opened(said, glance=True).columns))
        return 0

    unaided = replace(choices, header_row=None)
    return opened(unaided if unaided != choices and known_names(unaided) > known_names(choices) else choices)


def _combined(tables: Sequence[FileTable], choices: Choices) -> Files:
    if len(tables) == 1:
        return Files(tables)
    apart = Files(tables)
    if parts := parts_of(apart):
        return Stacked(tables, parts=parts)
    ids = find_ids(apart, choices.id)
    return Joined(tables, id=ids[0], own_ids=ids)


def _stamps(sources: Sequence[Source]) -> list[tuple[int, int]]:
    paths = [source.data for source in sources if isinstance(source.data, Path) and source.data.is_file()]
    return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, paths)]


def _whole_table(files: Files, predictions: Predictions, sources: Sequence[Source] = ()) -> Table:
    """In a long file, the columns that differ from model to model describe no case, and are left out."""
    choices, lines = predictions.choices, predictions.lines
    truth, stamps = predictions.roles[0].column, _stamps(sources)
    is_by_label = any(role.role == ROW_LABEL for role in predictions.roles)
    is_long = bool(choices.model and choices.id) and (len(predictions.models) > 1 or is_by_label)
    by_model = {choices.model, *(choices.scores or ()), *(choices.predicted or ())} if is_long else set()
    by_model |= {truth} if is_long and is_by_label else set()

    def cells(names: Sequence[str]) -> pl.DataFrame:
        if _stamps(sources) != stamps:  # its other columns would not be those of these rows
            raise InputError(f"{predictions.name} has changed since it was read. Load it again.")
        return files.cells(names, lines, truth)

    def as_typed(text: pl.Series) -> pl.Series:
        name = text.name
        return typed(text, files.is_european(name), choices.day_first, name == choices.id, name == choices.amount)

    columns = tuple(name for name in files.columns if name not in by_model)
    written = Table(columns, lambda names: pl.DataFrame(map(compacted, cells(names))))
    return Table(columns, lambda names: pl.DataFrame(map(as_typed, cells(names))), written, lambda: files.samples[0])
