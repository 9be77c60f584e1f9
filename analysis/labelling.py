"""Which of a file's scored rows have a truth: whether they are a fair sample, and what each stands for if not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.curves.sweeps import case_weights
from cutline.metrics.truths.strata import Scored, Strata, Weighting, matters, steps, strata_of, weighting
from cutline.predictions.groups import MISSING_GROUP
from cutline.predictions.model import Model, Predictions

from .many_class import scored_rows

_MOST_SCORES = 12  # that are tried as the one that picked the rows
_FIRST_LOOK = 100_000  # rows with a truth, and rows without, in which an unfair sample would show


class Coverage(NamedTuple):
    """A range of one score, and how many of its cases have a truth."""

    score: str
    start: float | str  # its lowest score; among predicted labels, the first
    labelled: float
    cases: float


@dataclass(frozen=True, eq=False)
class _Pool:
    """Rows that were picked from together: those of one part of a split, and in a long file of one model."""

    both: tuple[Predictions, Predictions]  # with a truth, and without
    rows: tuple[Array, Array]

    def _joined(self, columns: list[Array | None]) -> Array | None:
        parts = [column[rows] for column, rows in zip(columns, self.rows, strict=True) if column is not None]
        return np.concatenate(parts) if len(parts) == len(columns) else None

    @cached_property
    def scored(self) -> Scored:
        is_labelled = np.repeat([True, False], list(map(len, self.rows)))
        cases = self._joined([each.counts for each in self.both])
        weights = case_weights(self._joined([each.weights for each in self.both]), cases)
        clusters = self._joined([each.clusters.codes if each.clusters else None for each in self.both])
        batches = np.zeros(len(is_labelled), dtype=np.intp)
        if (times := self._joined([each.times for each in self.both])) is not None:
            days = floats(times.view(np.int64))
            batches = np.searchsorted(steps(days, is_labelled, cases), days, side="right")
            if (is_later := days > days[is_labelled].max()).any():  # however few they are
                batches[is_later] = batches.max() + 1
        return Scored(is_labelled, cases, weights, batches, clusters)

    @cached_property
    def _scores(self) -> dict[str, Array]:
        known, blank = (dict(_outputs(each)) for each in self.both)
        names = [name for name in known if name in blank][:_MOST_SCORES]
        return {name: np.concatenate([known[name][self.rows[0]], blank[name][self.rows[1]]]) for name in names}

    @cached_property
    def strata(self) -> Strata:
        return strata_of(self.scored, list(self._scores.values()))

    @property
    def is_unfair(self) -> bool:
        if max(map(len, self.rows)) > _FIRST_LOOK:
            random = np.random.default_rng(0)
            known, blank = (random.choice(rows, min(len(rows), _FIRST_LOOK), replace=False) for rows in self.rows)
            if _Pool(self.both, (known, blank)).strata.count == 1:
                return False
        labelled = self.both[0]
        truths = [label.truth for label in labelled.labels.values()] or [labelled.truth]
        return any(matters(self.scored, self.strata, truth[self.rows[0]]) for truth in truths)

    @property
    def coverage(self) -> list[Coverage]:
        name, values = list(self._scores.items())[self.strata.score]
        starts = [np.nanmin(values), *self.strata.cuts]
        is_label = name in {model.predicted_column for model in self.both[0].models}
        return [
            Coverage(name, self.both[0].classes[int(start)] if is_label else float(str(start)), *map(float, cases))
            for start, *cases in zip(starts, *self.strata.cases(self.scored), strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Labelling:
    labelled: Predictions
    unlabelled: Predictions

    @cached_property
    def _pools(self) -> list[_Pool]:
        both = (self.labelled, self.unlabelled)
        is_split = MISSING_GROUP not in _parts_in(self.unlabelled)  # a split is often made of the labelled rows alone
        known, blank = (dict(_pooled(each, is_split=is_split)) for each in both)
        return [_Pool(both, (known[name], blank[name])) for name in known if name in blank]

    @cached_property
    def unfair(self) -> list[Coverage]:
        """Empty unless the rows with a truth are plainly not a fair sample, and that matters."""
        return next((pool.coverage for pool in self._pools if pool.is_unfair), [])

    @cached_property
    def by_score(self) -> Weighting:
        """Rows in no pool stand for themselves alone, or wait for their truths."""
        known, blank = self.labelled.rows, self.unlabelled.rows
        found = Weighting(np.ones(known), np.zeros(known), np.zeros(blank, dtype=bool), np.ones(blank, dtype=bool))
        for pool in self._pools:
            own, (labelled, unlabelled) = weighting(pool.scored, pool.strata), pool.rows
            found.factors[labelled], found.blanks_each[labelled] = own.factors, own.blanks_each
            found.is_unseen[unlabelled], found.is_waiting[unlabelled] = own.is_unseen, own.is_waiting
        return found

    @property
    def weights(self) -> Floats | None:
        """Of the rows with a truth, if they were picked by their score."""
        factors = self.by_score.factors
        return self.labelled.weights if (factors == 1).all() else case_weights(factors, self.labelled.weights)


def _parts_in(rows: Predictions) -> dict[str, int]:
    if rows.split is None:
        return {}
    parts = rows.split.parts
    return {parts.names[code]: int(code) for code in np.flatnonzero(np.bincount(parts.codes))}


def _pooled(rows: Predictions, *, is_split: bool) -> Iterator[tuple[tuple[str, str], Array]]:
    left = np.ones(rows.rows, dtype=bool)
    for model in rows.models if rows.choices.model and not rows.labels else [None]:
        own = left & scored_rows(model) if model else left
        left = left & ~own
        for part, code in (_parts_in(rows) if is_split else {}).items() or [("", 0)]:
            chosen = np.flatnonzero(own & (rows.split.parts.codes == code) if rows.split and part else own)
            if len(chosen):
                yield (model.name if model else "", part), chosen


def _outputs(rows: Predictions) -> Iterator[tuple[str, Array]]:
    """Whatever the rows could have been picked by, each under its name in the file."""
    models: list[Model] = [model for label in rows.labels.values() for model in label.models] or list(rows.models)
    for model in models:
        owner = f"{model.name}’s " if rows.choices.model else ""
        if len(model.class_scores) > 2:
            yield f"{owner}the highest score", np.fmax.reduce([each.values for each in model.class_scores.values()])
        for column in filter(None, (model.score, model.confidence, *model.class_scores.values())):
            yield owner + column.label, column.values
        if model.predicted is not None and model.predicted_column and not model.score:
            yield model.predicted_column, np.where(model.predicted < 0, np.float32("nan"), model.predicted)
