"""The values that the first page's views display, and the pictures made of them."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plotly.graph_objects import Figure

from cutline import evaluate
from cutline.components.formatting import shown_counts
from cutline.components.live.panel import encode
from cutline.components.markup import stylesheet
from cutline.components.reports.pictures import pictures, plotly_figures
from cutline.components.reports.static import static_summary
from cutline.metrics import Counts
from cutline.topics.pages import first_page
from cutline.topics.threshold.view import dashboard
from tests.driving import ROOT
from tests.support import SMALL, analyse, read

THREE = (
    "actual,predicted,confidence\na,a,.9\na,a,.8\na,b,.7\nb,b,.95\nb,b,.3\nb,c,.2\nc,c,.85\nc,c,.1\nc,c,.15\nc,a,.25\n"
)


def at_rest(analysis):
    """The page's words, with each live number as it is where the slider rests."""
    panel = first_page(analysis.steady)
    columns = json.loads(encode(panel.resting_columns(analysis)))
    html = re.sub(
        r'<span data-col="([^"]+)"[^>]*>', lambda m: str(columns.get(m[1], "…")[0]), json.loads(panel.payload)["html"]
    )
    if "band" not in columns:
        html = re.sub(r'<small[^>]* data-when="band">.*?</small>', "", html)
    html += " ".join(panel.cursor(analysis)["slots"].values())
    return " ".join(re.sub("<[^>]+>", "", html).split())


def test_the_sentence_matrix_and_metrics():
    words = at_rest(analyse(read()))
    assert "Flags 5 of 10. Catches 2 of the 3 “1” cases, misses 1, and raises 3 false alarms." in words
    assert "FP false alarm 42.9of actual 0 60of predicted 1 30of all cases 3" in words
    assert "Precision 0.4 40 of flags are right" in words
    assert "Recall 0.667 66.7 of “1” are caught" in words
    assert "0 0.8 0.571 0.667 7" in re.sub(r"(?<=\d)(?=0\.)|(?<=0\.667)", " ", words)


def test_money_stands_beside_cases():
    text = "actual,score,amount\n1,.9,900\n1,.2,100\n0,.8,30\n0,.1,7\n"
    words = at_rest(analyse(read(text, amount="amount"), unit="EUR"))
    assert "Catches 1 of the 2 “1” cases (50, and 90 by value)" in words
    assert re.findall(r"worth (\d+) EUR", words)[:4] == ["7", "30", "100", "900"]


def test_accepted_against_referred():
    words = at_rest(analyse(read(THREE), confidence=0.75))
    assert "Handles 40 of cases automatically (4) and gets 100 of those right, with 0 mistakes. That leaves 6" in words
    assert "Right on 70% of 10 cases. The weakest class is “a”, with an F1 of 0.667." in words


def test_restated_counts_add_up_as_shown():
    words = at_rest(analyse(read(), prevalence=0.1986, volume=1000))
    assert "Flags 475 of 1,000 a month. Catches 132 of the 199 “1” cases, misses 67, and raises 343" in words


@given(st.lists(st.just(0.0) | st.floats(1e-3, 1e7), min_size=4, max_size=4))
def test_any_counts_add_up_as_shown(cells):
    exact = Counts.of(tn=cells[0], fp=cells[1], fn=cells[2], tp=cells[3])
    shown = shown_counts(exact)
    sums = {"flagged": ("tp", "fp"), "unflagged": ("tn", "fn"), "positives": ("tp", "fn"), "negatives": ("tn", "fp")}
    for whole, (one, other) in (sums | {"total": ("positives", "negatives")}).items():
        assert shown[whole] == pytest.approx(shown[one] + shown[other], abs=1e-7)
    for name, value in shown.items():
        assert value >= 0
        assert value == pytest.approx(getattr(exact, name), abs=1.5)


def test_a_reversed_score_that_is_backwards_is_warned_of():
    assert "under 0.5" not in at_rest(analyse(read()))
    words = at_rest(analyse(read(), reverse=True))
    assert "The ROC AUC is under 0.5" in words
    assert "Undo the reversal" in words


@pytest.mark.parametrize(
    ("column", "no", "yes", "names"),
    [
        ("is_fraud", "0", "1", ("not fraud", "fraud")),
        ("isFraud", "False", "True", ("not fraud", "fraud")),
        ("has_lung_cancer", "no", "yes", ("no lung cancer", "lung cancer")),
        ("island", "0", "1", ("0", "1")),
        ("is_fraud", "clean", "stolen", ("clean", "stolen")),
    ],
)
def test_classes_that_only_answer_a_columns_question_are_named_after_it(column, no, yes, names):
    predictions = read(f"{column},score\n{yes},.9\n{no},.2\n", truth=column, positive=yes)
    assert analyse(predictions).names == names
    assert analyse(predictions, positive=predictions.classes[0]).names == names[::-1]
    assert analyse(predictions, called=((predictions.classes[1], "bad"),)).names == (names[0], "bad")


def test_the_first_page_counts_each_group_at_its_own_threshold():
    result = evaluate(ROOT / "examples/loans.csv", goal="f1", group="region", per_group=True)
    shown = dashboard(result.analysis.steady).cursor(result.analysis)["groups"]["columns"]
    assert [[shown["tn"], shown["fp"]], [shown["fn"], shown["tp"]]] == result.matrix
    assert (result.threshold, set(result.thresholds)) == (None, set(result.table("groups").index))


def test_a_percent_matrix_prints_nothing_in_its_gaps():
    right, wrong = pictures(analyse(read(THREE), cells="row"))["matrix"]["data"]
    assert right["text"] == [["66.7%", "", ""], ["", "66.7%", ""], ["", "", "75%"]]
    assert wrong["text"] == [["", "33.3%", ""], ["", "", "33.3%"], ["25%", "", ""]]
    assert right["texttemplate"] == wrong["texttemplate"] == "%{text}"


def printed(layers):
    texts = np.char.add(*[layer["text"] for layer in layers[:2]])
    texts = np.char.add(texts, layers[2]["text"]) if len(layers) > 2 else texts
    return [[float(re.search(r"[\d,.]+", text)[0].replace(",", "")) for text in row] for row in texts]


def test_the_matrix_picture_is_shaded_by_each_class_s_share_as_the_page_is():
    rare = analyse(read("actual,score,n\n0,.1,900\n0,.9,100\n1,.1,6\n1,.9,4\n", count="n"), volume=5000)
    picture = pictures(rare)["matrix"]
    (_, false_alarms), (misses, _) = picture["data"][1]["z"]
    assert (false_alarms, misses) == pytest.approx((0.16 + 0.84 * 0.1, 0.16 + 0.84 * 0.6))
    assert picture["heading"]["title"] == "Confusion matrix, cases a month"


def test_the_matrix_picture_gains_a_column_with_a_review_band():
    def cells(**settings):
        layers = pictures(analyse(read(), **settings))["matrix"]["data"]
        return list(layers[0]["x"]), printed(layers)

    assert cells() == (["0", "1"], [[4, 3], [1, 2]])
    assert cells(positives_first=True, cells="total") == (["1", "0"], [[20, 10], [30, 40]])
    assert cells(review_from=0.3) == (["pass", "review", "flag"], [[2, 2, 3], [0, 1, 2]])


def test_the_matrix_picture_is_that_of_each_group_at_its_own_threshold():
    result = evaluate(ROOT / "examples/loans.csv", goal="recall>=0.8", group="region", per_group=True)
    picture = pictures(result.analysis)["matrix"]
    assert printed(picture["data"]) == np.asarray(result.matrix).tolist()
    assert picture["heading"]["caption"][-1] == "a threshold for each region"


def test_a_picture_names_its_classes_model_rows_and_threshold_under_any_title():
    analysis = analyse(read(), threshold=0.42, called=(("0", "stays"), ("1", "leaves")))
    long_titled = type(analysis)(analysis.dataset, analysis.settings, "A very long title " * 30)
    found = pictures(long_titled)
    assert found["matrix"]["data"][0]["x"] == ["stays", "leaves"]
    assert found["roc"]["heading"]["caption"][-2:] == [
        "model score · positive class “leaves” · 10 rows",
        "threshold 0.42",
    ]
    assert (found["roc"]["data"][-1]["x"], found["roc"]["data"][-1]["y"]) == ([0.428571], [1])


@pytest.mark.parametrize(
    ("example", "options", "some"),
    [
        ("loans", {"goal": "f1"}, {"matrix", "roc", "models_roc", "goal", "gains", "groups_recall"}),
        ("payments", {"time": "date"}, {"trend_recall"}),
        ("digits", {}, {"matrix", "acceptance"}),
        ("comments", {}, set()),
    ],
)
def test_every_chart_is_a_plotly_figure(example, options, some):
    analysis = evaluate(ROOT / f"examples/{example}.csv", **options).analysis
    figures = plotly_figures(analysis)
    assert figures
    assert some <= set(figures)
    for figure in figures.values():
        drawn = Figure(figure)
        assert "--cl-" not in drawn.to_json()
        assert any(np.size(trace.x) > 1 for trace in drawn.data)
    assert "F1" in static_summary(analysis)


def test_the_static_summary():
    words = " ".join(re.sub("<[^>]+>", " ", static_summary(analyse(read(SMALL)))).split())
    assert "threshold 0.5 Actual \\ predicted 0 1 0 4 3 1 1 2" in words
    assert "Average precision 0.400 0.667 0.500" in words


def test_every_themed_colour_has_a_fallback():
    themed, fallback = stylesheet().split("@supports not (color: light-dark(red, red))")
    pairs = re.findall(r"light-dark\((.+?), (.+?)\)", themed)
    assert "light-dark" not in fallback
    assert all(light in fallback and dark in fallback for light, dark in pairs)
