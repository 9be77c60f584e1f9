"""The two-class matrix as a figure, with a third column where there is a review band."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import count_text, percents, shown_counts
from cutline.components.live.panel import Figure
from cutline.metrics import Counts
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.classes import shares
from cutline.topics.classes.heatmap import cell_text, coloured
from cutline.topics.rows.calls import cell_names

_KINDS = np.array([["right", "review", "mistake"], ["mistake", "review", "right"]])


def matrix_figure(analysis: Analysis) -> Figure:
    base, point = analysis.settings.cells, analysis.point
    upper, has_band = point.counts, point.at_review is not None
    lower = upper.at_review or upper
    values = _as_shown(lower, upper) if base == "count" else percents(shares(floats(point.outcomes), base))
    money = _as_shown(lower.amounts, upper.amounts) if lower.amounts and upper.amounts else None
    tn, fp, fn, tp = (f"{cell.upper()} · {name}" for cell, name in cell_names(analysis.names).items())
    names = [[tn, "cleared", fp], [fn, "found", tp]]
    texts = np.empty(values.shape, dtype=object)
    for (row, column), value in np.ndenumerate(values):
        worth = "" if money is None else f"<br>worth {count_text(money.item(row, column))}"
        texts[row, column] = f"<b>{cell_text(value, base)}</b><br>{names[row][column]}{worth}"
    step = -1 if analysis.settings.positives_first else 1
    shown = np.s_[::step, :: step if has_band else 2 * step]  # without a band, the middle column is left out
    calls = ("pass", "review", "flag") if has_band else analysis.names
    depths = _depths(floats(point.outcomes), base, has_band=has_band)[shown]
    drawn = coloured(depths, analysis.names[::step], calls[::step], _KINDS[shown], base, texts[shown].tolist())
    for trace in drawn["data"]:
        trace |= {"zmax": 1, "hovertemplate": "%{text}<extra></extra>"}
        trace["textfont"]["size"] = 24
    return drawn


def _depths(outcomes: Floats, base: str, *, has_band: bool) -> Floats:
    """How deeply each cell is shaded, from 0 to 1, as styles/matrix.css does it."""
    if has_band:
        return np.where(_KINDS == "review", 1.0, 0.6)
    return 0.16 + 0.84 * np.nan_to_num(shares(outcomes, "row" if base == "count" else base))


def _as_shown(lower: Counts, upper: Counts) -> Floats:
    """Passed, reviewed and flagged, rounded as on the page."""
    low, up = shown_counts(lower), shown_counts(upper)
    rows = [[low[passed], low[flagged] - up[flagged], up[flagged]] for passed, flagged in (("tn", "fp"), ("fn", "tp"))]
    return floats([[float(f"{count:.12g}") for count in row] for row in rows])
