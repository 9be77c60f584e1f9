"""Several models side by side, and whether the difference between two of them is real."""

import math

from markupsafe import Markup

from cutline.analysis.comparison import (
    Lineup,
    differences,
    disagreement_at_rest,
    lineup,
    pair,
    standings,
    thresholds_for,
)
from cutline.analysis.core import Analysis
from cutline.metrics.arrays import Floats
from cutline.metrics.axis import slider_stops
from cutline.metrics.goal_forms import quantity
from cutline.metrics.registry import CURVE_METRICS

from ..formatting import by_key, exact_text, interval_text, p_text, score_text
from ..live.figures import series_colour, series_line
from ..live.panel import Columns, Figure, Panel, Section
from ..markup import render
from .curves import PLOTS, curve_figure, curve_lines, curve_points, curve_trace, line_columns
from .steering import BACKWARDS_AUC, steering, threshold_track

MATCHES = {"recall": "Equal recall", "flagged_share": "Equal number flagged", "own": "Each at its own threshold"}
_SHOWN = ("flagged", "tp", "fp", "precision", "recall", "f1")
_POINTS_IN_ALL_CURVES = 4000
_SIGNIFICANT = 0.05


def comparison(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis), side_by_side(analysis)], threshold_track(analysis))


def side_by_side(analysis: Analysis) -> Section:
    models = lineup(analysis)
    html = render(
        "models",
        models=models,
        keys=_SHOWN,
        match=analysis.settings.match,
        colours=[series_colour(index) for index in range(len(models.entrants))],
        dashes=[series_line(index)["dash"] for index in range(len(models.entrants))],
        has_scores=analysis.has_threshold,
        is_restated=analysis.settings.is_restated,
        verdicts=area_verdicts(analysis),
        rivals=pair(analysis),
        reversed={each.model.name for each in models.entrants if analysis.reverses(each.model)},
        backwards=backwards_rivals(analysis),
    )

    def columns(stops: Floats) -> Columns:
        found: Columns = {}
        for index, entrant in enumerate(models.entrants):
            thresholds = thresholds_for(analysis, models, entrant, stops)
            counts = entrant.curve.counts(thresholds)
            found |= {f"m{index}.{key}": by_key(key, quantity(key, counts)) for key in _SHOWN}
            found |= curve_points(counts, f"m{index}") | {f"m{index}.threshold": thresholds}
        return found

    figures = _overlaid(models) if analysis.has_threshold else {}
    return Section(html, columns, figures, slots=lambda at: {"mcnemar": Markup.escape(threshold_verdict(at))})


def _overlaid(models: Lineup) -> dict[str, Figure]:
    scored = {index: entrant for index, entrant in enumerate(models.entrants) if entrant.score}
    limit = min(800, max(60, _POINTS_IN_ALL_CURVES // len(scored)))
    stops = {index: slider_stops(entrant.curve, entrant.axis, limit) for index, entrant in scored.items()}
    lines = {index: curve_lines(entrant.curve.counts(stops[index])) for index, entrant in scored.items()}
    figures = {}
    for plot in PLOTS:
        x, y = line_columns(plot)
        traces = [
            curve_trace(plot, entrant.model.name, index, x=lines[index][x], y=lines[index][y], customdata=stops[index])
            | {"meta": {"inert": index > 0}}  # only the leader's thresholds belong on the slider
            for index, entrant in scored.items()
        ]
        prefixes = [f"m{index}" for index in range(len(models.entrants))]
        figures[f"models_{plot}"] = curve_figure(plot, traces, prefixes, models.entrants[0].curve.prevalence)
    return figures


def backwards_rivals(analysis: Analysis) -> dict[str, str]:
    """A warning for each, by its name. Any model would seem far ahead of these."""
    return {
        rival.model.name: f"The ROC AUC of {rival.model.name} is well under 0.5, so its score may point the other way."
        for rival in lineup(analysis).entrants[1:]
        if rival.score and rival.score.form != "confidence" and rival.curve.roc_auc < BACKWARDS_AUC
    }


def area_verdicts(analysis: Analysis) -> list[str]:
    first, second = (entrant.model.name for entrant in pair(analysis).entrants)
    verdicts = []
    for key, gap in differences(analysis).items():
        measure = CURVE_METRICS[key].name
        if math.isnan(gap.value):
            verdicts.append(f"{measure} is undefined, because {CURVE_METRICS[key].undefined}.")
            continue
        sign, ahead = (1, first) if gap.value >= 0 else (-1, second)
        lead = f"{measure}: {ahead} is ahead by {score_text(abs(gap.value))}" if gap.value else f"{measure}: a tie"
        if math.isnan(gap.p_value):
            verdicts.append(f"{lead}, untested.")
            continue
        low, high = sorted(sign * end for end in gap.interval)
        test = f"95% interval {interval_text((low, high))}, {p_text(gap.p_value)}"
        verdicts.append(f"{lead} ({test}). {_in_plain_words(gap.p_value)}")
    return verdicts


def threshold_verdict(analysis: Analysis) -> str:
    models, split = pair(analysis), disagreement_at_rest(analysis)
    if split is None:
        return models.withheld
    first, second = (entrant.model.name for entrant in models.entrants)
    where = " and ".join(exact_text(threshold) for threshold in standings(analysis, models))
    opening = f"At thresholds {where}, only" if analysis.has_threshold else "Only"
    return (
        f"{opening} {first} is right on {split.only_first_right:,.0f} cases, and only {second} on "
        f"{split.only_second_right:,.0f} (McNemar, {p_text(split.p_value)}). {_in_plain_words(split.p_value)}"
    )


def _in_plain_words(p_value: float) -> str:
    if p_value < _SIGNIFICANT:
        return "That is more than chance would explain."
    return "That could be chance: this data cannot tell them apart."
