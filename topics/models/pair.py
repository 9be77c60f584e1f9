"""The two models that the choice lies between, in detail."""

from dataclasses import dataclass
from functools import cached_property

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import kept
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.policy import FLAG
from cutline.analysis.two_class import TwoClass
from cutline.metrics.models.head_to_head import Lead, SampledNoise, Standing, lead_as_they_stand, lead_when_matched
from cutline.metrics.models.paired import Difference, Disagreement, disagreement

from .comparison import comparison_of, follows, matched, outcomes_of
from .ranking import AREAS, area_difference, ranking_of


@dataclass(frozen=True, eq=False)
class Pair:
    first: Outcomes
    second: Outcomes
    is_paired: bool
    models: int  # that they were picked from
    match: str  # the metric in which the second follows the first; empty where each stands by itself

    @property
    def names(self) -> tuple[str, str]:
        return self.first.cases.model.name, self.second.cases.model.name

    @property
    def standings(self) -> tuple[Standing, Standing]:
        """Of their flags."""
        first, second = (Standing(own.swept[0], own.swept[1].item()) for own in (self.first, self.second))
        return first, second

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Empty with labels only."""
        keys = AREAS if self.first.cases.score and self.second.cases.score else ()
        return {key: area_difference(self.first, self.second, key, is_paired=self.is_paired) for key in keys}

    @cached_property
    def disagreement(self) -> Disagreement | None:
        """None unless the rows are shared and independent."""
        first, second = self.first, self.second
        if not (self.is_paired and first.cases.curve.is_independent):
            return None
        return _disagreement(first.cases, first, second)

    @cached_property
    def lead(self) -> Lead | None:
        """None where the models have no rows in common."""
        if not self.is_paired:
            return None
        noise = self.disagreement or SampledNoise.of(*self.standings)
        if self.match:
            return lead_when_matched(*self.standings, self.match, noise).among(self.models)
        return lead_as_they_stand(*self.standings, noise).among(self.models)


@kept
def _disagreement(_: TwoClass, first: Outcomes, second: Outcomes) -> Disagreement:
    return disagreement(first.cases.truth, first.actions == FLAG, second.actions == FLAG, first.cases.counts)


def pair_of(analysis: Analysis) -> Pair:
    """The best, and the model in use or else the runner-up. The one on the slider comes first, if it is among them."""
    compared, in_use = comparison_of(analysis), analysis.settings.rival
    names = list(compared.models)
    if len(names) > 2:
        best, *others = (place.model for place in ranking_of(analysis).places)
        names = [best, in_use if in_use in others else others[0]]
    names.sort(key=lambda name: (name != analysis.model.name, compared.models[name].score is not None))
    first, second = (outcomes_of(analysis, compared.models[name], analysis.policy) for name in names)
    match = analysis.settings.match if follows(analysis, second.cases) else ""
    return Pair(
        first, matched(second, first, match) if match else second, compared.is_paired, len(compared.models), match
    )


def marked_in_use(analysis: Analysis, name: str) -> dict[str, str]:
    """The changes of settings that mark it, or take its mark off.

    The pair is compared where the slider's model stands, so the slider does not stay on a third one.
    """
    if analysis.settings.rival == name:
        return {"rival": ""}
    is_on_best = analysis.model.name == ranking_of(analysis).places[0].model
    return {"rival": name} if is_on_best else {"rival": name, "model": name}
