"""A DuckDB relation or a Spark DataFrame as a table that takes queries. Neither library is needed until then."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import polars as pl

from .formats.columnar import frame_from_arrow
from .sql import check_names

if TYPE_CHECKING:
    from sqlglot import exp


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
def engine_table(data: Any) -> Iterator[EngineTable]:
    view = f"cutline_{uuid4().hex}"
    if dialect_of(data) == "duckdb":
        try:
            yield EngineTable(data, "duckdb", view)
        finally:
            data.query(view, f"DROP VIEW {view}")
        return
    from pyspark.ml.functions import vector_to_array

    vectors = [field.name for field in data.schema if type(field.dataType).__name__ == "VectorUDT"]
    data = data.withColumns({name: vector_to_array(data[f"`{name}`"]) for name in vectors}) if vectors else data
    data.createTempView(view)
    try:
        yield EngineTable(data, "spark", view)
    finally:
        data.sparkSession.catalog.dropTempView(view)
