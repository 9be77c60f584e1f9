import gzip
import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import feather

from cutline.metrics import InputError
from cutline.predictions import sources
from cutline.predictions.formats import opening
from cutline.predictions.formats.file_table import Parsing
from cutline.predictions.formats.opening import open_table
from cutline.predictions.formats.refusals import refusing
from cutline.predictions.read import read_predictions, survey
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

FRAME = pl.DataFrame({"actual": [True, False, True], "score": [0.3, 0.1234567890123456, 1.234]})
EXPECTED = [("true", 0.3), ("false", 0.1234567890123456), ("true", 1.234)]
WRITERS = ["write_parquet", "write_ipc", "write_ipc_stream", "write_json", "write_ndjson", "write_csv"]


def written(frame, writer):
    data = io.BytesIO()
    getattr(frame, writer)(data)
    return data.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("writer", WRITERS)
def test_each_format_is_known_by_its_content_and_read_exactly(writer, read, cases, tmp_path):
    path = tmp_path / "run [1].dat"
    path.write_bytes(written(FRAME, writer))
    from_disk = read_predictions([Source(str(path), path)])
    assert cases(read(path.read_bytes())) == cases(from_disk) == EXPECTED
    assert from_disk.name == "run [1].dat"


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_each_json_layout_of_pandas(orient, read, cases):
    text = pl.DataFrame({"y": [1, 0, 1], "score": [0.3, 0.1, 0.7]}).to_pandas().to_json(orient=orient, indent=1)
    assert cases(read(text)) == [("1", 0.3), ("0", 0.1), ("1", 0.7)]


def test_json_lines_keep_their_line_numbers(read):
    predictions = read('{"y":1,"score":0.9}\n\n{"y":0,"score":NaN}\n{"y":0,"score":"0.2"}\n')
    assert (predictions.lines.tolist(), predictions.left_out[0].first_lines) == ([1, 4], (3,))


def test_float32_stays_float32(read):
    frame = pl.DataFrame({"y": [1, 0], "score": pl.Series([0.7, 0.2], dtype=pl.Float32)})
    assert read(written(frame, "write_parquet")).models[0].score.values.dtype == np.float32


def test_sparks_vector_in_parquet(read, cases):
    vectors = [{"type": 1, "values": [0.25, 0.75]}, {"type": 1, "values": [0.9, 0.1]}]
    frame = pl.DataFrame({"label": [1.0, 0.0], "probability": vectors})
    assert cases(read(written(frame, "write_parquet"))) == [("1", 0.75), ("0", 0.1)]


def test_a_workbook_with_a_cover_sheet_and_a_title(read, cases):
    table = [[], [None, "Forecast"], *([None, *row] for row in [FRAME.columns, *FRAME.rows()])]
    predictions = read(workbook(Cover=[["Read me"]], Data=table))
    assert cases(predictions) == EXPECTED
    assert (predictions.choices.sheet, predictions.lines.tolist()) == ("Data", [4, 5, 6])


CASES = [[1000 + at, ["no", "yes"][at % 2], at / 40] for at in range(40)]


def test_a_summary_under_or_beside_the_table_holds_no_cases(read, cases):
    header = ["id", "actual", "score"]
    under = [[], [None, "Threshold", 0.5], [None, "TP", 10], [None, "False positives", 10]]
    beside = [[None, None, "Predicted 0", "Predicted 1"], [None, "Actual 0", 10, 10], [None, "Actual 1", 10, 10]]
    table = [header, *CASES]
    wide = [row + extra for row, extra in zip(table, beside, strict=False)] + table[3:]
    for rows, dropped in (([*table, *under], 3), (wide, 0)):
        predictions = read(workbook(Data=rows))
        assert (cases(predictions), predictions.dropped) == ([(label, score) for _, label, score in CASES], dropped)


def test_a_class_named_like_a_summary_stays(read):
    assert read("y,pred\n" + "recall,recall\nrefund,recall\n" * 20, positive="recall").rows == 40


def test_a_merged_cell_holds_for_each_of_its_rows(read):
    data = io.BytesIO()
    pd.DataFrame(CASES, columns=["id", "actual", "score"]).set_index(["actual", "id"]).sort_index().to_excel(data)
    assert read(data.getvalue()).truth.tolist() == [0] * 20 + [1] * 20


def open_document(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    kind, data = "application/vnd.oasis.opendocument.spreadsheet", io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", kind)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="Data">{"".join(rows)}</table:table>'
        archive.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")
    return data.getvalue()


def open_document_row(*values, times=1, across=1):
    kinds = {str: 'office:value-type="string" office:string-value', float: 'office:value-type="float" office:value'}
    cells = (
        f'<table:table-cell table:number-columns-repeated="{across}" '
        + ("/>" if value is None else f'{kinds[type(value)]}="{value}"></table:table-cell>')
        for value in values
    )
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def test_open_document_counts_only_the_cells_that_hold_something(read, refusal, cases):
    rows = [open_document_row(*row) for row in (("y", "score"), (1.0, 0.9), (0.0, 0.2))]
    padding = open_document_row(None, times=1_000_000, across=1024)  # as LibreOffice writes
    assert cases(read(open_document(*rows, padding))) == [("1", 0.9), ("0", 0.2)]
    filled = open_document_row(1.0, times=1_000_000, across=1024)
    assert "more than 20,000,000 cells" in str(refusal(open_document(*rows, filled)))


def test_the_values_in_lists_count_towards_the_limit(refusal, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UPLOAD_CELLS", 1000)
    frame = pl.DataFrame({"y": range(50), "probs": [[0.02] * 50] * 50})
    assert "more than 19 rows" in str(refusal(written(frame, "write_parquet")))


@pytest.mark.parametrize(
    "text",
    [
        '[\n// one\n{"y":1,"p":0.9}]',
        '// one\n[{"y":1,"p":0.9}]',
        '[{"y":1, /* one */ "p":0.9}]',
        '{"y":1}\n{"y":0}\n// one',
    ],
)
def test_a_comment_in_json_is_named(text, refusal):
    assert "has a comment" in str(refusal(text))


def test_two_sheets_of_predictions_are_a_question(read, refusal):
    data = workbook(Train=[FRAME.columns, *FRAME.rows()], Test=[FRAME.columns, *FRAME.rows()[:2]])
    assert (refusal(data).field, refusal(data).candidates) == ("sheet", ("Train", "Test"))
    assert read(data, sheet="Test").rows == 2
    assert survey([Source("a.xlsx", data)]).sheets == ("Train", "Test")


def test_a_survey_needs_no_roles_and_only_the_start():
    found = survey([Source("a.csv", b"a,a,\n" + b"1,2,3\n" * 1_000_000 + b'"broken')])
    assert (found.columns, found.preview.row(0)) == (("a", "a (2)", "column 3"), ("1", "2", "3"))


def test_progress_runs_from_start_to_end():
    shares = []
    read_predictions([Source("a.csv", written(FRAME, "write_csv"))], progress=lambda share, _: shares.append(share))
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))


def test_a_thousand_classes_are_allowed(read):
    assert len(read("actual,predicted\n" + "".join(f"c{at},c{at}\n" for at in range(1000))).classes) == 1000


def test_each_limit_is_named(refusal, monkeypatch):
    assert "more than 10,000 columns" in str(refusal(",".join(f"c{at}" for at in range(10_001)) + "\n1\n"))
    assert "more than 2,000 different" in str(refusal("y,pred\n" + "".join(f"c{at},c1\n" for at in range(2001))))
    assert "nested more than 16 deep" in str(refusal("[" * 100_000))
    assert "nested more than 16 deep" in str(refusal('{"a":' * 20 + "1" + "}" * 20))
    assert "more than 20,000,000 cells" in str(refusal(workbook(Far=[*([[]] * 2000), {"XFD": 1}])))
    monkeypatch.setattr(opening, "MAX_UNPACKED_BYTES", 1024**2)
    assert "unpacks to more than" in str(refusal(gzip.compress(b"0" * 9 * 1024**2)))


@given(st.sampled_from(WRITERS), st.integers(0, 2000), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_is_read_or_refused_plainly(writer, place, noise, is_cut):
    data = written(FRAME, writer)
    place %= len(data)
    damaged = data[:place] + noise + (b"" if is_cut else data[place + len(noise) :])
    try:
        outcome = str(read_predictions([Source("a", damaged)]).rows)
    except InputError as error:
        outcome = str(error)
    assert outcome in ("1", "2", "3") or (len(outcome) > 10 and "\n" not in outcome)


def test_the_reader_loads_no_heavy_library():
    heavy = "{'pandas', 'scipy', 'sklearn', 'streamlit', 'sqlglot', 'pyarrow'}"
    code = f"import sys, cutline.predictions.read; print({heavy} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.stdout == "set()\n"


def test_a_survey_is_not_upset_by_where_it_stops():
    text = "text,y,score\n" + f'"{"é" * 4001}\n{"é" * 4000}\n",1,0.5\n' * 400
    assert survey([Source("a.csv", text.encode())]).columns == ("text", "y", "score")


@pytest.mark.parametrize(
    ("last", "score"),
    [('"score": 0.75', 0.75), ('"score": "0.75"', 0.75), ('"score": 0.75, "x": NaN', 0.75), ('"score": 1', 1)],
)
def test_json_lines_may_change_their_types_late(last, score, read, cases):
    text = '{"y": 1, "score": 1}\n\n{"y": 0, "score": 0}\n' * 600 + f'{{"y": 1, {last}}}\n'
    predictions = read(text)
    assert (cases(predictions)[-1], predictions.rows, predictions.lines[-1]) == (("1", score), 1201, 1801)


@pytest.mark.parametrize(("extra", "column"), [('{"a": 1}, "b": 2', "b"), ('{"a": 1, "b": 2}', "m.b")])
def test_a_key_that_first_appears_late_in_json_lines_is_a_column(extra, column):
    text = '{"y": 1, "p": null, "m": {"a": 1}}\n' * 1200 + f'{{"y": 0, "p": 0.5, "m": {extra}}}\n'
    table = open_table(Source("a", text.encode()), Choices(), print)
    assert table.scan(Parsing()).select("p", column).collect().row(-1) == (0.5, 2)


KOLKATA = pa.array(pd.to_datetime(["2026-03-01 00:30+05:30"] * 3))
ODD_COLUMNS = {
    "uuid": (pa.array([UUID(int=2**127 + 5).bytes] * 3, pa.uuid()), str(UUID(int=2**127 + 5))),
    "text as bytes": (pa.array(["é".encode()] * 3), "é"),
    "period": (pa.array(pd.period_range("2026-03", periods=3, freq="M").array), date(2026, 3, 1)),
    "offset": (KOLKATA, datetime(2026, 3, 1, 0, 30)),
    "nested offset": (pa.StructArray.from_arrays([KOLKATA], ["at"]), datetime(2026, 3, 1, 0, 30)),
    "interval": (pa.array(pd.interval_range(0, 3).array), 1),
    "decimal256": (pa.array([Decimal("1.5")] * 3, pa.decimal256(50, 1)), "1.5"),
    "list of bytes": (pa.array([[b"\xff"]] * 3), ["ff"]),
    "duration": (pa.array([timedelta(days=2)] * 3), "2d"),
    "map": (pa.array([[("a", 1.5)]] * 3, pa.map_(pa.string(), pa.float64())), [1.5]),
}


@pytest.mark.parametrize("write", [pq.write_table, feather.write_feather])
@pytest.mark.parametrize("kind", ODD_COLUMNS)
def test_a_spare_column_of_any_type_can_be_read(kind, write, read, cases):
    column, first = ODD_COLUMNS[kind]
    data = io.BytesIO()
    write(FRAME.to_arrow().append_column("extra", column), data)
    predictions = read(data.getvalue())
    assert cases(predictions) == EXPECTED
    assert predictions.table.frame(predictions.table.columns).null_count().sum_horizontal().item() == 0
    table = open_table(Source("a", data.getvalue()), Choices(), print)
    assert table.scan(Parsing()).select(pl.last()).collect().rows()[0] == (first,)


def test_duckdbs_interval_does_not_sink_a_file(read, tmp_path):
    rows = "SELECT range % 2 AS y, range / 200000 AS score, INTERVAL 3 DAY AS wait FROM range(200000)"
    duckdb.sql(rows).write_parquet(str(tmp_path / "a"))
    assert read((tmp_path / "a").read_bytes()).models[0].score.values.tolist() == [at / 200000 for at in range(200000)]


def test_a_date_called_infinity_is_no_date(read):
    ends = pl.Series("ends", [2**31 - 1, 0, 1], pl.Int32).cast(pl.Date)
    assert read(written(FRAME.with_columns(ends), "write_parquet")).table["ends"].head(2).to_list() == [
        None,
        date(1970, 1, 1),
    ]


def test_float16_is_read_exactly(read, cases):
    frame = pl.DataFrame({"y": [1, 0], "score": pl.Series([0.7, 0.1], dtype=pl.Float16)})
    assert cases(read(written(frame, "write_parquet"))) == [("1", 0.7001953125), ("0", 0.0999755859375)]


def test_a_data_frame_reads_as_its_parquet_file_would(cases):
    frame = FRAME.select(pl.col("actual").cast(pl.String).cast(pl.Categorical), output=pl.struct("score"))
    predictions = read_predictions([Source("frame", frame)])
    assert (cases(predictions), predictions.choices.scores) == (EXPECTED, ("output.score",))


def test_a_bug_is_not_taken_for_a_damaged_file():
    with pytest.raises(KeyError), refusing("a.csv"):
        raise KeyError("ours")
