"""A saved decision's results then, beside its results on the data in view."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.metrics import Counts, Point
from cutline.metrics.shift import Shift, shifts

from .core import Analysis
from .grouping import policy_point
from .recheck import as_decided, lasting_filter, observed_matrix
from .saved import SavedDecision


@dataclass(frozen=True)
class Again:
    """The goal's best on this data, and the saved policy, each restated as the settings say."""

    threshold: float
    review_from: float | None
    best: Point
    kept: Point


@dataclass(frozen=True)
class ThenNow:
    saved: SavedDecision
    then: Point
    now: Point
    shifts: dict[str, Shift]
    is_same_data: bool
    is_same_filter: bool
    is_weighted: bool
    again: Again | None


def then_now(analysis: Analysis) -> ThenNow:
    decided = as_decided(analysis)
    assert decided.decided is not None
    saved, results = decided.decided, decided.decided.results
    then, now = (_counts(matrix) for matrix in (results.matrix, observed_matrix(decided)))
    is_same_data = results.fingerprint == decided.fingerprint
    is_weighted = results.is_weighted or decided.two_class.curve.weighted
    is_same_filter = set(lasting_filter(decided)) == set(saved.rows.get("where", ()))
    found = shifts(then, now, can_test=is_same_filter and not (is_weighted or is_same_data))
    return ThenNow(
        saved, Point.of(then), Point.of(now), found, is_same_data, is_same_filter, is_weighted, _again(decided)
    )


def chosen_again(analysis: Analysis) -> dict[str, object]:
    """The changes of settings that drop the saved policy for the goal's best on this data."""
    free = replace(analysis, settings=replace(analysis.settings, decision=""))
    return {"decision": "", "threshold": free.best.threshold, "review_from": free.best.review_from}


def _again(decided: Analysis) -> Again | None:
    changes = chosen_again(decided)
    free = replace(decided, settings=decided.settings.updated(changes))
    if free.best.threshold is None or free.best.shortfall:
        return None
    return Again(free.best.threshold, free.best.review_from, policy_point(free), policy_point(decided))


def _counts(matrix: tuple[tuple[float, float], tuple[float, float]]) -> Counts:
    tn, fp, fn, tp = np.ravel(matrix)
    return Counts.of(tn=tn, fp=fp, fn=fn, tp=tp)
