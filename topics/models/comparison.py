"""Several models on the same rows."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import Memo
from cutline.analysis.outcomes import At, Outcomes
from cutline.analysis.policy import FLAG, Cut, Policy
from cutline.analysis.switching import for_model
from cutline.analysis.two_class import TwoClass, rows_where
from cutline.metrics import InputError
from cutline.metrics.head_to_head import Lead, Standing, lead_as_they_stand, lead_when_matched
from cutline.metrics.intervals import withheld
from cutline.metrics.matching import matching_thresholds
from cutline.metrics.paired import Difference, Disagreement, area_differences, disagreement
from cutline.metrics.registry import METRICS

NO_RIVAL = "No other model scored any of the rows in view."


@dataclass(frozen=True, eq=False)
class Comparison:
    """Models on the rows that all of them scored. With no such rows each is on its own, and they are not paired."""

    models: dict[str, TwoClass]  # the one on the slider comes first
    is_paired: bool
    memo: Memo

    @property
    def leader(self) -> TwoClass:
        return next(iter(self.models.values()))

    @property
    def withheld(self) -> str:
        """Why no paired test is given, if none is."""
        if not self.is_paired:
            return "The models did not score the same rows, so no paired test applies."
        if self.leader.curve.weighted:
            return "The paired tests assume equally sampled rows, and these have sampling weights."
        if withheld(self.leader.curve):
            return "The paired tests need whole numbers of cases."
        return ""


def comparison_of(analysis: Analysis) -> Comparison:
    others = (analysis.two_class_of(model) for model in analysis.predictions.models if model is not analysis.model)
    scales = tuple(analysis.scale_for(model) for model in analysis.predictions.models)
    return analysis.two_class.memo(("comparison", scales), lambda: _lined_up([analysis.two_class, *others]))


def _lined_up(every: list[TwoClass]) -> Comparison:
    models, is_paired = [each for each in every if each.row_count], True
    if not all(isinstance(each.rows, slice) for each in models):
        common = reduce(np.logical_and, (each.is_in_view for each in models))
        is_paired, shared, rows = bool(common.any()), np.count_nonzero(common), rows_where(common)
        models = [each.on(rows) if 0 < shared < each.row_count else each for each in models]
    return Comparison({each.model.name: each for each in models}, is_paired, Memo(8))


def has_rival(analysis: Analysis) -> bool:
    return len(comparison_of(analysis).models) > 1


def rival_of(analysis: Analysis) -> TwoClass:
    """The model that the one on the slider is tested against."""
    if not has_rival(analysis):
        raise InputError(NO_RIVAL)
    models = comparison_of(analysis).models
    others = list(models)[1:]
    return models[analysis.settings.rival if analysis.settings.rival in others else others[0]]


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
    own, metric = analysis.outcomes_at(leading, judged), METRICS[analysis.settings.match]
    upper = matching_thresholds(own.curve, metric.key, metric(leader.counts))
    if not isinstance(leading, Policy):
        return own.under(upper)
    lower = matching_thresholds(own.curve, metric.key, metric(leader.counts.at_review or leader.counts))
    return own.under(Policy(Cut.of(upper.item(), lower.item())))


def standing(analysis: Analysis, judged: TwoClass) -> Standing:
    """Of its flags, while the slider is at rest."""
    curve, thresholds, _ = outcomes_of(analysis, judged, analysis.policy).swept
    return Standing(curve, thresholds.item())


def differences(analysis: Analysis) -> dict[str, Difference]:
    """In ROC AUC and average precision; empty with labels only, and without a standard error where withheld."""
    comparison, second = comparison_of(analysis), rival_of(analysis)
    first = comparison.leader
    if not (first.score and second.score):
        return {}
    if comparison.withheld:
        keys = ("roc_auc", "average_precision")
        return {key: Difference(getattr(first.curve, key) - getattr(second.curve, key), np.nan) for key in keys}
    return analysis.two_class.memo(
        ("differences", comparison, second.model.name),
        lambda: area_differences(first.truth, (first.curve, first.values), (second.curve, second.values), first.counts),
    )


def disagreement_at_rest(analysis: Analysis) -> Disagreement | None:
    comparison, second = comparison_of(analysis), rival_of(analysis)
    if comparison.withheld:
        return None
    both = [outcomes_of(analysis, judged, analysis.policy) for judged in (comparison.leader, second)]
    first, flags = comparison.leader, (outcomes.actions == FLAG for outcomes in both)
    key = (second.model.name, *(outcomes.policy for outcomes in both))
    return comparison.memo(key, lambda: disagreement(first.truth, next(flags), next(flags), first.counts))


def lead_of(analysis: Analysis) -> Lead | None:
    """None where the models have no rows in common."""
    comparison, rival = comparison_of(analysis), rival_of(analysis)
    if not comparison.is_paired:
        return None
    first, second = standing(analysis, comparison.leader), standing(analysis, rival)
    if follows(analysis, rival):
        return lead_when_matched(first, second, analysis.settings.match, disagreement_at_rest(analysis))
    return lead_as_they_stand(first, second, disagreement_at_rest(analysis))
