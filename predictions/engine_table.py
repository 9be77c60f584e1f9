"""A DuckDB relation or a Spark DataFrame as a table that takes queries. Neither library is needed until then."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import polars as pl

from .formats.columnar import frame_from_arrow
from .limits import MAX_CLASSES
from .sql import check_names

if TYPE_CHECKING:
    from sqlglot import exp

_MAY_BE_BULKY = re.compile(r"[\[<]|^(STRUCT|MAP|BLOB|binary)")  # the names of nested types, and of bytes
_GLANCE_ROWS = 20


def dialect_of(data: object) -> str | None:
    for kind in type(data).__mro__:
        if kind.__name__ == "DuckDBPyRelation":
            return "duckdb"
        if kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.sql"):
            return "spark"
    return None


@dataclass(frozen=True)
class EngineTable:
    data: Any
    dialect: str
    view: str

    @property
    def title(self) -> str:
        return "DuckDB" if self.dialect == "duckdb" else "Spark"

    @property
    def table(self) -> "exp.Table":
        from sqlglot import exp

        return exp.table_(self.view)

    def run(self, query: "exp.Select") -> pl.DataFrame:
        text = query.sql(self.dialect)
        if self.dialect == "duckdb":
            return frame_from_arrow(self.data.query(self.view, text).to_arrow_table())
        return frame_from_arrow(self.data.sparkSession.sql(text).toArrow())

    def select(self, *columns: "exp.Expr | str") -> pl.DataFrame:
        from sqlglot import exp

        aliased = (exp.alias_(column, f"c{place}") for place, column in enumerate(columns))
        return self.run(exp.select(*aliased).from_(self.table))

    def sample(self, share: float) -> pl.DataFrame:
        if self.dialect == "spark":
            return frame_from_arrow(self.data.sample(fraction=share, seed=0).toArrow())
        text = f"SELECT * FROM {self.view} USING SAMPLE {100 * share:.12f} PERCENT (bernoulli, 0)"
        return frame_from_arrow(self.data.query(self.view, text).to_arrow_table())

    def column(self, name: str) -> "exp.Expr":
        """`name` is as the reader gives it: trimmed, and with a dot before each field of a struct."""
        from sqlglot import exp

        own = {" ".join(column.split()): column for column in self.data.columns}
        parent = max((column for column in own if f"{name}.".startswith(f"{column}.")), key=len, default=name)
        parts = [own.get(parent, parent), *name.removeprefix(parent).split(".")[1:]]
        check_names(parts, self.dialect)
        first, *fields = (exp.to_identifier(part, quoted=True) for part in parts)
        column = exp.column(first, self.view)
        return exp.Dot.build([column, *fields]) if fields else column

    def element(self, name: str, place: int) -> "exp.Expr":
        """Of a list, from 0."""
        from sqlglot import exp

        function = "LIST_EXTRACT" if self.dialect == "duckdb" else "TRY_ELEMENT_AT"
        return exp.Anonymous(this=function, expressions=[self.column(name), exp.Literal.number(place + 1)])

    def distinct(self, keys: Sequence["exp.Expr"]) -> "exp.Expr":
        """About how many combinations there are."""
        from sqlglot import exp

        function = "HASH" if self.dialect == "duckdb" else "XXHASH64"
        return exp.ApproxDistinct(this=exp.Anonymous(this=function, expressions=[key.copy() for key in keys]))


@contextmanager
def engine_table(data: Any, in_use: Sequence[str], *, seeks_scores: bool) -> Iterator[EngineTable]:
    """`in_use` are the columns that were named. Of the others, those that would swell the sample are dropped."""
    view = f"cutline_{uuid4().hex}"
    spare = [name for name in data.columns if not any(_is_within(used, name) for used in in_use)]
    if dialect_of(data) == "duckdb":
        kinds = {name: str(kind) for name, kind in zip(data.columns, data.types, strict=True)}
        if suspects := [name for name in spare if _MAY_BE_BULKY.search(kinds[name])]:
            bulky = _bulky(data.select(_in_quotes(suspects)).limit(_GLANCE_ROWS).to_arrow_table())
            data = data.select(_in_quotes(name for name in data.columns if name not in bulky)) if bulky else data
        try:
            yield EngineTable(data, "duckdb", view)
        finally:
            data.query(view, f"DROP VIEW {view}")
        return
    kinds = dict(data.dtypes)
    if suspects := [name for name in spare if _MAY_BE_BULKY.search(kinds[name])]:
        data = data.drop(*_bulky(data.select(*map(_in_backticks, suspects)).limit(_GLANCE_ROWS).toArrow()))
    for name in (name for name, kind in kinds.items() if kind == "vector"):
        is_wanted = seeks_scores or name not in spare
        data = data.withColumn(name, _as_array(data[_in_backticks(name)])) if is_wanted else data.drop(name)
    data.createTempView(view)
    try:
        yield EngineTable(data, "spark", view)
    finally:
        data.sparkSession.catalog.dropTempView(view)


def _is_within(used: str, column: str) -> bool:
    used, column = (" ".join(name.casefold().split()) for name in (used, column))
    return f"{used}.".startswith(f"{column}.")


def _bulky(rows: Any) -> list[str]:
    """The columns of an Arrow table whose cells are too large to be a score for each class."""
    most = 8 * (MAX_CLASSES + 1) * rows.num_rows
    return [name for name, cells in zip(rows.column_names, rows.columns, strict=True) if cells.nbytes > most]


def _as_array(vector: Any) -> Any:
    """Null for a null vector, and for one too long to be scores: a sparse one can have millions of places."""
    from pyspark.ml.functions import vector_to_array
    from pyspark.sql import functions

    parts = functions.unwrap_udt(vector)
    length = functions.coalesce(parts["size"], functions.size(parts["values"]))
    return functions.when(vector.isNotNull() & (length <= MAX_CLASSES), vector_to_array(vector))


def _in_quotes(names: Iterable[str]) -> str:
    return ", ".join('"' + name.replace('"', '""') + '"' for name in names)


def _in_backticks(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
