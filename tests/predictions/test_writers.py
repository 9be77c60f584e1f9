"""Whatever a usual writer makes of a table, its header is found and no row is lost or gained."""

import csv
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.predictions.labels import key
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source


def _saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _as_in_r(frame, **options):
    """Rows are named from 1, text is quoted, and booleans are capitals."""
    frame = frame.set_axis([str(row + 1) for row in range(len(frame))])
    text = frame.to_csv(quoting=csv.QUOTE_NONNUMERIC, **options)
    return text.replace("True", "TRUE").replace("False", "FALSE")


def _with_two_indexes(frame):
    return frame.set_axis(pd.MultiIndex.from_arrays([np.arange(len(frame)) // 4, np.arange(len(frame)) % 4])).to_csv()


WRITERS = {
    "pandas": lambda frame: frame.to_csv(),
    "pandas, no index": lambda frame: frame.to_csv(index=False),
    "pandas, tabs": lambda frame: frame.to_csv(sep="\t"),
    "pandas, two indexes": _with_two_indexes,
    "pandas, saved twice": lambda frame: pd.read_csv(io.StringIO(frame.to_csv())).to_csv(),
    "pandas, Excel": lambda frame: _saved(frame.to_excel),
    "pandas, Parquet": lambda frame: frame.to_parquet(),
    "pandas, JSON": lambda frame: frame.reset_index(drop=True).to_json(),
    "Polars": lambda frame: pl.from_pandas(frame).write_csv(),
    "Polars, Excel": lambda frame: _saved(pl.from_pandas(frame).write_excel),
    "R's write.csv": _as_in_r,
    "R's write.csv2": lambda frame: _as_in_r(frame, sep=";", decimal=","),
    "R's write.table": lambda frame: _as_in_r(frame, sep=" ", index_label=False),
    "Excel's CSV": lambda frame: frame.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig"),
}
LABELS = [(0, 1), (0.0, 1.0), (-1, 1), (True, False), ("no", "yes"), ("cat", "dog", "sea lion"), (1, 2, 3), ("é", "猫")]
NAMES = [("y_true", "y_pred"), ("Actual", "Predicted"), ("label", "prediction"), ("species", "answer")]


@st.composite
def frames(draw):
    rng, rows = np.random.default_rng(draw(st.integers(0, 1000))), draw(st.sampled_from([3, 8, 60]))
    labels, names = draw(st.sampled_from(LABELS)), draw(st.sampled_from(NAMES))
    truth = rng.permutation(np.resize(labels, rows))
    columns = {names[0]: truth, names[1]: np.where(rng.random(rows) < 0.7, truth, rng.choice(labels, rows))}
    extras = {
        "height": rng.random(rows).round(3),
        "visits": rng.integers(0, 9, rows),
        "note": [f"case {n}" for n in range(rows)],
    }
    columns |= {name: extras[name] for name in draw(st.lists(st.sampled_from(sorted(extras)), unique=True))}
    index = draw(st.sampled_from([range(rows), rng.permutation(5 * rows)[:rows], [f"s{n}.png" for n in range(rows)]]))
    return pd.DataFrame(columns, index)[draw(st.permutations(list(columns)))], names


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(frames())
def test_a_written_table_reads_back(writer, drawn):
    frame, (truth, predicted) = drawn
    content = WRITERS[writer](frame)
    source = Source("saved", content.encode() if isinstance(content, str) else content)
    found = read_predictions(
        [source], Choices(truth=truth, predicted=(predicted,), scores=(), positive=str(frame[truth].iloc[0]))
    )
    assert set(frame.columns) <= set(found.table.columns)
    for name, codes in ((truth, found.truth), (predicted, found.models[0].predicted)):
        assert [key(found.classes[code]) for code in codes] == [key(str(label)) for label in frame[name]]
