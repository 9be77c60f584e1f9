"""A confusion matrix of any size as a Plotly heatmap: right answers in one colour, mistakes in another."""

from collections.abc import Sequence

import numpy as np

from cutline.metrics.arrays import Floats
from cutline.metrics.classes import shares

from ..formatting import amounts, percents
from ..live.figures import figure, figure_axis, plain
from ..live.panel import Figure

MOST_CLASSES = 120
_MOST_WITH_NUMBERS = 20
BASES = {"count": " cases", "row": "% of the actual class", "column": "% of the predicted class", "total": "% of all"}


def heatmap(matrix: Floats, classes: Sequence[str], base: str, captions: list[list[str]] | None = None) -> Figure:
    values = amounts(matrix) if base == "count" else percents(shares(matrix, base))
    names = [plain(name) for name in classes]
    is_right = np.eye(len(names), dtype=bool)
    is_mistake = ~is_right if captions else ~is_right & (matrix > 0)  # among many classes, empty cells stay blank
    number = "%{z:,}" + ("" if base == "count" else "%")
    # Each colour has its own scale, or the diagonal would wash out every mistake.
    traces = [
        {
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
            "textfont": {"color": "--cl-text"} | ({"size": 26} if captions else {}),
        }
        | ({"texttemplate": number, "xgap": 2, "ygap": 2} if len(names) <= _MOST_WITH_NUMBERS else {})
        | ({"text": captions, "texttemplate": f"<b>{number}</b><br>%{{text}}"} if captions else {})
        for cells, colour in ((is_right, "--cl-right-fill"), (is_mistake, "--cl-mistake-fill"))
    ]
    categories = {"type": "category", "showgrid": False, "ticks": "", "ticklabeloverflow": "allow"}
    drawn = figure(
        traces,
        figure_axis("Predicted", side="top", **categories),
        figure_axis("Actual", autorange="reversed", **categories),
    )
    drawn["layout"]["margin"]["b"] = 8
    return drawn
