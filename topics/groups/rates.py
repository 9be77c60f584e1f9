"""What an audit compares among groups, for two classes or many."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.group_columns import grouped_view
from cutline.analysis.many_class import ManyClass
from cutline.analysis.memo import kept
from cutline.analysis.outcomes import At, Breakdown, Outcomes
from cutline.analysis.policy import NO_FLAGS
from cutline.analysis.two_class import TwoClass, among, partition
from cutline.metrics import Counts, Stakes
from cutline.metrics.arrays import Array, Floats, floats, ratio
from cutline.metrics.choosing.goal_forms import as_read
from cutline.metrics.classes import overall_scores
from cutline.metrics.curves.restating import Multipliers
from cutline.metrics.slices.groups import Gap, classes_that_occur, ratio_interval, reference_gap, tested_gap
from cutline.metrics.threads import each_at_once
from cutline.predictions.model import Categories

ON_THE_PAGE = ("recall", "fpr", "precision", "flagged_share")  # unless others are chosen
IN_A_REPORT = (*ON_THE_PAGE, "fnr")
FINAL_CALLS = {"tn": "tn", "fp": "fp", "missed": "fn", "caught": "tp"}  # each with the cell whose rows it opens


@dataclass(frozen=True, eq=False)
class Tallies:
    """Groups along the first axis, thresholds along the second."""

    counts: Counts
    evidence: Callable[[str], tuple[Floats, Floats]]  # for a proportion: the hits and trials that it rests on

    def values(self, key: str) -> Floats:
        return as_read(key, self.counts)

    def gap(self, key: str, reference: int | None = None) -> Gap:
        return tested_gap(*self.evidence(key)) if reference is None else reference_gap(*self.evidence(key), reference)

    def ratios(self, key: str, reference: int) -> tuple[Floats, Floats, Floats]:
        """To the reference group, with the two ends of their intervals."""
        values = self.values(key)
        return ratio(values, values[reference]), *ratio_interval(*self.evidence(key), reference)


@dataclass(frozen=True, eq=False)
class TwoClassAudit:
    whole: Outcomes
    categories: Categories
    keys: tuple[str, ...]

    def each(self, at: At) -> Breakdown:
        return self.whole.under(at).by(self.categories)

    @cached_property
    def names(self) -> list[str]:
        return self.each(NO_FLAGS).names

    @cached_property
    def fixed(self) -> dict[str, Floats]:
        """What no threshold changes."""
        keys = {"cases": "total", "prevalence": "prevalence"} | (
            {"roc_auc": "roc_auc"} if self.whole.cases.score else {}
        )

        def of(member: Outcomes) -> list[float]:
            return [getattr(member.held_out.curve, name) for name in keys.values()]

        found = each_at_once(of, self.each(NO_FLAGS).members.values(), self.whole.cases.row_count // 2)
        return dict(zip(keys, floats(found).T, strict=True))

    def at(self, at: At) -> Tallies:
        each = self.each(at)
        return Tallies(each.counts, cache(each.evidence))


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
    def _tallies(self) -> Tallies:
        is_right, cases = self.judged.truth == self.judged.predicted, self.judged.weights
        each = floats([np.bincount(is_right[own], among(cases, own), 2) for own in self.places.values()])
        hits, trials = floats([self.judged.evidence(own) for own in self.places.values()]).T[..., None]
        none = np.zeros((len(each), 1))
        return Tallies(Counts.of(tn=none, fp=none, fn=each[:, :1], tp=each[:, 1:]), lambda _: (hits, trials))

    def at(self, _: At) -> Tallies:
        """Right answers stand as catches, and errors as misses."""
        return self._tallies


Audit = TwoClassAudit | ManyClassAudit


def audit_of(analysis: Analysis, usual: tuple[str, ...] = ON_THE_PAGE) -> Audit:
    view, categories = grouped_view(analysis), analysis.grouping.categories
    if analysis.positive is None:
        return _of_many_classes(view.many_class, categories)
    outcomes = view.outcomes_at(NO_FLAGS)
    keys = tuple(dict.fromkeys(analysis.settings.group_metric)) or usual
    return _of_two_classes(outcomes.cases, outcomes.data, outcomes.multipliers, outcomes.stakes, categories, keys)


@kept
def _of_many_classes(judged: ManyClass, categories: Categories) -> ManyClassAudit:
    return ManyClassAudit(judged, partition(judged.predictions, categories, judged.rows))


@kept
def _of_two_classes(
    cases: TwoClass,
    data: Dataset,
    multipliers: Multipliers,
    stakes: Stakes,
    categories: Categories,
    keys: tuple[str, ...],
) -> TwoClassAudit:
    return TwoClassAudit(Outcomes(data, cases, multipliers, stakes, NO_FLAGS), categories, keys)


def tallies_in_force(analysis: Analysis) -> Tallies:
    return audit_of(analysis).at(NO_FLAGS if analysis.positive is None else analysis.policy)
