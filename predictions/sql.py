"""The query that counts rows by truth and score in a warehouse, so that only the counts have to leave it."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.metrics import InputError
from cutline.metrics.inference.sample import BUCKETS

from .conventions import BUCKET_NAME, COUNT_NAME
from .errors import listed, quoted
from .names import says_output, says_truth

if TYPE_CHECKING:
    from sqlglot import exp

MAX_DECIMALS = 12
PERIODS = ("day", "week", "month", "quarter")
MEAN_AMOUNTS = "An amount is the mean of similar cases whose amounts are within a factor of two, so totals are exact."
_TABLE_ALIAS = "t"  # in a GROUP BY, BigQuery would take a bare `amount` for the mean that has its name
_CONTROL = r"[\x00-\x1f]"


@dataclass(frozen=True)
class _Dialect:
    has_float32: bool  # and writes a float as the shortest text that reads back the same
    hash_function: str  # from text to a whole number
    unquotable: str = _CONTROL


_DIALECTS = {
    "duckdb": _Dialect(has_float32=True, hash_function="HASH"),
    "postgres": _Dialect(has_float32=True, hash_function="HASHTEXT"),
    "spark": _Dialect(has_float32=True, hash_function="XXHASH64", unquotable=_CONTROL + r"|\$\{"),
    "bigquery": _Dialect(has_float32=False, hash_function="FARM_FINGERPRINT", unquotable=_CONTROL + r"|[`\\]"),
    "snowflake": _Dialect(has_float32=False, hash_function="HASH"),
}
DIALECTS = tuple(_DIALECTS)


def aggregation_query(
    table: str,
    truth: str,
    score: str,
    groups: Sequence[str] = (),
    dialect: str = "duckdb",
    decimals: int | None = None,
    *,
    amount: str | None = None,
    time: str | None = None,
    period: str = "day",
    split: str | None = None,
    cluster: str | None = None,
) -> str:
    """Dots part `table` into catalog, schema and name; a part that holds a dot goes in double quotes."""
    from sqlglot import ErrorLevel, exp

    dialect = dialect.lower().replace("postgresql", "postgres")
    if dialect not in _DIALECTS:
        raise InputError(f"There is no dialect {quoted(dialect)}. The dialects are {listed(DIALECTS)}.")
    *parents, name = parts = next(csv.reader([table.replace("\n", "\0").replace("\r", "\0")], delimiter=".")) or [""]
    if len(parts) > 3:
        raise InputError("A table's name has at most three parts: catalog.schema.table.")
    # Each role gets a name by which the reader will know it.
    truth_name = next(name for name in (truth, f"actual_{truth}", "truth") if says_truth(name))
    named = [(truth_name, truth), (score if says_output(score) else "score", score)]
    named += [(group, group) for group in dict.fromkeys(groups) if group != split]
    roles = {"split": split, "date": time, "amount": amount, BUCKET_NAME: cluster}
    named += [(role, source) for role, source in roles.items() if source]
    check_names([*parts, *(source for _, source in named)], dialect)
    for names in ([truth, score, *dict.fromkeys(groups)], [*(name.casefold() for name, _ in named), COUNT_NAME]):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"The result would have the column {quoted(repeated[0])} twice.")

    keys: dict[str, exp.Expr] = {alias: exp.column(source, _TABLE_ALIAS, quoted=True) for alias, source in named}
    if decimals is not None:
        value = keys[named[1][0]]
        # By way of text, a float32 0.7 becomes 0.7 and not 0.699999988.
        keys[named[1][0]] = rounded_down(exp.cast(value, "text") if _DIALECTS[dialect].has_float32 else value, decimals)
    if time:
        keys["date"] = period_start(keys["date"], period, dialect)
    if cluster:
        keys[BUCKET_NAME] = cluster_bucket(keys[BUCKET_NAME], dialect)
    catalog, schema = [None, None, *parents][-2:]
    rows = exp.table_(name, schema, catalog, quoted=True, alias=exp.to_identifier(_TABLE_ALIAS, quoted=True))
    query = counting_query(rows, keys, "amount" if amount else None)
    lines = [f"Each row of the result stands for {COUNT_NAME} cases. Save it as CSV or Parquet and open it in Cutline."]
    lines += rounding_notes(decimals) + ([MEAN_AMOUNTS] if amount else [])
    text = query.sql(dialect, pretty=True, unsupported_level=ErrorLevel.IGNORE)  # PostgreSQL has only the plain cast
    return "".join(f"-- {line}\n" for line in lines) + text


def counting_query(
    table: "exp.Table",
    columns: dict[str, "exp.Expr"],
    amount: str | None,
    count: "exp.Expr | None" = None,
    *,
    amount_is_text: bool = False,
) -> "exp.Select":
    """A row for each combination of `columns`, of which `amount` is averaged. `count` is how many cases a row is."""
    from sqlglot import exp

    keys: list[exp.Expr] = [exp.Literal.number(place) for place, name in enumerate(columns, 1) if name != amount]
    selected, cases = dict(columns), exp.Count(this=exp.Star())
    if amount:
        keys.append(amount_band(columns[amount]))
        selected[amount] = exp.Avg(this=as_number(columns[amount]))
    if amount and amount_is_text:
        keys.append(exp.case().when(as_number(columns[amount]).is_(exp.null()), columns[amount]))
        selected[amount] = or_as_written(selected[amount], exp.Max(this=columns[amount].copy()))
    selected[COUNT_NAME] = cases * count if count else cases
    aliased = (exp.alias_(column, name, quoted=True) for name, column in selected.items())
    return exp.select(*aliased).from_(table).group_by(*keys, *([count] if count else []))


def as_number(cells: "exp.Expr") -> "exp.Expr":
    """Null for text such as NA, at which a plain cast would stop the query."""
    from sqlglot import exp

    return exp.TryCast(this=cells.copy(), to=exp.DataType.build("double"), safe=True)


def or_as_written(number: "exp.Expr", text: "exp.Expr") -> "exp.Expr":
    """What the engine cannot read as a number is left for the reader, which knows `1,250.00` from `NA`."""
    from sqlglot import exp

    return exp.Coalesce(this=exp.cast(number, "text"), expressions=[text.copy()])


def amount_band(amount: "exp.Expr") -> "exp.Expr":
    """One for each doubling, as a mean over all sizes would hide the few large amounts that make an interval wide."""
    from sqlglot import exp

    value = as_number(amount)
    doublings = exp.Floor(this=exp.Ln(this=value.copy()) / math.log(2)) + 2000
    # A missing, negative or endless amount stays itself, for the reader to deal with.
    return exp.case().when((value > 0).and_(value < 1e300), doublings).else_(value)


def cluster_bucket(ids: "exp.Expr", dialect: str) -> "exp.Expr":
    """All that intervals need of a cluster's id, in 64 values. It is text, so that nobody takes it for the id."""
    from sqlglot import exp

    number = exp.cast(hashed_into(BUCKETS, ids, dialect), "text")
    return exp.case().when(ids.is_(exp.null()).not_(), exp.DPipe(this=exp.Literal.string("bucket "), expression=number))


def hashed_into(parts: int, ids: "exp.Expr", dialect: str) -> "exp.Expr":
    """From 0 to under `parts`, which is a power of two."""
    from sqlglot import exp

    hashed = exp.Anonymous(this=_DIALECTS[dialect].hash_function, expressions=[exp.cast(ids, "text")])
    return exp.paren(exp.BitwiseAnd(this=hashed, expression=exp.Literal.number(parts - 1)))


def check_names(names: Sequence[str], dialect: str) -> None:
    for name in names:
        if not name or re.search(_DIALECTS[dialect].unquotable, name):
            raise InputError(f"{name!r} cannot be the name of a table or column in {dialect}.")


def rounded_down(score: "exp.Expr", decimals: int, is_float32: bool = False) -> "exp.Expr":
    """The highest step that the score meets. FLOOR(0.29 * 100) is 28, so round, then step back if that overshot."""
    from sqlglot import exp

    if not 0 <= decimals <= MAX_DECIMALS:
        raise InputError(f"The number of decimals must be from 0 to {MAX_DECIMALS}.")
    value, steps = as_number(score), exp.cast(exp.Literal.number(10**decimals), "double")
    nearest = exp.Round(this=value * steps)
    overshot = exp.cast(nearest / steps, "float") > score if is_float32 else nearest / steps > value
    return exp.case().when(overshot, (nearest - 1) / steps).else_(nearest / steps)


def period_start(time: "exp.Expr", period: str, dialect: str) -> "exp.Expr":
    """Weeks start on Monday."""
    from sqlglot import exp

    if period not in PERIODS:
        raise InputError(f"There is no period {quoted(period)}. The periods are {listed(PERIODS)}.")
    day = exp.cast(time, "date")
    if period == "day":
        return day
    if dialect == "bigquery":
        return exp.Anonymous(
            this="DATE_TRUNC", expressions=[day, exp.var("ISOWEEK" if period == "week" else period.upper())]
        )
    return exp.cast(exp.Anonymous(this="DATE_TRUNC", expressions=[exp.Literal.string(period), day]), "date")


def rounding_notes(decimals: int | None, *, reverse: bool = False) -> list[str]:
    if decimals is None:
        return ["Scores are not rounded, so every count equals the one from the raw rows."]
    return [
        f"Scores are rounded down{', once reversed,' * reverse} to a multiple of {10**-decimals:.{decimals}f}.",
        "Counts are exact at thresholds that are such multiples; any other threshold acts as the next one up.",
        "AUC, average precision, Brier score and log loss are approximate.",
        "Counts can be one step off if the score is then turned round, or the other class is made positive.",
    ]
