"""The goal, and the threshold that meets it."""

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.topics.threshold.slider import heading

from .answer import answer
from .rule import rule
from .standing import (
    band_of,
    breaches_of,
    cost_sensitivity,
    expected_of,
    is_at_best,
    is_held_out,
    reviews_too_many,
    stability_of,
)
from .view import evidence, pictures
from .words import assumptions, band_words, breach_words, goal_words, has_thin_false_alarms, ignored_band_words, part


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        return {}
    return _stakes(analysis) | {"decision": _decision(analysis) if analysis.goal and analysis.has_threshold else None}


def _stakes(analysis: Analysis) -> Summary:
    """What the counts and the cost are in."""
    settings = analysis.settings
    found: Summary = {}
    if settings.is_restated:
        found["restated"] = {"prevalence": settings.prevalence, "volume": settings.volume}
    if settings.has_costs:
        found["costs"] = {"unit": settings.unit}
    if (analysis.has_reviews or analysis.point.at_review) and (worth := analysis.point.in_amounts):
        (_, negatives, _), (_, positives, _) = worth.outcomes
        found["review_amounts"] = {"negatives": negatives, "positives": positives}
    return found


def sections(analysis: Analysis) -> list[Section]:
    if not (analysis.has_threshold and analysis.goal):
        return []
    return [heading("Decision"), answer(analysis), pictures(analysis), evidence(analysis)]


def _decision(analysis: Analysis) -> Summary:
    goal, best, stability, settings = analysis.goal, analysis.best, stability_of(analysis), analysis.settings
    assert goal is not None
    by_group, sensitivity = bool(analysis.policy.group_cuts), cost_sensitivity(analysis)
    verdicts = [ignored_band_words(analysis), band_words(analysis)]
    verdicts += breach_words(analysis, analysis.outcomes)
    safe = sensitivity.safe if sensitivity else None
    return {
        "goal": str(goal),
        "limits": list(map(str, goal.limits)),
        "words": goal_words(analysis).removesuffix("."),
        "reason": settings.reason,
        "chosen_on": part(analysis.chosen_on) if is_held_out(analysis) else None,
        "per_group": by_group,
        "best_threshold": best.threshold,
        "best_review_from": best.review_from,
        "is_at_best": is_at_best(analysis),
        "ignores_band": bool(ignored_band_words(analysis)),
        "shortfall": best.shortfall or None,
        "conflict": best.conflict,
        "breaches": [
            {"limit": str(limit), "value": value, "beyond_chance": is_beyond_chance}
            for limit, value, is_beyond_chance in breaches_of(goal, analysis.outcomes)
        ],
        "too_many_reviews": reviews_too_many(analysis, analysis.outcomes),
        "thin_evidence": has_thin_false_alarms(analysis.outcomes),
        "verdicts": list(filter(None, verdicts)),
        "band": band_of(analysis),
        "expected": expected_of(analysis),
        "withheld": stability if isinstance(stability, str) else None,
        "cost_ratios": None if settings.stakes.has_shares else safe,
        "cost_factors": safe if settings.stakes.has_shares else None,
        "assumptions": assumptions(analysis),
        **rule(analysis)._asdict(),
    }
