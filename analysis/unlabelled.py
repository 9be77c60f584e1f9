"""The rows in view that have a score and no truth."""

from dataclasses import replace

from cutline.predictions.model import Predictions

from .analysis import Analysis
from .dataset import Dataset, rows_in_view
from .labelling import Labelling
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


def not_stood_for(analysis: Analysis) -> TwoClass | None:
    """Those for which no weighted row stands."""
    rows, labelling = unlabelled_in_view(analysis), analysis.dataset.labelling
    if not (rows and labelling and analysis.settings.labelled_by == "score"):
        return rows
    return _not_stood_for(rows, labelling)


@kept
def _not_stood_for(rows: TwoClass, labelling: Labelling) -> TwoClass:
    return rows.within(labelling.by_score.is_unseen | labelling.by_score.is_waiting)


def as_read(analysis: Analysis) -> TwoClass:
    """The labelled rows in view, each standing for itself alone: to be added to the unlabelled ones."""
    is_weighted = analysis.settings.labelled_by == "score" and analysis.dataset.labelling
    return _as_read(analysis.two_class, analysis.dataset) if is_weighted else analysis.two_class


@kept
def _as_read(cases: TwoClass, data: Dataset) -> TwoClass:
    return replace(cases.weighted_by(data.predictions.weights), unseen=None)
