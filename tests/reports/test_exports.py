"""The slides, the workbook and the record, read back as their readers would."""

import io
import re
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation
from sklearn.metrics import confusion_matrix, recall_score, roc_auc_score

from cutline import evaluate
from cutline.analysis.policy import Pin
from cutline.commands.dispatch import run
from cutline.components.reports.document import record_page
from cutline.components.reports.slides import slides
from cutline.components.reports.workbook import workbook
from tests.driving import ROOT
from tests.support import SMALL, analyse, read

read_excel = partial(pd.read_excel, engine="openpyxl")

LOANS = pd.read_csv(ROOT / "examples/loans.csv")
FORMULA = '=HYPERLINK("http://example.com")'


def deck_of(analysis):
    return list(Presentation(io.BytesIO(slides(analysis))).slides)


def titles(deck):
    return [slide.shapes.title.text for slide in deck]


def cells(slide):
    table = next(shape.table for shape in slide.shapes if shape.has_table)
    return [[cell.text for cell in row.cells] for row in table.rows]


def words(html):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]+>", " ", html.decode(), flags=re.DOTALL).split())


@pytest.fixture(scope="module")
def loans():
    return evaluate(LOANS, goal="recall>=0.8", reference="north")


@pytest.fixture(scope="module")
def deck(loans):
    return deck_of(loans.analysis)


def test_the_deck_leads_with_the_decision_and_ends_with_the_data(loans, deck):
    (_, fp), (fn, tp) = confusion_matrix(LOANS.actual == "default", LOANS.score_new >= loans.threshold)
    first, second, *_, last = titles(deck)
    assert first == f"Flag a case as “default” when score_new is at least {loans.threshold}"
    assert (
        second
        == f"The model catches {tp} of {tp + fn} “default” cases ({tp / (tp + fn):.1%}), with {fp:,} false alarms"
    )
    assert [cell.split("\n")[0] for cell in cells(deck[1])[2]] == ["default", str(fn), str(tp)]
    assert last == "These results rest on 4,000 rows of data"


def test_all_is_native_in_placeholders_and_statistics_are_in_the_notes(deck):
    shapes = [shape for slide in deck for shape in slide.shapes]
    assert all(shape.is_placeholder for shape in shapes)
    said = [shape.text for shape in shapes if shape.has_text_frame]
    assert all(said), "an empty placeholder shows its prompt"
    assert not re.search(r"95% interval|\bp [<=]", " ".join(said))
    notes = " ".join(slide.notes_slide.notes_text_frame.text for slide in deck)
    assert "95% interval" in notes
    assert "McNemar, p < 0.001" in notes


def test_the_native_roc_curve_has_the_data_s_area(deck):
    chart = next(shape.chart for shape in deck[2].shapes if shape.has_chart)
    sheet = read_excel(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob), header=None)
    curve = sheet[1 : 1 + len(chart.plots[0].series[0].values)].astype(float)
    area = -np.trapezoid(curve[1], curve[0])
    assert area == pytest.approx(roc_auc_score(LOANS.actual == "default", LOANS.score_new), abs=0.001)


def test_an_axis_of_shares_holds_its_points_and_stops_at_100_percent():
    random = np.random.default_rng(0)
    truth, days = random.random(6000) < 0.3, random.integers(180, size=6000)
    score = 1 / (1 + np.exp(1 - truth * np.where(days < 120, 3, 1) + random.normal(size=6000)))
    frame = pd.DataFrame({"actual": truth, "score": score, "date": np.datetime64("2026-01-01") + days})
    charts = [shape.chart for slide in deck_of(evaluate(frame).analysis) for shape in slide.shapes if shape.has_chart]
    assert "Recall by week" in [chart.value_axis.axis_title.text_frame.text for chart in charts]
    for chart in charts:
        drawn = [value for series in chart.plots[0].series for value in series.values if value is not None]
        assert 0 <= chart.value_axis.minimum_scale <= min(drawn) <= max(drawn) <= chart.value_axis.maximum_scale <= 1


def test_under_a_band_a_reviewed_positive_is_caught():
    deck = deck_of(analyse(read(), threshold=0.8, review_from=0.4))
    assert titles(deck)[1] == "With reviews, the model catches 3 of 3 “1” cases (100%), with 1 false alarm"
    assert cells(deck[1])[0][1:] == ["pass", "review", "flag"]


def test_pins_are_the_options_and_restated_results_are_a_month_s():
    settings = {"volume": 1000, "cost_fn": 10, "unit": "EUR", "pins": (Pin("Wide", 0.8, 0.4), Pin("", 0.85))}
    _, outcomes, options, *_ = deck_of(analyse(read(), **settings))
    assert outcomes.shapes.title.text.startswith("The model catches an estimated 200 of 300 “1” cases a month")
    assert "In all it costs 1,300 EUR a month." in outcomes.placeholders[1].text
    assert options.shapes.title.text == "The options catch 33.3% to 100%, with 0 to 300 false alarms"
    headings, *rows = cells(options)
    recalls = {row[0]: row[headings.index("Recall")] for row in rows}
    assert recalls == {"In force": "0.667", "Wide": "1.000", "threshold 0.85": "0.333"}
    assert [[row[headings.index(name)] for row in rows] for name in ("Review from", "Reviewed")] == [
        ["", "0.4", ""],
        ["0", "500", "0"],
    ]


def test_of_many_groups_a_slide_keeps_those_that_its_title_names():
    random = np.random.default_rng(0)
    group = np.repeat([f"branch {number:02}" for number in range(45)], 400)
    truth = random.random(len(group)) < 0.5
    is_caught = random.random(len(group)) < np.where(group == "branch 44", 0.3, 0.8)
    deck = deck_of(evaluate(truth=truth, score=np.where(truth & is_caught, 0.9, 0.1), group=group).analysis)
    slide = next(slide for slide in deck if "“branch 44”" in slide.shapes.title.text)
    *shown, rest = [row[0] for row in cells(slide)[1:]]
    assert "branch 44" in shown
    assert rest == f"and {45 - len(shown)} more"


def test_the_workbook_has_every_table_with_unrounded_numbers(loans):
    sheets = read_excel(io.BytesIO(workbook(loans.analysis)), None, header=1, index_col=0)
    wanted = {name.replace("_", " ").capitalize() for name in loans.tables} - {"Rows", "Segments"}
    assert set(sheets) == {"Findings", *wanted}
    for name, rows in LOANS.groupby("region"):
        recall = recall_score(rows.actual == "default", rows.score_new >= loans.threshold)
        assert sheets["Groups"].loc[name, "Recall"] == pytest.approx(recall, abs=1e-14)


def test_a_user_s_text_stays_text_in_every_file():
    rows = pd.DataFrame({"actual": ["<b>x</b>\x07", "007"] * 20, FORMULA: np.linspace(0, 1, 40), "team": "=1+1"})
    analysis = evaluate(rows, truth="actual", score=FORMULA, group="team", positive="007").analysis
    charts = [shape.chart for slide in deck_of(analysis) for shape in slide.shapes if shape.has_chart]
    books = [workbook(analysis), *(chart.part.chart_workbook.xlsx_part.blob for chart in charts)]
    found = [
        cell for book in books for sheet in openpyxl.load_workbook(io.BytesIO(book)) for row in sheet for cell in row
    ]
    assert {"=1+1", "007"} <= {cell.value for cell in found}
    assert not [cell.value for cell in found if cell.data_type == "f" or cell.hyperlink]
    assert b"<b>x" not in record_page(analysis)


def test_the_record_needs_no_goal_and_names_the_outcome_and_each_definition():
    analysis = analyse(read(SMALL.replace("actual", "died"), truth="died"))
    record = words(record_page(analysis))
    assert "The outcome is the column “died”" in record
    assert analysis.fingerprint in record
    assert "Recall 0.667 0.208 to 0.939 Positives that are caught: TP / (TP + FN)" in record
    assert "Approved by" in record


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        ({}, ["independent", "DeLong", "by hand or by default"], ["jackknife", "Groups are"]),
        ({"goal": "f1", "group": "region"}, ["so the results flatter it", "Groups are compared"], ["by hand"]),
        ({"weight": "w"}, ["the rows’ weights", "jackknife"], ["DeLong", "as independent"]),
        ({"cluster": "region"}, ["the clusters of “region”", "jackknife"], ["DeLong", "as independent"]),
    ],
)
def test_the_methods_are_those_of_this_file(options, said, unsaid):
    rows = LOANS[:600].assign(w=np.tile([1, 2.5], 300))[["actual", "score_new", *{"region", "w"} & {*options.values()}]]
    methods = words(record_page(evaluate(rows, **options).analysis)).partition("Methods")[2]
    assert [text for text in said + unsaid if text in methods] == said


@pytest.mark.parametrize(
    "content",
    [
        "actual,predicted\n1,1\n0,1\n0,0\n",
        "actual,score\n0,.1\n0,.7\n",
        "actual,score\n1,700\n0,300\n1,450\n",
        "actual,predicted\n" + "".join(f"c{row % 15},c{row % 14}\n" for row in range(90)),
        "actual,predicted\na,a\nb,b\nc,c\n",
        (ROOT / "examples/comments.csv").read_text()[:5000].rpartition("\n")[0],
    ],
    ids=["labels only", "one class", "no probabilities", "many classes", "no mistake", "many labels"],
)
def test_every_kind_of_data_has_all_three(content):
    analysis = analyse(read(content))
    assert all(titles(deck_of(analysis)))
    assert "Metrics" in openpyxl.load_workbook(io.BytesIO(workbook(analysis))).sheetnames
    assert re.search("fingerprint (is )?[0-9a-f]{16}", words(record_page(analysis)))


def test_python_writes_the_same_files(tmp_path):
    result = evaluate(ROOT / "examples/deliveries.csv", threshold=0.374)
    result.to_slides(tmp_path / "a.pptx")
    result.to_excel(tmp_path / "a.xlsx")
    assert "0.374" in Presentation(tmp_path / "a.pptx").slides[0].shapes.title.text
    assert read_excel(tmp_path / "a.xlsx", "Matrix", header=1)["late"].tolist() == [26, 29]
    assert "is at least 0.374" in result.to_record()


def test_the_command_writes_them_to_a_file_and_never_to_the_terminal(tmp_path, capsys):
    command = ["report", str(ROOT / "examples/deliveries.csv"), "--format"]
    assert [run([*command, form]) for form in ("pptx", "xlsx")] == [2, 2]
    assert "--output" in capsys.readouterr().err
    assert [run([*command, form, "--output", str(tmp_path / f"a.{form}")]) for form in ("pptx", "xlsx")] == [0, 0]
    assert "0.5" in Presentation(tmp_path / "a.pptx").slides[0].shapes.title.text
    assert read_excel(tmp_path / "a.xlsx", "Matrix", header=1)["late"].tolist() == [13, 17]
