"""The rows that the settings ask to see: one cell, the review band or a change, searched and in order."""

import re
from functools import cached_property

import numpy as np
import polars as pl

from cutline.analysis.analysis import Analysis
from cutline.analysis.cell_text import as_text
from cutline.analysis.two_class import EVERY_ROW, Rows
from cutline.metrics.arrays import Array, Mask
from cutline.metrics.classes import worst_confusions
from cutline.metrics.counts import CELLS
from cutline.metrics.curves.sweeps import case_weights

from .calls import Calls
from .changes import change_in

ALL, MISTAKES, REVIEW = "all", "mistakes", "review"  # beside the cells, the other values of Settings.cell
_MOST_COLUMNS = 120  # of the file's own on screen, unless more are asked for
_MOST_CELLS = 10**8  # which a long file reaches with fewer columns
_SAMPLE_ROWS = 20_000


class Listing:
    def __init__(self, analysis: Analysis, further: tuple[str, ...] = ()) -> None:
        """`further` are columns to show although the table is full."""
        self.settings, self.calls = analysis.settings, Calls(analysis)
        self.change = change_in(self.calls)
        own = [heading for heading in self.calls.own if heading != self.calls.id_heading]
        room = min(_MOST_COLUMNS, max(10, _MOST_CELLS // analysis.predictions.rows))
        self.beyond = own[room:]  # the columns that there is no room for
        hidden = set(self.beyond) - set(further)
        hidden |= {"predicted", "outcome", "action"} if self.change else set()
        hidden |= {"score"} if self.calls.is_two_class and analysis.sign < 0 else set()  # the file's own is beside it
        self._headings = [heading for heading in self.calls.headings if heading not in hidden]

    @cached_property
    def cell(self) -> tuple[int, int] | None:
        """The matrix's row and column, unless something else is listed. It starts on a mistake."""
        chosen, calls = self.settings.cell, self.calls
        if self.change or chosen in (ALL, MISTAKES) or self.is_review:
            return None
        if calls.is_two_class:
            cells = {str(cell): divmod(place, 2) for place, cell in enumerate(CELLS)}
            filled = (cells[mistake] for mistake in ("fp", "fn") if calls.in_cell(*cells[mistake]).any())
            return cells.get(chosen) or next(filled, None)
        named = re.fullmatch(r"([0-9]{1,5}),([0-9]{1,5})", chosen)
        if named and max(int(named[1]), int(named[2])) < len(calls.names):
            return int(named[1]), int(named[2])
        return next(iter(worst_confusions(calls.analysis.many_class.matrix, 1)), (0, 0))

    @property
    def is_review(self) -> bool:
        return not self.change and self.settings.cell == REVIEW and self.calls.reviewed is not None

    @cached_property
    def before_search(self) -> Mask:
        if self.change:
            return self.change.differs
        if self.cell:
            return self.calls.in_cell(*self.cell)
        if self.settings.cell == MISTAKES:
            return np.asarray(self.calls.truth != self.calls.predicted)
        reviewed = self.calls.reviewed
        return reviewed if self.is_review and reviewed is not None else np.ones(len(self.calls.truth), dtype=bool)

    @cached_property
    def chosen(self) -> Mask:
        """For each row in view."""
        wanted = self.settings.search.strip()
        if not wanted:
            return self.before_search
        headings = [heading for heading in self._headings if heading != "line"]
        own = [self.calls.own[heading] for heading in headings if self._is_in_the_file(heading)]
        found = np.zeros(self.calls.predictions.rows, dtype=bool)
        for cells in self.calls.predictions.table.as_written.frame(own):
            found |= _contains(cells, wanted)
        found = found[self.calls.rows]
        for heading in headings:
            # A few rows tell the type, and with it whether all of them need to be worked out.
            if not self._is_in_the_file(heading) and _may_contain(self.table(np.arange(0), [heading])[heading], wanted):
                found |= _contains(self.table(EVERY_ROW, [heading])[heading], wanted)
        return found & self.before_search

    def _is_in_the_file(self, heading: str) -> bool:
        return self.calls.own.get(heading) in self.calls.predictions.table.columns

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.chosen))

    def cases(self, chosen: Mask) -> float:
        """More than the rows, where a row stands for several."""
        counts = self.calls.predictions.counts
        return float(np.count_nonzero(chosen) if counts is None else counts[self.calls.rows][chosen].sum())

    @property
    def weight(self) -> float | None:
        """What the listed rows count for in the matrix, where they have weights."""
        predictions = self.calls.predictions
        weights = case_weights(predictions.weights, predictions.counts)
        if predictions.weights is None or weights is None:
            return None
        return float(weights[self.calls.rows][self.chosen].sum())

    @cached_property
    def _sides(self) -> dict[str, Array]:
        """A change's two columns."""
        if not self.change:
            return {}
        first, second = (f"with {side}" for side in self.change.sides)
        return dict(zip((first, second + " (second)" * (first == second)), self.change.actions, strict=True))

    def table(self, places: Rows, headings: list[str] | None = None, *, as_written: bool = False) -> pl.DataFrame:
        """Without headings, every column, as for a download."""
        if headings is None:
            headings = self._with_sides(self.calls.headings)
        columns = self.calls.table(places, [name for name in headings if name not in self._sides], as_written).to_dict()
        columns |= {name: self.calls.named(each, places) for name, each in self._sides.items() if name in headings}
        return pl.DataFrame({name: columns[name] for name in headings})

    def _with_sides(self, headings: list[str]) -> list[str]:
        after = headings.index("actual") + 1
        return list(dict.fromkeys([*headings[:after], *self._sides, *headings[after:]]))

    @cached_property
    def constants(self) -> dict[str, str]:
        """The columns that are the same in every listed row, with that value."""
        if self.count < 2:
            return {}
        candidates = [name for name in self._headings if name not in ("score", "confidence", self.calls.id_heading)]
        for end in (_SAMPLE_ROWS // 10, None):  # the first rows rule most columns out
            if not candidates or len(among := np.flatnonzero(self.chosen[:end])) < 2:
                continue
            table = self.table(among, candidates, as_written=True)
            candidates = [cells.name for cells in table if cells.eq_missing(cells.head(1)).all()]
        return {name: as_text(table[name].head(1))[0] or "" for name in candidates}

    @property
    def headings(self) -> list[str]:
        """Those on screen. The line in the file comes last, unless nothing else names a row."""
        shown = [heading for heading in self._with_sides(self._headings) if heading not in self.constants]
        return sorted(shown, key=lambda heading: heading == "line") if self.calls.id_heading else shown

    @cached_property
    def sort(self) -> tuple[str, bool] | None:
        """The column, and whether it descends. None for the file's own order."""
        headings, asked = self._with_sides(self._headings), self.settings.sort
        if asked in headings:
            return asked, False
        if asked.startswith("-") and asked[1:] in headings:
            return asked[1:], True
        if self.calls.scores is None:
            return None
        if not self.calls.is_two_class:
            return "confidence", True
        return "score", self.cell is None or self.cell[1] == 1  # those that the model was surest of first

    def first(self, limit: int) -> Array:
        """The places of the first rows in that order. Ties stay in file order, and empty cells come last."""
        if self.sort is None:
            return np.flatnonzero(self.chosen)[:limit]
        heading, descends = self.sort
        return _first_by(self.table(EVERY_ROW, [heading])[heading], self.chosen, descends, limit)


def _may_contain(cells: pl.Series, wanted: str) -> bool:
    """Going by the column's type."""
    if isinstance(cells.dtype, pl.Enum):
        return bool(_text_contains(cells.dtype.categories, wanted).any())
    return not (cells.dtype.is_numeric() or cells.dtype == pl.Date) or bool(re.fullmatch(r"[\d.-]+", wanted))


def _contains(cells: pl.Series, wanted: str) -> Mask | bool:
    if not _may_contain(cells, wanted):
        return False
    if isinstance(cells.dtype, pl.Enum | pl.Categorical):
        categories = cells.dtype.categories
        found = _text_contains(categories if isinstance(categories, pl.Series) else categories.to_series(), wanted)
        return found.gather(cells.to_physical()).fill_null(False).to_numpy() if found.any() else False
    return _text_contains(as_text(cells), wanted).to_numpy()


def _text_contains(text: pl.Series, wanted: str) -> pl.Series:
    if wanted.isascii():  # quicker than a pattern
        return text.str.contains_any([wanted], ascii_case_insensitive=True).fill_null(False)
    return text.str.contains(f"(?i){pl.escape_regex(wanted)}").fill_null(False)


def _sort_key(cells: pl.Series) -> pl.Series:
    is_ordered = cells.dtype.is_numeric() or cells.dtype.is_temporal() or cells.dtype == pl.Boolean
    return cells if is_ordered else as_text(cells).str.to_lowercase()


def _contenders(cells: pl.Series, chosen: Mask, descends: bool, limit: int) -> Array:
    """Any rows give a bound on the last of the first, and only those that beat it can displace them."""
    sample = cells.head(_SAMPLE_ROWS).filter(chosen[:_SAMPLE_ROWS]).drop_nulls()
    if not cells.dtype.is_numeric() or len(sample := sample.drop_nans()) <= limit:
        return np.flatnonzero(chosen)
    bound = sample.top_k(limit).min() if descends else sample.bottom_k(limit).max()
    head, rest = cells.head(_SAMPLE_ROWS), cells.slice(_SAMPLE_ROWS)
    is_near = (head >= bound, rest > bound) if descends else (head <= bound, rest < bound)
    places = pl.concat(is_near).arg_true().to_numpy().astype(np.intp)
    return np.asarray(places[chosen[places]])


def _first_by(cells: pl.Series, chosen: Mask, descends: bool, limit: int) -> Array:
    places = _contenders(cells, chosen, descends, limit)
    key = _sort_key(cells.gather(places))
    keyed = pl.LazyFrame({"key": key.fill_nan(None) if key.dtype.is_float() else key, "place": places})
    ordered = keyed.sort("key", "place", descending=[descends, False], nulls_last=True).head(limit)
    return ordered.collect()["place"].to_numpy()
