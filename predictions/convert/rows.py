"""Keep the rows that can be used, and account for each of the others."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Floats, Mask

from ..errors import counted, quoted
from ..formats.extraction import UNMATCHED, Loaded, left_out
from ..formats.first_pass import LINE
from ..formats.requests import Request
from ..labels import recode, tally
from ..model import Categories, Label, Model, Predictions, ScoreColumn
from ..plan import Plan

NO_TRUTH = "the truth is missing"


@dataclass(eq=False)
class Rows:
    """A sieve: each requirement leaves out some rows, with its reason, and `settle` applies them all."""

    plan: Plan
    loaded: Loaded
    kept: Mask | None = None  # None while every row is
    labelled: Mask | None = None  # likewise. Once settled, among the rows kept
    _usable: Mask | None = None  # but for the truth
    sizes: dict[str, Floats] = field(default_factory=dict)  # the weights and the counts, by role

    @property
    def lines(self) -> Array:
        return self.among(self.loaded.frame[LINE].to_numpy())

    def among(self, values: Array) -> Array:
        return values if self.kept is None else values[self.kept]

    def cells(self, wanted: Request) -> pl.Series:
        cells = self.loaded.frame[wanted.alias].alias(wanted.column)
        return cells if self.kept is None else cells.filter(self.kept)

    def require_truth(self, present: Mask) -> None:
        if not present.all():
            self._leave_out(~present, NO_TRUTH)
            self.labelled = present

    def require(self, passes: Mask, reason: str) -> None:
        if not passes.all():
            self._leave_out(~passes, reason)
            self._usable = _both(self._usable, passes)

    def _leave_out(self, fails: Mask, reason: str) -> None:
        so_far = _both(self._usable, self.labelled)
        if UNMATCHED in self.loaded.frame:
            fails = fails & ~self.loaded.frame[UNMATCHED].to_numpy()
        if len(lines := self.loaded.frame[LINE].to_numpy()[fails if so_far is None else fails & so_far]):
            self.loaded.left_out.append(left_out(reason, lines))

    def settle(self) -> None:
        """The rows that lack only their truth stay for now, to be set apart at the end."""
        sizes = {role: self._sizes(role) for role in ("weight", "count") if self.plan.name_of(role)}
        for role, values in sizes.items():
            self.require(~np.isnan(values), f"the {role} is missing or not a number")
        used = _both(self._usable, self.labelled)
        if self.loaded.frame.is_empty() or (used is not None and not used.any()):
            causes = "; ".join(f"in {counted(entry.count)} {entry.reason}" for entry in self.loaded.left_out)
            raise InputError(f"No row can be used: {causes}." if causes else "There are no rows below the header.")
        if "count" in sizes and used is not None:
            cases = int(np.nansum(sizes["count"][~used]))
            self.loaded.notes.append(f"The rows left out stand for {counted(cases, 'case')}.")
        self.kept = self._usable
        self.labelled = None if self.labelled is None else self.among(self.labelled)
        for role, values in sizes.items():
            if not (values if used is None else values[used]).any():
                raise InputError(f"{quoted(self.plan.name_of(role))} is zero in every row, so there are no cases.")
            self.sizes[role] = self.among(values)

    def _sizes(self, role: str) -> Floats:
        cells = self.cells(self.plan.request(role))
        values: Floats = cells.cast(pl.Float64).to_numpy()
        faults = {"negative": values < 0, "infinite": np.isinf(values)}
        if role == "count":
            faults["not a whole number, as a count must be. It could serve as a weight"] = values > np.floor(values)
        for fault, rows in faults.items():
            if rows.any():
                first = rows.argmax()
                raise InputError(
                    f"On line {self.lines[first]:,}, {values[first]:g} in {quoted(cells.name)} is {fault}."
                )
        return values


def _both(one: Mask | None, other: Mask | None) -> Mask | None:
    return other if one is None else one if other is None else one & other


def take(predictions: Predictions, rows: Array) -> Predictions:
    """Only these rows, by index."""

    def part(values: Array | None) -> Array | None:
        return None if values is None else values[rows]

    def models(every: tuple[Model, ...]) -> tuple[Model, ...]:
        return tuple(with_arrays(model, lambda values, _: values[rows]) for model in every)

    split, clusters = predictions.split, predictions.clusters
    return replace(
        predictions,
        truth=predictions.truth[rows],
        models=models(predictions.models),
        lines=predictions.lines[rows],
        **{name: part(getattr(predictions, name)) for name in ("weights", "counts", "amounts", "times")},  # type: ignore[arg-type]
        groups={name: _occurring(group, rows) for name, group in predictions.groups.items()},
        split=split and replace(split, parts=_occurring(split.parts, rows)),
        clusters=clusters and replace(clusters, codes=clusters.codes[rows]),
        labels={name: Label(each.truth[rows], models(each.models)) for name, each in predictions.labels.items()},
        table=predictions.table.take(rows),
    )


def with_arrays(model: Model, change: Callable[[Array, float], Array]) -> Model:
    """`change` is given each of the model's arrays, and the value that marks a gap in it."""

    def changed(column: ScoreColumn) -> ScoreColumn:
        return replace(column, values=change(column.values, np.nan))

    return replace(
        model,
        score=model.score and changed(model.score),
        class_scores={place: changed(column) for place, column in model.class_scores.items()},
        confidence=model.confidence and changed(model.confidence),
        predicted=None if model.predicted is None else change(model.predicted, -1),
    )


def _occurring(categories: Categories, rows: Array) -> Categories:
    codes = categories.codes[rows]
    occurs = tally(codes, len(categories.names)) > 0
    names = tuple(compress(categories.names, occurs))
    bounds = {name: categories.bounds[name] for name in names if name in categories.bounds}
    return Categories(names, recode(codes, (np.cumsum(occurs) - 1).tolist()), bounds)
