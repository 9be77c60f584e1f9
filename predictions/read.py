"""The way in: files to Predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import polars as pl

from cutline.metrics import InputError

from . import account
from .assemble import assemble
from .classes import Labels, check_truth, is_fraction, read_labels, stand_ins
from .dataset import Dataset
from .errors import AmbiguousError
from .formats.extraction import Loaded
from .formats.file_table import Progress
from .formats.opening import open_table
from .formats.requests import Form, Request
from .groups import as_groups
from .long_files import refuse_repeated_cases, split_by_model
from .misreadings import refuse_misreadings
from .model import Predictions
from .plan import CHOSEN, Plan, Shape
from .positive import chosen_class, likely_positive
from .roles.planning import bare_plan, full_plan, spelled_as_in
from .schema import Choices
from .sources import Source
from .table import Table
from .typed_counts import from_counts
from .usable import Usable, usable_rows

__all__ = ["Survey", "from_counts", "read_predictions", "survey"]


@dataclass(frozen=True, eq=False)
class Survey:
    columns: tuple[str, ...]
    sheets: tuple[str, ...]
    preview: pl.DataFrame


def survey(sources: Sequence[Source], sheet: str | None = None) -> Survey:
    """What there is to choose from, whether or not the roles can be recognised."""
    with _refusing(sources):
        dataset = _opened(sources, Choices(sheet=sheet), _unreported, glance=True)
        sheets = dict.fromkeys(name for table in dataset.tables for name in table.sheets)
        return Survey(tuple(dataset.columns), tuple(sheets), dataset.preview)


def read_predictions(
    sources: Sequence[Source],
    choices: Choices = Choices(),  # noqa: B008 (it is frozen)
    progress: Progress | None = None,
) -> Predictions:
    report = progress or _unreported
    with _refusing(sources):
        report(0.0, "Opening the file")
        dataset = _opened(sources, choices, report, glance=False)
        for table, sample in zip(dataset.tables, dataset.samples, strict=True):
            if sample.is_empty() and table.is_whole:
                raise InputError(f"{table.name} has no rows of data.")
        choices = spelled_as_in(dataset, choices)
        plan, rows = _read_rows(dataset, choices, report)
        report(0.9, "Matching the classes")
        predictions = _predictions(dataset, plan, rows, choices)
    report(1.0, "Done")
    return predictions


def _unreported(share: float, step: str) -> None:
    """Stands in where nobody watches the progress."""


def _opened(sources: Sequence[Source], choices: Choices, progress: Progress, glance: bool) -> Dataset:
    if not sources:
        raise InputError("No file was given.")
    tables = []
    for source in sources:
        with _refusing([source]):
            tables.append(open_table(source, choices, progress, glance))
    return Dataset(tables)


@contextmanager
def _refusing(sources: Sequence[Source]) -> Iterator[None]:
    """Whatever a library raises over a bad file becomes one plain message."""
    name = " or ".join(source.short_name for source in sources)
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{name} is too large for this machine's memory.") from error
    except PermissionError as error:
        raise InputError(f"There is no permission to read {name}.") from error
    except (Exception, pl.exceptions.PanicException) as error:
        detail = str(error).strip().partition("\n")[0][:120]
        if isinstance(error, UnicodeError) or "utf-8" in detail.lower() or "utf8" in detail.lower():
            raise InputError(f"{name} mixes text encodings, or is cut off. Save it as UTF-8.") from error
        raise InputError(f"{name} cannot be read; it may be damaged or cut off ({detail}).") from error


def _read_rows(dataset: Dataset, choices: Choices, report: Progress) -> tuple[Plan, Usable]:
    """The first rows may not show every class, so the plan is checked again once they are all known."""
    bare = bare_plan(dataset, choices)
    seen = dataset.columns[bare.truth].labels
    try:
        plan = full_plan(bare, dataset, choices, seen - stand_ins(seen, has_one_score=False))
    except AmbiguousError:
        plan = bare
    report(0.1, "Reading the rows")
    loaded = dataset.load(plan.requests, plan.id)
    truth = _truth(dataset, plan, loaded)
    labels = _scored_labels(plan, loaded, truth)
    if choices.scores is None and choices.predicted is None and (scores := _scores_after_all(plan, loaded)):
        choices = replace(choices, scores=scores)
    first, plan = plan, full_plan(bare, dataset, choices, labels - stand_ins(labels, has_one_score=False))
    if not set(plan.requests) <= set(first.requests):
        del loaded
        loaded = dataset.load(plan.requests, plan.id)
        truth = _truth(dataset, plan, loaded)
    report(0.7, "Checking the rows")
    rows = usable_rows(plan, loaded, truth, choices)
    check_truth(rows.truth, dataset.columns)
    refuse_misreadings(rows, choices, dataset.columns)
    return plan, rows


def _truth(dataset: Dataset, plan: Plan, loaded: Loaded) -> Labels:
    return read_labels(plan.truth, loaded.frame[plan.truth_request.alias], "true")


def _scored_labels(plan: Plan, loaded: Loaded, truth: Labels) -> frozenset[str]:
    """Leaving aside rows without a score, as a footnote is no class."""
    scores = [loaded.frame[output.requests[0].alias] for output in plan.outputs]
    if len(truth.names) > 2 and len(scores) == 1 and 0 < scores[0].null_count() < len(scores[0]):
        truth = truth.among(scores[0].is_not_null().to_numpy())
    return frozenset(truth.names)


def _scores_after_all(plan: Plan, loaded: Loaded) -> tuple[str, ...]:
    """A sorted `prediction` column can begin with a thousand 0s and go on to fractions."""
    if not plan.outputs or any(output.shape != Shape.LABELS for output in plan.outputs):
        return ()
    distinct = {str(output.predicted): loaded.frame[output.requests[0].alias].unique() for output in plan.outputs}
    return tuple(name for name, cells in distinct.items() if _mostly_fractions(cells))


def _mostly_fractions(distinct: pl.Series) -> bool:
    texts = distinct.drop_nulls().head(100).cast(pl.String)
    return len(texts) > 20 and 2 * sum(map(is_fraction, texts)) > len(texts)


def _predictions(dataset: Dataset, plan: Plan, rows: Usable, choices: Choices) -> Predictions:
    built = assemble(plan, rows, choices)
    positive, reason = None, "There are more than two classes."
    if choices.positive:
        positive, reason = chosen_class(choices.positive, built.classes), CHOSEN.text
    elif len(built.classes) == 2:
        positive, reason = likely_positive(built.classes, built.truth, built.models, rows.counts)
    groups = {wanted.column: as_groups(wanted, rows.others[wanted.alias]) for wanted in plan.groups}
    notes = [note for table in dataset.tables for note in table.notes]
    notes += [*rows.notes, *plan.notes, *built.notes, *account.remarks(plan, built, groups, positive, reason)]
    sheets = [table.sheet for table in dataset.tables if table.sheet]
    sheets = [table.sheet for table in dataset.tables if len(table.sheets) > 1] or sheets  # type: ignore[misc]
    predictions = Predictions(
        name=" + ".join(dataset.file_names),
        classes=built.classes,
        truth=built.truth,
        models=built.models,
        positive=positive,
        positive_reason=reason,
        lines=rows.lines,
        choices=account.complete_choices(plan, built, positive, sheets[0] if len(set(sheets)) == 1 else None),
        roles=account.roles(plan, built),
        weights=rows.weights,
        counts=rows.counts,
        groups=groups,
        table=Table.of(pl.DataFrame({wanted.column: rows.others[wanted.alias] for wanted in plan.details})),
        left_out=tuple(rows.left_out),
        notes=tuple(dict.fromkeys(notes)),
    )
    if not plan.model:
        if plan.id and choices.model is None and not plan.count:
            refuse_repeated_cases(predictions, dataset, plan)
        return predictions
    wanted = Request(plan.model, Form.LABEL)
    return split_by_model(predictions, as_groups(wanted, rows.others[wanted.alias]), is_guess=not choices.model)
