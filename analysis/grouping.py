"""One model's rows by group, and the policy that gives each group its own threshold."""

from dataclasses import replace

from cutline.metrics import InputError, Point, Sweep
from cutline.metrics.arrays import Mask
from cutline.metrics.intervals import threshold_intervals
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key
from cutline.predictions.model import Categories

from .analysis import Analysis, Intervals
from .breakdown import Breakdown
from .conditions import Condition
from .group_columns import group_columns, grouping_of, is_by_part
from .memo import Memo
from .optimum import Best, best_for, chooses_review
from .policy import Policy
from .two_class import LABEL_THRESHOLD, TwoClass


def grouped_view(analysis: Analysis) -> Analysis:
    """Grouping by the split column shows every part, not only the one reported on."""
    return analysis.across_parts if is_by_part(analysis) else analysis


def groups_of(analysis: Analysis) -> Breakdown:
    judged = grouped_view(analysis).two_class
    return judged.memo(
        ("groups", group_columns(analysis)), lambda: Breakdown.by(judged, grouping_of(analysis).categories)
    )


def group_conditions(analysis: Analysis) -> dict[str, list[Condition]]:
    """For each group, the filter that selects it."""
    grouping = grouping_of(analysis)
    return {name: grouping.conditions(name, analysis.predictions) for name in grouping.categories.names}


def reference_among(analysis: Analysis, names: list[str]) -> int | None:
    wanted = analysis.settings.reference
    if wanted in names:
        return names.index(wanted)
    return next((place for place, name in enumerate(names) if wanted and key(name) == key(wanted)), None)


def per_group_obstacle(analysis: Analysis) -> str:
    """Why the goal cannot set a threshold in each group; empty if it can."""
    if not analysis.has_threshold:
        return "A threshold for each group needs scores, and one class to flag."
    if not group_columns(analysis):
        return "A threshold for each group needs a column of groups."
    if is_by_part(analysis):
        return "New cases belong to no part of the split, so its parts cannot have their own thresholds."
    if banded := [name for name, own in grouping_of(analysis).columns.items() if own.bounds]:
        return f"The bands of {quoted(banded[0])} depend on this file, so they cannot have their own thresholds."
    if analysis.review_from is not None or chooses_review(analysis.settings):
        return "A threshold for each group cannot be combined with reviews, whose band is the same for every group."
    if _saved_thresholds(analysis):
        return ""
    if not analysis.settings.goal:
        return "A threshold for each group needs a goal to choose it by."
    if not analysis.chosen_on.rows:
        return f"There are no {analysis.chosen_on.scope} to choose thresholds on."
    return ""


def _saved_thresholds(analysis: Analysis) -> dict[str, float]:
    """Those of a decision made on other data, under this file's spelling of each group."""
    if analysis.decided is None or analysis.decided.policy.group_columns != group_columns(analysis):
        return {}
    spelled = {key(name): name for name in grouping_of(analysis).categories.names}
    return {spelled.get(key(name), name): own for name, own in analysis.decided.policy.by_group.items()}


def refuse_unusable_groups(analysis: Analysis) -> None:
    """For the command and Python, where an option that does nothing would go unnoticed."""
    settings, columns = analysis.settings, group_columns(analysis)
    if settings.crossed and len(columns) < 2:
        raise InputError(f"The groups cannot be crossed with {quoted(settings.crossed)}: name two different columns.")
    if settings.per_group and (obstacle := per_group_obstacle(analysis)):
        raise InputError(obstacle)
    if settings.reference and not columns:
        raise InputError("A reference group needs a column of groups.")
    if settings.reference:
        view, categories = grouped_view(analysis), grouping_of(analysis).categories
        rows = view.many_class.rows if view.positive is None else view.two_class.rows
        names = [categories.names[code] for code in sorted(set(categories.codes[rows].tolist()))]
        if reference_among(analysis, names) is None:
            raise InputError(f"There is no group {quoted(settings.reference)}. The groups are {listed(names)}.")


def best_by_group(analysis: Analysis) -> dict[str, Best]:
    """The goal met within each group, on the rows that it is chosen on; empty unless the settings ask for that."""
    if not analysis.settings.per_group or per_group_obstacle(analysis):
        return {}
    if saved := _saved_thresholds(analysis):
        return {name: Best(threshold) for name, threshold in saved.items()}
    view, settings = analysis.chosen_on, analysis.settings
    whole = view.curve

    def restated(curve: Sweep) -> Sweep:
        """Each class by the same factor as in the whole, so that the groups still add up to it."""
        if not settings.is_restated:
            return curve
        positives, negatives = (
            curve.positives.at_scale(whole.positives.scale),
            curve.negatives.at_scale(whole.negatives.scale),
        )
        return replace(curve, positives=positives, negatives=negatives)

    def search() -> dict[str, Best]:
        members = groups_of(view).members
        return {name: best_for(member, restated(member.curve), settings) for name, member in members.items()}

    asked = ("best by group", group_columns(view), whole, settings.goal, settings.limits, settings.stakes)
    return view.two_class.memo(asked, search)


def policy_of(analysis: Analysis) -> Policy:
    """A group in which the goal settles nothing, as it has no positives, keeps the common threshold."""
    by_group = {name: best.threshold for name, best in best_by_group(analysis).items() if best.threshold is not None}
    return Policy(analysis.threshold, analysis.review_from, group_columns(analysis) if by_group else (), by_group)


def groups_in_view(analysis: Analysis) -> Categories | None:
    """What the policy needs beside the scores of the rows in view."""
    if not policy_of(analysis).by_group:
        return None
    categories = grouping_of(analysis).categories
    return replace(categories, codes=categories.codes[analysis.two_class.rows])


def flags_of(analysis: Analysis) -> Mask:
    """For each row in view."""
    return policy_of(analysis).flags(analysis.two_class.values, groups_in_view(analysis))


def _as_applied(analysis: Analysis) -> Sweep:
    """The flags that the groups' own thresholds give, swept as labels are, and restated as the settings say."""
    judged, policy, settings = analysis.two_class, policy_of(analysis), analysis.settings

    def flagged() -> TwoClass:
        flags = LABEL_THRESHOLD * policy.flags(judged.all_values, grouping_of(analysis).categories)
        return replace(judged, score=None, all_values=flags, whole=None, memo=Memo(1))

    asked = ("as applied", policy.threshold, policy.group_columns, *policy.by_group.items())
    curve = judged.memo(asked, lambda: replace(flagged().curve, is_raw=True))
    return curve.restated(settings.prevalence, settings.volume)


def policy_point(analysis: Analysis) -> Point:
    """`analysis.point`, or with a threshold for each group, the sum of the groups' matrices."""
    if not policy_of(analysis).by_group:
        return analysis.point
    return _as_applied(analysis).at(LABEL_THRESHOLD, analysis.settings.stakes)


def policy_intervals(analysis: Analysis) -> Intervals:
    """Those of `policy_point`."""
    if not policy_of(analysis).by_group:
        return analysis.intervals
    found = threshold_intervals(_as_applied(analysis), [LABEL_THRESHOLD], analysis.settings.stakes)
    return {key: (float(low[0]), float(high[0])) for key, (low, high) in found.items()} | analysis.curve_intervals
