"""A dataset seen through settings: the model, the class and the threshold in force."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Self

from cutline.metrics import InputError, Point, Sweep
from cutline.metrics.axis import starting_threshold
from cutline.metrics.goals import Goal, OutOfReachError, best_threshold, parse_goal
from cutline.metrics.intervals import curve_intervals, threshold_intervals
from cutline.metrics.registry import CURVE_METRICS
from cutline.predictions.model import Model, Predictions

from .dataset import Dataset
from .many_class import ManyClass
from .settings import Settings, Shelved
from .two_class import TwoClass

Intervals = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Best:
    threshold: float | None  # where the goal is out of reach, the nearest that can be had, if any
    shortfall: str = ""  # why the goal is not met


@dataclass(frozen=True, eq=False)
class Analysis:
    dataset: Dataset
    settings: Settings
    title: str = ""  # a shared link's
    dated: date = field(default_factory=date.today)

    @property
    def predictions(self) -> Predictions:
        return self.dataset.predictions

    @property
    def steady(self) -> Self:
        return replace(self, settings=self.settings.steady)

    @property
    def model(self) -> Model:
        models = self.predictions.models
        return next((model for model in models if model.name == self.settings.model), models[0])

    @property
    def positive(self) -> int | None:
        """None when all of more than two classes are in view."""
        classes = self.predictions.classes
        if self.settings.positive in classes:
            return classes.index(self.settings.positive)
        return self.predictions.positive if len(classes) == 2 else None

    @property
    def names(self) -> tuple[str, str]:
        """Of the two classes, negative first, as people are to read them."""
        called = dict(self.settings.called)
        negative, positive = (called.get(name) or name for name in self.two_class.names)
        return self.two_class.names if negative == positive else (negative, positive)

    def shelved(self, model: Model) -> Shelved:
        """What was last set for this model and the class in view."""
        view = ("" if self.positive is None else self.predictions.classes[self.positive], model.name)
        return next((entry for entry in self.settings.shelf if entry.view == view), Shelved(*view))

    def reverses(self, model: Model) -> bool:
        return self.settings.reverse if model is self.model else self.shelved(model).reverse

    @property
    def many_class(self) -> ManyClass:
        return self.dataset.many_class(self.model)

    @property
    def least_confidence(self) -> float:
        """Below this, an answer among many classes goes to a person."""
        accepted = self.many_class.acceptance
        if self.settings.confidence is None and accepted:
            return starting_threshold(accepted)
        return self.settings.confidence or 0.0

    @cached_property
    def two_class(self) -> TwoClass:
        if self.positive is None:
            raise InputError("There are more than two classes. Choose one as the positive class first.")
        return self.dataset.two_class(self.model, self.positive, self.settings.reverse)

    @property
    def has_threshold(self) -> bool:
        return self.positive is not None and self.two_class.score is not None

    @property
    def has_scores(self) -> bool:
        return bool(self.model.score or self.model.class_scores or self.model.confidence)

    @property
    def dropped(self) -> int:
        """Rows that the reader left out, and those that only other models scored."""
        return self.predictions.dropped + self.predictions.rows - self.rows

    @property
    def rows(self) -> int:
        return len(self.many_class.truth) if self.positive is None else self.two_class.row_count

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
    def point(self) -> Point:
        return self.curve.at(self.threshold, self.settings.stakes)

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
        found = threshold_intervals(self.curve, [self.threshold], self.settings.stakes)
        return {key: (float(low[0]), float(high[0])) for key, (low, high) in found.items()} | self.curve_intervals

    @property
    def goal(self) -> Goal | None:
        return parse_goal(self.settings.goal) if self.settings.goal else None

    @property
    def best(self) -> Best:
        goal, stakes = self.goal, self.settings.stakes
        if goal is None:
            return Best(None)
        if not self.has_threshold:
            return Best(None, "A goal needs scores to set a threshold on, and these predictions are labels only.")

        def search() -> Best:
            try:
                return Best(best_threshold(self.curve, goal, stakes))
            except OutOfReachError as error:
                return Best(error.nearest, str(error))
            except InputError as error:
                return Best(None, str(error))

        return self.two_class.memo(("best", self.curve, goal, stakes), search)
