import csv
import gzip
import io
import lzma
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.predictions.formats import quoting
from cutline.predictions.formats.opening import open_table
from cutline.predictions.model import LeftOut
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

ROWS = "wet,0.81\ndry,0.07\nwet,0.35\ndry,0.5\n"
CLEAN = "actual,score\n" + ROWS
EXPECTED = [("wet", 0.81), ("dry", 0.07), ("wet", 0.35), ("dry", 0.5)]


def zipped(text, name="rain.csv"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'actual,score\nwet,"0,81"\ndry,"0,07"\nwet,"0,35"\ndry,"0,5"\n',
    "percent": "actual;score\nwet;81%\ndry;7 %\nwet;35,0%\ndry;50%\n",
    "bom": CLEAN.encode("utf-8-sig"),
    "bom and quotes": CLEAN.replace("actual", '"actual"').encode("utf-8-sig"),
    "bom and no header": ROWS.encode("utf-8-sig"),
    "full-width digits": CLEAN.replace("0.07", "\uff10.\uff10\uff17"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(CLEAN),
    "title": "Rain forecast\n\n" + CLEAN,
    "padded title": "Rain forecast,\n,\n" + CLEAN,
    "title in two cells": "Model:,forest\nSaved:,Monday\n\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "no header": ROWS,
    "index": ",actual,score\n" + "".join(f"{at},{row}\n" for at, row in enumerate(ROWS.split())),
    "row names": "actual\tscore\n" + "".join(f"{at},{row}\n" for at, row in enumerate(ROWS.split())).replace(",", "\t"),
    "repeated name": "actual,score,x,x\n" + ROWS.replace("\n", ",1,2\n"),
    "names like patterns": "actual,score,*,^.*$\n" + ROWS.replace("\n", ",1,2\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,\n"),
    "repeated header": CLEAN.replace("wet,0.35", "actual,score\nwet,0.35"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "stray spaces": ' Actual , SCORE\n"wet" , 0.81\n dry,0.07 \nwet,0.35\ndry,0.5\n',
    "stray quotes": 'note,actual,score\n2" deep,wet,0.81\nx,dry,0.07\n3" deep,wet,0.35\n,dry,0.5\n',
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(name, read, cases):
    predictions = read(SAVED[name])
    assert cases(predictions) == EXPECTED
    assert (predictions.dropped, predictions.choices.positive) == (0, "wet")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file_is_decoded(encoding, read):
    text = "actual,score\n" + "trocken,0.1\n" * 20_000 + "überflutet,0.9\n"
    assert read(text.encode(encoding)).classes == ("trocken", "überflutet")


def test_lines_are_the_files_own(read):
    predictions = read('Title\n\nnote,actual,score\n"two\nlines",1,0.9\n\nx,0,oops\ny,0,0.1\nz,,0.3\n')
    assert predictions.lines.tolist() == [4, 8]
    assert predictions.left_out == (
        LeftOut("the truth is missing", 1, (9,)),
        LeftOut("the score is missing or not a number", 1, (7,)),
    )


@pytest.mark.parametrize("total", ["Total,,1.3", "Grand total,2,1.3", ",2,1.3", "Average,0.67,0.43", "Sum,1,1.3"])
def test_a_totals_row_is_no_case(total, read):
    predictions = read(f"id,actual,score\na,1,0.9\nb,0,0.1\nc,1,0.3\n{total}\n")
    assert (predictions.rows, predictions.classes) == (3, ("0", "1"))
    assert predictions.left_out == (LeftOut("it is a totals row", 1, (5,)),)


def test_a_totals_row_is_found_below_a_long_file(read):
    predictions = read("id,actual,score\n" + "a,1,0.9\nb,0,0.1\n" * 60_000 + "Total,60000,60000\n")
    assert predictions.left_out == (LeftOut("it is a totals row", 1, (120_002,)),)


def test_a_case_that_only_sounds_like_a_total_stays(read):
    assert read("actual,predicted\nGood,Good\nPoor,Good\nAverage,Poor\n").classes == ("Average", "Good", "Poor")
    assert read("text,actual,score\nfine,1,0.9\nmean film,0,0.1\n").rows == 2


def test_labels_that_sound_like_column_names_are_not_the_header(read):
    predictions = read("doctor,nurse\nlow,low\nhigh risk,low\nhigh risk,high risk\n", truth="doctor")
    assert predictions.lines.tolist() == [2, 3, 4]


def test_a_long_row_is_left_out_and_counted(read):
    predictions = read(CLEAN + "wet,0,9\n" + ROWS)
    assert predictions.left_out == (LeftOut("there are more cells than the header has", 1, (6,)),)


def test_a_row_cut_off_by_the_end_of_the_file_is_left_out(read):
    predictions = read("actual,score,site\n1,0.9,a\n0,0.2,b\n1,0.")
    assert predictions.left_out == (LeftOut("the file ends in the middle of the row", 1, (4,)),)


def test_a_short_row_is_remarked_on(read):
    assert (
        "1 row had fewer cells than the header, first on line 3" in read("y,score,x\n1,.9,a\n0,.2\n1,.3,b\n").notes[0]
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "a.csv is empty."),
        ("actual,score\n", "a.csv has no rows of data."),
        ("actual,score\n1,0,9\n0,0,2\n1,0,4\n", "Line 2 of a.csv has more cells than the header"),
        ("id,actual,score\n1,1,0,9\n2,0,0,2\n3,1,0,4\n", "Line 2 of a.csv has more cells than the header"),
        (CLEAN + '"wet,0.3\n' + ROWS, "Line 6 of a.csv has a quote that is not closed"),
        (CLEAN + ROWS * 500 + '"wet,0.3\n' + ROWS, "Line 2,006 of a.csv has a quote that is not closed"),
        (CLEAN + "score,actual\n0.3,wet\n", "Line 6 of a.csv repeats the header in another order."),
        (gzip.compress((CLEAN * 9).encode())[:-12], "damaged or cut off"),
        (bytes(range(256)) * 8, "does not hold text"),
        ("actual,score\n1,\n0,\n", "No row can be used: in 2 rows the score is missing"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_with_its_cause(data, cause, refusal):
    assert cause in str(refusal(data))


def test_rows_between_two_stray_quotes_are_remarked_on(read):
    predictions = read('y,score,note\n1,0.9,"deep\n0,0.2,x\n1,0.3,2"\n0,0.1,y\n')
    assert "runs from line 2 to line 4 and holds what looks like rows" in predictions.notes[0]


@pytest.mark.parametrize("block", [7, 1 << 20])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_line_breaks_in_quotes_keep_the_lines_the_files_own(block, end, read, monkeypatch):
    monkeypatch.setattr(quoting, "_BLOCK", block)
    text = '"long\n\nnote",y,score,x\n"a\n""b"",\n",1,0.9,\n"",0,0.2,"c\nd"\n\n"e\n,",1,0.3\nf,0,0.1,"g"'
    predictions = read(text.replace("\n", end))
    assert (predictions.lines.tolist(), predictions.dropped) == ([4, 7, 10, 12], 0)
    assert predictions.models[0].score.values.tolist() == [0.9, 0.2, 0.3, 0.1]
    assert "1 row had fewer cells than the header, first on line 10" in predictions.notes[0]


@given(st.lists(st.text('a,"\n ', max_size=6), min_size=2, max_size=8))
def test_any_quoted_text_leaves_the_rows_in_place(notes):
    text, lines = io.StringIO(), []
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([["y", "note", "score"], *([1, "b, c", 0.5], [0, "d", 0.25]) * 10])
    for place, note in enumerate(notes):
        lines.append(text.getvalue().count("\n") + 1)
        writer.writerow([place % 2, note, place / 10])
    predictions = read_predictions([Source("a.csv", b"sep=,\n" + text.getvalue().encode())])
    assert predictions.lines[20:].tolist() == [line + 1 for line in lines]
    assert predictions.models[0].score.values[20:].tolist() == [place / 10 for place in range(len(notes))]


@pytest.mark.parametrize(
    ("encoding", "labels"), [("shift_jis", "正常 異常"), ("gbk", "正常 异常"), ("Big5", "正常 異常")]
)
def test_a_named_encoding_is_used(encoding, labels, read):
    low, high = labels.split()
    assert set(read(f"y,score\n{low},0.1\n{high},0.9\n".encode(encoding), encoding=encoding).classes) == {low, high}


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "no text encoding"), ("hex", "no text encoding"), ("utf-8", "Name its"), ("shift_jis", "Name its")],
)
def test_an_encoding_that_does_not_fit_is_refused(encoding, cause, refusal):
    assert cause in str(refusal("y,score\ncafé,0.1\nthé,0.9\n".encode("cp1252"), encoding=encoding))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("\n<!DOCTYPE html>\n<html><body>actual,score</body></html>", "is a web page"),
        ('Here you are:\n```jsonl\n{"y":1,"p":0.9}\n{"y":0,"p":0.1}\n```\n', "Markdown code fence"),
        ("```csv\n" + CLEAN + "```\n", "Markdown code fence"),
        (zipped("<w:document/>", "word/document.xml"), "is a Word document"),
        (b"%PDF-1.7\n", "is a PDF"),
        (lzma.compress(CLEAN.encode()), "Unpack it"),
    ],
    ids=range(6),
)
def test_a_file_of_another_kind_is_called_what_it_is(data, cause, refusal):
    assert cause in str(refusal(data))


def test_a_header_is_also_kept_as_the_file_spells_it():
    table = open_table(Source("a.csv", b"y, my  score ,x,x\n1,0.9,2,3\n0,0.1,2,3\n"), Choices(), print)
    assert table.headers == {"my score": " my  score ", "x (2)": "x.1"}


def test_lines_above_a_named_header_do_not_decide_the_separator(read, cases):
    text = "Saved, as ever, on Monday, late, at night\n" * 2 + CLEAN.replace(",", ";").replace(".", ",")
    assert cases(read(text, header_row=3)) == EXPECTED


def test_stray_rows_are_found_among_thousands_of_columns(read, cases):
    header = "actual,score," + ",".join(f"x{at}" for at in range(2000)) + "\n"
    rows = ROWS.replace("\n", ",7" * 2000 + "\n")
    predictions = read(header + rows + "," * 2001 + "\n" + header + rows + "Total,3.5\n")
    assert cases(predictions) == EXPECTED * 2
    assert predictions.left_out == (LeftOut("it is a totals row", 1, (12,)),)
