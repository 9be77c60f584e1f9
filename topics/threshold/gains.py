"""What working down from the top score gains."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import kept
from cutline.analysis.outcomes import At
from cutline.analysis.two_class import TwoClass
from cutline.components.formatting import coordinates, percents, scores
from cutline.components.live.figures import figure, figure_axis, guide, line, marker, unit_axis
from cutline.components.live.panel import Columns, Figure, Section
from cutline.components.markup import render
from cutline.metrics import Sweep
from cutline.metrics.arrays import Floats
from cutline.metrics.curves.benefit import Deciles, deciles
from cutline.metrics.registry import METRICS

_KEYS = ("flagged_share", "recall", "lift")


@kept
def _deciles(_: TwoClass, curve: Sweep) -> Deciles:
    return deciles(curve)


def gains_table(analysis: Analysis) -> dict[str, Floats]:
    """By decile, as columns."""
    steps = _deciles(analysis.two_class, analysis.curve)
    metrics = {key: METRICS[key](steps.counts) for key in (*_KEYS, "precision")}
    return {"threshold": steps.thresholds, "flagged": steps.counts.flagged, "rate_within": steps.rate_within} | metrics


def gains(analysis: Analysis) -> Section:
    def columns(at: At) -> Columns:
        outcomes = analysis.outcomes_at(at)
        values = {key: outcomes.value(key) for key in _KEYS}
        words = {"caught.among": percents(values["flagged_share"]), "caught.lift": scores(values["lift"])}
        return {f"@{key}": coordinates(values[key]) for key in _KEYS} | words

    figures = {
        "gains": _against_share("recall", "Share caught", [0, 1]),
        "lift": _against_share("lift", "Lift", [1, 1]),
    }
    return Section(
        render("gains", table=gains_table(analysis), positive=analysis.names[1], sign=analysis.sign), columns, figures
    )


def _against_share(key: str, title: str, guessing: list[int]) -> Figure:
    trace = line(title, 0, f"Flagged %{{x:.2~%}}<br>{title} %{{y:.3~g}}", columns=("@flagged_share", f"@{key}"))
    return figure(
        [guide("Guessing", [0, 1], guessing), trace | {"showlegend": False}],
        unit_axis("Share flagged, highest scores first"),
        figure_axis(title, rangemode="tozero"),
        [marker("@flagged_share", f"@{key}")],
    )
