"""A confusion matrix of any size as a Plotly heatmap: right answers in one colour, mistakes in another."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Floats, Mask, floats
from cutline.metrics.classes import shares

from ..formatting import UNDEFINED, amounts, count_text, percents
from ..live.figures import figure, figure_axis, plain
from ..live.panel import Figure

MOST_CLASSES = 120
_MOST_WITH_NUMBERS = 20
BASES = {"count": " cases", "row": "% of the actual class", "column": "% of the predicted class", "total": "% of all"}


def heatmap(matrix: Floats, classes: Sequence[str], base: str) -> Figure:
    """Among many classes, empty cells stay blank."""
    values = amounts(matrix) if base == "count" else percents(shares(matrix, base))
    is_drawn = (matrix > 0) | np.eye(len(classes), dtype=bool)
    texts = None
    if len(classes) <= _MOST_WITH_NUMBERS:
        texts = [["" if np.isnan(value) else cell_text(value, base) for value in row] for row in values]
    return coloured(floats(np.where(is_drawn, values, np.nan)), classes, base, texts)


def cell_text(value: float, base: str) -> str:
    return UNDEFINED if np.isnan(value) else count_text(value) + ("" if base == "count" else "%")


def coloured(values: Floats, classes: Sequence[str], base: str, texts: list[list[str]] | None) -> Figure:
    """Each colour has its own scale, or the diagonal would wash out every mistake."""
    names = [plain(name) for name in classes]
    is_right = np.eye(len(names), dtype=bool)

    def layer(cells: Mask, colour: str) -> dict[str, object]:
        trace = {
            "type": "heatmap",
            "x": names,
            "y": names,
            "z": np.where(cells, values, np.nan),
            "zmin": 0,
            "zmax": np.nanmax(values[cells], initial=0) or 1,
            "colorscale": [[0, "--cl-empty"], [1, colour]],
            "showscale": False,
            "hoverongaps": False,
            "hovertemplate": f"Actual %{{y}}<br>Predicted %{{x}}<br>%{{z:,}}{BASES[base]}<extra></extra>",
            "textfont": {"color": "--cl-text"},
        }
        if texts is None:
            return trace
        # Plotly prints a template over the gaps too, so each cell's text is given whole.
        own = np.where(cells & ~np.isnan(values), texts, "").tolist()
        return trace | {"text": own, "texttemplate": "%{text}", "xgap": 2, "ygap": 2}

    categories = {"type": "category", "showgrid": False, "ticks": "", "ticklabeloverflow": "allow"}
    drawn = figure(
        [layer(is_right, "--cl-right-fill"), layer(~is_right, "--cl-mistake-fill")],
        figure_axis("Predicted", side="top", **categories),
        figure_axis("Actual", autorange="reversed", **categories),
    )
    drawn["layout"]["margin"]["b"] = 26
    return drawn
