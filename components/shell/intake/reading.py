"""What was understood from the file."""

from typing import NamedTuple

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import counted
from cutline.components.markup import render
from cutline.components.reports.summary import left_out
from cutline.predictions.model import POSITIVE_GUESSES, Reason


class Why(NamedTuple):
    text: str
    is_guess: bool


def reading(analysis: Analysis, *, is_example: bool) -> Markup:
    predictions = analysis.predictions
    size = counted(analysis.all_rows, "row")
    if predictions.counts is not None and not predictions.labels:
        cases = counted(predictions.counts[analysis.dataset.scored(analysis.model)].sum(), "case")
        size = f"{cases} in {size}" if predictions.choices.count else cases
    why = predictions.positive_reason if analysis.positive == predictions.positive else Reason.CHOSEN
    return render(
        "reading",
        size=size,
        labels=len(predictions.labels),
        classes=len(predictions.classes),
        positive=analysis.positive_name,
        why="" if why in POSITIVE_GUESSES else _said(why, is_example),  # a note tells of a guess
        left_out=left_out(analysis),
        notes=predictions.notes,
    )


def reasons(analysis: Analysis, *, is_example: bool) -> dict[str, Why]:
    """By column. A role that says more than its title, such as "score for late", is spelled out."""
    found: dict[str, Why] = {}
    for role in analysis.predictions.roles:
        detail = f"{role.role[:1].upper()}{role.role[1:]}. " if len(role.role.split()) > 2 else ""
        found.setdefault(role.column, Why(detail + _said(role.why, is_example), role.guessed))
    return found


def _said(why: Reason, is_example: bool) -> str:
    return "The example sets it." if is_example and why == Reason.CHOSEN else why
