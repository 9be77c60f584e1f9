"""What a topic has to say, in a form that every medium can show.

A topic's `blocks(report)` reads the JSON report and nothing else, so no medium can disagree with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

Summary = dict[str, Any]
Kind = Literal["text", "cases", "share", "score", "money", "threshold", "interval"]


@dataclass(frozen=True)
class Verdict:
    """What was found. With a headline, the chapter gets a slide of that title."""

    sentences: Sequence[str]
    headline: str = ""


@dataclass(frozen=True)
class Note:
    """Smaller print. A deck keeps it in the speaker's notes."""

    sentences: Sequence[str]


@dataclass(frozen=True)
class Figure:
    """A chart of the dashboard, by the name that `Result.figure` takes, and the path of the page that draws it."""

    name: str
    page: str = ""


@dataclass(frozen=True)
class Column:
    """Numbers stay numbers, unrounded. None is undefined, and an interval is its two ends."""

    key: str
    heading: str  # empty for a column that only programs get
    kind: Kind
    values: Sequence[Any]
    kinds: Sequence[Kind] = ()  # of each number, where the rows are different metrics
    texts: Sequence[str] = ()  # what people read, where that is not each value written out by itself

    def kind_at(self, row: int) -> Kind:
        if self.kinds:
            return self.kinds[row]
        return "score" if self.kind == "interval" else self.kind


@dataclass(frozen=True)
class Table:
    """pandas and the workbook have every column. People read those that are `shown`, in that order."""

    name: str  # as `Result.table` takes it
    title: str
    columns: Sequence[Column]
    index: Column | None = None  # what each row is of
    shown: Sequence[str] | None = None  # keys of columns; None for all
    order: Sequence[int] | None = None  # in which people read the rows, if not as they are
    key_rows: Sequence[int] = ()  # the first to be kept where there is room for only some
    across: str | None = None  # what the columns are, in a matrix
    is_detail: bool = False  # left out of the text report, the slides and the record

    @property
    def height(self) -> int:
        return len((self.index or self.columns[0]).values)

    @property
    def rows(self) -> Sequence[int]:
        return range(self.height) if self.order is None else self.order

    @property
    def brief(self) -> list[Column]:
        """The index, and the columns that are shown."""
        by_key = {column.key: column for column in self.columns}
        shown = self.columns if self.shown is None else [by_key[key] for key in self.shown if key in by_key]
        return [*filter(None, [self.index]), *shown]


Block = Verdict | Note | Figure | Table


@dataclass(frozen=True)
class Chapter:
    key: str
    title: str
    blocks: Sequence[Block]

    @property
    def headline(self) -> str:
        """Empty where nothing was found that is worth a slide."""
        return next((block.headline for block in self.blocks if isinstance(block, Verdict)), "")
