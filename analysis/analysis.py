"""A view with its policies: the one in force, the pins, and the best for the goal."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from cutline.metrics import Point, Sweep
from cutline.metrics.curves.axis import starting_threshold
from cutline.metrics.goals import Goal, parse_goal
from cutline.predictions.errors import quoted
from cutline.predictions.labels import key
from cutline.predictions.model import Model

from .model_names import short_names
from .optimum import Aim, Best, best_for, best_for_each
from .outcomes import At, Outcomes
from .policy import NO_FLAGS, Cut, Pin, Policy
from .two_class import TwoClass
from .view import View


class Analysis(View):
    def outcomes_at(self, at: At, cases: TwoClass | None = None) -> Outcomes:
        """On the rows in view, or on another model's, restated as the settings say."""
        cases = cases or self.two_class
        multipliers, extremes = self.population.multipliers(cases.curve), self.population.extremes(cases.curve)
        return Outcomes(self.dataset, cases, multipliers, self.settings.stakes, at, extremes)

    @cached_property
    def outcomes(self) -> Outcomes:
        return self.outcomes_at(self.policy)

    @property
    def point(self) -> Point:
        return self.outcomes.point

    @property
    def curve(self) -> Sweep:
        """Restated, for what no policy changes."""
        return self.outcomes_at(NO_FLAGS).curve

    @property
    def models_compared(self) -> list[Model]:
        """The one on the slider comes first. A rival remains, however many were set aside."""
        others = [model for model in self.predictions.models if model is not self.model]
        return [self.model, *([model for model in others if model.name not in self.settings.set_aside] or others)]

    def without_model(self, name: str) -> dict[str, object]:
        """The changes of settings that leave it out of the comparison."""
        first = next(model.name for model in self.models_compared if model.name != name)
        return {"set_aside": [*self.settings.set_aside, name], "model": first}

    def name_of(self, model: str) -> str:
        """As people are to read it."""
        usual = short_names(tuple(each.name for each in self.predictions.models))
        return dict(self.settings.model_names).get(model) or usual.get(model, model)

    @property
    def least_confidence(self) -> float:
        """Below this, an answer among many classes goes to a person."""
        accepted = self.many_class.acceptance
        if self.settings.confidence is None and accepted:
            return starting_threshold(accepted)
        return self.settings.confidence or 0.0

    @property
    def cut(self) -> Cut:
        """Where the slider's handles are."""
        if not self.has_threshold:
            return Cut(self.two_class.start)
        chosen = self.settings.threshold
        return Cut.of(self.two_class.start if chosen is None else chosen, self.settings.review_from)

    @property
    def threshold(self) -> float:
        return self.cut.flag_from

    @property
    def review_from(self) -> float | None:
        return self.cut.review_from

    @property
    def has_reviews(self) -> bool:
        """Whether any were asked for, even if the band turned out empty."""
        return self.has_threshold and (self.settings.review_from, self.settings.most_reviews) != (None, None)

    @cached_property
    def policy(self) -> Policy:
        return self._policy(self.cut, self.set_by_group)

    @property
    def pins(self) -> list[tuple[Pin, Policy]]:
        """One whose groups are no longer in the data cannot be counted."""
        usable = [pin for pin in self.settings.pins if self.has_threshold and self.has_columns(pin.group_columns)]
        return [(pin, pin.policy) for pin in usable]

    @property
    def as_pin(self) -> Pin:
        """The policy in force, to be pinned, held or saved."""
        own = ((name, best.threshold, best.review_from) for name, best in self.set_by_group.items())
        cuts = tuple((name, at, lower) for name, at, lower in own if at is not None)
        if not cuts:
            return Pin("", *self.cut)
        return Pin("", self.cut.flag_from, self.settings.review_from, self.group_columns, cuts)

    @property
    def goal(self) -> Goal | None:
        return parse_goal(self.settings.goal, self.settings.limits) if self.settings.goal else None

    @property
    def aim(self) -> Aim:
        goal, view = self.goal, self.chosen_on
        assert goal is not None
        settings, multipliers = self.settings, view.population.multipliers(view.two_class.curve)
        return Aim(goal, settings.stakes, settings.most_reviews, multipliers, settings.vocabulary)

    @cached_property
    def best(self) -> Best:
        """For all groups alike."""
        if not self.settings.goal:
            return Best(None)
        if not self.has_threshold:
            return Best(None, "A goal needs scores to set a threshold on, and these predictions are labels only.")
        chosen_on = self.chosen_on
        if not chosen_on.rows:
            return Best(None, f"There are no {chosen_on.scope} to choose a threshold on.")
        if chosen_on.two_class.unseen:
            return Best(
                None, "No threshold can be chosen while a range of scores has no truths. Audit some of its rows."
            )
        best = best_for(chosen_on.two_class, self.aim)
        if chosen_on is self:
            return best
        if not (best.shortfall or chosen_on.two_class.curve.has_both_classes):
            return Best(None, f"The {chosen_on.scope} have only one class, so no threshold can be chosen on them.")
        return replace(best, shortfall=f"On the {chosen_on.scope}: {best.shortfall}") if best.shortfall else best

    @property
    def best_policy(self) -> Policy | None:
        """The goal's answer. A review band that it does not choose stays where it was set."""
        best, by_group = self.best, self.best_by_group
        if best.threshold is None and not by_group:
            return None
        return self._policy(self.cut if best.threshold is None else self._cut_of(best), by_group)

    @property
    def best_by_group(self) -> dict[str, Best]:
        """Empty unless the settings ask for it. A filter on the groups' own columns takes no group away."""
        view = self.chosen_on
        if not (self.settings.per_group and self.settings.goal and view.rows) or self.per_group_obstacle:
            return {}
        where = tuple(str(condition) for condition in view.conditions if condition.column not in self.group_columns)
        every_group = replace(view, settings=replace(view.settings, where=where), scale_of=view.scale_of or view)
        return best_for_each(every_group.two_class, self.grouping.categories, self.aim)

    @cached_property
    def set_by_group(self) -> Mapping[str, Best]:
        """The groups' cuts in force: as they were held or saved, or else the goal's."""
        if not self.settings.per_group or self.per_group_obstacle:
            return {}
        return self._held_by_group or self.best_by_group

    @property
    def _held_by_group(self) -> dict[str, Best]:
        held = self.settings.held
        if not (held and held.group_columns == self.group_columns):
            held = self.decided.policy.as_pin if self.decided else None
        if not (held and held.group_columns == self.group_columns):
            return {}
        spelled = {key(name): name for name in self.grouping.categories.names}
        return {spelled.get(key(name), name): Best(at, review_from=lower) for name, at, lower in held.group_cuts}

    @cached_property
    def per_group_obstacle(self) -> str:
        """Why there cannot be a threshold for each group; empty if there can."""
        split = self.predictions.split
        if not self.has_threshold:
            return "A threshold for each group needs scores, and one class to flag."
        if not self.group_columns:
            return "A threshold for each group needs a column of groups."
        if split and split.column in self.group_columns:
            return "New cases belong to no part of the split, so its parts cannot have their own thresholds."
        if banded := [name for name, own in self.grouping.columns.items() if own.bounds]:
            return f"The bands of {quoted(banded[0])} depend on this file, so they cannot have their own thresholds."
        if self._held_by_group:
            return ""
        if self.settings.goal and self.chosen_on.rows and self.chosen_on.two_class.unseen:
            return self.best.shortfall
        if not self.settings.goal:
            return "A threshold for each group needs a goal to choose it by."
        if not self.chosen_on.rows:
            return f"There are no {self.chosen_on.scope} to choose thresholds on."
        return ""

    def _policy(self, common: Cut, by_group: Mapping[str, Best]) -> Policy:
        """A group in which the goal settles nothing, as it has no positives, keeps the common cut."""
        cuts = tuple((name, self._cut_of(best)) for name, best in by_group.items() if best.threshold is not None)
        return Policy(common, self.group_columns if cuts else (), cuts)

    def _cut_of(self, best: Best) -> Cut:
        assert best.threshold is not None
        return Cut.of(best.threshold, self.settings.review_from if best.review_from is None else best.review_from)
