"""Rows that have no truth, converted just as earlier predictions were, so that a policy can be applied to them."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import quoted
from ..formats.requests import ReadAs, Request
from ..join.files import Files
from ..labels import key, match, recode, spellings
from ..model import CLASS_LIST, ROW_LABEL, Label, Model, Predictions, ScoreColumn
from ..names import find_column
from .confidence import from_percent
from .scores import from_vectors, softmax_of


def converted_like(files: Files, like: Predictions) -> Predictions:
    """Every row is kept, with NaN or -1 where a model has no usable output."""
    if any(role.role == ROW_LABEL for role in like.roles):
        raise InputError("The labels' scores were read from a row for each case and label, so they have no columns.")
    class_list = next((role.column for role in like.roles if role.role == CLASS_LIST), None)

    def read(name: str, form: ReadAs) -> pl.Series:
        wanted = Request(find_column(name, list(files.columns), "scores"), form)
        return files.load([wanted]).frame[wanted.alias].alias(name)

    @cache
    def vectors(name: str, is_indirect: bool) -> Array:
        names = read(class_list, ReadAs.LABEL_LIST) if class_list and is_indirect else None
        return from_vectors(read(name, ReadAs.VECTOR), names)[0]

    def score(column: ScoreColumn) -> ScoreColumn:
        if not column.column:  # a class that is never predicted
            return replace(column, values=np.zeros(len(truth)))
        if column.element is None:
            values = read(column.column, ReadAs.NUMBER).to_numpy()
        elif column.element < len(matrix := vectors(column.column, column.is_indirect)):
            values = matrix[column.element]
        else:
            raise InputError(f"The lists in {quoted(column.column)} are shorter than they were.")
        values = np.where(np.isfinite(values) & (values != column.placeholder), values, np.nan)
        is_bare = not column.is_text or (values > 1).any()  # 91% was made 0.91 as it was read
        return replace(column, values=from_percent(values) if column.is_percent and is_bare else values)

    def predicted(model: Model) -> Array | None:
        # Among many classes, the model's own answer need not be its highest score.
        has_answer = len(like.classes) > 2 and model.predicted_column in files.columns
        if (model.score or model.class_scores) and not has_answer:
            return None
        if like.labels or not model.predicted_column:
            raise InputError(f"{quoted(model.name)} gives no scores, so there is no threshold to apply.")
        places = {key(name): place for place, name in enumerate(like.classes)}
        places |= {key(text): place for place, texts in model.predicted_spellings.items() for text in texts}
        spelled = spellings(read(model.predicted_column, ReadAs.LABEL))
        return recode(spelled.codes, [places.get(match(text, places) or "", -1) for text in spelled.texts])

    def converted(model: Model) -> Model:
        by_class = list(map(score, model.class_scores.values()))
        by_class = softmax_of(by_class) if by_class and by_class[0].is_softmax else by_class
        labels, confidence = predicted(model), model.confidence and score(model.confidence)
        if confidence and labels is not None:
            confidence = replace(confidence, values=np.where(labels < 0, np.nan, confidence.values))
        return replace(
            model,
            score=model.score and score(model.score),
            class_scores=dict(zip(model.class_scores, by_class, strict=True)),
            confidence=confidence,
            predicted=labels,
        )

    truth = np.full(files.tables[0].height or 0, -1, like.truth.dtype)
    return Predictions(
        files.names[0],
        like.classes,
        truth,
        tuple(map(converted, like.models)),
        like.positive,
        like.positive_reason,
        np.arange(1, len(truth) + 1, dtype=np.uint32),
        like.choices,
        like.roles,
        labels={name: Label(truth, tuple(map(converted, label.models))) for name, label in like.labels.items()},
    )
