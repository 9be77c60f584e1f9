"""Several models on the same rows."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from cutline.metrics.arrays import Floats
from cutline.metrics.matching import matching_thresholds
from cutline.metrics.paired import Difference, Disagreement, area_differences, disagreement
from cutline.metrics.registry import METRICS

from .core import Analysis
from .two_class import TwoClass, rows_where


@dataclass(frozen=True, eq=False)
class Lineup:
    """Models on the rows that all of them scored. With no such rows each is on its own, and they are not paired."""

    entrants: tuple[TwoClass, ...]
    is_paired: bool

    @property
    def withheld(self) -> str:
        """Why no paired test is given, if none is."""
        first = self.entrants[0]
        if not self.is_paired:
            return "The models did not score the same rows, so no paired test applies."
        if first.curve.weighted:
            return "The paired tests assume equally sampled rows, and these have sampling weights."
        return ""


def lineup(analysis: Analysis, names: tuple[str, ...] | None = None) -> Lineup:
    """The model on the slider comes first."""
    leader = analysis.two_class
    others = [m for m in analysis.predictions.models if m is not leader.model and (names is None or m.name in names)]
    reversals = {model.name: analysis.reverses(model) for model in others}

    def line_up() -> Lineup:
        entrants = (leader, *(analysis.two_class_of(m) for m in others))
        common = reduce(np.logical_and, (entrant.is_in_view for entrant in entrants))
        if not common.any():
            return Lineup(entrants, is_paired=False)
        rows = rows_where(common)
        return Lineup(tuple(entrant.on(rows) for entrant in entrants), is_paired=True)

    return leader.memo(("lineup", *reversals.items()), line_up)


def pair(analysis: Analysis) -> Lineup:
    """The model on the slider and its rival."""
    others = [model.name for model in analysis.predictions.models if model is not analysis.model]
    return lineup(analysis, (analysis.settings.rival if analysis.settings.rival in others else others[0],))


def thresholds_for(analysis: Analysis, models: Lineup, entrant: TwoClass, leading: Floats) -> Floats:
    """Where this entrant stands when the leader stands at each of `leading`."""
    leader, settings = models.entrants[0], analysis.settings
    if entrant is leader:
        return leading
    if entrant.score is None:
        return np.full(len(leading), entrant.start)
    if settings.match == "own":
        own = analysis.shelved(entrant.model).threshold
        return np.full(len(leading), entrant.start if own is None else own)
    return matching_thresholds(entrant.curve, settings.match, METRICS[settings.match](leader.curve.counts(leading)))


def differences(analysis: Analysis) -> dict[str, Difference]:
    """In ROC AUC and average precision; empty with labels only, and without a standard error where withheld."""
    models = pair(analysis)
    first, second = models.entrants
    if not (first.score and second.score):
        return {}
    if models.withheld:
        keys = ("roc_auc", "average_precision")
        return {key: Difference(getattr(first.curve, key) - getattr(second.curve, key), np.nan) for key in keys}
    return analysis.two_class.memo(
        ("differences", second.model.name, analysis.reverses(second.model)),
        lambda: area_differences(first.truth, (first.curve, first.values), (second.curve, second.values), first.counts),
    )


def standings(analysis: Analysis, models: Lineup) -> list[float]:
    """Each entrant's threshold while the slider is at rest."""
    leading = np.array([analysis.threshold])
    return [float(thresholds_for(analysis, models, entrant, leading)[0]) for entrant in models.entrants]


def disagreement_at_rest(analysis: Analysis) -> Disagreement | None:
    models = pair(analysis)
    if models.withheld:
        return None
    first, second = models.entrants
    at_first, at_second = standings(analysis, models)

    def count() -> Disagreement:
        truth = first.truth
        return disagreement(first.flags(at_first) == truth, second.flags(at_second) == truth, first.counts)

    return analysis.two_class.memo(
        ("disagreement", second.model.name, analysis.reverses(second.model), at_first, at_second), count
    )
