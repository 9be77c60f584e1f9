"""A saved decision's results then, beside a check of it, and what choosing again would give."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.analysis.analysis import Analysis
from cutline.analysis.decision_file import SavedDecision, SavedResults
from cutline.analysis.saved_decision import as_decided
from cutline.analysis.saved_results import as_sample
from cutline.analysis.volume import monthly_volume
from cutline.metrics import Point
from cutline.metrics.choosing.goal_forms import RECALLS
from cutline.metrics.over_time.drift import Drift, Scores, drift
from cutline.metrics.over_time.shift import WITH_REVIEWS, Sample, Shift, shifts

from .checks import Check, check_of


@dataclass(frozen=True)
class Again:
    """The goal's best on this data, and the saved policy, each as observed."""

    threshold: float
    review_from: float | None
    best: Point
    kept: Point


@dataclass(frozen=True)
class ThenNow:
    """All but the last two fields come from counts, so a check can be shown once its file is gone."""

    saved: SavedDecision
    check: Check
    again: Again | None = None
    shortfall: str = ""  # why no threshold meets the goal on this data

    @property
    def then(self) -> Sample:
        return as_sample(self.saved.results)

    @property
    def now(self) -> Sample:
        return self.check.now

    @property
    def is_same_data(self) -> bool:
        return self.saved.results.fingerprint == self.check.results.fingerprint

    @property
    def lacks_spreads(self) -> bool:
        """The decision is an older one, made on weighted rows."""
        return self.saved.results.is_weighted and not self.saved.results.spreads

    @property
    def _can_test(self) -> bool:
        return self.check.is_same_filter and not (self.lacks_spreads or self.is_same_data)

    @cached_property
    def shifts(self) -> dict[str, Shift]:
        by_class = self.check.by_class and bool(self.then.unlabelled or self.now.unlabelled)
        found = shifts(self.then, self.now, can_test=self._can_test, by_class=by_class)
        if not self.check.has_truths:
            found |= {key: replace(each, awaits_truths=True) for key, each in found.items() if key != "flagged_share"}
        if self.check.kind == "population":  # the rest differ from a sample's by design
            kept = (*RECALLS, WITH_REVIEWS)
            found |= {key: Shift(each.then, each.now, math.nan) for key, each in found.items() if key not in kept}
        return found

    @property
    def awaiting(self) -> list[str]:
        return [key for key, shift in self.shifts.items() if shift.awaits_truths]

    @cached_property
    def drift(self) -> Drift | None:
        if not (self._can_test and self.saved.results.scores_from) or self.check.kind == "population":
            return None
        return drift(_scores(self.saved.results), _scores(self.check.results))


def _scores(results: SavedResults) -> Scores:
    sample = as_sample(results)
    return Scores(results.scores_from, sample.share("flagged_share")[1] * sample.spread("flagged_share").worth)


def then_now(analysis: Analysis) -> ThenNow:
    decided = as_decided(analysis)
    return decided.two_class.memo(("then and now", decided.settings.steady), lambda: _compared(decided))


def chosen_again(analysis: Analysis) -> dict[str, object]:
    """The changes of settings that leave the saved policy for the goal's best on this data, on the same scale."""
    return _chosen_again(analysis, then_now(analysis).check)[0]


def _chosen_again(analysis: Analysis, check: Check) -> tuple[dict[str, object], str]:
    """For the data's own volume and prevalence, where the check was judged on those."""
    policy = analysis.decided and analysis.decided.policy
    keeps_scale = policy and policy.recalibration and not policy.by_group
    changes: dict[str, object] = {"decision": analysis.settings.decision if keeps_scale else "", "held": None}
    if check.kind != "sample":
        changes["prevalence"] = None
    if check.months:
        changes["volume"] = monthly_volume(analysis) or analysis.settings.volume
    free = replace(analysis, settings=analysis.settings.updated(changes))
    cut = free.best_policy.cut if free.best_policy else (None, None)
    return changes | {"threshold": cut[0], "review_from": cut[1]}, free.best.shortfall


def _compared(decided: Analysis) -> ThenNow:
    assert decided.decided is not None
    check = check_of(decided)
    changes, shortfall = _chosen_again(decided, check)
    free = replace(decided, settings=decided.settings.updated(changes))
    if free.best.threshold is None or shortfall:
        return ThenNow(decided.decided, check, shortfall=shortfall)
    points = (each.outcomes.as_observed.point for each in (free, decided))
    return ThenNow(decided.decided, check, Again(free.best.threshold, free.cut.review_from, *points))
