"""The policy as inequalities on the file's own column, however its score was turned round or recalibrated."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from cutline.metrics.arrays import Array, Mask
from cutline.metrics.bounds import is_short, reproducing_bound
from cutline.metrics.ranked import is_flagged
from cutline.metrics.reversal import mirrored
from cutline.predictions.model import Model, ScoreColumn

from ..analysis import Analysis
from ..grouping import group_conditions, policy_of
from ..two_class import TwoClass

Sign = Literal[">=", "<="]
Group = tuple[str, ...]  # its cell in each group column, in lower case; "" where that is missing


@dataclass(frozen=True)
class Inequality:
    sign: Sign
    bound: float
    by_group: Mapping[Group, float]
    predicted: tuple[str, ...] = ()  # with confidence, it holds for rows whose label is spelled so, in lower case


@dataclass(frozen=True, eq=False)
class Criteria:
    """A row is flagged if any inequality in `flag` holds, and otherwise reviewed if any in `review` does."""

    source: ScoreColumn
    model: Model
    group_columns: tuple[str, ...]
    flag: list[Inequality]
    review: list[Inequality]

    def as_filed(self, bound: float) -> float:
        """In the file's own unit."""
        return float(Decimal(repr(bound)).scaleb(2)) if self.source.is_percent else bound


def criteria_of(analysis: Analysis) -> Criteria:
    plain, policy = analysis.on_every_row, policy_of(analysis)
    assert plain.score is not None
    conditions = group_conditions(analysis) if policy.by_group else {}
    by_group = {
        tuple(condition.value.lower() for condition in conditions[name]): threshold
        for name, threshold in policy.by_group.items()
        if name in conditions
    }
    has_band = policy.review_from is not None and policy.review_from < policy.threshold
    review = _inequalities(analysis, float(policy.review_from or 0), {}) if has_band else []
    flag = _inequalities(analysis, policy.threshold, by_group)
    return Criteria(plain.score.source, plain.model, policy.group_columns, flag, review)


def _inequalities(analysis: Analysis, threshold: float, by_group: Mapping[Group, float]) -> list[Inequality]:
    found = []
    for sign, predicted in _sides(analysis.on_every_row):
        bounds = {group: _bound(analysis, own, sign, predicted) for group, own in by_group.items()}
        spelled = () if predicted is None else _spellings(analysis.on_every_row, predicted)
        found.append(Inequality(sign, _bound(analysis, threshold, sign, predicted), bounds, spelled))
    return found


def _sides(plain: TwoClass) -> list[tuple[Sign, int | None]]:
    """High confidence in the positive label is a high score, and so is low confidence in the other."""
    assert plain.score is not None
    if plain.score.form == "confidence":
        return [(">=", plain.positive), ("<=", 1 - plain.positive)]
    return [(">=" if plain.score.form == "as is" else "<=", None)]


def _spellings(plain: TwoClass, predicted: int) -> tuple[str, ...]:
    cells = plain.model.predicted_spellings.get(predicted) or (plain.predictions.classes[predicted],)
    return tuple(dict.fromkeys(cell.strip().lower().removesuffix(".0") for cell in cells))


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
