"""The rows behind a number."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array, Mask
from cutline.metrics.counts import CELLS, Cell
from cutline.predictions.model import ScoreColumn

from .core import Analysis
from .two_class import Rows

OUTCOMES: dict[Cell, str] = {"tn": "correct pass", "fp": "false alarm", "fn": "miss", "tp": "catch"}
_SAMPLE_ROWS = 500_000


class Outcomes:
    """What became of each row: at the threshold, or with more than two classes, by its predicted class."""

    def __init__(self, analysis: Analysis) -> None:
        self.predictions = analysis.predictions
        self.called: dict[str, str] = {}
        self.source: ScoreColumn | None = None  # the file's column, where the score was worked out from it
        self.is_two_class = analysis.positive is not None
        self.rows: Rows
        self.scores: Array | None
        if self.is_two_class:
            judged = analysis.two_class
            self.rows, self.names = judged.rows, list(analysis.names)
            self.called = dict(zip(judged.names, analysis.names, strict=True))
            self.truth, self.predicted = judged.truth.view(np.int8), judged.flags(analysis.threshold).view(np.int8)
            self.scores = judged.values if judged.score else None
            self.source = judged.score.source if judged.score and judged.score.form != "as is" else None
        else:
            many = analysis.many_class
            self.rows, self.names = many.rows, list(self.predictions.classes)
            self.truth, self.predicted, self.scores = many.truth, many.predicted, many.confidence

    def in_cell(self, truth: int, predicted: int) -> Mask:
        return np.asarray((self.truth == truth) & (self.predicted == predicted))

    def most_confident(self, cell: Mask, limit: int) -> Array:
        """The first `limit` of one cell's rows, those the model was surest of first; ties stay in file order."""
        if self.scores is None:
            return np.flatnonzero(cell)[:limit]
        sign = 1 if self.is_two_class and not self.predicted[cell.argmax()] else -1
        # Any rows give a bound on the doubt of the surest, which spares sorting the rest.
        if len(sample := sign * self.scores[:_SAMPLE_ROWS][cell[:_SAMPLE_ROWS]]) > limit:
            bound = sign * np.partition(sample, limit)[limit]
            cell = cell & (self.scores <= bound if sign > 0 else self.scores >= bound)
        places = np.flatnonzero(cell)
        return places[np.argsort(sign * self.scores[places], kind="stable")[:limit]]

    def table(self, places: Array | None = None) -> pl.DataFrame:
        predictions = self.predictions
        places = np.arange(len(self.truth)) if places is None else places
        rows = places if isinstance(self.rows, slice) else self.rows[places]
        columns = {
            "line": pl.Series(predictions.lines[rows]),
            "actual": _named([self.called.get(name, name) for name in predictions.classes], predictions.truth[rows]),
            "predicted": _named(self.names, self.predicted[places]),
        }
        if self.scores is not None:
            columns["score" if self.is_two_class else "confidence"] = pl.Series(self.scores[places])
        if self.is_two_class:
            cells = 2 * self.truth[places] + self.predicted[places]
            columns["outcome"] = _named([OUTCOMES[cell] for cell in CELLS], cells)
        for name, values in (("weight", predictions.weights), ("count", predictions.counts)):
            if values is not None:
                columns[name] = pl.Series(values[rows])
        own = {self.source.label: pl.Series(self.source.values[rows])} if self.source else {}
        own |= {name: _named(group.names, group.codes[rows]) for name, group in predictions.groups.items()}
        own |= {column.name: column.gather(rows) for column in predictions.table.frame(predictions.table.columns)}
        for name, column in own.items():
            while name in columns:
                name += " (file)"
            columns[name] = column
        return pl.DataFrame(columns)


def _named(names: Sequence[str], codes: Array) -> pl.Series:
    return pl.Series(names, dtype=pl.String).gather(codes)
