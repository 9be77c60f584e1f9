"""The threshold's results over time."""

import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, Outcomes
from cutline.analysis.policy import NO_FLAGS
from cutline.components.formatting import percent_text, scores
from cutline.components.live.figures import Coordinate, figure, figure_axis, live_dots, live_intervals, live_line
from cutline.components.live.panel import Columns, Figure, Panel, Section
from cutline.components.markup import render
from cutline.metrics.arrays import Floats, ratio
from cutline.metrics.over_time.trend import WATCHED
from cutline.topics.threshold.slider import steering, threshold_track

from .timeline import Timeline, timeline_of
from .words import trend_notes, trend_sentences

PERIODS_SHOWN = 60  # the latest; more would leave the slider too few stops
_MOVING = ("recall", "precision", "flagged_share")
_RARE = 0.15
_RARE_TICKS = (0, 0.01, 0.05, 0.2, 0.5, 1)
_MOST_TICKS = 3


def trend(analysis: Analysis) -> Panel:
    return Panel([*steering(analysis, is_slim=True), by_period(analysis)], threshold_track(analysis))


def by_period(analysis: Analysis) -> Section:
    timeline, curve = timeline_of(analysis), analysis.two_class.curve
    shown = list(range(len(timeline.names)))[-PERIODS_SHOWN:]
    plain = analysis.outcomes_at(NO_FLAGS)
    fixed, seen = timeline.rates(plain), timeline.rates(plain.as_observed)
    is_rare = curve.prevalence < _RARE
    html = render(
        "trend",
        timeline=timeline,
        shown=shown,
        keys=WATCHED,
        labelled=seen.with_truth[:, 0],
        unlabelled=(seen.cases - seen.with_truth)[:, 0],
        prevalence=ratio(*fixed.rate("prevalence"))[:, 0],
        psi=timeline.psi,
        notes=trend_notes(analysis),
    )

    def columns(at: At) -> Columns:
        outcomes = plain.under(at)
        at_stops = timeline.rates(outcomes)
        found: Columns = {}
        for key in _MOVING:
            rates = ratio(*at_stops.rate(key))
            ends = timeline.interval(outcomes, key)
            values = {key: scores(rates)} | _heights(key, rates, ends, by_root=is_rare and key == "flagged_share")
            found |= {f"p{index}.{name}": column[index] for name, column in values.items() for index in shown}
        return found

    def slots(resting: Analysis) -> dict[str, Markup]:
        return {"trend": render("trend_verdict", sentences=trend_sentences(resting))}

    figures = {
        f"trend_{key}": _figure(timeline, shown, key, plain, by_root=is_rare and key == "flagged_share")
        for key in WATCHED
    }
    return Section(html, columns, figures, slots=slots)


def _heights(key: str, rates: Floats, ends: tuple[Floats, Floats], *, by_root: bool) -> Columns:
    """Where the ends of each interval are drawn, and the dot if that is not at the value itself."""
    heights = dict(zip((f"{key}.low", f"{key}.high"), ends, strict=True))
    if by_root:
        heights = {name: np.sqrt(values) for name, values in (heights | {f"{key}.dot": rates}).items()}
    return {name: scores(values) for name, values in heights.items()}


def _figure(timeline: Timeline, shown: list[int], key: str, plain: Outcomes, *, by_root: bool) -> Figure:
    upright = figure_axis("", range=(-0.04, 1.05), tickformat=".3~%", nticks=6)
    fixed: Columns = {}
    if by_root:  # a share flagged of 1% would otherwise lie flat on the floor
        upright |= {"tickvals": np.sqrt(_RARE_TICKS), "ticktext": [percent_text(tick) for tick in _RARE_TICKS]}
    if key not in _MOVING:
        rates, ends = ratio(*timeline.rates(plain).rate(key)), timeline.interval(plain, key)
        fixed = {key: rates} | _heights(key, rates, ends, by_root=False)
        top = min(1.0, 1.4 * float(np.nan_to_num(fixed[key][shown]).max())) or 1.0
        upright["range"] = (-0.04 * top, 1.05 * top)

    def at(name: str, index: int) -> Coordinate:
        return float(fixed[name][index, 0]) if fixed else f"p{index}.{name}"

    dot = f"{key}.dot" if by_root else key
    is_partial = [name in timeline.unlabelled and key != "flagged_share" for name in timeline.names]
    live = [live_line(shown, [at(dot, index) for index in shown])]
    live.append(live_intervals(shown, [(at(f"{key}.low", index), at(f"{key}.high", index)) for index in shown]))
    for hollow in (False, True):
        own = [index for index in shown if is_partial[index] == hollow]
        live.append(live_dots(own, [at(dot, index) for index in own], hollow=hollow))
    ticks = shown[(len(shown) // _MOST_TICKS) // 2 :: -(-len(shown) // _MOST_TICKS)]
    across = figure_axis(
        timeline.period.capitalize(),
        range=(shown[0] - 0.6, shown[-1] + 0.6),
        tickvals=ticks,
        ticktext=[timeline.names[index] for index in ticks],
    )
    return figure([], across, upright, live=live)
