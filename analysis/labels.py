"""Many labels at once. Each is a two-class view of its own, with the threshold that the shelf keeps for it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from cutline.metrics import Counts, InputError
from cutline.metrics.arrays import Floats, Mask, floats
from cutline.metrics.classes import curve_averages
from cutline.metrics.curves.reversal import mirrored
from cutline.metrics.curves.sweeps import case_weights
from cutline.metrics.labels import case_averages, label_averages
from cutline.metrics.registry import METRICS
from cutline.predictions.errors import quoted

from .analysis import Analysis
from .many_class import AREAS
from .optimum import Best
from .outcomes import Breakdown
from .policy import FLAG
from .rules.criteria import criteria_of
from .settings import Shelved
from .switching import switched


def with_all_labels(analysis: Analysis) -> Analysis:
    """The label in view, if any, goes back on the shelf."""
    return replace(analysis, settings=switched(analysis, {"positive": ""})) if analysis.label else analysis


def label_views(analysis: Analysis) -> dict[str, Analysis]:
    """Those with rows in view. Each is for reading: it has no shelf, so that a thousand of them cost little."""
    analysis = with_all_labels(analysis)
    analysis.require_rows()
    settings, views = analysis.settings, {}
    shelf, shares = {entry.view: entry for entry in settings.shelf}, dict(settings.other_prevalences)
    common = settings.without(
        (
            "shelf",
            "other_scales",
            "other_prevalences",
            "pins",
            "review_from",
            "cost_review",
            "review_limit",
            "per_group",
        )
    )
    for name, label in analysis.predictions.labels.items():
        model = next((model for model in label.models if model.name == settings.model), label.models[0])
        own = shelf.get((name, model.name), Shelved(name, model.name))
        chosen = replace(common, positive=name, reverse=own.reverse, threshold=own.threshold)
        views[name] = replace(analysis, settings=replace(chosen, prevalence=shares.get(name)))
    return {name: view for name, view in views.items() if view.rows}


def label_thresholds(analysis: Analysis) -> dict[str, float]:
    """For the labels that have scores."""
    return {name: view.threshold for name, view in label_views(analysis).items() if view.has_threshold}


def file_thresholds(analysis: Analysis) -> dict[str, float | str]:
    """On the file's own columns, whatever the scale in view. Where low scores are flagged, as in "<= 0.2"."""
    tests = {name: _on_the_column(view) for name, view in label_views(analysis).items() if view.has_threshold}
    return {name: bound if sign == ">=" else f"<= {bound!r}" for name, (sign, bound) in tests.items()}


def threshold_as_filed(view: Analysis) -> float:
    """The same for one label, on the score as it is turned: low scores are flagged by way of 1 − p, or −score."""
    sign, bound = _on_the_column(view)
    score = view.on_every_row.score
    assert score is not None
    if sign == ">=":
        return bound
    if view.two_class.score is score:
        return view.cut.flag_from
    return mirrored(criteria_of(view).flag[0].bound, is_probability=score.form != "negated")


def _on_the_column(view: Analysis) -> tuple[str, float]:
    """0.91 stands for a cell of 91%, but not for a bare 91."""
    criteria = criteria_of(view)
    test = criteria.flag[0]
    return test.sign, test.bound if criteria.source.is_text else criteria.as_filed(test.bound)


def best_by_label(analysis: Analysis) -> dict[str, Best]:
    views = label_views(analysis) if analysis.settings.goal else {}
    return {name: view.best for name, view in views.items() if view.has_threshold}


def shelf_with(analysis: Analysis, thresholds: Mapping[str, float]) -> tuple[Shelved, ...]:
    views = label_views(analysis)
    shelf = {entry.view: entry for entry in with_all_labels(analysis).settings.shelf}
    for name, threshold in thresholds.items():
        view = (name, views[name].model.name)
        shelf[view] = shelf.get(view, Shelved(*view))._replace(threshold=threshold)
    return tuple(shelf.values())


def with_label_thresholds(analysis: Analysis) -> Analysis:
    """Every label gets the threshold given, or else its own best for the goal, and is reversed if that is asked."""
    settings = analysis.settings
    if (settings.goal or settings.threshold is not None or settings.reverse) and not label_thresholds(analysis):
        raise InputError("A threshold, a goal and a reversal need scores, and this file has labels only.")
    if settings.reverse:
        shelf = tuple(Shelved(name, view.model.name, reverse=True) for name, view in label_views(analysis).items())
        analysis = replace(analysis, settings=replace(settings, shelf=shelf, reverse=False))
    if settings.threshold is not None:
        thresholds = dict.fromkeys(label_thresholds(analysis), settings.threshold)
    else:
        bests = best_by_label(analysis)
        for name, best in bests.items():
            # A label that never occurs settles nothing. It keeps its threshold, and the report says so.
            if best.shortfall and best.threshold is not None:
                raise InputError(f"For the label {quoted(name)}: {best.shortfall}")
        thresholds = {name: best.threshold for name, best in bests.items() if best.threshold is not None}
    return replace(
        analysis, settings=replace(analysis.settings, shelf=shelf_with(analysis, thresholds), threshold=None)
    )


class AllLabels:
    """Every label at its own threshold, as in the data: their averages would mean nothing on several bases."""

    def __init__(self, analysis: Analysis) -> None:
        self.predictions, self.views = analysis.predictions, label_views(analysis)
        if not self.views:
            raise InputError("No label has a prediction in the rows in view.")
        self.each = Breakdown({name: view.outcomes.as_observed for name, view in self.views.items()})
        self.thresholds = floats([view.threshold for view in self.views.values()])
        self.has_scores = np.array([view.has_threshold for view in self.views.values()])
        self.counts: Counts = self.each.counts.mapped(lambda cell: cell[:, 0])

    @property
    def areas(self) -> dict[str, Floats]:
        each = {key: floats([getattr(own.held_out.curve, key) for own in self.each.members.values()]) for key in AREAS}
        return {key: np.where(self.has_scores, own, np.nan) for key, own in each.items() if self.has_scores.any()}

    @property
    def weakest_first(self) -> list[int]:
        """By F1. Labels that never occur come last."""
        return list(np.lexsort((METRICS["f1"](self.counts), self.counts.positives == 0)).tolist())

    @property
    def is_complete(self) -> Mask:
        """For each row of the predictions: whether it is in view, with a prediction for every label."""
        complete = np.ones(self.predictions.rows, dtype=bool)
        for member in self.each.members.values():
            complete &= member.cases.is_in_view
        return complete

    @property
    def scores(self) -> dict[str, float]:
        complete, weights = self.is_complete, case_weights(self.predictions.weights, self.predictions.counts)

        def calls() -> Iterator[tuple[Mask, Mask]]:
            for member in self.each.members.values():
                cases = member.cases
                yield cases.predictions.truth == cases.positive, member.policy.actions(cases.all_values) == FLAG

        scores = case_averages(calls(), floats(complete if weights is None else complete * weights))
        scores |= label_averages(self.counts)
        for key, areas in self.areas.items():
            scores |= curve_averages(key, areas, self.counts)
        return scores


def label_scores(analysis: Analysis) -> dict[str, float]:
    return AllLabels(analysis).scores
