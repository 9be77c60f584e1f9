"""The decision record: one page that a manager, or a model-risk review, can sign."""

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.grouping import policy_intervals, policy_of, policy_point
from cutline.components.formatting import shown_counts
from cutline.components.markup import render
from cutline.metrics import Point
from cutline.metrics.intervals import threshold_intervals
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


def shown_outcomes(point: Point) -> dict[str, float]:
    """Each action's cases, rounded so that they add up as shown. `tn` and `fn` are those passed without a review."""
    upper, lower = (shown_counts(at.counts) for at in (point, point.at_review or point))
    reviewed = {f"reviewed_{cell}": lower[cell] - upper[cell] for cell in ("fp", "tp", "flagged")}
    cells = upper | {"tn": lower["tn"], "fn": lower["fn"], "reviewed": reviewed.pop("reviewed_flagged")} | reviewed
    return {name: float(f"{cases:.12g}") for name, cases in cells.items()}


def record(analysis: Analysis) -> Markup:
    policy, point, at_best = policy_of(analysis), policy_point(analysis), is_at_best(analysis)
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
        by_group=list(policy.by_group.items())[:_MOST_GROUPS],
        caution=CAUTION,
        groups=len(policy.by_group),
        shown=shown_outcomes(point),
        worth=point.in_amounts and shown_outcomes(point.in_amounts),
        counted=counted,
        keys=key_results(analysis),
        intervals=policy_intervals(analysis) | ({} if policy.by_group else _count_intervals(analysis, counted)),
        is_at_best=at_best,
        band=band_words(analysis),
        band_ignored=ignored_band_words(analysis),
        breaches=breach_words(analysis, analysis.threshold, analysis.review_from),
        expected=expected_of(analysis) if at_best and _has_same_actions(analysis) else None,
        calibration=calibration_sentence(analysis),
        gaps=gap_sentence(analysis),
        assumptions=assumptions(analysis),
        rule=rule(analysis),
    )


def _has_same_actions(analysis: Analysis) -> bool:
    """Expected results know nothing of a review band that was set by hand."""
    return analysis.review_from is None or analysis.best.review_from is not None


def _count_intervals(analysis: Analysis, keys: list[str]) -> dict[str, tuple[float, float]]:
    found = threshold_intervals(analysis.curve, analysis.threshold, keys=keys, review_from=analysis.review_from)
    return {key: (float(low), float(high)) for key, (low, high) in found.items()}
