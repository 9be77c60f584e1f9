"""What an audit compares among groups, for two classes or many."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.breakdown import Breakdown, partition
from cutline.analysis.group_columns import group_columns, grouping_of
from cutline.analysis.grouping import grouped_view, groups_of, policy_of
from cutline.analysis.many_class import ManyClass
from cutline.analysis.two_class import among
from cutline.metrics import Counts
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.classes import overall_scores
from cutline.metrics.groups import Gap, classes_that_occur, tested_gap, untested_gap
from cutline.metrics.intervals import withheld
from cutline.metrics.registry import METRICS
from cutline.metrics.sweeps import sweep

GROUP_METRICS = ("recall", "fpr", "precision", "flagged_share")


@dataclass(frozen=True, eq=False)
class Tallies:
    """Groups along the first axis, thresholds along the second."""

    counts: Counts
    observed: Counts  # without sampling weights: how much evidence each group has
    is_tested: bool

    def values(self, key: str) -> Floats:
        return METRICS[key](self.counts)

    def evidence(self, key: str) -> Floats:
        return self.observed.sum_of(METRICS[key].below)

    def gap(self, key: str) -> Gap:
        if self.is_tested:
            return tested_gap(self.observed.sum_of(METRICS[key].above), self.evidence(key))
        return untested_gap(self.values(key), self.evidence(key))


@dataclass(frozen=True, eq=False)
class TwoClassAudit:
    groups: Breakdown
    has_scores: bool
    withheld: str | None  # why there are no intervals or tests
    keys: tuple[str, ...] = GROUP_METRICS

    @property
    def names(self) -> list[str]:
        return self.groups.names

    @cached_property
    def fixed(self) -> dict[str, Floats]:
        """What no threshold changes."""
        keys = {"cases": "total", "prevalence": "prevalence"} | ({"roc_auc": "roc_auc"} if self.has_scores else {})
        return {key: floats([getattr(curve, name) for curve in self.groups.curves]) for key, name in keys.items()}

    def at(self, thresholds: Floats) -> Tallies:
        counts = self.groups.counts(thresholds)
        is_weighted = self.groups.curves[0].weighted
        observed = self.groups.counts(thresholds, self.groups.observed) if is_weighted else counts
        return Tallies(counts, observed, not self.withheld)


@dataclass(frozen=True, eq=False)
class ManyClassAudit:
    judged: ManyClass
    places: dict[str, Array]  # among the rows in view
    keys: tuple[str, ...] = ("accuracy",)

    @property
    def names(self) -> list[str]:
        return list(self.places)

    def calls(self) -> Iterator[tuple[Array, Array, Floats | None]]:
        """Each group's truth, predictions and weights."""
        truth, predicted = self.judged.truth, self.judged.predicted
        return ((truth[own], predicted[own], among(self.judged.weights, own)) for own in self.places.values())

    @cached_property
    def scores(self) -> list[dict[str, float]]:
        return [overall_scores(classes_that_occur(*calls)) for calls in self.calls()]

    @cached_property
    def fixed(self) -> dict[str, Floats]:
        each = {key: floats([own[key] for own in self.scores]) for key in ("balanced_accuracy", "macro_f1", "mcc")}
        return {"cases": self._tallies.counts.total[:, 0]} | each

    @cached_property
    def withheld(self) -> str | None:
        is_right, predictions = self.judged.truth == self.judged.predicted, self.judged.predictions
        weights, counts = (among(each, self.judged.rows) for each in (predictions.weights, predictions.counts))
        return withheld(sweep(is_right, floats(is_right), weights=weights, counts=counts))

    @cached_property
    def _tallies(self) -> Tallies:
        is_right = self.judged.truth == self.judged.predicted

        def counted(cases: Floats | None) -> Counts:
            each = floats([np.bincount(is_right[own], among(cases, own), 2) for own in self.places.values()])
            none = np.zeros((len(each), 1))
            return Counts.of(tn=none, fp=none, fn=each[:, :1], tp=each[:, 1:])

        seen = among(self.judged.predictions.counts, self.judged.rows)
        return Tallies(counted(self.judged.weights), counted(seen), not self.withheld)

    def at(self, _: Floats) -> Tallies:
        """Right answers stand as catches, and errors as misses."""
        return self._tallies


Audit = TwoClassAudit | ManyClassAudit


def audit_of(analysis: Analysis) -> Audit:
    view, key = grouped_view(analysis), ("audit", group_columns(analysis))
    if analysis.positive is None:
        many, categories = view.many_class, grouping_of(analysis).categories
        return many.memo(key, lambda: ManyClassAudit(many, partition(many.predictions, categories, many.rows)))
    judged = view.two_class
    return judged.memo(key, lambda: TwoClassAudit(groups_of(analysis), analysis.has_threshold, withheld(judged.curve)))


def thresholds_in_force(analysis: Analysis) -> Floats:
    """One for each group."""
    names = audit_of(analysis).names
    return np.zeros(len(names)) if analysis.positive is None else policy_of(analysis).thresholds(names)


def tallies_in_force(analysis: Analysis) -> Tallies:
    return audit_of(analysis).at(thresholds_in_force(analysis)[:, None])
