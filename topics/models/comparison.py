"""Several models on the same rows."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.breakdown import Breakdown
from cutline.analysis.memo import Memo
from cutline.analysis.two_class import TwoClass, rows_where
from cutline.metrics import InputError
from cutline.metrics.arrays import Floats
from cutline.metrics.head_to_head import Lead, Standing, lead_as_they_stand, lead_when_matched
from cutline.metrics.intervals import withheld
from cutline.metrics.matching import matching_thresholds
from cutline.metrics.paired import Difference, Disagreement, area_differences, disagreement
from cutline.metrics.registry import METRICS

NO_RIVAL = "No other model scored any of the rows in view."


@dataclass(frozen=True, eq=False)
class Comparison:
    """Models on the rows that all of them scored. With no such rows each is on its own, and they are not paired."""

    models: Breakdown  # the one on the slider comes first
    is_paired: bool
    memo: Memo

    @property
    def leader(self) -> TwoClass:
        return self.models.members[self.models.names[0]]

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
    leader = analysis.two_class
    others = [model for model in analysis.predictions.models if model is not leader.model]

    def line_up() -> Comparison:
        models = [leader, *(each for each in map(analysis.two_class_of, others) if each.row_count)]
        is_paired = True
        if not all(isinstance(each.rows, slice) for each in models):
            common = reduce(np.logical_and, (each.is_in_view for each in models))
            is_paired, shared, rows = bool(common.any()), np.count_nonzero(common), rows_where(common)
            models = [each.on(rows) if 0 < shared < each.row_count else each for each in models]
        return Comparison(Breakdown({each.model.name: each for each in models}), is_paired, Memo(8))

    return leader.memo(("comparison", *map(analysis.reverses, others)), line_up)


def has_rival(analysis: Analysis) -> bool:
    return len(comparison_of(analysis).models.names) > 1


def rival_of(analysis: Analysis) -> TwoClass:
    """The model that the one on the slider is tested against."""
    if not has_rival(analysis):
        raise InputError(NO_RIVAL)
    models = comparison_of(analysis).models
    others = models.names[1:]
    return models.members[analysis.settings.rival if analysis.settings.rival in others else others[0]]


def follows(analysis: Analysis, judged: TwoClass) -> bool:
    """Whether this model's threshold is matched to that of the one on the slider."""
    return judged.score is not None and analysis.settings.match != "own" and judged.model is not analysis.model


def thresholds_for(analysis: Analysis, judged: TwoClass, leading: Floats) -> Floats:
    """Where this model stands when the one on the slider stands at each of `leading`."""
    leader, match = comparison_of(analysis).leader, analysis.settings.match
    if judged is leader:
        return leading
    if follows(analysis, judged):
        return matching_thresholds(judged.curve, match, METRICS[match](leader.curve.counts(leading)))
    own = analysis.shelved(judged.model).threshold if judged.score else None
    return np.full(len(leading), judged.start if own is None else own)


def standing(analysis: Analysis, judged: TwoClass) -> Standing:
    """While the slider is at rest."""
    return Standing(judged.curve, float(thresholds_for(analysis, judged, np.array([analysis.threshold]))[0]))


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
    first, at_first, at_second = comparison.leader, analysis.threshold, standing(analysis, second).threshold
    return comparison.memo(
        (second.model.name, at_first, at_second),
        lambda: disagreement(first.truth, first.flags(at_first), second.flags(at_second), first.counts),
    )


def lead_of(analysis: Analysis) -> Lead | None:
    """None where the models have no rows in common."""
    comparison, rival = comparison_of(analysis), rival_of(analysis)
    if not comparison.is_paired:
        return None
    first, second = standing(analysis, comparison.leader), standing(analysis, rival)
    if follows(analysis, rival):
        return lead_when_matched(first, second, analysis.settings.match, disagreement_at_rest(analysis))
    return lead_as_they_stand(first, second, disagreement_at_rest(analysis))
