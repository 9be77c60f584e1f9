"""One model's scores as arrays, whichever shape they have in the file."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Mask
from cutline.metrics.curves.axis import PAST_PROBABILITIES

from .. import conventions as known
from ..errors import listed, quoted
from ..formats.requests import Request
from ..labels import key, natural_order, recode, spellings
from ..limits import MAX_CLASSES
from ..model import ScoreColumn
from ..plan import Output, Shape
from .confidence import from_percent
from .rows import Rows

_FEW_SCORES = 10


@dataclass(frozen=True, eq=False)
class Scores:
    columns: list[ScoreColumn]
    classes: tuple[str, ...] = ()  # one for each column, where the file names them

    def usable(self) -> Mask:
        usable = np.isfinite(self.columns[0].values)
        for column in self.columns[1:]:
            usable &= np.isfinite(column.values)
        return usable

    def infinite(self) -> Mask:
        return np.logical_or.reduce([np.isinf(column.values) for column in self.columns])  # type: ignore[no-any-return]

    def among(self, rows: Mask | None, usable: Mask) -> "Scores":
        def kept(values: Array) -> Array:
            values = values if rows is None else values[rows]
            return values if is_complete else np.where(scored, values, np.nan)

        scored = usable if rows is None else usable[rows]
        is_complete = scored.all()
        return replace(self, columns=[replace(column, values=kept(column.values)) for column in self.columns])

    def as_probabilities(self, notes: list[str]) -> "Scores":
        """The logits of several classes mean something only together."""
        if len(self.columns) == 1 or not any(column.is_logit or _is_signed(column) for column in self.columns):
            return self
        names = listed(dict.fromkeys(column.column for column in self.columns), 3)
        notes.append(f"The values in {names} were taken for logits, and softmax made them probabilities.")
        return replace(self, columns=softmax_of(self.columns))


def read_scores(output: Output, rows: Rows) -> Scores:
    files, loaded = rows.plan.files, rows.loaded

    def described(wanted: Request, values: Array, element: int | None = None) -> ScoreColumn:
        column, is_percent = files.columns[wanted.column], wanted.alias in loaded.percentages
        return ScoreColumn(
            wanted.column,
            values,
            element,
            derivation="as a fraction" if is_percent else "",
            is_logit=wanted.column in output.logits,
            header=files.header_of(wanted.column),
            is_text=wanted.alias in loaded.as_text or (element is not None and column.cells.dtype == pl.String),
            is_indirect=bool(output.class_list) or files.is_nested(wanted.column),
            is_percent=is_percent,
            has_decimal_comma=wanted.alias in loaded.decimal_commas,
            is_float16=column.cells.dtype == pl.Float16,
        )

    requests = output.score_requests
    if output.shape == Shape.VECTOR:
        matrix, classes = from_vectors(*map(rows.cells, requests))
        return Scores([described(requests[0], values, place) for place, values in enumerate(matrix)], classes)
    columns = [described(wanted, rows.cells(wanted).to_numpy()) for wanted in requests]
    columns = [_without_placeholder(column, loaded.notes) for column in columns]
    return Scores(columns if rows.plan.choices.keeps_percent else _as_fractions(columns, loaded.notes), output.classes)


def _as_fractions(columns: list[ScoreColumn], notes: list[str]) -> list[ScoreColumn]:
    """Bare percentages are read as 91% is, so that they are probabilities everywhere."""
    if not all(column.is_named_as_percentage and not (column.is_percent or column.is_logit) for column in columns):
        return columns
    lowest = min(np.fmin.reduce(column.values, initial=0) for column in columns)
    highest = max(np.fmax.reduce(column.values, initial=0) for column in columns)
    if lowest < 0 or not PAST_PROBABILITIES < highest <= 100:
        return columns
    notes.append(
        f"The percentages in {listed((each.column for each in columns), 3)} were read as fractions: 50 is 0.5."
    )
    return [
        replace(column, values=from_percent(column.values), derivation="as a fraction", is_percent=True)
        for column in columns
    ]


def _without_placeholder(column: ScoreColumn, notes: list[str]) -> ScoreColumn:
    ends = (np.fmin.reduce(column.values, initial=0), np.fmax.reduce(column.values, initial=0))
    outside = [end for end in ends if not 0 <= end <= 1]
    if len(outside) != 1 or outside[0] not in known.PLACEHOLDER_SCORES:
        return column
    values = np.where(column.values == outside[0], np.nan, column.values)
    rest = values[~np.isnan(values)]
    if len(np.unique(rest[:10_000])) <= _FEW_SCORES or rest.min() < 0 or rest.max() > 1:
        return column
    notes.append(f"{quoted(column.column)} holds probabilities, so {outside[0]:g} there was read as a missing score.")
    return replace(column, values=values, placeholder=float(outside[0]))


def from_vectors(vectors: pl.Series, class_lists: pl.Series | None = None) -> tuple[Array, tuple[str, ...]]:
    name, lengths = vectors.name, vectors.list.len()
    width = int(lengths.filter(lengths > 0).mode().max() or 1)  # type: ignore[arg-type]
    if width > MAX_CLASSES:
        raise InputError(f"The lists in {quoted(name)} have {width:,} values; the limit is {MAX_CLASSES:,} classes.")
    fits = lengths == width if class_lists is None else (lengths == width) & (class_lists.list.len() == width)
    rows = fits.fill_null(False).arg_true()
    values = vectors.gather(rows).explode().to_numpy().reshape(-1, width) if len(rows) else np.empty((0, width))
    classes: list[str] = []
    if class_lists is not None and len(rows):
        values, classes = _in_class_order(name, values, class_lists.gather(rows).explode())
    matrix = np.full((values.shape[1], len(vectors)), np.nan, dtype=values.dtype)
    matrix[:, rows.to_numpy()] = values.T
    return matrix, tuple(classes)


def _in_class_order(name: str, values: Array, labels: pl.Series) -> tuple[Array, list[str]]:
    """Each row may list the classes in its own order, the likeliest first."""
    spelled = spellings(labels)
    classes = natural_order(spelled.names().values())
    places = {key(label): place for place, label in enumerate(classes)}
    codes = recode(spelled.codes, [places.get(key(text), 0) for text in spelled.texts]).reshape(values.shape)
    if values.shape[1] == 1 and len(classes) == 2:
        values, codes = np.hstack([values, (1 - values).round(15)]), np.hstack([codes, 1 - codes])
    if values.shape[1] != len(classes):
        raise InputError(
            f"{quoted(name)} scores only {values.shape[1]} of the {len(classes):,} classes in each row. "
            "Export a score for every class, or the predicted label and its confidence."
        )
    ordered = np.full_like(values, np.nan)
    np.put_along_axis(ordered, codes, values, axis=1)
    return ordered, classes


def _is_signed(column: ScoreColumn) -> bool:
    return bool((column.values < -1e-6).mean() > 0.01)


def softmax_of(columns: list[ScoreColumn]) -> list[ScoreColumn]:
    from scipy.special import softmax

    # In 64 bits, since in 32 every confident row would round to the same 1.
    with np.errstate(invalid="ignore"):
        matrix = softmax(np.array([column.values for column in columns], dtype=np.float64), axis=0)
    pairs = zip(columns, matrix, strict=True)
    return [
        replace(column, values=values, derivation="after softmax", is_logit=False, is_softmax=True)
        for column, values in pairs
    ]
