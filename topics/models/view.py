"""The Models page: a ranking, the pair that decides, and every model at the slider."""

import math

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, thresholds_of
from cutline.analysis.policy import NO_FLAGS, Policy
from cutline.components.formatting import by_key
from cutline.components.live.figures import series_line
from cutline.components.live.panel import Columns, Figure, Panel, Section
from cutline.components.markup import render
from cutline.components.render.tables import metric_name
from cutline.metrics.curves.axis import slider_stops
from cutline.metrics.vocabulary import worded
from cutline.topics.threshold.curves import PLOTS, curve_figure, curve_lines, curve_points, curve_trace, line_columns
from cutline.topics.threshold.notices import backwards_warning
from cutline.topics.threshold.slider import steering, threshold_track

from .comparison import Comparison, comparison_of, outcomes_of
from .directions import backwards_rivals, turned_round
from .pair import marked_in_use, pair_of
from .ranking import metrics_on_offer, ranking_of
from .words import STANDINGS, area_verdicts, lead_sentence, ranking_notes, ranking_sentence, threshold_test

MATCHES = {"recall": "the same recall", "flagged_share": "the same number flagged", "own": "their own thresholds"}
_SHOWN = ("flagged", "caught", "fp", "precision", "recall", "f1")
_POINTS_IN_ALL_CURVES = 4000
_IN_A_CORNER = {"orientation": "v", "y": 0.02, "maxheight": 0.6}
_LEGEND = {"roc": _IN_A_CORNER | {"x": 1, "xanchor": "right"}, "precision_recall": _IN_A_CORNER | {"visible": False}}


def comparison(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis, is_slim=True), ranked(), side_by_side(analysis)], threshold_track(analysis))


def ranked() -> Section:
    """A slot, since a ranking at the models' own thresholds follows the slider."""
    return Section(Markup('<div data-slot="ranking"></div>'), slots=lambda resting: {"ranking": _ranking(resting)})


def _ranking(analysis: Analysis) -> Markup:
    ranking = ranking_of(analysis)
    ends = [end for place in ranking.places for end in (place.value, *place.interval) if not math.isnan(end)]
    low, span = min(ends, default=0), np.ptp(ends or [0]) or 1
    has_banner = analysis.positive is not None and backwards_warning(analysis)  # whose button turns them all
    backwards = [] if has_banner else backwards_rivals(analysis)
    return render(
        "ranking",
        backwards=backwards,
        turning={"shelf": turned_round(analysis, backwards)},
        analysis=analysis,
        ranking=ranking,
        verdicts=STANDINGS,
        in_use=lambda model: marked_in_use(analysis, model),
        sentence=ranking_sentence(analysis, ranking),
        notes=ranking_notes(analysis, ranking),
        offered={key: metric_name(key) for key in dict.fromkeys([*metrics_on_offer(analysis), ranking.key])},
        position=lambda value: round((value - low) / span, 4),
    )


def side_by_side(analysis: Analysis) -> Section:
    compared = comparison_of(analysis)
    models = list(compared.models.values())
    html = render(
        "models",
        models=models,
        name_of=analysis.name_of,
        keys=_SHOWN,
        match=analysis.settings.match,
        matches={key: worded(words) for key, words in MATCHES.items()}
        if any(judged.score for judged in models[1:])
        else {},
        lines=[series_line(index) for index in range(len(models))],
        has_scores=any(judged.score for judged in models),
        areas=[analysis.outcomes_at(NO_FLAGS, judged).curve_scores for judged in models],
        total=analysis.outcomes_at(NO_FLAGS, models[0]).curve.total,
        reversed={judged.model.name for judged in models if analysis.reverses(judged.model)},
    )

    def columns(at: At) -> Columns:
        found: Columns = {}
        for index, judged in enumerate(models):
            outcomes = outcomes_of(analysis, judged, at)
            is_by_group = isinstance(outcomes.at, Policy) and outcomes.at.group_cuts
            found |= {f"m{index}.{key}": by_key(key, outcomes.value(key)) for key in _SHOWN}
            found |= curve_points(outcomes.counts, f"m{index}")
            found[f"m{index}.threshold"] = np.array(["by group"]) if is_by_group else thresholds_of(outcomes.at)
        return {name: np.broadcast_to(column, thresholds_of(at).shape) for name, column in found.items()}

    return Section(html, columns, _overlaid(analysis, compared), slots=lambda resting: {"pair": _pair(resting)})


def _pair(analysis: Analysis) -> Markup:
    pair = pair_of(analysis)
    tests = [threshold_test(analysis, pair), *area_verdicts(analysis, pair)]
    return render("pair", analysis=analysis, pair=pair, lead=lead_sentence(analysis, pair), tests=tests)


def _overlaid(analysis: Analysis, compared: Comparison) -> dict[str, Figure]:
    """A model with labels only is a point, with no curve."""
    models = list(compared.models.values())
    scored = {index: judged for index, judged in enumerate(models) if judged.score}
    limit = min(800, max(60, _POINTS_IN_ALL_CURVES // max(len(scored), 1)))
    stops = {index: slider_stops(judged.curve, judged.axis, limit) for index, judged in scored.items()}
    lines = {index: curve_lines(analysis.outcomes_at(stops[index], judged).counts) for index, judged in scored.items()}
    figures = {}
    for plot in PLOTS:
        x, y = line_columns(plot)
        traces = [
            curve_trace(
                plot,
                analysis.name_of(judged.model.name),
                index,
                x=lines[index][x],
                y=lines[index][y],
                customdata=stops[index],
            )
            | {"meta": {"inert": index > 0}}  # only the leader's thresholds belong on the slider
            for index, judged in scored.items()
        ]
        prefixes = [f"m{index}" for index in range(len(models))]
        figures[f"models_{plot}"] = curve_figure(
            plot, traces, prefixes, analysis.outcomes_at(NO_FLAGS, compared.leader).curve.prevalence
        )
        drawn = figures[f"models_{plot}"]
        drawn["data"][0]["showlegend"] = False
        drawn["layout"] |= {"showlegend": True, "legend": drawn["layout"]["legend"] | _LEGEND[plot]}
    return figures
