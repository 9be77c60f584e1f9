import json
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

import cutline
from cutline.api.keywords import KEYWORDS
from cutline.commands.dispatch import run
from cutline.commands.report import report
from tests.driving import ROOT

PAYMENTS = ROOT / "examples/payments.csv"
LOANS = pd.read_csv(ROOT / "examples/loans.csv")
TRUTH, SCORE = (LOANS["actual"] == "default").astype(int), LOANS["score_new"]


def test_the_keywords_are_the_command_s_options():
    assert set(KEYWORDS) == {option.name for option in report.params} - {"files", "form", "output"}
    assert all(keyword in cutline.evaluate.__doc__ for keyword in KEYWORDS)


def test_importing_loads_nothing_and_evaluating_no_dashboard():
    script = "import sys, cutline; print({'numpy', 'polars'} & set(sys.modules))\n"
    script += "cutline.evaluate(truth=[0, 1], score=[.2, .7]).scores; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\nFalse\n"


def test_a_path_a_frame_and_the_command_agree(capsys):
    run(["report", str(PAYMENTS), "--format", "json", "--goal", "cost", "--cost-fn", "5+100%", "--where", "amount>=9"])
    printed = json.loads(capsys.readouterr().out)
    options = {"goal": "cost", "cost_fn": "5+100%", "where": "amount>=9"}
    assert cutline.evaluate(PAYMENTS, **options).to_dict() == printed
    for frame in (pd.read_csv(PAYMENTS), pl.read_csv(PAYMENTS, try_parse_dates=True), pl.scan_csv(PAYMENTS)):
        result = cutline.evaluate(frame, name="payments.csv", **options)
        assert result.to_dict() | {"notes": []} == printed | {"notes": []}  # the notes count lines from the header
        assert (result.threshold, result.matrix) == (printed["threshold"], printed["matrix"])
        assert result.scores == pytest.approx(printed["scores"])


@pytest.mark.parametrize("kind", [pd.Series, np.asarray, list, pl.Series, lambda each: each.astype("category")])
def test_arrays_of_any_kind(kind):
    result = cutline.evaluate(truth=kind(LOANS["actual"]), score=SCORE.to_numpy(), positive="default", threshold=0.3)
    assert result.matrix == sk.confusion_matrix(TRUTH, SCORE >= 0.3).tolist()
    assert result.scores["roc_auc"] == pytest.approx(sk.roc_auc_score(TRUTH, SCORE))


def test_probabilities_for_both_classes_several_models_and_weights():
    both = cutline.evaluate(truth=TRUTH, score=np.column_stack([1 - SCORE, SCORE]), weight=1 + LOANS.index % 3)
    assert both.matrix == sk.confusion_matrix(TRUTH, SCORE >= 0.5, sample_weight=1 + LOANS.index % 3).tolist()
    models = cutline.evaluate(truth=TRUTH, score={"new": SCORE, "old": LOANS["score_current"]}).table("models")
    assert models["roc_auc"].to_dict() == pytest.approx(
        {"new": sk.roc_auc_score(TRUTH, SCORE), "old": sk.roc_auc_score(TRUTH, LOANS["score_current"])}
    )


def test_labels_as_lists_of_text():
    result = cutline.evaluate(truth=["a", "b", "c", "a"], predicted=["a", "b", "b", "c"])
    assert (result.threshold, result.matrix) == (None, [[1, 0, 1], [0, 1, 0], [0, 1, 0]])


def test_series_whose_indexes_disagree_are_refused():
    with pytest.raises(cutline.InputError, match="indexes of truth and score disagree"):
        cutline.evaluate(truth=TRUTH, score=SCORE.sample(frac=1, random_state=0))
    with pytest.raises(cutline.InputError, match="indexes of the data and truth disagree"):
        cutline.evaluate(LOANS[["score_new"]], truth=TRUTH[::-1])


def test_no_column_without_a_role_sinks_a_frame():
    odd = pd.DataFrame({"actual": [0, 1, 1], "score": [0.2, 0.7, 0.4], 7: [1, "a", None], "sets": [{1}, {}, object()]})
    odd["month"], odd["band"] = pd.period_range("2026-01", periods=3, freq="M"), pd.interval_range(0, 3)
    odd["seen"], odd["gap"] = pd.date_range("2026-01-01", periods=3, tz="+05:30"), pd.to_timedelta([1, 2, 3], "D")
    result = cutline.evaluate(odd.rename_axis("case"))
    assert result.matrix == [[1, 0], [1, 1]]
    assert {"case", "7", "month"} <= set(result.table("rows"))


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"data": pd.DataFrame({"a": [0, 1], "b": [1, 0], "score": [0.1, 0.9]})}, cutline.InputError, "with truth=."),
        ({"truth": [0, 1, 2], "predicted": [0, 1, 1], "goal": "f1"}, cutline.InputError, "goal= needs positive="),
        ({"truth": [0, 1, 1], "score": [0.1, 0.9]}, cutline.InputError, "has 2 values, but"),
        ({"data": LOANS, "treshold": 0.2}, TypeError, "Did you mean threshold="),
        ({"data": LOANS, "period": "month"}, cutline.InputError, "Name it with time="),
        ({"data": PAYMENTS, "truth": [0, 1]}, cutline.InputError, "name of one of its columns"),
        ({}, cutline.InputError, "nothing to evaluate"),
    ],
)
def test_a_refusal_names_the_keyword(keywords, error, cause):
    with pytest.raises(error, match=cause):
        cutline.evaluate(**keywords)


def test_the_reader_s_errors_are_those_of_metrics():
    with pytest.raises(cutline.metrics.InputError, match="no file"):
        cutline.evaluate("nowhere.csv")


def test_duckdb_counts_give_the_numbers_of_the_rows():
    options = {"goal": "recall>=0.8", "period": "month", "where": "channel!=app", "group": "region"}
    counted, raw = (cutline.evaluate(data, **options).to_dict() for data in (duckdb.read_csv(PAYMENTS), PAYMENTS))
    assert all(counted[key] == raw[key] for key in ("threshold", "matrix", "rows", "dropped"))
    assert counted["periods"]["2026-06"]["unlabelled"] == raw["periods"]["2026-06"]["unlabelled"]
    assert np.array(counted["amounts"]) == pytest.approx(np.array(raw["amounts"]))
    for key in ("groups", "periods"):
        assert [each["matrix"] for each in counted[key].values()] == [each["matrix"] for each in raw[key].values()]


@pytest.mark.parametrize("reverse", [False, True])
def test_rounded_counts_are_exact_at_a_step_whichever_way_the_score_points(reverse):
    counted = cutline.evaluate(duckdb.read_csv(PAYMENTS), decimals=1, reverse=reverse, threshold=0.9)
    assert counted.matrix == cutline.evaluate(PAYMENTS, reverse=reverse, threshold=0.9).matrix
