"""One model's rows, split by a group column."""

from collections.abc import Iterator
from dataclasses import dataclass

from cutline.metrics import Sweep, sweep
from cutline.metrics.arrays import Array, Floats
from cutline.metrics.classes import against_the_rest, confusion, overall_scores
from cutline.metrics.groups import rows_by_group
from cutline.metrics.sweeps import case_weights

from .core import Analysis
from .two_class import Rows, among


@dataclass(frozen=True, eq=False)
class Groups:
    names: list[str]
    curves: list[Sweep]
    observed: list[Sweep]  # without sampling weights: how much evidence each group has


def group_column(analysis: Analysis) -> str:
    columns = analysis.predictions.groups
    return analysis.settings.group if analysis.settings.group in columns else next(iter(columns))


def _members(analysis: Analysis, rows: Rows) -> dict[str, Array]:
    """Each group's places among `rows`, leaving out groups with no cases."""
    predictions = analysis.predictions
    column = predictions.groups[group_column(analysis)]
    cases = among(case_weights(predictions.weights, predictions.counts), rows)
    members = zip(column.names, rows_by_group(column.codes[rows], len(column.names)), strict=True)
    return {name: own for name, own in members if len(own) and (cases is None or cases[own].any())}


def groups_of(analysis: Analysis) -> Groups:
    judged = analysis.two_class

    def split() -> Groups:
        members = _members(analysis, judged.rows)
        truth, values, counts = judged.truth, judged.values, judged.counts
        weights = among(analysis.predictions.weights, judged.rows)

        def sweeps(weights: Floats | None) -> list[Sweep]:
            return [
                sweep(truth[own], values[own], weights=among(weights, own), counts=among(counts, own))
                for own in members.values()
            ]

        curves = sweeps(weights)
        return Groups(list(members), curves, curves if weights is None else sweeps(None))

    return judged.memo(("groups", group_column(analysis)), split)


def many_class_groups(analysis: Analysis) -> Iterator[tuple[str, Floats, dict[str, float]]]:
    """With more than two classes, each group's name, matrix and scores."""
    judged, classes = analysis.many_class, len(analysis.predictions.classes)
    truth = judged.truth
    for name, own in _members(analysis, judged.rows).items():
        matrix = confusion(truth[own], judged.predicted[own], classes, among(judged.weights, own))
        yield name, matrix, overall_scores(against_the_rest(matrix))
