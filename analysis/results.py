"""Outcomes as the JSON report has them, for the whole and for each group, period, model, label or pin."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.counts import CELLS
from cutline.metrics.intervals import wilson
from cutline.metrics.point import whole_if_possible
from cutline.metrics.registry import METRICS, metrics_for

from .outcomes import Breakdown, Outcomes

Interval = tuple[float, float]


def results_by_name(
    each: Breakdown, intervals: Iterable[str] = (), *, with_review: bool = False
) -> dict[str, dict[str, Any]]:
    """With intervals for the metrics named. Each metric is worked out for all at once, as there may be thousands."""
    if not each.members:
        return {}
    counts, members = each.counts, list(each.members.values())
    scores = {key: metric(counts, members[0].stakes)[:, 0].tolist() for key, metric in metrics_for(counts).items()}
    ends = {key: _intervals(each, key) for key in intervals}
    has_review = bool(with_review or counts.at_review)
    if has_review and "recall" in ends:
        ends["review_recall"] = list(zip(*wilson(*each.evidence("recall")), strict=True))
    found = {}
    for place, (name, member) in enumerate(each.members.items()):
        tn, fp, fn, tp = (whole_if_possible(getattr(counts, cell).item(place)) for cell in CELLS)
        result: dict[str, Any] = {
            "rows": member.cases.row_count,
            "threshold": member.cut and member.cut.flag_from,
            "matrix": [[tn, fp], [fn, tp]],
            "scores": {key: values[place] for key, values in scores.items()} | member.curve_scores,
        }
        if has_review:
            result["review"] = review_of(member)
        if ends:
            result["intervals"] = defined({key: values[place] for key, values in ends.items()})
        found[name] = result
    return found


def review_of(outcomes: Outcomes) -> dict[str, float | None]:
    (_, negatives, _), (_, positives, _) = outcomes.point.outcomes
    return {
        "from": outcomes.cut and outcomes.cut.caught_from,
        "negatives": negatives,
        "positives": positives,
        "recall": outcomes.number("recall"),
    }


def _intervals(each: Breakdown, key: str) -> list[tuple[ArrayLike, ArrayLike]]:
    if METRICS[key].is_proportion:
        return list(zip(*wilson(*each.evidence(key, flags_alone=True)), strict=True))
    return [member.score_intervals([key])[key] for member in each.members.values()]


def defined(intervals: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> dict[str, Interval | None]:
    plain = {key: (np.asarray(low).item(), np.asarray(high).item()) for key, (low, high) in intervals.items()}
    return {key: None if math.isnan(sum(ends)) else ends for key, ends in plain.items()}
