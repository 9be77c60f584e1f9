"""A confusion matrix of any size as a Plotly heatmap: right answers in one colour, mistakes in another."""

from collections.abc import Sequence

import numpy as np

from cutline.components.formatting import UNDEFINED, count_text, percents, whole_cases
from cutline.components.live.figures import Trace, figure, figure_axis, plain
from cutline.components.live.panel import Figure
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.classes import shares

Texts = list[list[str]] | None
MOST_CLASSES = 120
_MOST_WITH_NUMBERS = 20
BASES = {"count": " cases", "row": "% of the actual class", "column": "% of the predicted class", "total": "% of all"}


def heatmap(matrix: Floats, classes: Sequence[str], base: str) -> Figure:
    """Among many classes, empty cells stay blank."""
    values = whole_cases(matrix) if base == "count" else percents(shares(matrix, base))
    is_right = np.eye(len(classes), dtype=bool)
    texts = None
    if len(classes) <= _MOST_WITH_NUMBERS:
        texts = [["" if np.isnan(value) else cell_text(value, base) for value in row] for row in values]
    drawn = floats(np.where(is_right | (matrix > 0), values, np.nan))
    return coloured(drawn, classes, classes, np.where(is_right, "right", "mistake"), base, texts)


def cell_text(value: float, base: str) -> str:
    return UNDEFINED if np.isnan(value) else count_text(value) + ("" if base == "count" else "%")


def coloured(
    values: Floats, rows: Sequence[str], columns: Sequence[str], kinds: Array, base: str, texts: Texts
) -> Figure:
    """`kinds` says which cells are "right", a "mistake" or in "review".

    Each kind has its own colour scale, or the diagonal would wash out every mistake.
    """

    def layer(kind: str) -> Trace:
        own = np.where(kinds == kind, values, np.nan)
        trace = {
            "type": "heatmap",
            "x": [plain(name) for name in columns],
            "y": [plain(name) for name in rows],
            "z": own,
            "zmin": 0,
            "zmax": np.nanmax(own, initial=0) or 1,
            "colorscale": [[0, "--cl-empty"], [1, f"--cl-{kind}-fill"]],
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": f"Actual %{{y}}<br>Predicted %{{x}}<br>%{{z:,}}{BASES[base]}<extra></extra>",
            "textfont": {"color": "--cl-text"},
        }
        if texts is None:
            return trace
        # Plotly prints a template over the gaps too, so each cell's text is given whole.
        shown = np.where(np.isnan(own), "", texts).tolist()
        return trace | {"text": shown, "texttemplate": "%{text}", "xgap": 2, "ygap": 2}

    categories = {"type": "category", "showgrid": False, "ticks": "", "ticklabeloverflow": "allow"}
    drawn = figure(
        [layer(kind) for kind in ("right", "mistake", "review") if (kinds == kind).any()],
        figure_axis("Predicted", side="top", **categories),
        figure_axis("Actual", autorange="reversed", **categories),
    )
    drawn["layout"]["margin"]["b"] = 26
    drawn["layout"]["yaxis"]["title"]["standoff"] = 16
    return drawn
