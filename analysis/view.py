"""A dataset seen through settings: which rows, which model and which class are in view."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Self

import numpy as np

from cutline.metrics import InputError
from cutline.metrics.arrays import Mask
from cutline.metrics.truths.prevalence import for_restating
from cutline.predictions.errors import counted
from cutline.predictions.groups import MISSING_GROUP
from cutline.predictions.model import Model, Predictions

from .class_names import spoken_name
from .clusters import cluster_words, count_among
from .conditions import Condition, filter_columns, in_words, parse_conditions
from .dataset import Dataset, rows_in_view
from .decision_file import SavedDecision, parse_decision
from .grouping import Grouping
from .many_class import ManyClass
from .memo import kept
from .population import EmptySelectionError, Parts, Population, part_name, parts_chosen_on, parts_reported
from .scale import Recalibration, Scale
from .settings import Settings, Shelved
from .two_class import TwoClass


@dataclass(frozen=True, eq=False)
class View:
    dataset: Dataset
    settings: Settings
    title: str = ""  # a shared link's
    dated: date = field(default_factory=date.today)
    scale_of: "View | None" = None  # where these are other rows of a view, the view whose scale they keep

    @property
    def label(self) -> str | None:
        """Among many labels, the one in view."""
        return self.settings.positive if self.settings.positive in self.dataset.predictions.labels else None

    @property
    def _weighted(self) -> Dataset:
        return self.dataset.by_score if self.settings.labelled_by == "score" else self.dataset

    @property
    def _in_hand(self) -> Dataset:
        return self._weighted if self.label is None else self._weighted.for_label(self.label)

    @property
    def predictions(self) -> Predictions:
        """All rows, in view or not. Among many labels, the classes, truth and models are those of the one in view."""
        return self._in_hand.predictions

    @property
    def steady(self) -> Self:
        return replace(self, settings=self.settings.steady)

    @property
    def model(self) -> Model:
        models = self.predictions.models
        return next((model for model in models if model.name == self.settings.model), models[0])

    @property
    def positive(self) -> int | None:
        """None when all of more than two classes, or of many labels, are in view."""
        classes = self.predictions.classes
        if self.predictions.labels:
            return None if self.label is None else 1
        if self.settings.positive in classes:
            return classes.index(self.settings.positive)
        return self.predictions.positive if len(classes) == 2 else None

    @property
    def positive_name(self) -> str:
        """As the file has it; empty where there is none."""
        return "" if self.positive is None else self.predictions.classes[self.positive]

    @property
    def names(self) -> tuple[str, str]:
        """Of the two classes, negative first, as people are to read them."""
        called, own = dict(self.settings.called), self.on_every_row.names
        negative, positive = (called.get(name) or plain for name, plain in zip(own, self.default_names, strict=True))
        return own if negative == positive else (negative, positive)

    @property
    def default_names(self) -> tuple[str, str]:
        column = (self.predictions.choices.truth or "") if len(self.predictions.classes) == 2 else ""
        negative, positive = (spoken_name(name, column) for name in self.on_every_row.names)
        return negative, positive

    @property
    def sign(self) -> int:
        return 1 if self.positive is None else self.on_every_row.sign

    def shelved(self, model: Model) -> Shelved:
        """What was last set for this model and the class in view."""
        view = (self.positive_name, model.name)
        return next((entry for entry in self.settings.shelf if entry.view == view), Shelved(*view))

    def reverses(self, model: Model) -> bool:
        return self.settings.reverse if model is self.model else self.shelved(model).reverse

    @cached_property
    def conditions(self) -> list[Condition]:
        return parse_conditions(self.settings.where, self.predictions)

    @cached_property
    def _on_the_split(self) -> list[Condition]:
        """These say which parts are reported on. They do not change where a goal is chosen."""
        split = self.predictions.split
        return [condition for condition in self.conditions if split and condition.column == split.column]

    @cached_property
    def report_on(self) -> Parts:
        split = self.predictions.split
        filtered: Parts = ()
        if split and self._on_the_split:
            rows = self.dataset.in_view(tuple(map(str, self._on_the_split)), ())
            filtered = tuple(split.parts.names[code] for code in np.flatnonzero(np.bincount(split.parts.codes[rows])))
        return parts_reported(split, self.settings, filtered)

    @cached_property
    def choose_on(self) -> Parts:
        return parts_chosen_on(self.predictions.split, self.settings, self.report_on)

    @cached_property
    def chosen_on(self) -> Self:
        """This view on the rows that a goal is chosen on: itself, unless those are another part."""
        if self.choose_on == self.report_on:
            return self
        (part,) = self.choose_on
        where = tuple(str(condition) for condition in self.conditions if condition not in self._on_the_split)
        return replace(
            self, settings=replace(self.settings, where=where, report_on=part, choose_on=part), scale_of=self
        )

    @cached_property
    def across_parts(self) -> Self:
        """This view on training, validation and test rows alike."""
        settings = replace(self.settings, report_on="", choose_on="", all_parts=True)
        return replace(self, settings=settings, scale_of=self.scale_of or self)

    @cached_property
    def decided(self) -> SavedDecision | None:
        """The decision that was made on other data, for as long as its class and its score are the ones in view."""
        if not (self.settings.decision and self.has_threshold):
            return None
        saved, score = parse_decision(self.settings.decision), self.on_every_row.score
        assert score is not None
        policy = saved.policy
        method = policy.recalibration.method if policy.recalibration else ""
        in_view = (self.positive_name, score.label, policy.model and self.model.name, self.settings.recalibrate)
        return saved if in_view == (policy.positive, policy.score, policy.model, method) else None

    def scale_for(self, model: Model) -> Scale:
        if self.positive is None:
            raise InputError(self._needs_one)
        view, method = self.scale_of or self, self.settings.recalibrate
        is_seen = view.choose_on == view.report_on or not view.report_on
        scale = Recalibration(method, view.report_on if is_seen else view.choose_on, is_seen) if method else None
        saved = self.decided.policy.recalibration if self.decided and model is self.model else None
        if saved:
            scale = Recalibration(method, (), is_out_of_fold=False, saved=saved)
        return Scale(model.name, self.positive, self.reverses(model), scale)

    @property
    def population(self) -> Population:
        settings = self.settings
        if settings.prevalence is None and (estimate := (self.scale_of or self).estimated_prevalence):
            return Population(settings.where, self.report_on, estimate[0], settings.volume, estimate[1:])
        return Population(settings.where, self.report_on, settings.prevalence, settings.volume)

    @cached_property
    def estimated_prevalence(self) -> tuple[float, float, float] | None:
        """Where truths went by class, that of the rows with none, and the ends of its interval."""
        blank = self.predictions.unlabelled
        if self.settings.labelled_by != "class" or not blank or self.positive is None or not self.rows:
            return None
        plain = self._in_hand.two_class(replace(self.scale_for(self.model), recalibration=None), *self._rows)
        return _prevalence_among(plain, blank, self.label, *self._rows)

    @property
    def _rows(self) -> tuple[tuple[str, ...], Parts]:
        return self.settings.where, self.report_on

    @cached_property
    def group_columns(self) -> tuple[str, ...]:
        """None, one, or two that are crossed. Unless one is chosen, the first with the role; the split comes last."""
        predictions, settings = self.predictions, self.settings
        if predictions.labels and self.positive is None:
            return ()
        split = {predictions.split.column} if predictions.split else set()
        known = {*filter_columns(predictions), *split}
        usual = sorted(predictions.groups, key=lambda name: name in split)
        first = settings.group if settings.group in known else next(iter(usual), None)
        if first is None:
            return ()
        return (first, settings.crossed) if settings.crossed in known - {first} else (first,)

    def has_columns(self, names: tuple[str, ...]) -> bool:
        return not names or set(names) <= set(filter_columns(self.predictions))

    @property
    def grouping(self) -> Grouping:
        return self.dataset.grouping(self.predictions, self.group_columns)

    @property
    def scope(self) -> str:
        """The rows in view in words, such as "test rows where region is south"; empty where that is all of them."""
        if not (self.report_on or self.conditions):
            return ""
        rows = f"{self.part_words(self.report_on)} rows".strip()
        is_said = self.rows and not self.settings.report_on  # by the names of the parts
        conditions = [each for each in self.conditions if not (is_said and each in self._on_the_split)]
        return f"{rows} where {in_words(conditions)}" if conditions else rows

    @property
    def rows_label(self) -> str:
        """For a caption: "test rows where region is south: 1,204 of 4,000", or "225 rows"."""
        if self.predictions.counts is None:
            every = f"{self.all_rows:,}" if self.scope else counted(self.rows)
            return (f"{self.scope}: {self.rows:,} of {every}" if self.scope else every) + self.of_clusters
        every = counted(int(self.predictions.counts[self._scored].sum()), "case")  # the rows of a tally mean little
        return (f"{self.scope}: {self.cases:,} of {every}" if self.scope else every) + self.of_clusters

    @cached_property
    def cluster_count(self) -> int | None:
        """Among the rows in view, if it is known."""
        clusters = self.predictions.clusters
        return count_among(clusters, self._counted) if clusters else None

    @property
    def of_clusters(self) -> str:
        """To follow a number of rows: " of 400 patients"; empty for independent rows."""
        if not (clusters := self.predictions.clusters):
            return ""
        return f"{', from' if self.scope else ' of'} {cluster_words(clusters.column, self.cluster_count)}"

    def part_words(self, parts: Parts) -> str:
        return " and ".join(part_name(self.predictions.split, part) for part in parts)

    @cached_property
    def rows(self) -> int:
        """Those in view that this model scored."""
        return int(np.count_nonzero(self._counted))

    @property
    def cases(self) -> int:
        """What those rows stand for."""
        return self.rows if self.predictions.counts is None else int(self.predictions.counts[self._counted].sum())

    @property
    def _counted(self) -> Mask:
        chosen = self.dataset.in_view(self.settings.where, self.report_on)
        return self._scored if chosen is None else chosen & self._scored

    @cached_property
    def all_rows(self) -> int:
        """Those that this model scored, in view or not."""
        return int(np.count_nonzero(self._scored))

    @property
    def _scored(self) -> Mask:
        if self.predictions.labels and self.label is None:
            return np.ones(self.predictions.rows, dtype=bool)
        return self._in_hand.scored(self.model)

    @property
    def unscored(self) -> int:
        """Rows in view that only other models scored. In a long file those are simply another model's rows."""
        chosen = self.dataset.in_view(self.settings.where, self.report_on)
        in_view = self.predictions.rows if chosen is None else int(np.count_nonzero(chosen))
        return 0 if self.predictions.choices.model else in_view - self.rows

    @property
    def dropped(self) -> int:
        return self.predictions.dropped + self.unscored

    def require_rows(self) -> None:
        if not self.rows:
            with_truth = " that have a truth" if self.predictions.unlabelled else ""
            raise EmptySelectionError(f"There are no {self.scope or 'rows'}{with_truth}, so there is nothing to count.")

    def two_class_of(self, model: Model) -> TwoClass:
        scale = self.scale_for(model)
        self.require_rows()
        return self._in_hand.two_class(scale, self.settings.where, self.report_on)

    def many_class_of(self, model: Model) -> ManyClass:
        if self.predictions.labels:
            raise InputError(self._needs_one)
        self.require_rows()
        return self._weighted.many_class(model.name, self.settings.where, self.report_on)

    @property
    def _needs_one(self) -> str:
        if self.predictions.labels:
            return "Each case has several labels. Choose one of them first."
        return "There are more than two classes. Choose one as the positive class first."

    @cached_property
    def two_class(self) -> TwoClass:
        return self.two_class_of(self.model)

    @property
    def on_every_row(self) -> TwoClass:
        """The model's own scale, for what does not depend on the rows in view."""
        if self.positive is None:
            raise InputError(self._needs_one)
        return self._in_hand.two_class(Scale(self.model.name, self.positive, self.settings.reverse))

    @property
    def many_class(self) -> ManyClass:
        return self.many_class_of(self.model)

    @property
    def fingerprint(self) -> str:
        return self.two_class.memo("fingerprint", self.on_every_row.on(self.two_class.rows).fingerprint)

    @property
    def has_threshold(self) -> bool:
        return self.positive is not None and self.on_every_row.score is not None

    @property
    def has_scores(self) -> bool:
        return bool(self.model.score or self.model.class_scores or self.model.confidence)


@kept
def _prevalence_among(
    cases: TwoClass, blank: Predictions, label: str | None, where: tuple[str, ...], parts: Parts
) -> tuple[float, float, float] | None:
    others = cases.for_other_rows(blank, label).within(rows_in_view(blank, where, parts and (*parts, MISSING_GROUP)))
    return for_restating(cases.curve, others.curve, cases.start) if others.has_cases else None
