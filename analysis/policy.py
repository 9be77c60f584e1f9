"""What is done with a score: pass, review or flag. Whatever acts on single rows asks this."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.curves.ranked import in_units_of
from cutline.predictions.labels import key
from cutline.predictions.model import Categories

PASS, REVIEW, FLAG = range(3)
ACTIONS = ("pass", "review", "flag")


class Cut(NamedTuple):
    flag_from: float
    review_from: float | None = None  # from here up to `flag_from`, a case goes to a reviewer

    @classmethod
    def of(cls, flag_from: float, review_from: float | None) -> Self:
        """A band that holds no score is no band."""
        return cls(flag_from, review_from if review_from is not None and review_from < flag_from else None)

    @property
    def caught_from(self) -> float:
        return self.flag_from if self.review_from is None else self.review_from


@dataclass(frozen=True)
class Policy:
    """Cuts on one scale. A pin, a goal's answer and a saved decision are each one of these."""

    cut: Cut
    group_columns: tuple[str, ...] = ()
    group_cuts: tuple[tuple[str, Cut], ...] = ()  # any other group has the common cut

    @cached_property
    def by_group(self) -> dict[str, Cut]:
        return dict(self.group_cuts)

    @cached_property
    def _by_key(self) -> dict[str, Cut]:
        return {key(name): cut for name, cut in self.group_cuts}

    def cut_for(self, group: str) -> Cut:
        """Other rows may spell a group another way."""
        return self.by_group.get(group) or self._by_key.get(key(group), self.cut)

    @property
    def has_band(self) -> bool:
        return any(cut.review_from is not None for cut in (self.cut, *self.by_group.values()))

    @property
    def flags_alone(self) -> Self:
        cuts = tuple((name, Cut(cut.flag_from)) for name, cut in self.group_cuts)
        return replace(self, cut=Cut(self.cut.flag_from), group_cuts=cuts)

    @property
    def reviews_as_flags(self) -> Self:
        """A band is what lies between this and `flags_alone`."""
        cuts = tuple((name, Cut(cut.caught_from)) for name, cut in self.group_cuts)
        return replace(self, cut=Cut(self.cut.caught_from), group_cuts=cuts)

    def actions(self, scores: Array, groups: Categories | None = None) -> Array:
        """PASS, REVIEW or FLAG. `groups` has a code for each score, and is needed where groups have their own cuts."""
        cuts = [self.cut_for(name) for name in groups.names] if groups else [self.cut]

        def reaches(bounds: Floats) -> Array:
            own = in_units_of(scores, bounds)
            return np.asarray(scores >= (own[groups.codes] if groups else own[0])).view(np.int8)

        flagged = reaches(floats([cut.flag_from for cut in cuts]))
        return flagged + (reaches(floats([cut.caught_from for cut in cuts])) if self.has_band else flagged)


def final_calls(truth: Array, actions: Array) -> Array:
    """1 where a row ends up as a positive. Reviewers are taken to decide rightly."""
    return np.asarray(actions + truth >= FLAG).view(np.int8)


NO_FLAGS, ALL_FLAGGED = Policy(Cut(math.inf)), Policy(Cut(-math.inf))


class Pin(NamedTuple):
    """A policy with a name, as addresses and links spell it."""

    name: str
    threshold: float
    review_from: float | None = None
    group_columns: tuple[str, ...] = ()
    # Each group's name, threshold and start of review. That is None where the group follows `review_from`.
    group_cuts: tuple[tuple[str, float, float | None], ...] = ()

    @property
    def policy(self) -> Policy:
        cuts = ((name, Cut.of(at, self.review_from if lower is None else lower)) for name, at, lower in self.group_cuts)
        return Policy(Cut.of(self.threshold, self.review_from), self.group_columns, tuple(cuts))

    @property
    def thresholds(self) -> list[float]:
        each = [self.threshold, self.review_from, *(at for _, *both in self.group_cuts for at in both)]
        return [at for at in each if at is not None]

    @property
    def short(self) -> tuple[object, ...]:
        """Without the fields that say nothing."""
        return self if self.group_cuts else self[:2] if self.review_from is None else self[:3]
