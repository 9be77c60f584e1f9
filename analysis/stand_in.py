"""A file that has no truths yet. It is read with made-up ones, so that its flags are counted like any file's."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.conventions import LIKELY_TRUTH_NAMES, TRUTH_NAMES, TRUTH_WORDS, UNKNOWN_TRUTHS
from cutline.predictions.labels import key
from cutline.predictions.names import is_called, mentions
from cutline.predictions.read import read_columns, survey
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

from .analysis import Analysis
from .decision_file import SavedDecision

TRUTH = "(no truth yet)"
_NAMES = TRUTH_NAMES | LIKELY_TRUTH_NAMES


class NoTruthError(InputError):
    """Only what `stand_in` does with the cases means anything: its truths are made up."""

    def __init__(self, stand_in: Analysis) -> None:
        super().__init__(
            f"{stand_in.predictions.name} has no truths yet, so it has no matrix. The dashboard's Check page, and the "
            "command's text and JSON reports, give its share flagged, its limits and its drift."
        )
        self.stand_in = stand_in


def lacks_truths(sources: Sequence[Source], saved: SavedDecision, given: Choices) -> bool:
    """The truth's column is empty, or is not there and no other could be it under a new name."""
    name = saved.roles.get("truth") if given.truth is None else given.truth
    if len(sources) != 1 or not isinstance(name, str):
        return False
    first = survey(sources, given).preview
    if column := next((own for own in first.columns if own.casefold() == name.casefold()), None):
        return _is_blank(first[column], saved) and _is_blank(read_columns(sources, given, [column])[column], saved)
    return not name or (given.truth is None and not _could_be_the_truth(first, saved))


def _could_be_the_truth(first: pl.DataFrame, saved: SavedDecision) -> list[str]:
    """The columns of few values that hold one of the decision's classes, or are named like a truth."""
    classes = set(map(key, _classes(saved)))
    values = {cells.name: set(map(key, _texts(cells))) for cells in first}
    few = {name: own for name, own in values.items() if 0 < len(own) <= len(classes) + 2}
    return [
        name for name, own in few.items() if own & classes or is_called(name, _NAMES) or mentions(name, TRUTH_WORDS)
    ]


def with_stand_in(sources: Sequence[Source], saved: SavedDecision, given: Choices) -> tuple[Source, Choices]:
    absent = {str(given.truth or saved.roles["truth"]).casefold()}
    names = [name for name in survey(sources, given).columns if name.casefold() not in absent]
    frame = read_columns(sources, given, names)
    # In a long file, a case's rows must agree.
    classes = [saved.policy.positive] if saved.policy.model else _classes(saved)
    truth = pl.Series(TRUTH, classes).gather(np.arange(frame.height) % len(classes))
    choices = replace(given, truth=TRUTH, sheet=None, header_row=None, encoding=None, by_file=())  # it is open now
    return Source(sources[0].name, frame.with_columns(truth)), choices


def _classes(saved: SavedDecision) -> list[str]:
    expected = saved.roles.get("expected_truths")
    return list(dict.fromkeys([saved.policy.positive, *(expected if isinstance(expected, tuple) else ())]))


def _is_blank(cells: pl.Series, saved: SavedDecision) -> bool:
    said = saved.roles.get("no_truth")
    unknown = set(map(key, said)) if isinstance(said, tuple) else set()
    return all(key(text) in unknown or is_called(text, UNKNOWN_TRUTHS) for text in _texts(cells))


def _texts(cells: pl.Series) -> list[str]:
    if cells.dtype.is_nested():
        return []
    filled = cells.fill_nan(None) if cells.dtype.is_float() else cells
    return [text for text in filled.drop_nulls().unique().cast(pl.String) if text.strip()]
