"""What was understood from the file."""

from dataclasses import replace

from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.predictions.model import ColumnRole

from ..formatting import counted
from ..markup import render
from ..reports.summary import left_out

_CHOSEN, _OF_AN_EXAMPLE = "You chose it.", "The example sets it."


def reading(analysis: Analysis, *, is_example: bool) -> Markup:
    predictions = analysis.predictions
    size = counted(analysis.all_rows, "row")
    if predictions.counts is not None and not predictions.labels:
        cases = counted(predictions.counts[analysis.dataset.scored(analysis.model)].sum(), "case")
        size = f"{cases} in {size}" if predictions.choices.count else cases
    is_as_read = analysis.positive == predictions.positive
    return render(
        "reading",
        size=size,
        labels=len(predictions.labels),
        classes=len(predictions.classes),
        positive=analysis.positive_name,
        why=_said(predictions.positive_reason, is_example) if is_as_read else _CHOSEN,
        left_out=left_out(analysis),
        notes=predictions.notes,
    )


def reasons(analysis: Analysis, *, is_example: bool) -> list[ColumnRole]:
    return [replace(role, why=_said(role.why, is_example)) for role in analysis.predictions.roles]


def _said(why: str, is_example: bool) -> str:
    return _OF_AN_EXAMPLE if is_example and why == _CHOSEN else why
