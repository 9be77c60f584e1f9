"""The same result for each of several selections: groups, periods, models or labels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics import Counts, Stakes, Sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.counts import CELLS
from cutline.metrics.intervals import point_intervals, proportion_interval, withheld
from cutline.metrics.point import whole_if_possible
from cutline.metrics.registry import CURVE_METRICS, METRICS, metrics_for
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
        self, thresholds: ArrayLike, stakes: Stakes, intervals: Iterable[str] = (), review_from: ArrayLike | None = None
    ) -> dict[str, dict[str, Any]]:
        """As the JSON report has them, at one threshold or one for each, with intervals for the metrics named.

        With `review_from`, one or one for each and NaN for none, the cost is that of all three actions.
        """
        if not self.members:
            return {}
        own: Floats = np.broadcast_to(floats(thresholds), len(self.members))
        counts = self.counts(own[:, None]).mapped(np.ravel)
        if review_from is not None:
            lower = np.fmin(floats(review_from), own)
            counts = replace(counts, at_review=self.counts(lower[:, None]).mapped(np.ravel))
        if any(is_probability := [curve.is_probability for curve in self.curves]):
            counts = replace(counts, probability=np.where(is_probability, own, math.nan))
        # Each metric for all members at once, as there may be thousands.
        scores = {key: metric(counts, stakes).tolist() for key, metric in metrics_for(counts).items()}
        ends = {key: self._intervals(key, counts, own, stakes) for key in intervals}
        found = {}
        for place, (name, member) in enumerate(self.members.items()):
            tn, fp, fn, tp = (whole_if_possible(float(getattr(counts, cell)[place])) for cell in CELLS)
            areas = member.curve.curve_scores if member.score else dict.fromkeys(CURVE_METRICS, math.nan)
            result: dict[str, Any] = {
                "rows": member.row_count,
                "threshold": float(own[place]) if member.score else None,
                "matrix": [[tn, fp], [fn, tp]],
                "scores": {key: each[place] for key, each in scores.items()} | areas,
            }
            if ends:
                known = {} if withheld(member.curve) else ends
                result["intervals"] = defined({key: each[place] for key, each in known.items()})
            found[name] = result
        return found

    def _intervals(self, key: str, counts: Counts, thresholds: Floats, stakes: Stakes) -> list[tuple[float, float]]:
        if METRICS[key].is_proportion:
            low, high = proportion_interval(METRICS[key], counts)
            return list(zip(low.tolist(), high.tolist(), strict=True))
        points = (curve.at(own, stakes) for curve, own in zip(self.curves, thresholds.tolist(), strict=True))
        return [point_intervals(point, [key])[key] for point in points]


def defined(intervals: Mapping[str, tuple[float, float]]) -> dict[str, tuple[float, float] | None]:
    return {key: None if math.isnan(sum(ends)) else ends for key, ends in intervals.items()}
