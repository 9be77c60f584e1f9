"""The numbers of a view at the threshold in force, and the best threshold for its goal."""

from dataclasses import replace

from cutline.metrics import Point, Sweep
from cutline.metrics.axis import starting_threshold
from cutline.metrics.goals import Goal, parse_goal
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from cutline.metrics.registry import CURVE_METRICS

from .optimum import Best, best_for
from .view import View

Intervals = dict[str, tuple[float, float]]


class Analysis(View):
    @property
    def least_confidence(self) -> float:
        """Below this, an answer among many classes goes to a person."""
        accepted = self.many_class.acceptance
        if self.settings.confidence is None and accepted:
            return starting_threshold(accepted)
        return self.settings.confidence or 0.0

    @property
    def curve(self) -> Sweep:
        """Restated, where the settings give a prevalence or a volume."""
        scale = (self.settings.prevalence, self.settings.volume)
        return self.two_class.memo(("restated", scale), lambda: self.two_class.curve.restated(*scale))

    @property
    def threshold(self) -> float:
        chosen = self.settings.threshold
        return self.two_class.start if chosen is None or not self.has_threshold else chosen

    @property
    def review_from(self) -> float | None:
        lower = self.settings.review_from
        return None if lower is None or not self.has_threshold else min(lower, self.threshold)

    @property
    def point(self) -> Point:
        return self.curve.at(self.threshold, self.settings.stakes, self.review_from)

    @property
    def curve_scores(self) -> dict[str, float]:
        return self.curve.curve_scores if self.has_threshold else dict.fromkeys(CURVE_METRICS, float("nan"))

    @property
    def curve_intervals(self) -> Intervals:
        if not self.has_threshold:
            return {}
        return self.two_class.memo(("intervals", self.curve), lambda: curve_intervals(self.curve))

    @property
    def intervals(self) -> Intervals:
        found = threshold_intervals(self.curve, [self.threshold], self.settings.stakes, review_from=self.review_from)
        return {key: (float(low[0]), float(high[0])) for key, (low, high) in found.items()} | self.curve_intervals

    @property
    def goal(self) -> Goal | None:
        return parse_goal(self.settings.goal, self.settings.limits) if self.settings.goal else None

    @property
    def best(self) -> Best:
        if not self.settings.goal:
            return Best(None)
        if not self.has_threshold:
            return Best(None, "A goal needs scores to set a threshold on, and these predictions are labels only.")
        chosen_on = self.chosen_on
        if not chosen_on.rows:
            return Best(None, f"There are no {chosen_on.scope} to choose a threshold on.")
        best = best_for(chosen_on.two_class, chosen_on.curve, self.settings)
        if chosen_on is self:
            return best
        if not (best.shortfall or chosen_on.curve.has_both_classes):
            return Best(None, f"The {chosen_on.scope} have only one class, so no threshold can be chosen on them.")
        return replace(best, shortfall=f"On the {chosen_on.scope}: {best.shortfall}") if best.shortfall else best
