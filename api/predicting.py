"""The policy, applied to rows that have no truth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from cutline.analysis.analysis import Analysis
from cutline.analysis.labels import label_views
from cutline.analysis.new_rows import MISSING, REVIEW, actions_on, classes_on
from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.predictions.engines import is_engine_frame
from cutline.predictions.labels import key
from cutline.predictions.read import score_like
from cutline.predictions.schema import Choices

from .estimators import Scorer
from .frames import as_frame, as_series, collected, is_frame, is_pandas


def predicted(analysis: Analysis, given: Choices, scorer: Scorer | None, data: Any) -> "pd.Series[Any] | pd.DataFrame":
    if is_engine_frame(data):
        raise InputError("predict needs rows in memory. To apply the policy in the engine, use its SQL rule.")
    whole, index = analysis.dataset.predictions, data.index if is_pandas(data) else None
    frame = _scored(given, scorer, data) if scorer else _frame(analysis, data)
    new = score_like(frame, whole if whole.labels else replace(whole, models=(analysis.model,)))
    if analysis.positive is None and whole.labels:
        views = label_views(analysis).items()
        return pd.DataFrame({name: _named(actions_on(view, new), [False, True], index) for name, view in views})
    names = analysis.predictions.classes if analysis.positive is None else analysis.two_class.names
    codes = classes_on(analysis, new) if analysis.positive is None else actions_on(analysis, new)
    return _named(codes, _as_given(names, analysis, scorer), index).rename("predicted")


def _scored(given: Choices, scorer: Scorer, data: Any) -> pl.DataFrame:
    """The estimator's outputs, under the names that they had, beside the features, which may hold the groups."""
    names, data = (*(given.scores or ()), *(given.predicted or ())), collected(data)
    outputs = dict(zip(names, scorer.scores(data) + scorer.labels(data), strict=True))
    return pl.DataFrame((as_frame(data).to_dict() if is_frame(data) else {}) | outputs)


def _frame(analysis: Analysis, data: Any) -> pl.DataFrame:
    if is_frame(data):
        return as_frame(data)
    model = analysis.model
    scores = filter(None, (model.score, *model.class_scores.values()))
    names = {score.column for score in scores} or {str(model.predicted_column)}
    if len(names) > 1 or model.confidence or analysis.predictions.labels:
        raise InputError("This policy needs several columns, so pass a frame that has them.")
    return as_series(names.pop(), data).to_frame()


def _as_given(names: Sequence[str], analysis: Analysis, scorer: Scorer | None) -> list[Any]:
    """Classes that were numbers or booleans come back as such, so that they compare equal to the truth."""
    if analysis.predictions.labels:
        return [False, True]
    if scorer:
        own = {key(str(name)): name for name in np.asarray(scorer.estimator.classes_).tolist()}
        return [own.get(key(name), name) for name in names]
    if set(names) <= {"false", "true"}:
        return [name == "true" for name in names]
    truth, table = analysis.predictions.choices.truth, analysis.predictions.table
    is_numeric = truth in table.columns and table[str(truth)].dtype.is_numeric()
    return [int(name) if is_numeric and name.removeprefix("-").isdecimal() else name for name in names]


def _named(codes: Array, classes: list[Any], index: Any) -> "pd.Series[Any]":
    if codes.min(initial=0) >= 0:
        return pd.Series(pd.Index(classes).take(codes), index)
    others = {REVIEW: "review", MISSING: None}  # the codes are negative, and so count from the end
    names = np.array([*classes, others[-2], others[-1]], dtype=object)
    return pd.Series(names[codes], index, dtype=object)
