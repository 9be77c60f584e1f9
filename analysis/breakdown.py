"""The same result for each of several selections: groups, periods, models or labels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics import Counts, Stakes, Sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.intervals import point_intervals, withheld
from cutline.metrics.registry import CURVE_METRICS
from cutline.metrics.sweeps import case_weights
from cutline.predictions.model import Categories, Predictions

from .two_class import Rows, TwoClass, among


def partition(predictions: Predictions, categories: Categories, rows: Rows) -> dict[str, Array]:
    """Each category's places among `rows`, in one pass however many there are. Those with no cases are left out."""
    codes, cases = categories.codes[rows], among(case_weights(predictions.weights, predictions.counts), rows)
    ends = np.cumsum(np.bincount(codes, minlength=len(categories.names)))
    members = zip(categories.names, np.split(np.argsort(codes, kind="stable"), ends[:-1]), strict=True)
    return {name: own for name, own in members if len(own) and (cases is None or cases[own].any())}


@dataclass(frozen=True, eq=False)
class Breakdown:
    members: Mapping[str, TwoClass]

    @classmethod
    def by(cls, judged: TwoClass, categories: Categories) -> Self:
        places = partition(judged.predictions, categories, judged.rows)
        return cls({name: judged.on(judged.rows_at(own)) for name, own in places.items()})

    @cached_property
    def names(self) -> list[str]:
        return list(self.members)

    @cached_property
    def curves(self) -> list[Sweep]:
        return [member.curve for member in self.members.values()]

    @cached_property
    def observed(self) -> list[Sweep]:
        """Without sampling weights: how much evidence each has."""
        return [member.unweighted_curve for member in self.members.values()]

    def counts(self, thresholds: ArrayLike, curves: Sequence[Sweep] | None = None) -> Counts:
        """Members along the first axis, thresholds along the second. Each member may have its own row of them."""
        own = np.broadcast_to(thresholds, (len(self.members), np.shape(thresholds)[-1]))
        each = [curve.counts(row) for curve, row in zip(curves or self.curves, own, strict=True)]
        return Counts.stacked(each)

    def results(
        self, thresholds: ArrayLike, stakes: Stakes, intervals: Iterable[str] = ()
    ) -> dict[str, dict[str, Any]]:
        """As the JSON report has them, at one threshold or one for each, with intervals for the metrics named."""
        own: Floats = np.broadcast_to(floats(thresholds), len(self.members))
        keys = tuple(intervals)
        return {
            name: _result(member, threshold, stakes, keys)
            for (name, member), threshold in zip(self.members.items(), own.tolist(), strict=True)
        }


def _result(member: TwoClass, threshold: float, stakes: Stakes, intervals: tuple[str, ...]) -> dict[str, Any]:
    curve = member.curve
    point = curve.at(threshold, stakes)
    result: dict[str, Any] = {
        "rows": member.row_count,
        "threshold": threshold if member.score else None,
        "matrix": point.matrix,
        "scores": point.scores | (curve.curve_scores if member.score else dict.fromkeys(CURVE_METRICS, math.nan)),
    }
    if intervals:
        result["intervals"] = {} if withheld(curve) else defined(point_intervals(point, intervals))
    return result


def defined(intervals: Mapping[str, tuple[float, float]]) -> dict[str, tuple[float, float] | None]:
    return {key: None if math.isnan(sum(ends)) else ends for key, ends in intervals.items()}
