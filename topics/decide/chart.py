"""The goal's quantity against the threshold."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.policy import ALL_FLAGGED, NO_FLAGS, Cut, Policy
from cutline.components.live.figures import figure, figure_axis, guide, line, marker, star, threshold_axis
from cutline.components.live.panel import Figure
from cutline.metrics import Counts
from cutline.metrics.arrays import Floats
from cutline.metrics.choosing.cautions import has_too_many_reviews
from cutline.metrics.choosing.goal_forms import LIMITS, quantity_name
from cutline.metrics.choosing.limits import keeps
from cutline.metrics.goals import Goal, goal_values
from cutline.metrics.registry import ALL_METRICS


def goal_title(goal: Goal) -> str:
    return ALL_METRICS[goal.key].name if goal.key in ALL_METRICS else quantity_name(goal.key).capitalize()


def _rules_some_out(analysis: Analysis) -> bool:
    """Whether further limits rule out some thresholds and leave others."""
    settings = analysis.settings
    return bool(settings.limits or settings.review_limit is not None) and not analysis.best.shortfall


def goal_lines(analysis: Analysis, view: Analysis, stops: Floats) -> dict[str, Floats]:
    """Of a pair of thresholds, each is moved while the other stays at its best."""
    goal, best, settings = analysis.goal, analysis.best, analysis.settings
    assert goal is not None

    def allowed(counts: Counts) -> Floats:
        is_allowed = keeps(goal.limits, counts) & ~has_too_many_reviews(counts, settings.review_limit)
        return np.where(is_allowed | bool(best.shortfall), goal_values(goal, counts, settings.stakes), np.nan)

    counts_of = view.outcomes_at(NO_FLAGS).of_pairs
    counts = counts_of(stops, best.review_from)
    lines = {"@goal": goal_values(goal, counts, settings.stakes), "@goal.allowed": allowed(counts)}
    if best.threshold is not None and best.review_from is not None:
        costs = allowed(counts_of(best.threshold, stops))
        lines["@goal.review"] = np.where(stops <= best.threshold, costs, np.nan)
    return lines


def goal_figure(analysis: Analysis, view: Analysis) -> Figure:
    goal, axis, best = analysis.goal, analysis.two_class.axis, analysis.best
    assert goal is not None
    name, is_pair = goal_title(goal), best.review_from is not None

    def value_at(policy: Policy) -> float:
        return view.outcomes_at(policy).number(goal.key)

    levels = [("Flag nothing", value_at(NO_FLAGS), "dot"), ("Flag everything", value_at(ALL_FLAGGED), "dash")]
    levels += [] if goal.bound is None else [("Limit", goal.bound, "solid")]
    traces = []
    hover = f"{name} %{{y:,.4~r}}"
    if _rules_some_out(analysis):
        faint = {"line": {"color": "--cl-muted", "width": 1}, "opacity": 0.6}
        traces.append(line("Breaks a limit", 0, hover, columns=("position", "@goal")) | faint)
    label = "Flag from" if is_pair else name
    traces.append(line(label, 0, hover, columns=("position", "@goal.allowed"), showlegend=is_pair))
    if is_pair:
        traces.append(
            line("Review from", 1, hover, columns=("position", "@goal.review"), meta={"flag_from": best.threshold})
        )
    y_axis = figure_axis(name)
    if best.threshold is not None:
        policy = Policy(Cut.of(best.threshold, best.review_from))
        reached = value_at(policy)
        for at in {policy.cut.flag_from, policy.cut.caught_from}:
            traces.append(
                star(float(axis.position(at)), reached, policy, axis.sign) | {"showlegend": at == policy.cut.flag_from}
            )
        if shown := _room_for(goal, reached, [level for _, level, _ in levels[:2]]):
            y_axis = figure_axis(name, range=shown)
            levels = [each for each in levels if each[1] <= shown[1]]
    markers = [marker("position"), *([] if is_pair else [marker("position", "@goal")])]
    guides = [guide(label, [0, 1], [level] * 2, dash) for label, level, dash in levels if not np.isnan(level)]
    return figure([*guides, *traces], threshold_axis(axis), y_axis, markers)


def _room_for(goal: Goal, best: float, extremes: list[float]) -> list[float] | None:
    """A range for the axis, where the whole would flatten what matters: flagging all can dwarf the best."""
    if goal.key == "cost":
        span = 1.3 * max(min(extremes) - best, abs(best))
        shown = [best - span / 10, best + span]
    elif goal.bound and LIMITS[goal.key].sign == "<=":
        shown = [0, 3 * goal.bound]
    else:
        return None
    return shown if shown[0] < shown[1] < max(extremes) else None
