"""Files in which only some rows have a truth, through the command's and Python's doors."""

import json
import math
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

import cutline
from cutline.commands.dispatch import run
from cutline.components.reports.record import record
from cutline.components.shell.export.extract import Extractor
from cutline.predictions.errors import AmbiguousError
from cutline.store.cutting import cut_down
from cutline.topics.pages import views_for
from cutline.topics.threshold.blocks import outcomes, pins
from cutline.topics.truths.view import basis_notice, has_card, sample_table
from tests.support import analyse


def scored(rows=6000, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.1
    columns = {
        "id": np.arange(rows),
        "actual": truth * 1.0,
        "score": (1 / (1 + np.exp(1.5 - random.normal(2 * truth)))).round(4),
        "region": random.choice(["north", "south"], rows),
        "day": np.datetime64("2026-01-01") + random.integers(0, 120, rows),
    }
    return pd.DataFrame(columns)


def audited(rows, share=0.1):
    lots = np.random.default_rng(1).random(len(rows))
    return rows.assign(actual=rows.actual.where((rows.score >= 0.5) | (lots < share)))


def balanced(rows):
    lots = np.random.default_rng(1).random(len(rows))
    return rows.assign(actual=rows.actual.where(lots < np.where(rows.actual == 1, 0.3, 0.033)))


def evaluate(rows, **options):
    return cutline.evaluate(rows, **{"time": ""} | options)


ALL = scored()
AUDITED, ALERTS = audited(ALL), audited(ALL, 0)


@pytest.mark.parametrize("rows", [AUDITED, ALERTS, balanced(ALL)])
def test_an_unfair_sample_is_a_question_at_every_door(rows, tmp_path, capsys):
    for data in (rows, duckdb.from_df(rows)):
        with pytest.raises(AmbiguousError, match=r"not a fair sample.*labelled_by=") as raised:
            evaluate(data)
        assert raised.value.candidates == ("score", "class", "chance")
    rows.to_csv(path := tmp_path / "rows.csv", index=False)
    assert (run(["report", str(path)]), "--labelled-by" in capsys.readouterr().err) == (2, True)
    assert evaluate(rows, labelled_by="chance").matrix == evaluate(rows.dropna()).matrix


@pytest.mark.parametrize(
    "is_blank",
    [ALL.id % 3 > 0, ALL.day >= "2026-04-01", (ALL.score < 0.5) & (ALL.id % 100 == 0)],
    ids=["at random", "not due", "too few to matter"],
)
def test_other_blanks_raise_no_question(is_blank):
    drifted = ALL.score.where(ALL.day < "2026-04-01", ALL.score**0.5)
    found = evaluate(ALL.assign(actual=ALL.actual.mask(is_blank), score=drifted), time="day").to_dict()["unlabelled"]
    assert (found["rows"], found["labelled_by"]) == (is_blank.sum(), "chance")


def test_a_few_stray_blanks_show_nothing():
    result = evaluate(ALL.assign(actual=ALL.actual.mask(ALL.id < 20)))
    assert (has_card(result.analysis), "no truth" in result.to_text()) == (False, False)


@pytest.mark.parametrize("door", [pd.DataFrame, duckdb.from_df])
def test_rows_picked_by_score_stand_for_all(door):
    known, is_low = AUDITED.dropna(), AUDITED.score < 0.5
    weights = np.where(known.score < 0.5, is_low.sum() / AUDITED.actual[is_low].count(), 1)
    result = evaluate(door(AUDITED), labelled_by="score", require="recall>=0.9")
    report = result.to_dict()
    assert result.matrix == pytest.approx(
        confusion_matrix(known.actual, known.score >= 0.5, sample_weight=weights), 0.02
    )
    assert result.scores["roc_auc"] == pytest.approx(
        roc_auc_score(known.actual, known.score, sample_weight=weights), 0.01
    )
    low, high = report["intervals"]["recall"]
    assert (low < evaluate(ALL).scores["recall"] < high, result.passed) == (True, False)
    low, high = report["unlabelled"]["interval"]
    assert low < ALL.actual[AUDITED.actual.isna()].mean() < high


def test_few_audited_misses_give_a_wide_interval():
    rows = audited(ALL, 0.01)
    rows = rows.assign(actual=rows.actual.mask((rows.score < 0.5) & (rows.actual == 1)))
    report = evaluate(rows, labelled_by="score").to_dict()
    assert (report["scores"]["recall"], report["intervals"]["recall"][0] < 0.65) == (1, True)


def test_each_part_of_a_split_has_its_own_weights():
    is_test = ALL.id % 2 == 0
    rows = ALL.assign(actual=AUDITED.actual.where(is_test, ALL.actual), split=np.where(is_test, "test", "validation"))
    assert np.sum(evaluate(rows, labelled_by="score").matrix) == pytest.approx(is_test.sum())
    assert evaluate(rows, labelled_by="score", report_on="validation").matrix == evaluate(ALL[~is_test]).matrix


def test_many_classes_are_weighted_by_what_picked_them():
    random = np.random.default_rng(0)
    actual = random.choice(["a", "b", "c"], 6000)
    predicted = np.where(random.random(6000) < 0.7, actual, random.choice(["a", "b", "c"], 6000))
    rows = pd.DataFrame({"actual": actual, "predicted": predicted})
    rows["actual"] = rows.actual.where((predicted == "b") | (random.random(6000) < 0.1))
    with pytest.raises(AmbiguousError, match='where predicted is "b", against'):
        evaluate(rows)
    columns = np.sum(evaluate(rows, labelled_by="score").matrix, axis=0)
    assert columns == pytest.approx(rows.predicted.value_counts().sort_index())


@pytest.mark.parametrize(
    "options",
    [{}, {"threshold": 0.3}, {"review_from": 0.5, "threshold": 0.7}, {"time": "day", "group": "region"}],
    ids=str,
)
def test_where_a_range_of_scores_has_no_truths_recall_is_undefined_everywhere(options):
    result = evaluate(ALERTS, labelled_by="score", **options)
    report, threshold = result.to_dict(), options.get("threshold", 0.5)
    precision = ALL.actual[ALL.score >= threshold].mean() if threshold >= 0.5 else math.nan
    assert result.scores["precision"] == pytest.approx(precision, nan_ok=True)
    slices = [report, *report.get("groups", {}).values(), *report.get("periods", {}).values()]
    assert {each["scores"]["recall"] for each in slices} == {None}
    assert (report["scores"]["roc_auc"], report["unlabelled"]["prevalence"]) == (None, None)
    assert (report["matrix"][0][1] is None) == (threshold < 0.5)
    assert "Audit a random sample" in result.to_text()
    for view in views_for(result.analysis).values():
        panel = view.build(result.analysis.steady)
        assert panel.cursor(result.analysis)["columns"]
        assert b"Audit a random sample" in panel.payload


def test_no_goal_is_met_on_alerts_alone_but_a_decision_travels(tmp_path):
    with pytest.raises(cutline.InputError, match="a range of scores has no truths"):
        evaluate(ALERTS, labelled_by="score", goal="recall>=0.9")
    evaluate(ALERTS, labelled_by="score").to_decision(path := tmp_path / "decision.json")
    check = cutline.evaluate(audited(scored(seed=1), 0), decision=path).to_dict()["check"]["metrics"]
    assert (check["recall"]["now"], check["recall"]["p_value"], check["precision"]["changed"]) == (None, None, False)


def test_rows_picked_by_class_keep_their_rates_and_correct_the_share():
    rows = balanced(ALL)
    plain, report = evaluate(rows.dropna()).to_dict(), evaluate(rows, labelled_by="class").to_dict()
    recall, fpr = plain["scores"]["recall"], plain["scores"]["fpr"]
    wanted = ((rows.score[rows.actual.isna()] >= 0.5).mean() - fpr) / (recall - fpr)
    assert [report["unlabelled"]["prevalence"], report["scores"]["prevalence"]] == pytest.approx([wanted] * 2)
    assert report["intervals"]["recall"] == pytest.approx(plain["intervals"]["recall"])
    assumed = evaluate(rows, labelled_by="class", prevalence=wanted).to_dict()
    assert np.ptp(report["intervals"]["precision"]) > 1.5 * np.ptp(assumed["intervals"]["precision"])


@pytest.mark.parametrize(("rows", "labelled_by"), [(AUDITED, "score"), (balanced(ALL), "class")])
def test_the_estimate_follows_the_slider(rows, labelled_by):
    analysis = evaluate(rows, labelled_by=labelled_by).analysis
    columns = json.loads(views_for(analysis)[""].build(analysis.steady).payload)["columns"]
    for stop in np.searchsorted(columns["threshold"], [0.3, 0.45]):
        found = evaluate(rows, labelled_by=labelled_by, threshold=columns["threshold"][stop]).to_dict()["unlabelled"]
        assert columns["blank.value"][stop] == pytest.approx(100 * found["prevalence"], abs=0.051)
        assert columns["blank.flagged"][stop] == pytest.approx(100 * found["flagged"] / found["rows"], abs=0.051)


@pytest.mark.parametrize("labelled_by", ["score", "chance"])
def test_labelling_the_sample_brings_the_interval_to_the_margin(labelled_by):
    whole = scored(40_000)
    rows = audited(whole, 0.03) if labelled_by == "score" else whole.assign(actual=whole.actual.where(whole.id < 2000))
    result = evaluate(rows, labelled_by=labelled_by, margin=0.03)
    sample, report = result.table("label_next"), result.to_dict()
    assert (len(sample), sample["line"].tolist()) == (max(report["labels_needed"].values()), report["label_next"])
    assert rows.actual[sample["id"]].isna().all()
    assert evaluate(rows, labelled_by=labelled_by).table("label_next").equals(sample.head(100))
    rows.loc[sample["id"], "actual"] = whole.actual[sample["id"]]
    intervals = evaluate(rows, labelled_by=labelled_by).to_dict()["intervals"]
    assert max(np.ptp(intervals[key]) for key in ("recall", "precision")) / 2 == pytest.approx(0.03, rel=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_a_judge_is_told_how_many_truths_its_pass_rate_needs(seed):
    whole = scored(8000, seed).assign(actual=lambda rows: 1 - rows.actual, score=lambda rows: 1 - rows.score)
    rows = whole.assign(actual=whole.actual.where(whole.groupby("actual").cumcount() < 100))
    result = evaluate(rows, labelled_by="class", margin=0.04, threshold=0.7)
    ids = result.table("label_next")["id"][: result.to_dict()["labels_needed"]["prevalence"]]
    assert "the share of positives needs about" in result.to_text()
    rows.loc[ids, "actual"] = whole.actual[ids]
    interval = evaluate(rows, labelled_by="class", threshold=0.7).to_dict()["unlabelled"]["interval"]
    assert np.ptp(interval) / 2 == pytest.approx(0.04, rel=0.2)


def test_estimates_are_called_so_in_what_is_handed_in():
    rows = ALL.assign(actual=ALL.actual.where(ALL.groupby("actual").cumcount() < 100))
    restated, plain = (record(each.analysis) for each in (evaluate(rows, labelled_by="class"), evaluate(ALL)))
    assert ["catches an estimated" in words for words in (restated, plain)] == [True, False]
    assert ["as in the data" in words for words in (restated, plain)] == [False, True]


@pytest.mark.parametrize("more", [{}, {"volume": 500}, {"prevalence": 0.01}])
def test_a_period_has_the_cases_that_the_file_has(more):
    periods = evaluate(audited(ALL), labelled_by="score", time="day", period="month", **more).table("periods")
    assert periods["cases"].to_dict() == ALL.day.dt.strftime("%Y-%m").value_counts().to_dict()


def test_a_margin_needs_no_blanks_and_must_be_a_share():
    assert "recall needs about" in evaluate(ALL, margin=0.01).to_text()
    with pytest.raises(cutline.InputError, match=r"0\.03 means 3 points"):
        evaluate(ALL, margin=3)


@pytest.mark.parametrize("later_share", [0.2, 0.05, 0])
def test_a_change_in_how_much_is_audited_is_no_change_in_the_results(later_share):
    rows = scored(30_000)
    is_april = rows.day >= "2026-04-01"
    rows = pd.concat([audited(rows[~is_april], 0.2), audited(rows[is_april], later_share)])
    report = evaluate(rows, labelled_by="score", time="day", period="month").to_dict()
    april = rows[rows.day >= "2026-04-01"]
    assert (report["trend"]["verdict"], np.sum(report["matrix"])) == ("steady", pytest.approx(len(rows)))
    assert report["periods"]["2026-04"]["flagged_share"] == pytest.approx((april.score >= 0.5).mean())


@pytest.mark.parametrize(("pick", "labelled_by"), [(audited, "score"), (balanced, "class")])
def test_check_sees_a_fall_through_the_way_of_picking_and_none_where_there_is_none(pick, labelled_by, tmp_path):
    evaluate(ALL).to_decision(path := tmp_path / "decision.json")
    later = scored(seed=2)
    worse = later.assign(score=later.score.where(later.actual == 0, 0.7 * later.score))
    checks = [
        evaluate(pick(each), decision=path, labelled_by=labelled_by).to_dict()["check"] for each in (later, worse)
    ]
    assert (checks[0]["verdict"], checks[1]["metrics"]["recall"]["changed"]) == ("steady", True)


def test_a_link_within_a_filter_keeps_the_weights():
    analysis = evaluate(AUDITED, labelled_by="score", where="region=north").analysis
    extract = Extractor(analysis, "", shows_rows=False).extract([])
    shared = replace(analyse(extract.predictions), settings=extract.settings)
    assert np.allclose(shared.point.matrix, analysis.point.matrix)
    assert "Counts and metrics are estimates" in basis_notice(shared)


def test_the_options_count_weighted_reviews_as_the_outcomes_do():
    for start in (0.1, 0.15, 0.2, 0.25, 0.3):
        report = evaluate(AUDITED, labelled_by="score", threshold=0.7, review_from=start).to_dict()
        _, options = pins(report | {"pins": [report | {"name": "the same"}]})
        shown, _ = next(column.texts for column in options.columns if column.key == "reviewed")
        assert f"Reviewers see {shown} cases" in " ".join(next(outcomes(report)).sentences)


def test_the_sample_holds_only_the_columns_in_hand():
    analysis = evaluate(AUDITED, labelled_by="score").analysis
    shared = analyse(cut_down(analysis.dataset.predictions, ["id"]), labelled_by="score")
    assert ("day" in sample_table(analysis).columns, "day" in sample_table(shared).columns) == (True, False)
