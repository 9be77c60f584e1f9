"""The rows that two policies, or two models, treat differently."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.policy import Policy
from cutline.metrics.arrays import Array, Mask
from cutline.topics.models.comparison import comparison_of, outcomes_of

from .calls import Calls

_IN_FORCE = "the threshold in force"


@dataclass(frozen=True, eq=False)
class RowChange:
    """Each array has an entry for each row in view."""

    sides: tuple[str, str]
    actions: tuple[Array, Array]  # among many classes, the classes
    differs: Mask
    policies: tuple[Policy, Policy] | None = None


def changes_on_offer(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """The two sides of each, by its spelling in Settings.changed: "pins:0,2", 0 being in force, or "model:NAME"."""
    names = [name for name, _ in _pins(analysis)]
    offered = {f"pins:{one},{other}": (names[one], names[other]) for one, other in combinations(range(len(names)), 2)}
    rivals = [model.name for model in analysis.models_compared[1:]]
    in_view = [name for name in rivals if _with_model(analysis, name).rows]
    return offered | {f"model:{name}": (analysis.model.name, name) for name in in_view}


def _with_model(analysis: Analysis, name: str) -> Analysis:
    return replace(analysis, settings=replace(analysis.settings, model=name))


def change_in(calls: Calls) -> RowChange | None:
    """The one that the settings ask for, if it still exists."""
    analysis = calls.analysis
    sides = analysis.settings.changed and changes_on_offer(analysis).get(analysis.settings.changed)
    if not sides:
        return None
    kind, _, detail = analysis.settings.changed.partition(":")
    if kind == "model":
        return _between_models(calls, sides)
    one, other = (_pins(analysis)[int(place)][1] for place in detail.split(","))
    first, second = (analysis.outcomes_at(policy).actions for policy in (one, other))
    return RowChange(sides, (first, second), first != second, (one, other))


def _pins(analysis: Analysis) -> list[tuple[str, Policy]]:
    if not analysis.has_threshold:
        return []
    pins = [(pin.name or f"pin {place}", policy) for place, (pin, policy) in enumerate(analysis.pins, start=1)]
    return [(_IN_FORCE, analysis.policy), *pins]


def _between_models(calls: Calls, sides: tuple[str, str]) -> RowChange:
    """On the rows that both scored, with the rival where the Models page puts it."""
    analysis, policies = calls.analysis, None
    rivals = np.full(analysis.predictions.rows, -1, dtype=analysis.predictions.truth.dtype)
    if calls.is_two_class:
        rival = outcomes_of(analysis, comparison_of(analysis).models[sides[1]], analysis.policy)
        rivals[rival.cases.rows] = rival.actions
        policies = (analysis.policy, rival.policy) if rival.cases.score and analysis.has_threshold else None
    else:
        other = _with_model(analysis, sides[1]).many_class
        rivals[other.rows] = other.predicted
    rivals = rivals[calls.rows]
    return RowChange(sides, (calls.actions, rivals), (rivals >= 0) & (rivals != calls.actions), policies)
