"""Count the rows of a DuckDB relation or a Spark DataFrame where they are, so that only the counts come back."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from cutline.metrics import InputError

from .conventions import COUNT_NAME
from .engine_table import EngineTable, dialect_of, engine_table
from .errors import listed, quoted
from .formats.numbers import says_no_value
from .formats.typed_columns import typed_table
from .model import Predictions, ScoreColumn
from .names import find_column, is_conventional, says_cluster
from .read import read_predictions
from .schema import ROLES, Choices
from .sources import Source
from .sql import (
    MAX_DECIMALS,
    MEAN_AMOUNTS,
    amount_band,
    as_number,
    cluster_bucket,
    counting_query,
    hashed_into,
    or_as_written,
    period_start,
    rounded_down,
    rounding_notes,
)

if TYPE_CHECKING:
    from sqlglot import exp

SAMPLE_ROWS = 10_000
WANTED_ROWS = 1_000_000  # of counts; scores are rounded to stay near this
MAX_ROWS = 5_000_000
_FEWEST_STEPS = 100
_MOSTLY_DISTINCT = 0.98  # of the rows; fewer repeats are slips
_NAME = "the table"


def is_engine_frame(data: object) -> bool:
    return dialect_of(data) is not None


def count_in_engine(
    data: Any,
    choices: Choices,
    *,
    period: str | None = None,
    decimals: int | None = None,
    where_columns: Sequence[str] = (),
    reverse: bool = False,
) -> tuple[pl.DataFrame, Choices, tuple[str, ...]]:
    """The counts, the choices to read them with, and notes. `where_columns` are carried as they are, for a filter."""
    in_use = [*where_columns, *(name for field in ROLES for name in _named(choices, field))]
    with engine_table(data, in_use, seeks_scores=choices.scores is None) as engine:
        height = engine.select("COUNT(*)").item()
        sample, found = _recognised(engine, height, choices)
        cluster = found.choices.cluster
        if not cluster and choices.cluster is None and height > SAMPLE_ROWS:
            cluster = _repeating_owner(engine, height, found, sample)
        chosen = replace(found.choices, cluster=cluster or "")
        exact = [find_column(name, sample.columns, "keep") for name in where_columns]
        exact += [*(chosen.groups or ()), *chosen.keep]
        roles = [role.column for role in found.roles if role.role == "truth"]  # many labels have one each
        roles += [name for field in ROLES if field not in ("id", "count") for name in _named(chosen, field)]
        columns = {name: engine.column(name) for name in [*roles, *exact]}
        if chosen.time and chosen.time not in exact:
            columns[chosen.time] = _dates(columns[chosen.time], sample[chosen.time], period or "day", engine.dialect)
        if chosen.cluster and chosen.cluster not in exact and height > WANTED_ROWS:
            columns[chosen.cluster] = cluster_bucket(columns[chosen.cluster], engine.dialect)
        amount = chosen.amount if chosen.amount not in exact else None
        amount = amount if amount and _is_number(sample[amount]) else None

        scores = _roundable(found, sample, exact)
        others = {name: cells for name, cells in columns.items() if name not in _named(chosen, "scores")}
        if decimals is None and scores and height > WANTED_ROWS:
            keys = [cells for name, cells in others.items() if name != amount]
            decimals = _decimals(engine, keys + ([amount_band(columns[amount])] if amount else []), scores)
        if decimals is not None:
            if not scores:
                raise InputError("Only scores of two classes that are used as they stand can be rounded.")
            columns = others | {
                score.column: _rounded(engine, score, decimals, reverse, sample[score.column].dtype == pl.String)
                for score in scores
            }
            chosen = replace(chosen, scores=tuple(score.column for score in scores))
        if COUNT_NAME in columns:
            raise InputError(f"The column {quoted(COUNT_NAME)} can only be the count.")
        count = engine.column(chosen.count) if chosen.count else None
        if count and sample[str(chosen.count)].dtype == pl.String:
            count = as_number(count)
        is_text = amount is not None and sample[amount].dtype == pl.String
        query = counting_query(engine.table, columns, amount, count, amount_is_text=is_text)
        counts = engine.run(query.limit(MAX_ROWS + 1))
    if counts.height > MAX_ROWS:
        raise InputError(
            f"Counted by {listed(columns)}, the table still has more than {MAX_ROWS:,} rows, the limit. "
            "Use fewer decimals, models or groups, or a longer period."
        )
    notes = [f"Counted {height:,} rows in {engine.title}."]
    if guessed := {
        role.column: f"{quoted(role.column)} ({role.role})" for role in reversed(found.roles) if role.guessed
    }:
        notes.append(f"Recognised from a sample of them: {', '.join(reversed(guessed.values()))}.")
    notes += [" ".join(rounding_notes(decimals, reverse=reverse))] if decimals is not None else []
    notes += [MEAN_AMOUNTS] if amount else []
    names_a_class = decimals is not None and any(model.class_scores for model in found.models)
    positive = chosen.positive if names_a_class else choices.positive
    chosen = replace(chosen, count=COUNT_NAME, id="", positive=positive, day_first=choices.day_first)
    return _in_order(counts), chosen, tuple(notes)


def _named(choices: Choices, field: str) -> tuple[str, ...]:
    value = getattr(choices, field) or ()
    return (value,) if isinstance(value, str) else tuple(value)


def _recognised(engine: EngineTable, height: int, choices: Choices) -> tuple[pl.DataFrame, Predictions]:
    """From rows drawn at random, since the first ones may all be of one class, day or part of the split."""
    from sqlglot import exp

    rows = engine.sample(min(1.0, SAMPLE_ROWS / max(1, height)))
    named = {name for field in ("truth", "predicted") for name in _named(choices, field)}
    for name in rows.columns if height > SAMPLE_ROWS else ():
        seen = rows[name].drop_nulls().unique() if name in named or is_conventional(name) else None
        if seen is not None and len(seen) < 2 and not seen.dtype.is_nested():  # a rare class is not in the sample
            cells = engine.column(name)
            others = cells.neq(exp.convert(seen[0])) if len(seen) else cells.is_(exp.null()).not_()
            rows = pl.concat([engine.run(exp.select("*").from_(engine.table).where(others).limit(200)), rows])
    source = Source(_NAME, rows)
    flat = typed_table(source, rows.lazy(), rows.height).head
    return flat, read_predictions([source], choices)


def _repeating_owner(engine: EngineTable, height: int, found: Predictions, sample: pl.DataFrame) -> str | None:
    """A random sample of a large table seldom holds one customer twice, so count all the rows of some customers."""
    from sqlglot import exp

    if any(role.role in ("model", "count") for role in found.roles):  # there an id repeats for another reason
        return None
    owners = [name for name in sample.columns if says_cluster(name)]
    for name in (name for name in owners if not sample[name].dtype.is_nested()):
        ids, parts = engine.column(name), 1 << (height // SAMPLE_ROWS).bit_length()
        counted = (
            exp.Count(this=ids.copy()).as_("seen"),
            exp.Count(this=exp.Distinct(expressions=[ids.copy()])).as_("own"),
        )
        some = hashed_into(parts, ids, engine.dialect).eq(0)
        rows, distinct = engine.run(exp.select(*counted).from_(engine.table).where(some)).row(0)
        if 1 < distinct <= _MOSTLY_DISTINCT * rows:
            return name
    return None


def _is_number(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric()
    return (cells.cast(pl.Float64, strict=False).is_not_null() | says_no_value(cells)).all()


def _dates(time: "exp.Expr", cells: pl.Series, period: str, dialect: str) -> "exp.Expr":
    """Dates in any other form than the engine's own are left for the reader."""
    from sqlglot import exp

    if isinstance(cells.dtype, pl.Date | pl.Datetime):
        return period_start(time, period, dialect)
    is_iso = cells.dtype == pl.String and cells.str.contains(r"^\d{4}-\d\d-\d\d[T ]").all()
    return exp.Left(this=time, expression=exp.Literal.number(10)) if is_iso else time


def _roundable(found: Predictions, sample: pl.DataFrame, exact: Sequence[str]) -> list[ScoreColumn]:
    """Each model's score for the positive class, or none if some score is converted before it meets a threshold."""
    if found.labels or len(found.classes) > 2:
        return []
    scores = [model.score or model.class_scores.get(found.positive or 0) or model.confidence for model in found.models]
    usable = {score.column: score for score in scores if score}
    if found.choices.is_confidence or any(score.derivation for score in usable.values()) or set(usable) & set(exact):
        return []
    is_typed = all(isinstance(sample[name].dtype, pl.List) or _is_number(sample[name]) for name in usable)
    return list(usable.values()) if is_typed else []


def _score(engine: EngineTable, score: ScoreColumn) -> "exp.Expr":
    return engine.column(score.column) if score.element is None else engine.element(score.column, score.element)


def _rounded(engine: EngineTable, score: ScoreColumn, decimals: int, reverse: bool, is_text: bool) -> "exp.Expr":
    """Down on the scale that meets the threshold, which for a reversed score is up."""
    cells, is_float32 = _score(engine, score), score.values.dtype == np.float32
    value = as_number(cells) if is_text else cells
    rounded = 0 - rounded_down(-value, decimals, is_float32) if reverse else rounded_down(value, decimals, is_float32)
    return or_as_written(rounded, cells) if is_text else rounded


def _decimals(engine: EngineTable, keys: list["exp.Expr"], scores: list[ScoreColumn]) -> int | None:
    """As many as keep the counts small, or None where they are small without rounding."""
    with_scores = [*keys, *(_score(engine, score) for score in scores)]
    combinations, unrounded = engine.select(engine.distinct(keys), engine.distinct(with_scores)).row(0)
    if unrounded <= WANTED_ROWS:
        return None
    spans = [float(np.nanmax(score.values) - np.nanmin(score.values)) for score in scores]
    span = min(filter(None, spans), default=1.0)
    steps = (WANTED_ROWS / max(1, combinations)) ** (1 / len(scores))
    fewest = round(math.log10(_FEWEST_STEPS / span))
    return max(0, min(MAX_DECIMALS, max(fewest, math.floor(math.log10(steps / span)))))


def _in_order(counts: pl.DataFrame) -> pl.DataFrame:
    """The same for every run, and with a mix of all values in the first rows, which the reader looks at."""
    return counts[counts.hash_rows().arg_sort()]
