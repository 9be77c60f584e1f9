"""Which column plays which role: settled from names and first rows, before the files are read in full."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np
import polars as pl

from . import conventions as known
from .convert.classes import is_no_class, stand_ins
from .formats.requests import ReadAs, Request
from .groups import MANY_VALUES
from .join.columns import Column
from .join.files import Files
from .labels import key
from .model import Reason
from .names import mentions
from .schema import Choices


class Shape(Enum):
    ONE = auto()  # a score that names no class
    NAMED = auto()  # a class for each column
    NUMBERED = auto()  # p0, p1 for classes with other names
    VECTOR = auto()
    LABELS = auto()  # no score
    FLAGS = auto()  # for many labels, a column of yes and no for each


class Layout(Enum):
    """Of the truth."""

    CLASS = auto()  # one label for each case
    COLUMNS = auto()  # a column of yes and no for each label
    CELLS = auto()  # a set of labels, or a vector of indicators


_READ_AS = {"weight": ReadAs.NUMBER, "count": ReadAs.COUNT, "model": ReadAs.LABEL, "split": ReadAs.LABEL}
_READ_AS |= dict.fromkeys(["amount", "time", "id", "cluster"], ReadAs.AS_IS)


@dataclass(frozen=True)
class Output:
    """The columns of one model."""

    name: str
    shape: Shape
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # for NAMED
    class_list: str | None = None  # for VECTOR, the column that names its places
    predicted: str | None = None
    logits: tuple[str, ...] = ()  # those of its columns that are no probabilities, whatever their range

    @classmethod
    def of(cls, column: Column) -> "Output":
        return cls(column.name, Shape.VECTOR if column.is_vector else Shape.ONE, (column.name,))

    @property
    def is_lone(self) -> bool:
        """Whether it is one number for each case."""
        return len(self.columns) == 1 and self.shape != Shape.VECTOR

    @property
    def score_requests(self) -> list[Request]:
        if self.shape == Shape.FLAGS:
            return []
        form = ReadAs.VECTOR if self.shape == Shape.VECTOR else ReadAs.NUMBER
        requests = [Request(name, form) for name in self.columns]
        return [*requests, Request(self.class_list, ReadAs.LABEL_LIST)] if self.class_list else requests


@dataclass(eq=False)
class Plan:
    files: Files
    choices: Choices  # the user's, with the columns spelled as the files have them
    sample: Mapping[str, Column]  # the columns' first cells, or for a while cells from all through the data
    roles: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by field of Choices, once it is settled
    reasons: dict[tuple[str, str], Reason] = field(default_factory=dict)  # by field and column
    outputs: list[Output] = field(default_factory=list)

    def __getitem__(self, role: str) -> list[Column]:
        return [self.sample[name] for name in self.roles.get(role, ())]

    def name_of(self, role: str) -> str:
        """The column of a role that has one at most, or ""."""
        return next(iter(self.roles.get(role, ())), "")

    def copy(self, sample: Mapping[str, Column] | None = None) -> "Plan":
        return Plan(self.files, self.choices, sample or self.sample, dict(self.roles), dict(self.reasons))

    def assign(self, role: str, columns: Sequence[Column], reason: Reason) -> None:
        """Unless the role is settled, or there is nothing to give it to."""
        if columns and role not in self.roles:
            self.roles[role] = tuple(column.name for column in columns)
            self.reasons |= {(role, name): reason for name in self.roles[role]}

    def on_offer(self, likeliest: Iterable[str]) -> list[str]:
        """For a question: every column, after these."""
        return list(dict.fromkeys([*likeliest, *self.sample]))

    def reassign(self, roles: dict[str, str]) -> None:
        """By what all the rows show. "" takes a role away."""
        for role, name in roles.items():
            self.roles[role] = (name,) if name else ()
            self.reasons[role, name] = Reason.VALUES
        if not self.is_chosen("groups"):
            self.roles["groups"] = tuple(name for name in self.roles.get("groups", ()) if name not in roles.values())

    def is_chosen(self, role: str) -> bool:
        return getattr(self.choices, role) is not None

    @property
    def truth(self) -> Column:
        return self["truth"][0]

    @cached_property
    def is_from_the_warehouse(self) -> bool:
        """Such a file's columns have the names that `cutline sql` gives them."""
        return any(name.casefold() == known.COUNT_NAME for name in self.files.columns) and self.choices.count != ""

    @cached_property
    def layout(self) -> Layout:
        """Once the truth is settled. The predicted sets can show what too few true ones leave in doubt."""
        if len(self.roles["truth"]) > 1:
            return Layout.COLUMNS
        truth = self.truth
        named = [each for each in self.free("predicted") if mentions(each.name, known.PREDICTED_WORDS)]
        in_sets = [each for each in named if each.text.str.contains("[,;|]").sum() > len(each.cells) / 10]
        in_sets = [each for each in in_sets if _lists_labels(each, truth)]
        both = [replace(truth, cells=pl.concat([truth.text, each.text])) for each in in_sets if not each.is_list]
        is_many = truth.holds_indicators or any(each.holds_sets for each in (truth, *both))
        return Layout.CELLS if is_many else Layout.CLASS

    @cached_property
    def labels(self) -> frozenset[str]:
        """The classes, as far as the sample shows them."""
        labels = self.truth.labels - stand_ins(self.truth.labels, has_one_score=False)
        odd = set(filter(is_no_class, labels))
        is_scored = any(each.endswith(label) for label in odd for each in map(key, self.sample))
        return labels - odd if len(labels - odd) == 2 and not is_scored else labels

    def free(self, *shared: str) -> list[Column]:
        """The columns with no role, or with only one of these."""
        taken = {
            name for role, names in self.roles.items() if role not in (*shared, "keep", "cluster") for name in names
        }
        taken |= {output.class_list for output in self.outputs if output.class_list} | self.files.aside
        return [column for name, column in self.sample.items() if name not in taken]

    def request(self, role: str) -> Request:
        column = self[role][0]
        has_few_dates = (
            role == "time" and column.cells.dtype == pl.String and MANY_VALUES < column.text.n_unique() < 900
        )
        return Request(column.name, ReadAs.LABEL if has_few_dates else _READ_AS[role])

    def label_request(self, name: str) -> Request:
        is_list = self.layout != Layout.CLASS and self.files.columns[name].is_list
        return Request(name, ReadAs.AS_IS if is_list else ReadAs.LABEL)

    def group_request(self, column: Column) -> Request:
        if column.is_fractional and len(np.unique(column.values)) > MANY_VALUES:
            return Request(column.name, ReadAs.NUMBER)
        return Request(column.name, ReadAs.AS_IS if column.text.n_unique() > 10 * MANY_VALUES else ReadAs.LABEL)

    @property
    def requests(self) -> list[Request]:
        """The truth's comes first."""
        every = [self.label_request(name) for name in self.roles["truth"]]
        every += [wanted for output in self.outputs for wanted in output.score_requests]
        every += [self.label_request(name) for name in self.roles.get("predicted", ())]
        every += [self.request(role) for role in _READ_AS if self.name_of(role)]
        every += map(self.group_request, self["groups"])
        return list(dict.fromkeys(every))


def _lists_labels(predicted: Column, truth: Column) -> bool:
    """The comma of `Yes, it is` parts no labels."""
    labels = set(map(key, truth.set_labels))
    return any(len(labels.intersection(map(key, items))) > 1 for items in predicted.sets)
