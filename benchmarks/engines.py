"""Generated rows through a DuckDB relation, beside the least that DuckDB could do: count them by rounded score."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import duckdb

import cutline
from benchmarks.measuring import heading, row, timed

_ROWS_PER_SIZE = 100  # so ten million makes a billion
_GENERATED = """
    SELECT score, hash(range, 1) % 1000000 < 1000000 * score * score AS actual
    FROM (SELECT range, hash(range) / 18446744073709551616::DOUBLE AS score FROM range({rows}))
"""


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("In DuckDB, whose memory is this process's too", "GROUP BY alone")
    rows = _ROWS_PER_SIZE * max(sizes)
    with duckdb.connect(config={"temp_directory": str(folder)}) as database:
        relation = database.sql(_GENERATED.format(rows=rows))
        baseline = timed(lambda: relation.aggregate("actual, floor(score * 1e5), count(*)").to_arrow_table())
        row("`cutline.evaluate(relation)`", rows, timed(partial(_evaluate, relation)), baseline)


def _evaluate(relation: duckdb.DuckDBPyRelation) -> None:
    cutline.evaluate(relation).to_dict()
