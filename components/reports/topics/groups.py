"""The result for each group."""

from collections.abc import Iterator

from cutline.analysis.breakdown import Breakdown
from cutline.analysis.core import Analysis
from cutline.analysis.grouping import group_column, many_class_groups

from ...live.panel import Section
from ...views.groups import GROUP_SCORES, by_group, other_groups
from ...views.steering import heading
from ..blocks import Summary, by_name, main_metrics


def numbers(analysis: Analysis) -> Summary:
    predictions = analysis.predictions
    if not predictions.groups or (predictions.labels and analysis.positive is None):
        return {"groups": {}, "group_column": None}
    column = group_column(analysis)
    if analysis.positive is None:
        groups = {name: {"matrix": matrix, "scores": scores} for name, matrix, scores in many_class_groups(analysis)}
    else:
        each = Breakdown.by(analysis.two_class, predictions.groups[column])
        groups = each.results(analysis.threshold, analysis.settings.stakes, GROUP_SCORES)
    return {"groups": groups, "group_column": column}


def lines(report: Summary) -> Iterator[list[str]]:
    scores = {name: group["scores"] for name, group in report["groups"].items()}
    yield by_name(report["group_column"], scores, main_metrics(report))


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Groups"), by_group(analysis), other_groups(analysis)] if analysis.predictions.groups else []
