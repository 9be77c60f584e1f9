"""The policy as inequalities on the file's own column, however its score was turned round or recalibrated."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from cutline.metrics.arrays import Array, Mask
from cutline.metrics.curves.bounds import is_short, reproducing_bound
from cutline.metrics.curves.ranked import is_flagged
from cutline.metrics.curves.reversal import mirrored
from cutline.predictions.model import Categories, Model, ScoreColumn

from ..analysis import Analysis
from ..grouping import CROSS
from ..memo import kept
from ..policy import Policy
from ..two_class import TwoClass
from .spellings import Spellings

Sign = Literal[">=", "<="]
Group = tuple[str, ...]  # its label in each group column


@dataclass(frozen=True)
class Inequality:
    sign: Sign
    bound: float
    by_group: Mapping[Group, float]
    predicted: str | None = None  # with confidence, it holds for rows that have this label


@dataclass(frozen=True, eq=False)
class Criteria:
    """A row is flagged if any inequality in `flag` holds, and otherwise reviewed if any in `review` does."""

    source: ScoreColumn
    model: Model
    groups: list[Spellings]  # of each column by which groups have their own bounds
    predicted: Spellings | None  # with confidence
    flag: list[Inequality]
    review: list[Inequality]

    def as_filed(self, bound: float) -> float:
        """In the file's own unit."""
        return float(Decimal(repr(bound)).scaleb(2)) if self.source.is_percent else bound


def criteria_of(analysis: Analysis) -> Criteria:
    plain, policy = analysis.on_every_row, analysis.policy
    assert plain.score is not None
    flag = _inequalities(analysis, policy)
    review = _inequalities(analysis, policy.reviews_as_flags) if policy.has_band else []
    return Criteria(
        plain.score.source, plain.model, group_spellings(analysis), _predicted_spellings(plain), flag, review
    )


def labels_of(analysis: Analysis, name: str) -> Group:
    """A saved decision may have groups that this file lacks."""
    grouping = analysis.grouping
    first, _, second = name.partition(CROSS)
    return grouping.labels.get(name) or ((name,) if len(grouping.columns) == 1 else (first, second))


def group_spellings(analysis: Analysis) -> list[Spellings]:
    """For each column by which the policy's groups have their own cuts."""
    groups = [labels_of(analysis, name) for name in analysis.policy.by_group]
    return [
        _spellings(analysis.on_every_row, column, analysis.grouping.columns[column]).including(labels)
        for column, labels in zip(analysis.policy.group_columns, zip(*groups, strict=True), strict=True)
    ]


@kept
def _spellings(plain: TwoClass, column: str, groups: Categories) -> Spellings:
    return Spellings.of(plain.predictions.table, column, groups)


def _predicted_spellings(plain: TwoClass) -> Spellings | None:
    if not plain.score or plain.score.form != "confidence":
        return None
    model, classes = plain.model, plain.predictions.classes
    cells = {name: model.predicted_spellings.get(place) or (name,) for place, name in enumerate(classes)}
    return Spellings(model.predicted_header or str(model.predicted_column), cells)


def _inequalities(analysis: Analysis, policy: Policy) -> list[Inequality]:
    threshold, found = policy.cut.flag_from, []
    by_group = {labels_of(analysis, name): cut.flag_from for name, cut in policy.group_cuts}
    for sign, predicted in _sides(analysis.on_every_row):
        bounds = {group: _bound(analysis, own, sign, predicted) for group, own in by_group.items()}
        label = None if predicted is None else analysis.predictions.classes[predicted]
        found.append(Inequality(sign, _bound(analysis, threshold, sign, predicted), bounds, label))
    return found


def _sides(plain: TwoClass) -> list[tuple[Sign, int | None]]:
    """High confidence in the positive label is a high score, and so is low confidence in the other."""
    assert plain.score is not None
    if plain.score.form == "confidence":
        return [(">=", plain.positive), ("<=", 1 - plain.positive)]
    return [(">=" if plain.score.form == "as is" else "<=", None)]


def _bound(analysis: Analysis, threshold: float, sign: Sign, predicted: int | None) -> float:
    plain, in_view = analysis.on_every_row, analysis.two_class.score
    assert plain.score is not None
    assert in_view is not None
    source, calibrator = plain.score.source, in_view.calibrator
    if plain.score.form == "as is" and is_short(threshold) and not (calibrator or source.is_float16):
        return threshold
    flagged: Mask = is_flagged(calibrator.apply(plain.all_values) if calibrator else plain.all_values, threshold)
    wanted = calibrator.lowest_score(threshold) if calibrator else threshold
    values: Array = source.values.astype(np.float16) if source.is_float16 else source.values
    if predicted is not None:
        rows = plain.model.predicted == predicted
        values, flagged = values[rows], flagged[rows]
    if sign == ">=":
        return _exactly(reproducing_bound(values, flagged, wanted), values)
    if plain.score.form != "negated" and np.isfinite(wanted):
        wanted = -mirrored(wanted, is_probability=True)
    return 0.0 - _exactly(reproducing_bound(-values, flagged, wanted), values)


def _exactly(bound: float, values: Array) -> float:
    """pandas compares 16-bit floats as such, and SQL widens them: only a 16-bit bound means the same to both."""
    return float(np.float16(bound)) if values.dtype == np.float16 else bound
