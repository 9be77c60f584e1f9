"""Validated predictions: what the reader produces, the store keeps and every view reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from cutline.metrics.arrays import Array, Floats
from cutline.metrics.probabilities.recalibration import Calibrator

from .conventions import PERCENT_WORDS, PROBABILITY_WORDS
from .names import mentions
from .schema import Choices
from .table import NO_COLUMNS, Table


class Reason(StrEnum):
    """Why a column has its role, or a class is the positive one."""

    CHOSEN = "You chose it."
    NAME = "Its name says so."
    CLASS_IN_NAME = "Its name says which class it is for."
    ECHOED = "A prediction column is named after it."
    VALUES = "It is the only column whose values fit."
    IN_EVERY_FILE = "Every file has it."
    TALLY = "Its name says so, and no two rows are otherwise alike."
    PARTS = "Its values name the parts of a split."
    REPEATS = "It is an id that repeats."
    DATES = "It is the column of dates."
    MANY_CLASSES = "There are more than two classes."
    MANY_LABELS = "Each case can have several labels."
    NAMED_BY_SCORE = "The score column names it."
    CONVENTIONAL = "It is the conventional positive class."
    HIGHER_SCORES = "A guess: it is the class with the higher scores."
    RARER = "A guess: it is the rarer class."


POSITIVE_GUESSES = {
    Reason.HIGHER_SCORES: "it is the class with the higher scores",
    Reason.RARER: "it is the rarer class",
}


CLASS_LIST = "classes of the scores"  # the role of a column that names the places of a vector
ROW_LABEL = "label of each row"  # that of the model column, in a file with a row for each case and label


@dataclass(frozen=True)
class ColumnRole:
    column: str
    role: str  # in words: "truth", "score for late"
    guessed: bool
    why: Reason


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
class Clusters:
    """Rows that belong together, such as one patient's. A row with no id is a cluster by itself."""

    column: str
    codes: Array  # from 0 in the order of the ids, over the labelled and the unlabelled rows together
    is_bucketed: bool = False  # a warehouse sent 64 buckets of them, so their own number is not known

    @cached_property
    def count(self) -> int:
        """Among these rows."""
        return int(np.count_nonzero(np.bincount(self.codes)))


@dataclass(frozen=True, eq=False)
class ScoreColumn:
    column: str
    values: Array  # float32 or float64; NaN only where this model did not score a row that another did
    element: int | None = None  # its place, where the file's cell holds a vector
    derivation: str = ""  # how the values came from the file's, if they are not the same: "after softmax"
    is_logit: bool = False  # so it is no probability, even where every value lies between 0 and 1
    # How the file has it, for a rule that is to flag the same rows after pd.read_csv or pd.read_parquet.
    header: str = ""  # the column's name there, if that is not `column`
    is_text: bool = False  # pandas would hold text, as some cell is no plain number
    is_percent: bool = False  # 91% or 91 there is 0.91 here
    has_decimal_comma: bool = False
    placeholder: float | None = None  # such as 999, which stands for no score
    is_float16: bool = False
    is_softmax: bool = False  # the file has logits, one for each class
    is_indirect: bool = False  # no column, nor fixed place in a vector, holds it

    @property
    def is_named_as_percentage(self) -> bool:
        """Which it is, if its values go past 1 and no further than 100."""
        return "%" in self.column or mentions(self.column, PERCENT_WORDS | PROBABILITY_WORDS)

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
    predicted_header: str = ""  # its name in the file, if that is not `predicted_column`
    predicted_spellings: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # each class's cells, as text

    @property
    def is_scored(self) -> bool:
        return bool(self.score or self.class_scores or self.confidence)


@dataclass(frozen=True, eq=False)
class Label:
    """One of several labels that a case can have at once. Its classes are "not NAME" (0) and NAME (1)."""

    truth: Array
    models: tuple[Model, ...]


@dataclass(frozen=True, eq=False)
class Fit:
    """A recalibration that was fitted on more rows than these, so that it cannot be fitted again."""

    scale: tuple[str, str, bool, str]  # the model, the positive class, whether reversed, and the method
    calibrator: Calibrator
    out_of_fold: Array | None  # where it saw these rows, their chances from fits that did not


@dataclass(frozen=True, eq=False)
class Predictions:
    """All arrays have one entry for each row in use."""

    name: str
    classes: tuple[str, ...]  # two or more, in natural order
    truth: Array  # indexes into classes, of the smallest signed integer type that fits
    models: tuple[Model, ...]
    positive: int | None  # None only with more than two classes
    positive_reason: Reason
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
    unlabelled: "Predictions | None" = None  # the scored rows that have no truth; theirs is -1
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on what was guessed or converted; they quote no spare column's value
    clusters: Clusters | None = None  # None for independent rows
    truth_values: tuple[str, ...] = ()  # the truth's own classes, before any are counted together
    fits: tuple[Fit, ...] = ()  # only in a link that was cut to its filter

    @property
    def rows(self) -> int:
        return len(self.truth)

    @property
    def is_positive_a_guess(self) -> bool:
        return self.positive_reason in POSITIVE_GUESSES

    @property
    def dropped(self) -> int:
        return sum(entry.count for entry in self.left_out)
