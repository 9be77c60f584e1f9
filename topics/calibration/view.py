"""Whether the scores can be read as probabilities, and what acting on them gains."""

import json
import math
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, thresholds_of
from cutline.components.formatting import (
    amount_text,
    coordinates,
    counted,
    exact_text,
    p_text,
    percent_text,
    score_text,
    scores,
)
from cutline.components.live.figures import (
    Trace,
    figure,
    figure_axis,
    guide,
    line,
    marker,
    series_colour,
    threshold_axis,
    unit_axis,
)
from cutline.components.live.panel import Columns, Figure, Panel, Section, encode
from cutline.components.markup import render
from cutline.components.render.html import table_html
from cutline.components.render.tables import for_people
from cutline.metrics.curves.benefit import net_benefit_of_all
from cutline.metrics.probabilities.calibration import Calibration, ScoreRange
from cutline.metrics.probabilities.calibration_fit import Smoothed
from cutline.metrics.probabilities.recalibration import FOLDS
from cutline.metrics.probabilities.reliability import Reliability
from cutline.topics.threshold.slider import steering, threshold_track

from .blocks import bands_table, before_and_after
from .numbers import before_recalibration, calibration_of, observed_rates

RECALIBRATIONS = {"": "Scores as they are", "sigmoid": "Recalibrate: sigmoid", "isotonic": "Recalibrate: isotonic"}


class Verdict(NamedTuple):
    answer: str
    evidence: str


def probabilities(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis, is_slim=True), calibration_section(analysis)], threshold_track(analysis))


def calibration_words(analysis: Analysis) -> Verdict:
    judged, positive = analysis.two_class, f"“{analysis.names[1]}”"
    found = calibration_of(analysis)
    if found is None:
        if judged.score is None:
            return Verdict("There are labels only, so calibration does not apply.", "")
        return Verdict("The scores are not probabilities: they only rank the cases.", "")
    if found.worst:
        evidence = f"That is more than chance would explain ({p_text(found.p_value)})."
        return Verdict(_which_way(found.worst, positive), evidence)
    positives, margin = amount_text(analysis.curve.positives.total), counted(math.ceil(found.margin), "case")
    if found.verdict == "calibrated":
        return Verdict(
            "The scores are calibrated: they can be read as chances.",
            f"Over any range of bands, they predict the number of {positive} cases to within {margin} "
            f"(there are {positives} in all), with 95% confidence.",
        )
    return Verdict(
        "There is too little data to say whether the scores can be read as chances.",
        f"No clear gap shows, but the number of {positive} cases that they predict could be out by {margin} "
        f"(there are {positives} in all).",
    )


def _which_way(worst: ScoreRange, positive: str) -> str:
    limits = [f"from {exact_text(worst.start)}"] if worst.start else []
    if worst.end is not None:
        limits.append(f"{'to ' if limits else ''}under {exact_text(worst.end)}")
    elif limits:
        limits.append("up")
    return (
        f"{' '.join(['Scores', *limits])} are too {'high' if worst.mean_score > worst.observed else 'low'} "
        f"to be read as chances: their {counted(worst.cases, 'case')} average {score_text(worst.mean_score)}, "
        f"but {percent_text(worst.observed)} are {positive}."
    )


def fitting_words(analysis: Analysis) -> str:
    """How the scores in view were recalibrated, if they were."""
    score, wanted = analysis.two_class.score, analysis.scale_for(analysis.model).recalibration
    if wanted is None:
        return ""
    if score is None:
        return "There are labels only, so there are no scores to recalibrate."
    if wanted.saved:
        return f"The scores are recalibrated ({wanted.method}) by the decision's saved mapping."
    if wanted.is_out_of_fold:
        return (
            f"The scores are recalibrated ({wanted.method}) by a fit on these rows. So that it does not flatter "
            f"them, calibration and the areas judge each row by a fit on the other {FOLDS - 1} of {FOLDS} folds."
        )
    return f"The scores are recalibrated ({wanted.method}) by a fit on the {analysis.part_words(wanted.parts)} rows."


def standing(analysis: Analysis) -> dict[str, float]:
    """What recalibration changes."""
    found = calibration_of(analysis)
    gap, slope = (found.bands.mean_gap, found.fit.slope) if found else (math.nan, math.nan)
    return {"mean_gap": gap, "slope": slope} | analysis.outcomes.curve_scores


def calibration_section(analysis: Analysis) -> Section:
    found = calibration_of(analysis)
    before = before_recalibration(analysis)
    bands = found.bands if found else observed_rates(analysis)
    table = bands_table("calibration", json.loads(encode(asdict(bands))))
    html = render(
        "calibration",
        verdict=calibration_words(analysis),
        calibration=found,
        before_and_after=before and table_html(before_and_after(standing(before), standing(analysis))),
        bands_table=table_html(for_people(table, negated=analysis.sign < 0)),
        fitting=fitting_words(analysis),
        bands=bands,
        positive=analysis.names[1],
    )
    if found is None:
        return Section(html, figures={"reliability": _rates_figure(bands, analysis.sign)})

    def columns(at: At) -> Columns:
        benefit = analysis.outcomes_at(at).value("net_benefit")
        return {
            "net_benefit": scores(benefit),
            "net_benefit_of_all": scores(net_benefit_of_all(analysis.curve, thresholds_of(at))),
            "@net_benefit": coordinates(benefit),
        }

    curve = _curve_figure(found, calibration_of(before) if before else None)
    return Section(html, columns, {"reliability": curve, "net_benefit": _benefit_figure(analysis)})


def _band_dots(bands: Reliability, name: str, index: int) -> Trace:
    colour = series_colour(index)
    return {
        "mode": "markers",
        "name": name,
        "x": bands.mean_score,
        "y": bands.observed,
        "text": [amount_text(cases) for cases in bands.cases],
        "marker": {"size": 8, "color": colour, "symbol": "diamond-open" if index else "circle"},
        "error_y": {
            "array": bands.high - bands.observed,
            "arrayminus": bands.observed - bands.low,
            "color": colour,
            "thickness": 1.2,
            "width": 3,
        },
        "hovertemplate": "%{text} cases<br>Average score %{x:.3~g}<br>Positive %{y:.3~g}<extra></extra>",
    }


def _smoothed_lines(smoothed: Smoothed) -> list[Trace]:
    colour = series_colour(0)
    around = {
        "mode": "lines",
        "x": coordinates(np.concatenate([smoothed.scores, smoothed.scores[::-1]])),
        "y": coordinates(np.concatenate([smoothed.low, smoothed.high[::-1]])),
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.15,
        "line": {"width": 0},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    middle = guide("Smoothed, with its 95% interval", smoothed.scores, smoothed.observed)
    return [around, middle | {"line": {"color": colour, "width": 1.6}}]


def _curve_figure(found: Calibration, before: Calibration | None) -> Figure:
    shown = {"After": found.bands, "Before": before.bands} if before else {"Bands of scores": found.bands}
    highest = max(max(bands.mean_score.max(), bands.observed.max()) for bands in shown.values())
    top = min(1.0, 1.15 * highest) or 1.0
    view = {"range": (-0.02 * top, 1.03 * top)}
    traces = [guide("Perfect", [0, 1], [0, 1])]
    if smoothed := None if before else found.fit.smoothed:
        traces += _smoothed_lines(smoothed)
    traces += [_band_dots(bands, name, index) for index, (name, bands) in enumerate(shown.items())]
    return figure(traces, unit_axis("Average score") | view, unit_axis("Share positive") | view)


def _rates_figure(bands: Reliability, sign: int) -> Figure:
    dots = _band_dots(bands, "Bands of scores", 0) | {"x": sign * bands.mean_score, "showlegend": False}
    return figure([dots], figure_axis("Score"), figure_axis("Share positive", rangemode="tozero"))


def _benefit_figure(analysis: Analysis) -> Figure:
    curve, axis = analysis.curve, analysis.two_class.axis
    positions, top = np.linspace(0, 1, 201), curve.prevalence or 1.0
    traces = [
        line("The model", 0, "Net benefit %{y:.3~g}", columns=("position", "@net_benefit")),
        guide("Flag all", positions, np.maximum(net_benefit_of_all(curve, axis.value(positions)), -top), "dash"),
        guide("Flag none", [0, 1], [0, 0]),
    ]
    upright = figure_axis("Net benefit", range=(-0.25 * top, 1.08 * top))
    return figure(traces, threshold_axis(axis), upright, [marker("position", "@net_benefit")])
