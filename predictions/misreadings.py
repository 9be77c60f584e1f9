"""Readings that would give a plausible wrong matrix, and that show only once every row is in."""

from collections.abc import Iterable

import numpy as np

from cutline.metrics import InputError

from . import conventions as known
from .confidence import is_high_for_every_class
from .errors import AmbiguousError, counted, listed, quoted
from .model import ScoreColumn
from .names import is_called
from .schema import Choices
from .usable import NO_TRUTH, Usable

_ROWS_TO_TELL = 20


def refuse_misreadings(rows: Usable, choices: Choices, columns: Iterable[str]) -> None:
    truth, score = quoted(rows.truth.column), _lone_score(rows)
    if score and not choices.truth and _may_be_a_model_s_own_label(rows, score):
        message = (
            f"{truth} looks like a model's predicted label, since the score beside it is high for every "
            "class, as confidence is. Which column holds the truth?"
        )
        raise AmbiguousError(message, "truth", columns)
    if score and choices.is_confidence is None and _may_be_confidence(score):
        message = (
            f"{quoted(score.column)} is never under 0.5, so it may be confidence in a predicted label, "
            "but no such label was found. Is it that, or the score for the positive class?"
        )
        raise AmbiguousError(message, "is_confidence", ("confidence", "score"))
    blanks = sum(entry.count for entry in rows.left_out if entry.reason == NO_TRUTH)
    if len(rows.truth.names) == 1 and blanks >= max(_ROWS_TO_TELL, len(rows.lines) / 4):
        raise InputError(
            f"{truth} holds only {listed(rows.truth.names.values())}, and is empty in {counted(blanks)}. "
            "If an empty cell means the other class, write that class in it; if not, remove those rows."
        )


def _lone_score(rows: Usable) -> ScoreColumn | None:
    """Where it is all the output there is, and names no class."""
    scores = rows.scores[0]
    if len(rows.scores) > 1 or any(rows.predicted) or not scores or len(scores.columns) > 1 or scores.classes:
        return None
    return scores.columns[0]


def _may_be_a_model_s_own_label(rows: Usable, score: ScoreColumn) -> bool:
    """A pipeline's output is `label, score`, and so is a file of truths and scores."""
    if not is_called(rows.truth.column, known.EITHER_SIDE_NAMES) or len(rows.truth.names) < 2:
        return False
    codes = rows.truth.codes({label: place for place, label in enumerate(rows.truth.names)})
    return is_high_for_every_class(score, codes, len(rows.truth.names))


def _may_be_confidence(score: ScoreColumn) -> bool:
    if not is_called(score.column, known.CONFIDENCE_NAMES) or len(score.values) < _ROWS_TO_TELL:
        return False
    return bool(np.nanmin(score.values) >= 0.5 and np.nanmax(score.values) <= 1)
