"""Results by period."""

import math
from dataclasses import asdict

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.results import results_by_name
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.over_time.trend import WATCHED
from cutline.metrics.point import whole_if_possible
from cutline.topics.threshold.slider import heading

from .timeline import NoTrendError, Timeline, has_trend, timeline_of
from .view import by_period
from .words import trend_notes, trend_sentences


def numbers(analysis: Analysis) -> Summary:
    if not has_trend(analysis):
        if analysis.settings.period:
            return {"notes": ["Results by period need a positive class and a time column."]}
        return {}
    try:
        timeline = timeline_of(analysis)
    except NoTrendError as error:
        if analysis.settings.period:
            raise
        return {"notes": [str(error)]}
    found = timeline.trend(analysis.outcomes)
    changes = [
        asdict(change) | {"first": timeline.names[change.first], "last": timeline.names[change.last]}
        for change in found.changes
    ]
    return {
        "periods": _periods(analysis, timeline, [found.changed(index) for index in range(len(timeline.names))]),
        "trend": {
            "period": timeline.period,
            "verdict": found.verdict,
            "changes": changes,
            "words": " ".join(trend_sentences(analysis)),
            "awaiting": [timeline.names[period] for period in found.awaiting],
            "psi_reference": timeline.reference,
            "undated": timeline.undated,
        },
        "notes": trend_notes(analysis),
    }


def _periods(analysis: Analysis, timeline: Timeline, changed: list[bool]) -> Summary:
    labelled = results_by_name(analysis.outcomes.across(timeline.labelled), WATCHED, with_review=analysis.has_reviews)
    rates, psi, found = timeline.rates(analysis.outcomes), timeline.psi, {}
    flagged, cases = rates.flagged[:, 0], rates.cases[:, 0]
    seen = timeline.rates(analysis.outcomes.as_observed).cases[:, 0]
    low, high = (end[:, 0] for end in timeline.interval(analysis.outcomes, "flagged_share"))
    no_truth: Summary = {
        "rows": 0,
        "matrix": [[0, 0], [0, 0]],
        "scores": dict.fromkeys(WATCHED, math.nan),
        "intervals": {},
    }
    for index, name in enumerate(timeline.names):
        waiting = timeline.unlabelled.get(name)
        found[name] = labelled.get(name, no_truth) | {
            "cases": whole_if_possible(float(seen[index])),
            "unlabelled": waiting.row_count if waiting else 0,
            "flagged": whole_if_possible(float(flagged[index])),
            "flagged_share": float(flagged[index] / cases[index]),
            "flagged_share_interval": (float(low[index]), float(high[index])),
            "psi": float(psi[index]),
            "changed": changed[index],
        }
    return found


def sections(analysis: Analysis) -> list[Section]:
    try:
        return [heading("Trend"), by_period(analysis)] if has_trend(analysis) else []
    except NoTrendError as error:
        return [heading("Trend"), Section(Markup("<p>{}</p>").format(error))]
