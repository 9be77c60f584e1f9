"""Whether the scores can be read as probabilities, and what working down from the top gains."""

import numpy as np

from cutline.analysis.core import Analysis
from cutline.metrics.arrays import Floats
from cutline.metrics.calibration import Reliability, reliability
from cutline.metrics.registry import METRICS

from ..formatting import amount_text, coordinates, percents, scores
from ..live.figures import figure, figure_axis, guide, line, marker, series_colour, unit_axis
from ..live.panel import Columns, Figure, Panel, Section
from ..markup import render
from .steering import steering, threshold_track

_BANDS = 10


def probabilities(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis), reliability_and_gains(analysis)], threshold_track(analysis))


def bands_of(analysis: Analysis) -> Reliability | None:
    """In tenths, or where the scores are crowded, in equal stretches of the slider."""
    judged = analysis.two_class
    if not judged.curve.is_probability:
        return None
    starts = np.union1d([0], judged.axis.round_values(_BANDS))
    return judged.memo("reliability", lambda: reliability(judged.curve, starts[starts < 1]))


def reliability_and_gains(analysis: Analysis) -> Section:
    bands, curve = bands_of(analysis), analysis.curve
    html = render(
        "calibration",
        bands=bands,
        positive=analysis.names[1],
        is_restated=analysis.settings.is_restated,
        is_weighted=curve.weighted,
    )

    def columns(stops: Floats) -> Columns:
        values = {key: METRICS[key](curve.counts(stops)) for key in ("flagged_share", "recall", "lift")}
        words = {f"{key}.percent": percents(values[key]) for key in ("flagged_share", "recall")}
        return (
            {f"@{key}": coordinates(column) for key, column in values.items()}
            | words
            | {"lift": scores(values["lift"])}
        )

    def against_share(key: str, title: str, guessing: list[int]) -> Figure:
        trace = line(title, 0, f"Flagged %{{x:.2~%}}<br>{title} %{{y:.3~g}}", columns=("@flagged_share", f"@{key}"))
        return figure(
            [guide("Guessing", [0, 1], guessing), trace | {"showlegend": False}],
            unit_axis("Share flagged, highest scores first"),
            figure_axis(title, rangemode="tozero"),
            [marker("@flagged_share", f"@{key}")],
        )

    figures = {"gains": against_share("recall", "Share caught", [0, 1]), "lift": against_share("lift", "Lift", [1, 1])}
    return Section(html, columns, figures | ({"reliability": _reliability_figure(bands)} if bands else {}))


def _reliability_figure(bands: Reliability) -> Figure:
    dots = {
        "mode": "markers",
        "name": "Bands of scores",
        "x": bands.mean_score,
        "y": bands.observed,
        "text": [amount_text(cases) for cases in bands.cases],
        "marker": {"size": 8, "color": series_colour(0)},
        "error_y": {
            "array": bands.high - bands.observed,
            "arrayminus": bands.observed - bands.low,
            "color": series_colour(0),
            "thickness": 1.2,
            "width": 3,
        },
        "hovertemplate": "%{text} cases<br>Average score %{x:.3~g}<br>Positive %{y:.3~g}<extra></extra>",
        "showlegend": False,
    }
    return figure([guide("Perfect", [0, 1], [0, 1]), dots], unit_axis("Average score"), unit_axis("Share positive"))
