"""The texts by which a rule knows a label: those in the file, and those that pandas or an engine makes of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import polars as pl

from cutline.predictions.groups import MISSING_GROUP
from cutline.predictions.model import Categories
from cutline.predictions.table import Table

from ..cell_text import as_text

_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?\s*", re.ASCII)
# The default `na_values` of `pd.read_csv`.
READ_AS_MISSING = {
    *("#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"),
    *("<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"),
}


class Texts(NamedTuple):
    by_label: dict[str, list[str]]
    lost: list[str]  # cells that, once given a type, cannot be told from another label's

    @property
    def lost_as_missing(self) -> list[str]:
        return [cell for cell in self.lost if cell in READ_AS_MISSING]

    @property
    def lost_as_numbers(self) -> list[str]:
        return [cell for cell in self.lost if _NUMBER.fullmatch(cell)]


def missing_advice(lost: list[str]) -> str:
    return f'pandas takes {lost[0]} for an empty cell. Read the file with keep_default_na=False, na_values=[""].'


def number_advice(lost: list[str]) -> str:
    return f"As a number, {lost[0].strip()} is another label too. Read the file with that column's dtype as str."


@dataclass(frozen=True, eq=False)
class Spellings:
    column: str
    cells: Mapping[str, tuple[str, ...]]  # by label, as the file has them; "" is an empty cell
    dates: Mapping[str, str] = field(default_factory=dict)  # by cell, in ISO's form

    @classmethod
    def of(cls, table: Table, column: str, groups: Categories) -> Self:
        """A link may hold the groups without their column. They are then spelled as they are named."""
        if column not in table.columns:
            return cls(column, {}).including(groups.names)
        distinct = pl.DataFrame({"code": groups.codes, "cell": table.as_written[column], "typed": table[column]})
        distinct = distinct.unique(["code", "cell"])
        written = as_text(distinct["cell"]).fill_null("").to_list()
        cells: dict[str, tuple[str, ...]] = {}
        for code, cell in sorted(zip(distinct["code"].to_list(), written, strict=True)):
            cells[groups.names[code]] = (*cells.get(groups.names[code], ()), cell)
        if "" not in (missing := cells.get(MISSING_GROUP, ("",))):  # as where the file has only #N/A
            cells[MISSING_GROUP] = ("", *missing)
        typed = as_text(distinct["typed"]).to_list() if distinct["typed"].dtype.is_temporal() else []
        return cls(column, cells, {cell: date for cell, date in zip(written, typed, strict=False) if date})

    def including(self, labels: Iterable[str]) -> Self:
        """A saved decision may have groups that this file lacks."""
        named = {label: ("" if label == MISSING_GROUP else label,) for label in labels}
        return type(self)(self.column, named | dict(self.cells), self.dates)

    @property
    def every_cell(self) -> list[str]:
        return [cell for cells in self.cells.values() for cell in cells]

    def texts(self, tidy: Callable[[str], str], retyped: Callable[[str], Iterable[str]]) -> Texts:
        """What a rule sees after `tidy`, whether its reader left the cells as text or gave them a type.

        A text that is one label as written is never another's, and one that two labels may become is neither's.
        """
        own = {label: dict.fromkeys(map(tidy, cells)) for label, cells in self.cells.items()}
        made = {cell: list(map(tidy, (*retyped(cell), *self._typed(cell)))) for cell in self.every_cell}
        claimants = defaultdict(set)
        for label, cells in self.cells.items():
            for text in (*own[label], *(text for cell in cells for text in made[cell])):
                claimants[text].add(label)
        lost = []
        for label, cells in self.cells.items():
            for cell in cells:
                own[label] |= dict.fromkeys(text for text in made[cell] if claimants[text] == {label})
                if not own[label].keys() >= set(made[cell]):
                    lost.append(cell)
        return Texts({label: list(texts) for label, texts in own.items()}, lost)

    def in_pandas(self, tidy: Callable[[str], str]) -> Texts:
        return self.texts(tidy, lambda cell: [""] if cell in READ_AS_MISSING else [])

    def _typed(self, cell: str) -> list[str]:
        if date := self.dates.get(cell):
            return [date, date.removesuffix(" 00:00:00")]
        if not _NUMBER.fullmatch(cell):
            return []
        if cell.strip().lstrip("+-").isdecimal():
            return [str(int(cell)), f"{int(cell)}.0"]  # a column of whole numbers with a gap is one of floats
        return [repr(float(cell)), repr(float(cell)).removesuffix(".0")]
