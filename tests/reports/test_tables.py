import io
from datetime import UTC, date, datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from cutline.components.reports import tables
from cutline.components.reports.tables import ROW_FORMATS
from cutline.metrics import InputError

TEXTS = ["+4412", "-x", "=1+1", "007", "1e5", "http://127.0.0.1/", "<r>a & b</r>", "{=A1}", " two\nlines "]
KINDS = pl.DataFrame(
    {
        "long id": [2**60 + 1],
        "single": pl.Series([0.7], dtype=pl.Float32),
        "day": [date(2026, 3, 9)],
        "old day": [date(1850, 1, 2)],
        "moment": [datetime(2026, 3, 9, 8, tzinfo=UTC)],
        "wait": [timedelta(hours=2)],
        "tags": [["a", "b"]],
        "paid": [True],
        "gap": [float("nan")],
    }
)


def written(kind, table):
    file = io.BytesIO()
    ROW_FORMATS[kind].write(table, file)
    return io.BytesIO(file.getvalue())


def sheet_rows(table):
    return list(openpyxl.load_workbook(written("xlsx", table)).active.iter_rows())


def test_text_is_unchanged_in_excel_and_parquet():
    table = pl.DataFrame({"=id": TEXTS})
    assert [(cell.value, cell.data_type) for (cell,) in sheet_rows(table)] == [(text, "s") for text in ["=id", *TEXTS]]
    assert pd.read_parquet(written("parquet", table))["=id"].tolist() == TEXTS


def test_excel_gets_as_text_what_it_cannot_hold_exactly():
    assert [cell.value for cell in sheet_rows(KINDS)[1]] == [
        *("1152921504606846977", 0.7, datetime(2026, 3, 9), "1850-01-02", "2026-03-09 08:00:00+00:00"),
        *("2h", '["a", "b"]', True, None),
    ]


def test_a_csv_takes_every_kind_of_column_and_any_length(monkeypatch):
    assert pd.read_csv(written("csv", KINDS)).loc[0, "tags"] == '["a", "b"]'
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 2)
    classes = pl.Series(["a", "a", "=b", "a", "=b"], dtype=pl.Enum(["a", "=b"]))
    back = pd.read_csv(written("csv", pl.DataFrame({"n": range(5), "class": classes})))
    assert back.to_dict("list") == {"n": [0, 1, 2, 3, 4], "class": ["a", "a", "'=b", "a", "'=b"]}


@pytest.mark.parametrize("cells", [np.zeros(1_048_576), ["a" * 32_768]], ids=["rows", "text"])
def test_excel_is_refused_where_it_would_lose_something(cells):
    with pytest.raises(InputError, match="Use CSV or Parquet"):
        written("xlsx", pl.DataFrame({"cells": cells}))
