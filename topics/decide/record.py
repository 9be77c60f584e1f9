"""The decision record: one page that a manager, or a model-risk review, can sign."""

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.results import defined
from cutline.components.formatting import shown_outcomes
from cutline.components.markup import render
from cutline.metrics.registry import ALL_METRICS
from cutline.topics.calibration.view import calibration_sentence
from cutline.topics.groups.gaps import gap_sentence
from cutline.topics.groups.own_thresholds import CAUTION
from cutline.topics.rows.calls import OUTCOMES
from cutline.topics.threshold.slider import period

from .rule import rule
from .standing import expected_of, is_at_best, is_held_out
from .words import assumptions, band_words, breach_words, goal_words, ignored_band_words, part

_MOST_GROUPS = 12  # whose thresholds are listed; the rule has them all


def key_results(analysis: Analysis) -> list[str]:
    """The metrics that bear on this goal."""
    goal = analysis.goal
    keys = [each.key for each in (goal, *goal.limits) if each.key in ALL_METRICS] if goal else []
    keys += ["recall", "precision", "fpr", "flagged_share"]
    keys += ["amount_recall", "amount_precision"] if analysis.curve.has_amounts else []
    keys += ["cost"] if analysis.settings.has_costs else []
    return [key for key in dict.fromkeys(keys) if analysis.curve.has_amounts or ALL_METRICS[key].needs != "amounts"]


def record(analysis: Analysis) -> Markup:
    policy, point, at_best = analysis.policy, analysis.point, is_at_best(analysis)
    outcomes, keys = analysis.outcomes, key_results(analysis)
    counted = ["flagged", *(["reviewed"] if point.at_review else [])]
    return render(
        "record",
        analysis=analysis,
        goal=goal_words(analysis),
        names=analysis.names,
        outcomes=OUTCOMES,
        period=period(analysis),
        chosen_on=analysis.chosen_on if is_held_out(analysis) else None,
        part=part,
        point=point,
        counted_by=outcomes,
        cut=policy.cut,
        by_group=list(policy.by_group.items())[:_MOST_GROUPS],
        caution=CAUTION,
        groups=len(policy.by_group),
        shown=shown_outcomes(point),
        worth=point.in_amounts and shown_outcomes(point.in_amounts),
        counted=counted,
        keys=keys,
        intervals=defined(outcomes.intervals([*counted, *keys])) | outcomes.curve_intervals,
        is_at_best=at_best,
        band=band_words(analysis),
        band_ignored=ignored_band_words(analysis),
        breaches=breach_words(analysis, outcomes),
        expected=expected_of(analysis) if at_best and _has_same_actions(analysis) else None,
        calibration=calibration_sentence(analysis),
        gaps=gap_sentence(analysis),
        assumptions=assumptions(analysis),
        rule=rule(analysis),
    )


def _has_same_actions(analysis: Analysis) -> bool:
    """Expected results know nothing of a review band that was set by hand."""
    return not analysis.policy.has_band or analysis.best.review_from is not None
