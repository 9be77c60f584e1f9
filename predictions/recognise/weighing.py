"""The one mechanism: a reading earns points for its names and its values, and must win clearly."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..join.columns import Column
from .evidence import Skill

SHOWN = 3  # readings, in a question
MARGIN = 2.0
HINTED = 2.0  # for a name that only hints, as `clf_target` does. Values can overrule that much
MATCH = 2.0  # for values of the right kind, as when the predicted labels are the truth's classes
FIT = 4.0  # at most


@dataclass(frozen=True, eq=False)
class Reading:
    """One column as the truth, or as the model's output."""

    column: Column
    names: float
    skill: Skill
    match: float = 0

    @property
    def values(self) -> float:
        """Half of the fit is for being beyond chance and half for being good, so that a weak model still counts."""
        sureness = _ramp(self.skill.size / self.skill.error, 2, 4)
        return self.match + FIT * sureness * (1 + _ramp(self.skill.size, 0.15, 0.45)) / 2

    @property
    def points(self) -> float:
        return self.names + self.values


def _ramp(value: float, start: float, end: float) -> float:
    return min(1, max(0, (value - start) / (end - start)))


def contenders(readings: Sequence[Reading]) -> list[Reading]:
    """The best reading, and those that it does not clearly beat. If there are several, the best fit is first.

    Values never overrule a name in silence, since a useless model may have learnt a feature.
    """
    if not readings:
        return []
    best = max(readings, key=lambda reading: reading.points)
    is_named = best.names > HINTED or (best.names > 0 and best.skill.is_real)
    margin = MARGIN if is_named else 1.5 * MARGIN
    better_name = max(best.names + 0.5, HINTED)
    close = [each for each in readings if each.points > best.points - margin or each.names > better_name]
    close.sort(key=lambda reading: -reading.points)
    fittest = max(close, key=lambda reading: round(reading.values))
    return [fittest, *(reading for reading in close if reading is not fittest)]
