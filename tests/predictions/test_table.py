"""The whole table stays beside the predictions, row for row, and says what each case is: its part, amount and date."""

from dataclasses import replace
from datetime import date, datetime

import numpy as np
import polars as pl
import pytest

from cutline.metrics import InputError
from cutline.predictions.groups import as_groups
from cutline.predictions.read import read_predictions, reopen_table, survey
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.predictions.table import NO_COLUMNS


def sources(**files):
    return [Source(f"{name}.csv", text.encode()) for name, text in files.items()]


def column(name, cells):
    return f"actual,score,{name}\n" + "".join(f'{at % 2},0.{at + 1},"{cell}"\n' for at, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["007", "8"], ["007", "8"]),
        (["7", "NA", ""], [7, None, None]),
        (["1,234.5", "0.5"], [1234.5, 0.5]),
        (["1,234", "2,500"], ["1,234", "2,500"]),
        (["12345678901234567890123", "1"], ["12345678901234567890123", "1"]),
        (["TRUE", "false", ""], [True, False, None]),
        (["NA", "EU"], ["NA", "EU"]),
        (["1"] * 200 + ["n.a.?"], ["1"] * 200 + ["n.a.?"]),
        (["03/01/2026", "13/01/2026"], [date(2026, 1, 3), date(2026, 1, 13)]),
        (["03/01/2026", "04/01/2026"], ["03/01/2026", "04/01/2026"]),
        (["2026-01-03T09:30:05+02:00", "2026-01-04 10:00"], [datetime(2026, 1, 3, 9, 30, 5), datetime(2026, 1, 4, 10)]),
    ],
)
def test_a_column_has_the_type_that_all_its_cells_have(cells, expected, read):
    assert read(column("other", cells)).table["other"].to_list() == expected


ALIGNED = {
    "rows left out": sources(a="note,y,score\nx,1,\nhigh,1,0.9\n\nx,,0.5\nlow,0,0.2\n"),
    "joined": sources(a="id,note,score\n8,low,0.2\n9,x,0.5\n007,high,0.9\n", b="id,y\n5,0\n007,1\n8,0\n"),
    "a row in the second file only": sources(
        a="id,y,score\n7,1,0.9\n", b="id,y,score,note\n8,0,0.2,low\n7,1,0.8,high\n"
    ),
    "long": sources(a="id,model,y,score,note\n1,a,1,0.9,high\n1,b,1,0.8,high\n2,b,0,0.3,low\n2,a,0,0.2,low\n"),
    "stacked": sources(val="y,score,note\n1,0.9,high\n,0.1,x\n", test="Note,y,score\nx,0,\nlow,0,0.2\n"),
}


@pytest.mark.parametrize("name", ALIGNED)
def test_the_table_has_the_rows_in_use_and_so_has_one_that_is_reopened(name):
    predictions = read_predictions(ALIGNED[name])
    reopened = reopen_table(ALIGNED[name], replace(predictions, table=NO_COLUMNS))
    assert predictions.truth.tolist() == [1, 0]
    assert predictions.table["note"].to_list() == reopened["note"].to_list() == ["high", "low"]


def test_a_file_that_has_lost_rows_is_not_lined_up_with_old_predictions():
    predictions = read_predictions(sources(a="y,score,note\n1,0.9,a\n0,0.2,b\n"))
    with pytest.raises(InputError, match="has changed since it was read"):
        reopen_table(sources(a="y,score,note\n1,0.9,a\n"), predictions).frame(["note"])


def test_a_file_that_is_rewritten_is_not_read_further(tmp_path):
    (path := tmp_path / "a.csv").write_text("y,score,note\n1,0.9,a\n0,0.2,b\n0,0.1,c\n")
    predictions = read_predictions([Source("a.csv", path)])
    path.write_text("y,score,note\n0,0.2,bb\n1,0.9,a\n0,0.1,c\n")
    with pytest.raises(InputError, match="has changed since it was read"):
        predictions.table.frame(["note"])


def test_the_preview_of_two_files_is_joined():
    preview = survey(sources(a="id,y\n1,1\n2,0\n", b="id,score\n2,0.2\n1,0.9\n")).preview
    assert preview.rows() == [("1", "1", "0.9"), ("2", "0", "0.2")]
    apart = survey(sources(a="y\n1\n0\n", b="score\n0.2\n0.9\n")).preview
    assert apart.rows() == [("1", None), ("0", None), (None, "0.2"), (None, "0.9")]


@pytest.mark.parametrize(
    ("name", "cells", "parts"),
    [
        ("split", ["train", "valid", "test"], (("train",), "valid", "test")),
        ("Partition", ["1_Training", "2_Testing", "3_Validation"], (("1_Training",), "3_Validation", "2_Testing")),
        ("anything", ["TRAIN", "hold-out"], (("TRAIN",), None, "hold-out")),
        ("cohort_set", ["trainset", "external"], (("trainset",), None, "external")),
        ("is_train", ["1", "0"], (("1",), None, "0")),
        ("in_test_set", ["True", "False"], (("false",), None, "true")),
        ("sample", ["In-sample", "Out-of-sample"], (("In-sample",), None, "Out-of-sample")),
        ("prediction_type", ["excluded", "train", "val", "test"], (("train",), "val", "test")),
        ("split", ["tr", "va", "te"], (("tr",), "va", "te")),
        ("Usage", ["Training", "PublicTest", "PrivateTest"], (("Training",), None, None)),
        ("phase", ["train"] * 1200 + ["val"], (("train",), "val", None)),
    ],
)
def test_a_split_is_recognised(name, cells, parts, read):
    predictions = read(column(name, cells))
    split = predictions.split
    assert (split.column, (split.training, split.validation, split.test)) == (name, parts)
    assert predictions.groups[name].names == split.parts.names
    assert read(column(name, cells), groups=(name,)).split.test == parts[2]
    assert read(column(name, cells), split="").split is None


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("transport", ["train"] * 1200 + ["bus"]),
        ("group", ["test", "control"]),
        ("training", ["1", "0"]),
        ("is_valid", ["1", "0"]),
        ("split", ["test", "test"]),
        ("split", ["0", "1", "2"]),
    ],
)
def test_what_is_no_split(name, cells, read):
    assert read(column(name, cells)).split is None


def test_a_chosen_split_may_have_no_known_part(read):
    split = read(column("s", "abab"), split="s").split
    assert (split.parts.names, split.training, split.validation, split.test) == (("a", "b"), (), None, None)


def test_a_validation_file_and_a_test_file_are_a_split():
    text = "id,y,score\n1,1,0.9\n2,0,0.2\n"
    files = sources(eval_test=text, eval_val=text.replace("1,1", "1,0"))
    predictions = read_predictions(files)
    split = predictions.split
    assert (len(predictions.models), split.validation, split.test) == (1, "validation", "test")
    assert [split.parts.names[code] for code in split.parts.codes] == ["test", "test", "validation", "validation"]
    assert read_predictions(files, predictions.choices).truth.tolist() == [1, 0, 0, 0]
    assert read_predictions(files, Choices(split="")).rows == 4


def test_files_may_name_their_part_in_a_column():
    files = sources(a="y,score,split\n1,0.9,val\n0,0.2,val\n", b="y,score,split\n1,0.7,test\n")
    assert read_predictions(files).split.parts.codes.tolist() == [1, 1, 0]


def test_truths_and_predictions_are_joined_whatever_the_files_are_called():
    files = sources(train_labels="id,target\n1,1\n2,0\n", oof_preds="id,target\n2,0.2\n1,0.9\n")
    predictions = read_predictions(files)
    assert (predictions.split, predictions.models[0].score.values.tolist()) == (None, [0.9, 0.2])


def test_amounts(read, refusal):
    predictions = read(column("Amount", ["$1,200.50", "", "($15.00)", "3"]))
    assert predictions.amounts.tolist() == [1200.5, 0, 15, 3]
    assert ["missing in 1 row" in predictions.notes[0], "negative in 1 row" in predictions.notes[1]] == [True, True]
    assert read(column("price", ["5", "7"])).amounts is None
    assert read(column("amount", ["$5", "€7"])).amounts is None
    assert "mixes the currencies" in str(refusal(column("amount", ["$5", "€7"]), amount="amount"))


def test_dates_that_could_be_swapped_are_a_question_only_once_chosen(read, refusal):
    text = column("when", ["03/01/2026", "04/01/2026"])
    assert (read(text).times, refusal(text, time="when").field) == (None, "day_first")
    assert read(text, day_first=True).times.tolist() == [date(2026, 1, 3), date(2026, 1, 4)]
    assert read(column("date_of_birth", ["1980-01-03", "1990-01-04"])).times is None


def test_scored_rows_with_no_truth_yet_are_kept_apart(read):
    truth = "id,actual\n1,1\n2,0\n"
    scores = "id,date,score\n1,2026-01-05,0.9\n3,2026-03-01,0.8\n2,2026-02-03,0.4\n4,2026-03-02,\n"
    whole = "id,date,score,actual\n1,2026-01-05,0.9,1\n3,2026-03-01,0.8,\n2,2026-02-03,0.4,0\n4,2026-03-02,,\n"
    for predictions in (read(whole), read(truth, scores)):
        waiting = predictions.unlabelled
        assert (predictions.truth.tolist(), predictions.dropped) == ([1, 0], 2)
        assert (waiting.truth.tolist(), waiting.models[0].score.values.tolist()) == ([-1], [0.8])
        assert (waiting.times.tolist(), waiting.table["id"].to_list()) == ([date(2026, 3, 1)], [3])
    assert read(whole, time="").unlabelled.rows == 1


def test_bands_and_periods_have_their_bounds(read):
    bands = as_groups(pl.Series("age", [*range(1, 41), None]))
    assert (bands.names[-1], bands.bounds["11 to 20"]) == ("(missing)", (11, 20))
    days = np.datetime64("2026-01-01") + np.arange(685)
    months = read(column("opened", days), groups=("opened",)).groups["opened"]
    assert (len(months.names), months.names[1], months.bounds["2026-02"]) == (23, "2026-02", (20485, 20512))
    assert np.bincount(months.codes)[:2].tolist() == [31, 28]


@pytest.mark.parametrize("name", ["order_number", "filename", "Invoice No"])
def test_a_number_or_a_name_that_never_repeats_is_an_id(name, read):
    assert read(column(name, ["a1", "a2", "a3"])).choices.id == name
    assert read(column(name, ["a1", "a1", "a3"])).choices.id == ""


def test_a_score_says_how_the_file_has_it(read):
    score = read("y; My  score \n1;66,9%\n0;12%\n").models[0].score
    assert (score.header, score.is_text, score.is_percent, score.has_decimal_comma) == (" My  score ", True, True, True)
    scored = "y,score\n" + "".join(f"{row % 2},{row / 20}\n" for row in range(20))
    assert read(scored + "0,999\n").models[0].score.placeholder == 999
    model = read("gold,label,score\n0,LABEL_0,0.9\n1,LABEL_1,0.8\n0,LABEL_1,0.6\n0,LABEL_0,0.7\n").models[0]
    assert model.predicted_spellings == {0: ("LABEL_0",), 1: ("LABEL_1",)}


@pytest.mark.parametrize("dated", ["truth", "scores"])
def test_an_id_with_no_truth_is_reported_as_that_and_on_its_own_line(dated, read):
    files = {"truth": ["id,actual,amount", "1,1,5", "2,0,7", "8,0,1"], "scores": ["id,score", "1,.9", "3,.8", "2,.4"]}
    files[dated] = [f"{line},{f'2026-0{at}-05' if at else 'date'}" for at, line in enumerate(files[dated])]
    predictions = read(*("\n".join(lines) for lines in files.values()))
    assert [(entry.reason, entry.first_lines) for entry in predictions.left_out] == [
        ("the id is in a.csv but has no prediction", (4,)),
        ("the id is in b.csv but has no truth", (3,)),
    ]
    assert predictions.notes == ('Joined "a.csv" and "b.csv" on "id". Line numbers are those of the first.',)


@pytest.mark.parametrize(
    "said", [Choices(header_row=3), Choices(header_row=3).settled_on(1)], ids=["for all", "for one"]
)
def test_a_header_row_belongs_to_its_file(said):
    files = sources(a="id,y\nrun,7\nid,y\n1,1\n2,0\n3,1\n", b="id,score\n1,0.9\n2,0.2\n3,0.6\n")
    predictions = read_predictions(files, said)
    assert (predictions.models[0].score.values.tolist(), predictions.dropped) == ([0.9, 0.2, 0.6], 0)
