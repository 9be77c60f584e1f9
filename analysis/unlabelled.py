"""The rows in view that have a score and no truth."""

from dataclasses import replace

from .analysis import Analysis
from .dataset import rows_in_view
from .selection import Parts
from .two_class import TwoClass


def unlabelled_in_view(analysis: Analysis, other_parts: Parts = ()) -> TwoClass | None:
    parts = (*analysis.report_on, *other_parts)
    return analysis.two_class.memo(("unlabelled", parts), lambda: _unlabelled(analysis, parts))


def _unlabelled(analysis: Analysis, parts: Parts) -> TwoClass | None:
    """On the same scale as the labelled rows. Every one counts as negative, so only its flags mean anything."""
    rows, judged = analysis.predictions.unlabelled, analysis.two_class
    if rows is None:
        return None
    models = rows.labels[analysis.label].models if analysis.label and rows.labels else rows.models
    model = next(model for model in models if model.name == judged.model.name)
    waiting = TwoClass.of(rows, model, judged.positive, analysis.settings.reverse)
    if judged.score and waiting.score:
        values = waiting.score.values
        if waiting.score.form != judged.score.form:  # the one set lies between 0 and 1, and the other does not
            values = (judged.score.form == "complement") - waiting.score.source.values
        calibrator = judged.score.calibrator
        waiting = waiting.rescored(replace(waiting.score, values=calibrator.apply(values) if calibrator else values))
    return waiting.within(rows_in_view(rows, analysis.settings.where, parts))
