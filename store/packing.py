"""Predictions as one table and one JSON description, and back. This is the stored format."""

from dataclasses import asdict
from typing import Any

import polars as pl

from cutline.metrics.arrays import Array
from cutline.predictions.model import Categories, ColumnRole, LeftOut, Model, Predictions, ScoreColumn
from cutline.predictions.schema import Choices
from cutline.predictions.table import Table

Description = dict[str, Any]


def pack(predictions: Predictions) -> tuple[pl.DataFrame, Description]:
    """The table's columns are numbered, so that no name in a user's file can clash with ours."""
    columns: list[pl.Series] = []

    def put(values: Array | pl.Series | None) -> str | None:
        if values is None:
            return None
        columns.append(pl.Series(str(len(columns)), values))
        return columns[-1].name

    def put_score(score: ScoreColumn | None) -> Description | None:
        return {**vars(score), "values": put(score.values)} if score else None

    def put_model(model: Model) -> Description:
        return {
            **vars(model),
            "score": put_score(model.score),
            "class_scores": {index: put_score(score) for index, score in model.class_scores.items()},
            "confidence": put_score(model.confidence),
            "predicted": put(model.predicted),
        }

    description = {
        **{name: value for name, value in vars(predictions).items() if name != "table"},
        **{field: put(getattr(predictions, field)) for field in _ARRAYS},
        "models": [put_model(model) for model in predictions.models],
        "choices": asdict(predictions.choices),
        "roles": [asdict(role) for role in predictions.roles],
        "groups": {name: {"names": g.names, "codes": put(g.codes)} for name, g in predictions.groups.items()},
        "details": {column.name: put(column) for column in predictions.table.frame(predictions.table.columns)},
        "left_out": [asdict(entry) for entry in predictions.left_out],
    }
    return pl.DataFrame(columns), description


def unpack(table: pl.DataFrame, description: Description) -> Predictions:
    def get(column: str | None) -> Any:
        # Dropping each column as it is copied out keeps the peak near one copy of the rows.
        return column and table.drop_in_place(column).to_numpy()

    def get_score(score: Description | None) -> Any:
        return score and ScoreColumn(**{**score, "values": get(score["values"])})

    def get_model(model: Description) -> Model:
        arrays = {
            "score": get_score(model["score"]),
            "class_scores": {int(index): get_score(score) for index, score in model["class_scores"].items()},
            "confidence": get_score(model["confidence"]),
            "predicted": get(model["predicted"]),
        }
        return Model(**{**_with_tuples(model), **arrays})

    parts = {
        **{field: get(description[field]) for field in _ARRAYS},
        "models": tuple(get_model(model) for model in description["models"]),
        "choices": Choices(**_with_tuples(description["choices"])),
        "roles": tuple(ColumnRole(**role) for role in description["roles"]),
        "groups": {name: Categories(tuple(g["names"]), get(g["codes"])) for name, g in description["groups"].items()},
        "table": Table.of(
            pl.DataFrame([table[column].alias(name) for name, column in description.pop("details").items()])
        ),
        "left_out": tuple(LeftOut(**_with_tuples(entry)) for entry in description["left_out"]),
    }
    return Predictions(**{**_with_tuples(description), **parts})


_ARRAYS = ("truth", "lines", "weights", "counts")


def _with_tuples(fields: Description) -> Description:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
