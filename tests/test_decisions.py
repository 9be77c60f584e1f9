"""A decision travels: it is written, applied to other data unchanged, and compared."""

import json
import re
from dataclasses import replace

import duckdb
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from sklearn.metrics import confusion_matrix

import cutline
from cutline.commands.dispatch import run
from cutline.metrics import Counts
from cutline.metrics.over_time.shift import Sample, shifts
from cutline.topics.check.report import sections
from tests.driving import ROOT
from tests.simulations.shift import alarm_rate, alarm_rate_in_money, alarms
from tests.simulations.streams import STREAMS

PAYMENTS = pd.read_csv(ROOT / "examples/payments.csv").dropna().query("split != 'train'")
SPRING = PAYMENTS[PAYMENTS["date"] < "2026-05"]
MAY, JUNE = (PAYMENTS[PAYMENTS["date"].str.startswith(month)].drop(columns="split") for month in ("2026-05", "2026-06"))
COSTS = {"goal": "cost", "cost_fp": "3+5%", "cost_fn": "15+100%", "unit": "EUR"}


@pytest.fixture
def decide(tmp_path):
    def write(data=SPRING, **options):
        result = cutline.evaluate(data, **options)
        result.to_decision(tmp_path / "decision.json")
        return result, tmp_path / "decision.json"

    return write


@pytest.mark.parametrize(
    "options",
    [
        COSTS,
        {**COSTS, "cost_review": 2},
        {"goal": "recall>=0.7", "per_group": True, "group": "channel"},
        {"recalibrate": "isotonic", "goal": "f1"},
        {"positive": "genuine", "threshold": 0.8},
    ],
    ids=str,
)
def test_the_same_policy_is_applied_without_tuning(decide, options):
    then, path = decide(**options)
    now = cutline.evaluate(JUNE, decision=path)
    classes = then.to_dict()["classes"]
    calls = then.predict(JUNE).replace("review", classes[0])
    assert (now.threshold, now.review_from) == (then.threshold, then.review_from)
    assert now.matrix == confusion_matrix(JUNE["actual"], calls, labels=classes).tolist()
    assert now.analysis.settings.stakes == then.analysis.settings.stakes
    assert now.to_dict()["check"]["then"]["matrix"] == then.matrix


def test_it_is_small_and_holds_no_rows(decide):
    text = decide(**COSTS)[1].read_text()
    assert len(text) < 1700
    assert not re.search(r"1[01]\d{4}\b", re.sub(r"\.\d+|[0-9a-f]{16}", "", text))  # the ids


def test_a_change_is_told_from_chance(decide):
    then, path = decide(goal="recall>=0.7")
    may, june, same = (cutline.evaluate(data, decision=path) for data in (MAY, JUNE, SPRING))
    assert [each.to_dict()["check"]["verdict"] for each in (may, june, same)] == ["steady", "changed", "untested"]
    check, html = june.to_dict()["check"], str(sections(june.analysis)[1].html)
    recalls = (f"{100 * result.scores['recall']:.1f}%".replace(".0%", "%") for result in (then, june))
    assert "recall fell from {} to {}".format(*recalls) in html
    assert check["chosen_again"]["matrix"] == cutline.evaluate(JUNE, goal="recall>=0.7").matrix
    (tn, fp), (fn, tp) = june.matrix
    assert re.search(f"Now</th><td>{tp}</td><td>{fn}</td><td>{fp}</td><td>{tn:,}</td>", html)
    assert f"{check['chosen_again']['matrix'][1][1] - tp} more catches" in html


def test_the_tests_are_fisher_s_with_holm_s_correction():
    found = shifts(Sample(Counts.of(tn=900, fp=20, fn=10, tp=70)), Sample(Counts.of(tn=890, fp=22, fn=38, tp=50)))
    assert found["recall"].p_value == pytest.approx(4 * fisher_exact([[70, 10], [50, 38]]).pvalue)
    assert [key for key, shift in found.items() if shift.is_real] == ["recall"]


def test_how_often_the_verdict_is_wrong():
    assert alarm_rate(500, 0.2, files=300) <= 0.05
    assert alarm_rate(2000, 0.1, later_separation=1.5, files=100) >= 0.8
    assert alarm_rate_in_money(2000, 2, files=150) <= 0.06
    assert alarm_rate_in_money(2000, 1, later_misses=5, files=40) >= 0.8


@pytest.mark.parametrize("name", STREAMS)
def test_how_often_the_verdict_is_wrong_on_rows_as_they_come(name):
    month = replace(STREAMS[name], days=28)
    assert alarms(month, 45) <= 0.07
    assert alarms(replace(month, drop=1.5), 5) >= 0.8


@pytest.mark.parametrize("flagged", [None, 0, 14, 28])
def test_a_change_that_holds_however_the_blanks_turn_out_is_stated(flagged):
    then, now = Counts.of(tn=1700, fp=100, fn=30, tp=170), Counts.of(tn=1680, fp=92, fn=92, tp=108)
    assert shifts(Sample(then), Sample(now, 28, flagged))["recall"].is_real


def test_blanks_that_could_make_or_hide_a_change_leave_it_open():
    then = Sample(Counts.of(tn=9700, fp=100, fn=30, tp=170))
    late_positives = shifts(then, Sample(Counts.of(tn=9700, fp=100, fn=18, tp=102), 80, 68))
    late_misses = shifts(then, Sample(Counts.of(tn=9700, fp=100, fn=20, tp=110), 70, 0))
    assert not any(shift.is_real for shift in late_positives.values())
    assert (late_positives["prevalence"].awaits_truths, late_misses["recall"].awaits_truths) == (True, True)


def test_weighted_rows_are_tested_unless_the_decision_is_too_old_to_say_how(decide):
    spring, may, june = (rows.assign(w=0.01 * (1 + rows.index % 3)) for rows in (SPRING, MAY, JUNE))
    _, path = decide(spring, weight="w", goal="recall>=0.7")
    verdicts = [cutline.evaluate(rows, decision=path).to_dict()["check"]["verdict"] for rows in (may, june)]
    saved = json.loads(path.read_text())
    del saved["results"]["spreads"]
    path.write_text(json.dumps(saved))
    verdicts.append(cutline.evaluate(june, decision=path).to_dict()["check"]["verdict"])
    assert verdicts == ["steady", "changed", "untested"]


def test_a_filter_travels_but_dates_do_not(decide):
    _, path = decide(where=["channel=web", "date<2026-03-01"])
    assert cutline.evaluate(JUNE, decision=path).to_dict()["rows"] == (JUNE["channel"] == "web").sum()


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (JUNE.drop(columns="amount"), {}, 'no column "amount"'),
        (JUNE.rename(columns={"p_fraud": "p"}), {}, 'no column "p_fraud".*score='),
        (JUNE.assign(p_fraud=JUNE["p_fraud"] * 1000), {}, "were probabilities"),
        (JUNE, {"positive": "genuine"}, 'flags "fraud"'),
        (JUNE, {"threshold": 0}, "cannot go with threshold="),
    ],
)
def test_what_cannot_be_applied_is_named(decide, data, options, cause):
    with pytest.raises(cutline.InputError, match=cause):
        cutline.evaluate(data, decision=decide(**COSTS)[1], **options)


def test_a_decision_means_the_same_on_percentages(decide):
    _, path = decide(goal="f1")
    in_percent = JUNE.assign(p_fraud=(JUNE["p_fraud"] * 100).round(10))
    assert cutline.evaluate(in_percent, decision=path).matrix == cutline.evaluate(JUNE, decision=path).matrix


def test_a_renamed_column_can_be_named(decide):
    _, path = decide(goal="f1")
    renamed = cutline.evaluate(JUNE.rename(columns={"p_fraud": "p"}), decision=path, score="p")
    assert renamed.to_dict()["check"] == cutline.evaluate(JUNE, decision=path).to_dict()["check"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "newer Cutline"),
        ({"format": "x"}, "not a Cutline decision"),
        ({"policy": {}}, "cannot be read"),
    ],
)
def test_a_file_that_is_no_decision_is_refused(decide, change, cause):
    _, path = decide()
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(cutline.InputError, match=cause):
        cutline.evaluate(JUNE, decision=path)


def test_a_build_fails_on_a_requirement_and_still_gets_its_report(tmp_path, capsys):
    SPRING.to_csv(spring := tmp_path / "spring.csv", index=False)
    JUNE.to_csv(june := tmp_path / "jüne.csv", index=False)
    decision, output = str(tmp_path / "decision.json"), tmp_path / "report.json"
    assert run(["report", str(spring), "--goal", "recall>=0.7", "--format", "decision", "--output", decision]) == 0
    command = ["report", str(june), "--decision", decision, "--format", "json", "--output", str(output)]
    assert run([*command, "--require", "roc_auc>=0.6", "--require", "fpr<=50%"]) == 0
    assert run([*command, "--require", "roc_auc>=0.6", "--require", "recall>=0.7"]) == 1
    report = json.loads(output.read_bytes().decode("utf-8"))
    assert (report["name"], [each["met"] for each in report["requirements"]]) == ("jüne.csv", [True, False])
    assert capsys.readouterr() == (
        "",
        f"cutline: The requirement recall>=0.7 is NOT met: it is {report['scores']['recall']:.3f}.\n",
    )
    assert run([*command, "--threshold", "2"]) == run([*command, "--require", "vibes>=1"]) == 2
    assert run(["report", str(june), "--threshold", "2", "--require", "precision>=0"]) == 1  # it is undefined
    assert run(["report", str(june), "--output", str(june)]) == 2
    assert run(["report", str(june), "--decision", decision, "--output", decision]) == 2


def test_a_requirement_that_tests_nothing_is_refused():
    with pytest.raises(cutline.InputError, match="write 5%"):
        cutline.evaluate(JUNE, require="fpr<=5")
    with pytest.raises(cutline.InputError, match="Use macro_recall"):
        _ = cutline.evaluate(ROOT / "examples/digits.csv", require="recall>=0.5").passed


def test_a_decision_made_on_counts_applies_to_rows(decide):
    then, path = decide(duckdb.from_df(SPRING), goal="f1")
    assert cutline.evaluate(SPRING, decision=path).matrix == then.matrix


def test_other_rows_than_then_are_not_tested(decide):
    check = cutline.evaluate(JUNE, decision=decide()[1], where="channel=web").to_dict()["check"]
    assert (check["verdict"], "filtered differently" in check["verdicts"][0]) == ("untested", True)


def test_a_class_can_be_spelled_anew(decide):
    numbered = JUNE.assign(actual=1 * (JUNE["actual"] == "fraud")).rename(columns={"p_fraud": "score"})
    _, path = decide(goal="f1")
    renamed = cutline.evaluate(numbered, decision=path, positive=1, score="score")
    assert renamed.to_dict()["check"] == cutline.evaluate(JUNE, decision=path).to_dict()["check"]


def test_no_option_retunes_the_groups_thresholds(decide):
    _, path = decide(goal="recall>=0.8", group="channel", per_group=True)
    for options in ({"crossed": "region"}, {"group": "region"}):
        with pytest.raises(cutline.InputError, match="a threshold for each"):
            cutline.evaluate(JUNE, decision=path, **options)
    renamed = cutline.evaluate(JUNE.rename(columns={"channel": "way"}), decision=path, group="way")
    assert renamed.matrix == cutline.evaluate(JUNE, decision=path).matrix


def test_an_edited_policy_is_checked(decide):
    _, path = decide(recalibrate="isotonic")
    saved = json.loads(path.read_text())
    saved["policy"]["recalibration"]["scores"].pop()
    path.write_text(json.dumps(saved))
    with pytest.raises(cutline.InputError, match="as many chances as scores"):
        cutline.evaluate(JUNE, decision=path)


def test_a_backwards_score_is_not_flattened_by_recalibration():
    with pytest.raises(cutline.InputError, match="scores of p_fraud go with the other class"):
        cutline.evaluate(JUNE.assign(p_fraud=1 - JUNE["p_fraud"]), recalibrate="sigmoid")


def test_a_change_in_money_alone_is_a_change(decide):
    then, path = decide(**COSTS)
    is_missed = (MAY["actual"] == "fraud") & (MAY["p_fraud"] < then.threshold)
    dear = MAY.assign(amount=MAY["amount"].mask(is_missed, 100 * MAY["amount"]))
    now = cutline.evaluate(dear, decision=path)
    metrics = now.to_dict()["check"]["metrics"]
    assert [key for key, each in metrics.items() if each["changed"]] == ["amount_recall", "cost_per_case"]
    costs = [result.scores["cost"] / result.to_dict()["rows"] for result in (then, now)]
    assert [metrics["cost_per_case"][side] for side in ("then", "now")] == pytest.approx(costs)
    assert "cost per case rose" in str(sections(now.analysis)[1].html)


@pytest.mark.parametrize("options", [{}, {"group": "channel", "per_group": True}])
def test_cases_with_no_truth_yet_make_no_change_out_of_nothing(decide, options):
    then, path = decide(goal="recall>=0.7", **options)
    is_flagged, is_late = then.predict(MAY).to_numpy() == "fraud", MAY.index % 2 == 0
    early = MAY.assign(actual=MAY["actual"].mask(is_late & ~is_flagged))
    check = cutline.evaluate(early, decision=path, labelled_by="chance").to_dict()["check"]
    assert (check["verdict"], check["metrics"]["prevalence"]["p_value"]) == ("steady", None)
    assert check["metrics"]["flagged_share"]["now"] == pytest.approx(is_flagged.mean())
    undated = cutline.evaluate(early.drop(columns="date"), decision=path, labelled_by="chance")
    assert undated.to_dict()["check"]["verdict"] == "steady"
    at_random = cutline.evaluate(MAY.assign(actual=MAY["actual"].mask(is_late)), decision=path)
    assert at_random.to_dict()["check"]["metrics"]["prevalence"]["p_value"] > 0.05


def test_groups_that_are_spelled_anew_do_not_all_get_the_common_threshold(decide):
    _, path = decide(goal="recall>=0.8", group="channel", per_group=True)
    with pytest.raises(cutline.InputError, match="Most rows are in groups that the decision has no threshold for"):
        cutline.evaluate(JUNE.assign(channel="by " + JUNE["channel"]), decision=path)


def test_choosing_again_stays_on_the_saved_recalibration(decide):
    report = cutline.evaluate(JUNE, decision=decide(goal="f1", recalibrate="isotonic")[1]).to_dict()
    assert report["check"]["chosen_again"]["threshold"] == report["decision"]["best_threshold"]
