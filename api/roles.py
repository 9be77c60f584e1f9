"""Roles given as values, and an estimator's scores, become columns beside the data's own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.predictions.schema import ROLES

from .estimators import Scorer
from .frames import as_frame, as_series, collected, free_name, is_frame, joined, refuse_unequal_indexes

_MOST_UNNAMED_FEATURES = 200
_SET_THE_THRESHOLD = ("threshold", "goal", "decision", "recalibrate", "reverse", "per_group")


def is_names(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list | tuple) and all(isinstance(each, str) for each in value))


def assembled(
    data: Any, scorer: Scorer | None, options: Mapping[str, Any]
) -> tuple[pl.DataFrame, dict[str, Any], tuple[str, ...]]:
    """One frame, the options with a column's name in place of any values, and notes."""
    data = collected(data)
    columns = {column.name: column for column in _own_columns(data, scorer)}
    named = dict(options)
    given: dict[str, Any] = {}

    def add(column: pl.Series) -> str:
        name = free_name(column.name, columns)
        columns[name] = column.alias(name)
        return name

    for role in ROLES.values():
        value = collected(options.get(role.option, ""))
        if isinstance(value, str) or (role.is_repeated and _are_column_names(value, columns)):
            continue
        several = dict(value.items()) if isinstance(value, Mapping) else _columns_of(value, role.option)
        if len(several) != 1 and not role.is_repeated:
            raise InputError(f"{role.option}= takes one column, and was given {len(several)}.")
        given |= {role.option if len(several) == 1 else f"{role.option} {name}": each for name, each in several.items()}
        names = [add(as_series(str(name), each)) for name, each in several.items()]
        named[role.option] = names if role.is_repeated else names[0]
    refuse_unequal_indexes({"the data": data, **given})
    notes: tuple[str, ...] = ()
    if scorer:
        scores = scorer.scores(data)
        outputs = {"score": list(map(add, scores)), "predicted": list(map(add, scorer.labels(data)))}
        named = _beside_an_estimator(named, scorer, outputs)
        if not any(named.get(name, False) is not False for name in _SET_THE_THRESHOLD):
            named["threshold"], notes = scorer.start(data, scores)
    if not columns:
        raise InputError("There is nothing to evaluate. Pass a frame or a path, or truth= and score=.")
    return joined(list(columns.values())), named, notes


def _own_columns(data: Any, scorer: Scorer | None) -> list[pl.Series]:
    if is_frame(data) or isinstance(data, Mapping):
        return as_frame(data).get_columns()
    if scorer is None and data is not None:
        raise InputError(f"Cannot evaluate a {type(data).__name__}. Pass a frame or a path, or truth= and score=.")
    if scorer and data is None:
        raise InputError("estimator= needs the features to score, as the first argument.")
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.shape[1] <= _MOST_UNNAMED_FEATURES:
        return [as_series(f"x{place}", column) for place, column in enumerate(data.T)]
    return []


def _are_column_names(value: Any, columns: Mapping[str, pl.Series]) -> bool:
    """A list of texts is values if it has one for each row, and names no column."""
    if not is_names(value):
        return False
    is_one_a_row = all(len(column) == len(value) for column in columns.values())
    return not is_one_a_row or all(name in columns for name in value)


def _columns_of(value: Any, role: str) -> dict[str, Any]:
    if is_frame(value):
        return {name: value[name] for name in value.columns}
    name = getattr(value, "name", None)
    return {name if isinstance(name, str) and name else role: value}


def _beside_an_estimator(options: dict[str, Any], scorer: Scorer, outputs: dict[str, list[str]]) -> dict[str, Any]:
    if "truth" not in options:
        raise InputError("estimator= needs the true labels, as truth=.")
    if clash := options.keys() & {"score", "predicted"}:
        raise InputError(f"estimator= gives the scores itself, so it cannot go with {min(clash)}=.")
    # The other columns are features, whatever they are called.
    settled: dict[str, Any] = {"model": "", "weight": "", "count": "", "confidence": False}
    settled |= {role: names or "" for role, names in outputs.items()}
    return settled | options | ({} if scorer.positive is None else {"positive": str(scorer.pos_label)})
