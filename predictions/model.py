"""Validated predictions: what the reader produces, the store keeps and every view reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cutline.metrics.arrays import Array, Floats

from .schema import Choices
from .table import NO_COLUMNS, Table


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
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # for bands of numbers, both ends included


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows are for training, validation and test. A part's name is its value as the file has it."""

    column: str
    parts: Categories
    training: tuple[str, ...] = ()
    validation: str | None = None
    test: str | None = None


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    column: str
    values: Array  # float32 or float64; NaN only where this model did not score a row that another did
    element: int | None = None  # its place, where the file's cell holds a vector
    derivation: str = ""  # how the values came from the file's, if they are not the same: "after softmax"
    is_logit: bool = False  # so it is no probability, even where every value lies between 0 and 1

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
class Label:
    """One of several labels that a case can have at once. Its classes are "not NAME" (0) and NAME (1)."""

    truth: Array
    models: tuple[Model, ...]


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
    amounts: Floats | None = None  # what each case is worth: finite, and zero or more
    times: Array | None = None  # datetime64[D]; NaT where there is no date
    split: Split | None = None
    labels: Mapping[str, Label] = field(default_factory=dict)  # if any, classes, truth and models are the first one's
    table: Table = NO_COLUMNS
    unlabelled: "Predictions | None" = None  # with a time column, the scored rows that have no truth yet; theirs is -1
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on what was guessed or converted; they quote no spare column's value

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def dropped(self) -> int:
        return sum(entry.count for entry in self.left_out)
