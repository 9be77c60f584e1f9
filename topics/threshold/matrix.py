"""The two-class confusion matrix, which becomes two rows by three with a review band."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At
from cutline.components.formatting import percents
from cutline.components.live.panel import Columns, Section
from cutline.components.markup import render
from cutline.metrics.classes import shares
from cutline.metrics.counts import CELLS
from cutline.topics.rows.calls import cell_names


def matrix_card(analysis: Analysis) -> Section:
    """Its counts are columns of `steering`, which must be in the same panel."""
    curve = analysis.curve
    negative, positive = analysis.names
    html = render(
        "matrix",
        negative=negative,
        positive=positive,
        outcomes=cell_names(analysis.names),
        total=curve.total,
        has_money=curve.has_amounts,
        has_scores=analysis.has_threshold,
        unit=analysis.settings.unit,
        is_restated=analysis.settings.is_restated,
    )

    def columns(at: At) -> Columns:
        counts = analysis.outcomes_at(at).counts
        matrix = np.array([[counts.tn, counts.fp], [counts.fn, counts.tp]])
        return {
            f"{cell}.{base}": percents(share)
            for base in ("row", "column", "total")
            for cell, share in zip(CELLS, shares(matrix, base).reshape(4, -1), strict=True)
        }

    return Section(html, columns)
