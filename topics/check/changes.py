"""A saved decision's results then, beside its results on the data in view."""

from dataclasses import dataclass, replace

from cutline.analysis.analysis import Analysis
from cutline.analysis.decision_file import SavedDecision
from cutline.analysis.saved_decision import as_decided, at_saved_costs, lasting_filter
from cutline.analysis.saved_results import as_sample, results_of
from cutline.metrics import Point
from cutline.metrics.shift import Sample, Shift, shifts


@dataclass(frozen=True)
class Again:
    """The goal's best on this data, and the saved policy, each as observed, like all else that a check shows."""

    threshold: float
    review_from: float | None
    best: Point
    kept: Point


@dataclass(frozen=True)
class ThenNow:
    saved: SavedDecision
    then: Sample
    now: Sample
    shifts: dict[str, Shift]
    is_same_data: bool
    is_same_filter: bool
    lacks_spreads: bool  # the decision is an older one, made on weighted rows
    again: Again | None

    @property
    def awaiting(self) -> list[str]:
        return [key for key, shift in self.shifts.items() if shift.awaits_truths]


def then_now(analysis: Analysis) -> ThenNow:
    decided = as_decided(analysis)
    assert decided.decided is not None
    saved = decided.decided
    before, after = saved.results, results_of(at_saved_costs(decided))
    then, now = as_sample(before), as_sample(after)
    is_same_data = before.fingerprint == after.fingerprint
    lacks_spreads = before.is_weighted and not before.spreads
    is_same_filter = set(lasting_filter(decided)) == set(saved.rows.get("where", ()))
    by_class = analysis.settings.labelled_by == "class" and bool(then.unlabelled or now.unlabelled)
    found = shifts(then, now, can_test=is_same_filter and not (lacks_spreads or is_same_data), by_class=by_class)
    return ThenNow(saved, then, now, found, is_same_data, is_same_filter, lacks_spreads, _again(decided))


def chosen_again(analysis: Analysis) -> dict[str, object]:
    """The changes of settings that leave the saved policy for the goal's best on this data, on the same scale."""
    policy = analysis.decided and analysis.decided.policy
    keeps_scale = policy and policy.recalibration and not policy.by_group
    decision = analysis.settings.decision if keeps_scale else ""
    free = replace(analysis, settings=replace(analysis.settings, decision=decision))
    cut = free.best_policy.cut if free.best_policy else (None, None)
    return {"decision": decision, "held": None, "threshold": cut[0], "review_from": cut[1]}


def _again(decided: Analysis) -> Again | None:
    changes = chosen_again(decided)
    free = replace(decided, settings=decided.settings.updated(changes))
    if free.best.threshold is None or free.best.shortfall:
        return None
    return Again(
        free.best.threshold, free.cut.review_from, *(each.outcomes.as_observed.point for each in (free, decided))
    )
