"""What is done with a score. Whatever flags single rows asks this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cutline.metrics.arrays import Array, Floats, Mask, floats
from cutline.metrics.ranked import in_units_of, is_flagged
from cutline.predictions.model import Categories


@dataclass(frozen=True)
class Policy:
    threshold: float
    review_from: float | None = None  # from here up to the threshold, a case goes to a reviewer
    group_columns: tuple[str, ...] = ()
    by_group: Mapping[str, float] = field(default_factory=dict)  # any other group has the common threshold

    def thresholds(self, groups: list[str] | tuple[str, ...]) -> Floats:
        return floats([self.by_group.get(name, self.threshold) for name in groups])

    def flags(self, scores: Array, groups: Categories | None = None) -> Mask:
        """`groups` has a code for each score, and is needed where groups have their own thresholds."""
        if not self.by_group:
            return is_flagged(scores, self.threshold)
        assert groups is not None
        return np.asarray(scores >= in_units_of(scores, self.thresholds(groups.names))[groups.codes])

    def reviews(self, scores: Array, groups: Categories | None = None) -> Mask:
        if self.review_from is None:
            return np.zeros(len(scores), dtype=bool)
        return is_flagged(scores, self.review_from) & ~self.flags(scores, groups)
