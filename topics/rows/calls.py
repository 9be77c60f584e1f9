"""What became of each row, beside the file's own columns."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from cutline.analysis.analysis import Analysis
from cutline.analysis.policy import ACTIONS, FLAG, REVIEW, final_calls
from cutline.analysis.switching import for_label
from cutline.analysis.two_class import EVERY_ROW, Rows, rows_where
from cutline.metrics.arrays import Array, Mask
from cutline.metrics.counts import Cell
from cutline.predictions.model import Predictions

OUTCOMES: dict[Cell, str] = {"tn": "correct pass", "fp": "false alarm", "fn": "miss", "tp": "catch"}
_BY_TRUTH_AND_ACTION = (
    OUTCOMES["tn"],
    "cleared in review",
    OUTCOMES["fp"],
    OUTCOMES["fn"],
    "found in review",
    OUTCOMES["tp"],
)
LazyColumn = Callable[[Rows], pl.Series]  # its cells at these places, worked out only when they are asked for
_ID_SAMPLE = 10_000


def cell_names(classes: tuple[str, str]) -> dict[Cell, str]:
    """Where the positive class is itself called pass, a "correct pass" would seem to be a catch."""
    return OUTCOMES | {"tn": "correct rejection"} if classes[1].casefold() in ("pass", "passed") else OUTCOMES


class Calls:
    """The rows in view: by their final call under the policy, or among many classes, by their predicted class."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.predictions = analysis, analysis.predictions
        self.is_two_class = analysis.positive is not None
        self.rows: Rows
        self.scores: Array | None
        if self.is_two_class:
            judged = analysis.two_class
            self.rows, self.names = judged.rows, list(analysis.names)
            self.truth, self.actions = judged.truth.view(np.int8), analysis.outcomes.actions
            self.scores = judged.values if judged.score else None
        else:
            many = analysis.many_class
            self.rows, self.names = many.rows, list(self.predictions.classes)
            self.truth, self.actions, self.scores = many.truth, many.predicted, many.confidence

    @cached_property
    def predicted(self) -> Array:
        return final_calls(self.truth, self.actions) if self.is_two_class else self.actions

    def in_cell(self, truth: int, predicted: int) -> Mask:
        return np.asarray((self.truth == truth) & (self.predicted == predicted))

    @cached_property
    def reviewed(self) -> Mask | None:
        """None without a review band."""
        return self.actions == REVIEW if self.is_two_class and self.analysis.policy.has_band else None

    def rows_at(self, places: Rows) -> Rows:
        return places if isinstance(self.rows, slice) else self.rows[places]

    def named(self, actions: Array, places: Rows) -> pl.Series:
        """What these actions amount to: "miss" or "catch", or among many classes, the class."""
        if not self.is_two_class:
            return _named(self.names, actions[places])
        return _named(_BY_TRUTH_AND_ACTION, len(ACTIONS) * self.truth[places] + actions[places])

    def is_right(self, actions: Array) -> Mask:
        return np.asarray((final_calls(self.truth, actions) if self.is_two_class else actions) == self.truth)

    @cached_property
    def results(self) -> dict[str, LazyColumn]:
        """The columns that Cutline adds."""
        predictions, scores, reviewed = self.predictions, self.scores, self.reviewed
        classes = list(predictions.classes)
        if self.is_two_class:
            called = dict(zip(self.analysis.two_class.names, self.names, strict=True))
            classes = [called.get(name, name) for name in classes]
        found: dict[str, LazyColumn] = {
            "line": lambda places: pl.Series(predictions.lines[self.rows_at(places)]),
            "actual": lambda places: _named(classes, predictions.truth[self.rows_at(places)]),
            "predicted": self._as_predicted,
        }
        if scores is not None:
            found["score" if self.is_two_class else "confidence"] = lambda places: pl.Series(scores[places])
        if self.is_two_class:
            found["outcome"] = lambda places: self.named(self.actions, places)
        if reviewed is not None:
            found["action"] = lambda places: _named(ACTIONS, self.actions[places])
        return found

    def _as_predicted(self, places: Rows) -> pl.Series:
        """By the model, before any review."""
        actions = self.actions[places]
        return _named(self.names, (actions == FLAG).view(np.int8) if self.is_two_class else actions)

    @cached_property
    def own(self) -> dict[str, str]:
        """The file's columns that say more than those: each one's heading, and its name in the file."""
        said = {self.predictions.choices.truth} if not self.predictions.labels else set()
        score = self.analysis.two_class.score if self.is_two_class else None
        if score and score.values is score.source.values and score.source.label == score.source.column:
            said.add(score.source.column)
        names = [name for name in own_columns(self.predictions) if name not in said]
        return dict(zip(_headings(names, self.results), names, strict=True))

    @cached_property
    def id_heading(self) -> str | None:
        name = id_column(self.predictions)
        return next((heading for heading, own in self.own.items() if own == name), None)

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys([*filter(None, [self.id_heading]), *self.results, *self.own]))

    def table(
        self, places: Rows = EVERY_ROW, headings: Sequence[str] | None = None, as_written: bool = False
    ) -> pl.DataFrame:
        headings = self.headings if headings is None else headings
        own = [heading for heading in headings if heading in self.own]
        cells = own_cells(self.predictions, [self.own[heading] for heading in own], self.rows_at(places), as_written)
        found = dict(zip(own, cells, strict=True))
        return pl.DataFrame({name: found[name] if name in found else self.results[name](places) for name in headings})


def rows_table(analysis: Analysis, as_written: bool = False) -> pl.DataFrame:
    """Every row in view with its outcome, or among many labels, with one for each."""
    predictions = analysis.predictions
    if analysis.positive is not None or not predictions.labels:
        return Calls(analysis).table(as_written=as_written)
    chosen = analysis.dataset.in_view(analysis.settings.where, analysis.report_on)
    rows = EVERY_ROW if chosen is None else rows_where(chosen)
    results = {"line": pl.Series(predictions.lines[rows])}
    for label in predictions.labels:
        calls = Calls(for_label(analysis, label))
        places = np.full(predictions.rows, np.nan)  # a row that this label has no score for stays empty
        places[calls.rows] = np.arange(len(calls.truth))
        among = pl.Series(places[rows], nan_to_null=True).cast(pl.UInt32)
        results[f"outcome for {label}"] = calls.results["outcome"](EVERY_ROW).gather(among)
    names = list(own_columns(predictions))
    own = dict(zip(_headings(names, results), own_cells(predictions, names, rows, as_written), strict=True))
    first = {name: cells for name, cells in own.items() if name == id_column(predictions)}
    return pl.DataFrame(first | results | own)


def own_columns(predictions: Predictions) -> dict[str, LazyColumn | None]:
    """None for those in the table. A link or an old copy may hold a column only in the form that its role uses."""
    choices, found = predictions.choices, dict[str, LazyColumn | None].fromkeys(predictions.table.columns)
    arrays = {
        choices.weight or "weight": predictions.weights,
        choices.count or "count": predictions.counts,
        choices.amount or "amount": predictions.amounts,
        choices.time or "date": predictions.times,
    }
    arrays |= {model.score.label: model.score.values for model in predictions.models if model.score}
    for name, values in arrays.items():
        if values is not None:
            found.setdefault(name, _of_array(values))
    for name, group in predictions.groups.items():
        found.setdefault(name, _of_codes(group.names, group.codes))
    return found


def own_cells(predictions: Predictions, names: Sequence[str], rows: Rows, as_written: bool) -> list[pl.Series]:
    columns = own_columns(predictions)
    source = predictions.table.as_written if as_written else predictions.table
    table = source.frame(name for name in names if columns[name] is None)  # one pass over the file
    return [column(rows) if (column := columns[name]) else table[name][rows] for name in names]


def id_column(predictions: Predictions) -> str | None:
    """Without the role, the file's first column stands in if it has no other role and tells the rows apart."""
    named = predictions.choices.id or ""
    if named or not predictions.table.columns:  # files can be joined on two names, as in "order=order_no"
        return named if named in predictions.table.columns else named.partition("=")[0] or None
    first = predictions.table.columns[0]
    if any(role.column == first for role in predictions.roles):
        return None
    cells = predictions.table[first].head(_ID_SAMPLE)
    is_label = cells.dtype.is_integer() or cells.dtype == pl.String
    return first if is_label and cells.is_unique().all() else None


def _headings(names: Sequence[str], taken: Collection[str]) -> list[str]:
    used, headings = {*names, *taken}, []
    for name in names:
        heading = name
        while name in taken and heading in used:
            heading += " (file)"
        headings.append(heading)
    return headings


def _of_array(values: Array) -> LazyColumn:
    return lambda rows: pl.Series(values[rows], nan_to_null=True)


def _of_codes(names: Sequence[str], codes: Array) -> LazyColumn:
    return lambda rows: _named(names, codes[rows])


def _named(names: Sequence[str], codes: Array) -> pl.Series:
    """A byte or two for each row, where text would take sixteen."""
    return _as_enum(tuple(names)).gather(codes)


@lru_cache(maxsize=16)  # making the type takes longer than a page of rows does
def _as_enum(names: tuple[str, ...]) -> pl.Series:
    return pl.Series(names, dtype=pl.Enum(list(dict.fromkeys(names))))
