"""The rows in view that have a score and no truth."""

from cutline.predictions.model import Predictions

from .analysis import Analysis
from .dataset import rows_in_view
from .memo import kept
from .population import Parts
from .two_class import TwoClass


def unlabelled_in_view(analysis: Analysis, other_parts: Parts = ()) -> TwoClass | None:
    """On the same scale as the labelled rows. Every one counts as negative, so only its actions mean anything."""
    rows, parts = analysis.predictions.unlabelled, (*analysis.report_on, *other_parts)
    return _unlabelled(analysis.two_class, rows, analysis.label, analysis.settings.where, parts) if rows else None


@kept
def _unlabelled(
    cases: TwoClass, rows: Predictions, label: str | None, where: tuple[str, ...], parts: Parts
) -> TwoClass:
    return cases.for_other_rows(rows, label).within(rows_in_view(rows, where, parts))
