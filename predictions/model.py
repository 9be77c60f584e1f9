"""Validated predictions: what the reader produces, the store keeps and every view reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from metrics.arrays import Array, Floats


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file. None leaves it to recognition; "" or () says there is no such column."""

    sheet: str | None = None
    truth: str | None = None
    scores: tuple[str, ...] | None = None  # one a model, or the columns of one model's classes
    predicted: str | None = None
    is_confidence: bool | None = None  # the score is confidence in the predicted label
    positive: str | None = None
    weight: str | None = None
    count: str | None = None
    id: str | None = None
    model: str | None = None  # in a long file, the column that names the model
    groups: tuple[str, ...] | None = None
    keep: tuple[str, ...] = ()  # further columns to show beside each row


@dataclass(frozen=True)
class ColumnRole:
    column: str
    role: str  # in words: "truth", "score for late"
    guessed: bool
    why: str


@dataclass(frozen=True)
class LeftOut:
    reason: str  # completes "3 rows left out: ..."
    count: int
    first_lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Categories:
    names: tuple[str, ...]
    codes: Array  # for each row, an index into names


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    column: str
    values: Array  # float32 or float64; NaN only where this model did not score a row that another did
    element: int | None = None  # its place, where the file's cell holds a vector
    derivation: str = ""  # how the values came from the file's, if they are not the same: "after softmax"

    @property
    def label(self) -> str:
        place = "" if self.element is None else f"[{self.element}]"
        return f"{self.column}{place} {self.derivation}".strip()


@dataclass(frozen=True, eq=False)
class Model:
    """One model's output. At most one of score, class_scores and confidence is set; with none it has labels only."""

    name: str
    score: ScoreColumn | None = None  # names no class, so it is for whichever class is positive
    class_scores: Mapping[int, ScoreColumn] = field(default_factory=dict)  # by index into classes
    confidence: ScoreColumn | None = None  # in the predicted label
    predicted: Array | None = None  # indexes into classes; -1 where it is missing beside a usable score
    predicted_column: str | None = None


@dataclass(frozen=True, eq=False)
class Predictions:
    """All arrays have one entry for each row in use."""

    name: str
    classes: tuple[str, ...]  # two or more, in natural order
    truth: Array  # indexes into classes, of the smallest signed integer type that fits
    models: tuple[Model, ...]
    positive: int | None  # None only with more than two classes
    positive_reason: str
    lines: Array  # each row's line in the file
    choices: Choices  # complete: reading the same file with these gives this result
    roles: tuple[ColumnRole, ...] = ()
    weights: Floats | None = None
    counts: Floats | None = None
    groups: Mapping[str, Categories] = field(default_factory=dict)  # by column
    details: pl.DataFrame = field(default_factory=pl.DataFrame)  # the id and the kept columns
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on what was guessed or converted; they quote no id or kept column's value

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def dropped(self) -> int:
        return sum(entry.count for entry in self.left_out)
