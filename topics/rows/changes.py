"""The rows that two thresholds, or two models, treat differently."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.metrics.arrays import Array, Mask
from cutline.metrics.ranked import is_flagged
from cutline.topics.models.comparison import comparison_of, standing

from .calls import Outcomes

_IN_FORCE = "the threshold in force"


@dataclass(frozen=True, eq=False)
class RowChange:
    """Each array has an entry for each row in view."""

    sides: tuple[str, str]
    predicted: tuple[Array, Array]
    differs: Mask
    thresholds: tuple[float, float] | None = None


def changes_on_offer(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """The two sides of each, by its spelling in Settings.changed: "pins:0,2", 0 being in force, or "model:NAME"."""
    names = [name for name, _ in _pins(analysis)]
    offered = {f"pins:{one},{other}": (names[one], names[other]) for one, other in combinations(range(len(names)), 2)}
    rivals = [model.name for model in analysis.predictions.models if model is not analysis.model]
    return offered | {f"model:{name}": (analysis.model.name, name) for name in rivals}


def change_in(outcomes: Outcomes) -> RowChange | None:
    """The one that the settings ask for, if it still exists."""
    analysis = outcomes.analysis
    sides = changes_on_offer(analysis).get(analysis.settings.changed)
    if sides is None:
        return None
    kind, _, detail = analysis.settings.changed.partition(":")
    if kind == "model":
        return _between_models(outcomes, sides)
    assert outcomes.scores is not None
    one, other = (int(place) for place in detail.split(","))
    thresholds = _pins(analysis)[one][1], _pins(analysis)[other][1]
    first = is_flagged(outcomes.scores, thresholds[0]).view(np.int8) if one else outcomes.predicted
    second = is_flagged(outcomes.scores, thresholds[1]).view(np.int8)
    return RowChange(sides, (first, second), first != second, None if analysis.settings.per_group else thresholds)


def _pins(analysis: Analysis) -> list[tuple[str, float]]:
    if not analysis.has_threshold:
        return []
    pins = [(name or f"pin {place}", at) for place, (name, at) in enumerate(analysis.settings.pins, start=1)]
    return [(_IN_FORCE, analysis.threshold), *pins]


def _between_models(outcomes: Outcomes, sides: tuple[str, str]) -> RowChange:
    """On the rows that both scored, with the rival where the Models page puts it."""
    analysis, thresholds = outcomes.analysis, None
    rivals = np.full(analysis.predictions.rows, -1, dtype=analysis.predictions.truth.dtype)
    if outcomes.is_two_class:
        rival = comparison_of(analysis).models.members[sides[1]]
        own_at, rival_at = analysis.threshold, standing(analysis, rival).threshold
        own, rivals[rival.rows] = analysis.two_class.flags(own_at).view(np.int8), rival.flags(rival_at)
        thresholds = (own_at, rival_at) if rival.score and analysis.has_threshold else None
    else:
        other = replace(analysis, settings=replace(analysis.settings, model=sides[1])).many_class
        own, rivals[other.rows] = outcomes.predicted, other.predicted
    rivals = rivals[outcomes.rows]
    return RowChange(sides, (own, rivals), (rivals >= 0) & (rivals != own), thresholds)
