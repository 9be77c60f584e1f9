"""The one counter: what a policy does to a set of rows, and to each slice of them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics import Counts, Point, Stakes, Sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.choosing.goal_forms import CAUGHT, as_read
from cutline.metrics.curves.restating import AS_OBSERVED, Multipliers, multiplied, restated_evidence
from cutline.metrics.inference.effective import effective
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from cutline.metrics.registry import CURVE_METRICS, METRICS
from cutline.metrics.truths.prevalence import widest
from cutline.predictions.model import Categories

from .dataset import Dataset
from .memo import kept
from .policy import FLAG, PASS, REVIEW, Cut, Policy
from .two_class import TwoClass, parts_of

Intervals = dict[str, tuple[Floats, Floats]]
At = Policy | Floats  # one policy, or each of these thresholds for all groups alike and with no review


def thresholds_of(at: At) -> Floats:
    return floats([at.cut.flag_from]) if isinstance(at, Policy) else at


@dataclass(frozen=True)
class Outcomes:
    """Each array of numbers has an entry for each threshold. Under a policy it has one, and can be a cache's key."""

    data: Dataset
    cases: TwoClass
    multipliers: Multipliers
    stakes: Stakes
    at: At
    extremes: tuple[Multipliers, ...] = ()  # where the prevalence is an estimate, those at the ends of its interval

    def on(self, cases: TwoClass) -> Self:
        """The same policy on other rows, restated alike."""
        return replace(self, cases=cases)

    def under(self, at: At) -> Self:
        return replace(self, at=at)

    @property
    def as_observed(self) -> Self:
        return replace(self, multipliers=AS_OBSERVED, extremes=())

    def by(self, categories: Categories) -> "Breakdown":
        parts = parts_of(self.cases, categories)
        if categories is self._groups:  # each slice has one cut, so its own scores will do
            return Breakdown(
                {name: replace(self, cases=part, at=Policy(self.policy.cut_for(name))) for name, part in parts.items()}
            )
        return self.across(parts)

    def across(self, parts: Mapping[str, TwoClass]) -> "Breakdown":
        return Breakdown({name: self.on(part) for name, part in parts.items()})

    @property
    def policy(self) -> Policy:
        assert isinstance(self.at, Policy)
        return self.at

    @property
    def _groups(self) -> Categories | None:
        """For every row of the predictions, where groups have their own cuts."""
        if not (isinstance(self.at, Policy) and self.at.group_cuts):
            return None
        return self.data.grouping(self.cases.predictions, self.at.group_columns).categories

    @property
    def actions(self) -> Array:
        """PASS, REVIEW or FLAG for each row."""
        return _actions(self.cases, self.policy, self._groups)

    @property
    def curve(self) -> Sweep:
        """Of the scores, restated: for what no policy changes."""
        return _restated(self.cases, self.cases.curve, self.multipliers)

    @cached_property
    def swept(self) -> tuple[Sweep, Floats, float | None]:
        """A sweep, a threshold and the start of review that give these outcomes, for the methods in `metrics/`.

        Where groups have their own cuts, each row's action stands as its score. So no method need know of groups.
        """
        if not isinstance(self.at, Policy):
            return self.curve, self.at, None
        if (groups := self._groups) is None:
            return self.curve, thresholds_of(self.at), self.at.cut.review_from
        curve = _restated(self.cases, _swept_actions(self.cases, self.at, groups), self.multipliers)
        return curve, floats([FLAG]), REVIEW if self.at.has_band else None

    @cached_property
    def counts(self) -> Counts:
        curve, threshold, review_from = self.swept
        return curve.counts(threshold, review_from)

    def of_pairs(self, thresholds: ArrayLike, review_from: ArrayLike | None) -> Counts:
        """For all groups alike, while one handle moves and the other stays."""
        return self.curve.counts(thresholds, review_from)

    @property
    def point(self) -> Point:
        return Point.of(self.counts, self.stakes)

    def value(self, key: str) -> Floats:
        """A metric or a count as people read it, so with what reviewers find among the caught."""
        return as_read(key, self.counts, self.stakes)

    def number(self, key: str) -> float:
        """The same, for a policy."""
        return float(self.value(key).item())

    def intervals(self, keys: Iterable[str]) -> Intervals:
        """Those of `value`."""
        curve, _, review_from = self.swept
        keys = list(keys)
        if review_from is None:
            return self.score_intervals(keys)
        caught = threshold_intervals(curve, [review_from], self.stakes, [key for key in keys if key in CAUGHT])
        return self.score_intervals(key for key in keys if key not in CAUGHT) | caught

    def score_intervals(self, keys: Iterable[str] | None = None) -> Intervals:
        """Those of `point.scores`, in which only the cost allows for review."""
        curve, threshold, review_from = self.swept
        if not self.extremes:
            return threshold_intervals(curve, threshold, self.stakes, keys, review_from)
        each = [replace(self, multipliers=own, extremes=()) for own in (self.multipliers, *self.extremes)]
        keys = None if keys is None else list(keys)
        return widest([(own.score_intervals(keys), own.counts) for own in each], self.stakes)

    @property
    def held_out(self) -> Self:
        return self.on(self.cases.held_out)

    @property
    def curve_scores(self) -> dict[str, float]:
        return self.held_out.curve.curve_scores if self.cases.score else dict.fromkeys(CURVE_METRICS, math.nan)

    @property
    def curve_intervals(self) -> dict[str, tuple[float, float]]:
        return _curve_intervals(self.cases, self.held_out.curve) if self.cases.score and not self.cases.unseen else {}

    @property
    def cut(self) -> Cut | None:
        """None where these rows have several, or there are labels only."""
        return None if self.policy.group_cuts or not self.cases.score else self.policy.cut


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Outcomes side by side: the slices of one, or those of several models or labels."""

    members: Mapping[str, Outcomes]

    @cached_property
    def names(self) -> list[str]:
        return list(self.members)

    @cached_property
    def counts(self) -> Counts:
        """Members along the first axis, thresholds along the second."""
        return Counts.stacked([member.counts for member in self.members.values()])

    def value(self, key: str) -> Floats:
        return as_read(key, self.counts, self._any.stakes)

    def evidence(self, key: str, *, flags_alone: bool = False) -> tuple[Floats, Floats]:
        """The hits and the trials that a proportion's interval and tests rest on."""
        counts_reviews = key in CAUGHT and not flags_alone
        if all(member.curve.is_independent for member in self.members.values()):
            counts = self.counts.after_review if counts_reviews else self.counts
            return restated_evidence(METRICS[key], counts, self._any.multipliers)
        each = [
            effective(curve, [review_from] if counts_reviews and review_from is not None else thresholds, None, key)
            for curve, thresholds, review_from in (member.swept for member in self.members.values())
        ]
        hits, trials = (floats(column) for column in zip(*each, strict=True))
        return hits, trials

    @property
    def _any(self) -> Outcomes:
        return next(iter(self.members.values()))


def _actions(cases: TwoClass, policy: Policy, groups: Categories | None) -> Array:
    return policy.actions(cases.values, groups and replace(groups, codes=groups.codes[cases.rows]))


@kept
def _swept_actions(cases: TwoClass, policy: Policy, groups: Categories) -> Sweep:
    curve = cases.sweep_of(_actions(cases, policy, groups).astype(np.float32))
    return replace(curve, is_raw=True, unseen=cases.unseen and (PASS, FLAG))


@kept
def _restated(_: TwoClass, curve: Sweep, multipliers: Multipliers) -> Sweep:
    return multiplied(curve, multipliers)


@kept
def _curve_intervals(_: TwoClass, curve: Sweep) -> dict[str, tuple[float, float]]:
    return curve_intervals(curve)
