"""The query that counts rows by truth and score in a warehouse, so that only the counts have to leave it."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.metrics import InputError

from .conventions import COUNT_NAME
from .errors import listed, quoted
from .names import says_output, says_truth

if TYPE_CHECKING:
    from sqlglot import exp

MAX_DECIMALS = 12


@dataclass(frozen=True)
class _Engine:
    has_float32: bool  # and writes a float as the shortest text that reads back the same
    unquotable: str = r"[\x00-\x1f]"


_ENGINES = {
    "duckdb": _Engine(has_float32=True),
    "postgres": _Engine(has_float32=True),
    "spark": _Engine(has_float32=True, unquotable=r"[\x00-\x1f]|\$\{"),
    "bigquery": _Engine(has_float32=False, unquotable=r"[\x00-\x1f`\\]"),
    "snowflake": _Engine(has_float32=False),
}
DIALECTS = tuple(_ENGINES)


def aggregation_query(
    table: str,
    truth: str,
    score: str,
    groups: Sequence[str] = (),
    dialect: str = "duckdb",
    decimals: int | None = None,
) -> str:
    """Dots part `table` into catalog, schema and name; a part that holds a dot goes in double quotes."""
    from sqlglot import exp

    dialect = dialect.lower().replace("postgresql", "postgres")
    *parents, name = parts = next(csv.reader([table.replace("\n", "\0").replace("\r", "\0")], delimiter=".")) or [""]
    sources = [truth, score, *dict.fromkeys(groups)]
    aliases = [_truth_alias(truth), score if says_output(score) else "score", *sources[2:]]
    _check(parts, sources, aliases, dialect, decimals)
    columns: list[exp.Expr] = [exp.column(source, quoted=True) for source in sources]
    if decimals is not None:
        columns[1] = _rounded_down(columns[1], decimals, _ENGINES[dialect])
    selected = [exp.alias_(column, alias, quoted=True) for column, alias in zip(columns, aliases, strict=True)]
    catalog, schema = [None, None, *parents][-2:]
    query = (
        exp.select(*selected, exp.alias_(exp.Count(this=exp.Star()), COUNT_NAME, quoted=True))
        .from_(exp.table_(name, schema, catalog, quoted=True))
        .group_by(*(exp.Literal.number(place) for place in range(1, len(selected) + 1)))
    )
    return _comment(decimals) + query.sql(dialect, pretty=True)


def _truth_alias(truth: str) -> str:
    """A name by which the reader will know it."""
    return next(name for name in (truth, f"actual_{truth}", "truth") if says_truth(name))


def _check(table: list[str], sources: list[str], aliases: list[str], dialect: str, decimals: int | None) -> None:
    if dialect not in _ENGINES:
        raise InputError(f"There is no dialect {quoted(dialect)}. The dialects are {listed(DIALECTS)}.")
    if decimals is not None and not 0 <= decimals <= MAX_DECIMALS:
        raise InputError(f"The number of decimals must be from 0 to {MAX_DECIMALS}.")
    if len(table) > 3:
        raise InputError("A table's name has at most three parts: catalog.schema.table.")
    for name in [*table, *sources]:
        if not name or re.search(_ENGINES[dialect].unquotable, name):
            raise InputError(f"{name!r} cannot be the name of a table or column in {dialect}.")
    for names in (sources, [alias.casefold() for alias in [*aliases, COUNT_NAME]]):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"The result would have the column {quoted(repeated[0])} twice.")


def _rounded_down(score: "exp.Expr", decimals: int, engine: _Engine) -> "exp.Expr":
    """The highest step that the score meets. FLOOR(0.29 * 100) is 28, so round, then step back if that overshot."""
    from sqlglot import exp

    # By way of text, a float32 0.7 becomes 0.7 and not 0.699999988.
    value = exp.cast(exp.cast(score, "text") if engine.has_float32 else score, "double")
    steps = exp.cast(exp.Literal.number(10**decimals), "double")
    nearest = exp.Round(this=value * steps)
    return exp.case().when(nearest / steps > value, (nearest - 1) / steps).else_(nearest / steps)


def _comment(decimals: int | None) -> str:
    lines = [f"Each row of the result stands for {COUNT_NAME} cases. Save it as CSV or Parquet and open it in Cutline."]
    if decimals is None:
        lines.append("Scores are not rounded, so every number equals the one from the raw rows.")
    else:
        step = f"{10**-decimals:.{decimals}f}"
        lines += [
            f"Scores are rounded down to a multiple of {step}. Counts are exact at thresholds that are such multiples;",
            "any other threshold acts as the next one up. AUC, average precision, Brier score and log loss are",
            "approximate, and counts are exact only with the score's own class as the positive one.",
        ]
    return "".join(f"-- {line}\n" for line in lines)
