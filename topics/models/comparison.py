"""Several models on the same rows, and where each stands while the slider moves one of them."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, Outcomes
from cutline.analysis.policy import Cut, Policy
from cutline.analysis.switching import for_model
from cutline.analysis.two_class import TwoClass, rows_where
from cutline.metrics.curves.matching import matching_thresholds
from cutline.metrics.registry import METRICS

NO_RIVAL = "No other model scored any of the rows in view."


@dataclass(frozen=True, eq=False)
class Comparison:
    """Models on the rows that all of them scored. With no such rows each is on its own, and they are not paired."""

    models: dict[str, TwoClass]  # the one on the slider comes first
    is_paired: bool
    narrowest: tuple[str, int] | None = None  # the model that costs the most shared rows, and how many

    @property
    def leader(self) -> TwoClass:
        return next(iter(self.models.values()))


def comparison_of(analysis: Analysis) -> Comparison:
    models = analysis.models_compared
    scales = tuple(map(analysis.scale_for, models))
    return analysis.two_class.memo((_lined_up, scales), lambda: _lined_up(list(map(analysis.two_class_of, models))))


def _lined_up(every: list[TwoClass]) -> Comparison:
    models = {each.model.name: each for each in every if each.row_count}
    if all(isinstance(each.rows, slice) for each in models.values()):
        return Comparison(models, is_paired=True)
    lacking = reduce(np.add, ((~each.is_in_view).view(np.uint8) for each in models.values()))
    if not (shared := np.count_nonzero(lacking == 0)):
        return Comparison(models, is_paired=False)
    costs = {name: int(np.count_nonzero((lacking == 1) & ~each.is_in_view)) for name, each in models.items()}
    rows, narrowest = rows_where(lacking == 0), max(costs.items(), key=lambda item: item[1])
    on_shared = {name: each.on(rows) if shared < each.row_count else each for name, each in models.items()}
    return Comparison(on_shared, True, narrowest if narrowest[1] else None)


def has_rival(analysis: Analysis) -> bool:
    return len(comparison_of(analysis).models) > 1 and not analysis.two_class.unseen


def no_rival_words(analysis: Analysis) -> str:
    return "Models cannot be compared while a range of scores has no truths." if analysis.two_class.unseen else NO_RIVAL


def follows(analysis: Analysis, judged: TwoClass) -> bool:
    """Whether this model's threshold is matched to that of the one on the slider."""
    return judged.score is not None and analysis.settings.match != "own" and judged.model is not analysis.model


def outcomes_of(analysis: Analysis, judged: TwoClass, leading: At) -> Outcomes:
    """Of this model, when the one on the slider is at `leading`. One that follows matches both ends of a band."""
    leader = analysis.outcomes_at(leading, comparison_of(analysis).leader)
    if judged is leader.cases:
        return leader
    if not follows(analysis, judged):
        return analysis.outcomes_at(for_model(analysis, judged.model.name).policy, judged)
    return matched(analysis.outcomes_at(leading, judged), leader, analysis.settings.match)


def matched(own: Outcomes, leader: Outcomes, key: str) -> Outcomes:
    metric = METRICS[key]
    upper = matching_thresholds(own.curve, key, metric(leader.counts))
    if not isinstance(leader.at, Policy):
        return own.under(upper)
    lower = matching_thresholds(own.curve, key, metric(leader.counts.at_review or leader.counts))
    return own.under(Policy(Cut.of(upper.item(), lower.item())))
