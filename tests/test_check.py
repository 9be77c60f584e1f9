"""A check answers the question that was decided: is each limit kept, in the new data's own months?"""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_score, recall_score

import cutline
from cutline.analysis.decision_file import read_decision
from cutline.commands.dispatch import run
from cutline.metrics.over_time.months import length_in_months, whole_months
from cutline.topics.check.changes import then_now
from cutline.topics.check.checks import cases_key, decision_key
from cutline.topics.check.history import checks_in, checks_of_link, history, packed, packed_for_link
from tests.simulations.goal_check import MONTHS, shares


def month(name, rows=3000, separation=2.5, prevalence=0.1, days=None, seed=0):
    random, start = np.random.default_rng([seed, *name.encode()]), pd.Timestamp(name)
    truth = random.random(rows) < prevalence
    return pd.DataFrame(
        {
            "actual": np.where(truth, "fraud", "genuine"),
            "p_fraud": np.round(1 / (1 + np.exp(2 - random.normal(separation * truth))), 5),
            "date": (start + pd.to_timedelta(np.arange(rows) % (days or start.days_in_month), "D")).astype(str),
        }
    )


OCTOBER = month("2026-10")
BUDGET = {"goal": "flagged<=400", "volume": 3000}


@pytest.fixture
def decide(tmp_path):
    def write(data=OCTOBER, **options):
        result = cutline.evaluate(data, **options)
        result.to_decision(tmp_path / "decision.json")
        return result.threshold, tmp_path / "decision.json"

    return write


def check(data, path, **options):
    return cutline.evaluate(data, decision=path, **options).to_dict()["check"]


def limits(found):
    return [(each["limit"], each["value"], each["met"], each["beyond_chance"]) for each in found["goal"]["limits"]]


def audited(data, seed=0):
    """Every high score has a truth, and a tenth of the rest."""
    is_seen = (data.p_fraud >= 0.3) | (np.random.default_rng(seed).random(len(data)) < 0.1)
    return data.assign(actual=data.actual.where(is_seen))


@pytest.mark.parametrize("threshold", [0.5, 0.2])
def test_an_audit_leaves_no_doubt_about_the_share_flagged(decide, threshold):
    then, now = (month(name, 9000, size).drop(columns="date") for name, size in (("2026-10", 2.5), ("2026-11", 1.4)))
    shifts = []
    for seen, options in ((lambda data: data, {}), (audited, {"labelled_by": "score"})):
        _, path = decide(seen(then), threshold=threshold, **options)
        shifts.append(check(seen(now), path, **options)["metrics"]["flagged_share"])
    assert [shifts[1][key] for key in ("then", "now")] == [(each.p_fraud >= threshold).mean() for each in (then, now)]
    assert 1 / 3 <= shifts[1]["p_value"] / shifts[0]["p_value"] <= 3  # all but Holm's factor


def test_a_budget_that_is_kept_does_not_hide_a_collapse(decide):
    _, path = decide(**BUDGET)
    steady, worse = (check(month("2026-11", 2400, separation), path) for separation in (2.5, 1))
    assert steady["goal"]["verdicts"][0] == "The goal is met."
    assert (worse["goal"]["met"], worse["goal"]["verdicts"][0].endswith("worse than they were.")) == (True, True)
    assert "find out" in worse["advice"]


def test_each_limit_has_its_value_and_one_miss_settles_it(decide):
    at, path = decide(goal=["recall>=0.9", "precision>=0.3"])
    data = month("2026-11", separation=2.25)
    found, truth, flags = check(data, path), data["actual"] == "fraud", data["p_fraud"] >= at
    assert limits(found) == [
        ("recall>=0.9", pytest.approx(recall_score(truth, flags)), False, True),
        ("precision>=0.3", pytest.approx(precision_score(truth, flags)), True, True),
    ]
    assert (found["goal"]["met"], found["goal"]["verdicts"][0]) == (False, "The goal is missed.")
    assert found["advice"] == "Choose the threshold again."
    assert check(month("2026-11", separation=3), path)["goal"]["met"] is True


def test_a_goal_with_no_limit_is_neither_met_nor_missed(decide):
    assert check(month("2026-11"), decide(goal="f1")[1])["goal"] == {"met": None, "limits": [], "verdicts": []}


@pytest.mark.parametrize("options", [BUDGET, {"goal": "flagged<=400"}], ids=["stated", "decided on one month"])
def test_a_budget_is_judged_on_each_of_the_new_data_s_months(decide, options):
    at, path = decide(**options)
    busy, quiet = month("2026-11", 6400), month("2026-12", 2000)
    raised = [(each["p_fraud"] >= at).sum() for each in (busy, quiet)]
    found = check(pd.concat([busy, quiet]), path)
    assert limits(found) == [("flagged<=400", raised[0], False, True)]
    assert [(each["name"], each["flagged"]) for each in found["months"]] == [
        ("2026-11", raised[0]),
        ("2026-12", raised[1]),
    ]
    assert (
        f"{raised[0]} in 2026-11, the highest of 2 months, against at most 400 a month" in found["goal"]["verdicts"][1]
    )
    assert check(pd.concat([quiet, month("2027-01", 2000)]), path)["goal"]["met"] is True
    assert check(busy, path)["chosen_again"]["threshold"] == cutline.evaluate(busy, goal="flagged<=400").threshold


def test_a_month_that_is_not_over_can_miss_a_budget_and_cannot_meet_it(decide):
    _, path = decide(**BUDGET)
    assert check(month("2026-11", 1000, days=10), path)["goal"]["met"] is None
    assert check(month("2026-11", 5000, days=10), path)["goal"]["met"] is False


def test_thirty_days_across_two_months_are_one_month(decide):
    at, path = decide(**BUDGET)
    data = month("2026-11-15", 4500, days=30)
    assert limits(check(data, path)) == [("flagged<=400", (data["p_fraud"] >= at).sum(), False, True)]


def test_without_dates_a_budget_is_for_the_stated_volume_or_else_for_the_file(decide):
    data = month("2026-11", 6000).drop(columns="date")
    at, path = decide(**BUDGET)
    flagged = (data["p_fraud"] >= at).sum()
    assert limits(check(data, path))[0][1] == pytest.approx(flagged / 2)
    assert limits(check(data, path, volume=12_000))[0][1] == pytest.approx(flagged * 2)
    assert limits(check(data, decide(OCTOBER.drop(columns="date"), goal="flagged<=400")[1]))[0][1] == flagged


def test_reviews_count_as_caught_and_their_own_limit_is_held(decide):
    _, path = decide(goal=["cost", "recall>=0.8"], cost_fn=20, cost_fp=5, cost_review=0.5, review_limit=300)
    result = cutline.evaluate(data := month("2026-11", 6000), decision=path)
    caught = data["p_fraud"] >= result.review_from
    recall, reviews = limits(result.to_dict()["check"])
    assert recall[1] == pytest.approx(recall_score(data["actual"] == "fraud", caught))
    assert reviews == ("reviewed<=300", (caught & (data["p_fraud"] < result.threshold)).sum(), False, True)


def test_while_only_alerts_have_truths_recall_is_too_early_and_the_rest_is_told(decide):
    at, path = decide(goal=["recall>=0.7", "precision>=0.3", "flagged<=1000", "false_alarms<=900"])
    data = month("2026-11")
    flags = data["p_fraud"] >= at
    early = data.assign(actual=data["actual"].where(flags | (data.index % 10 == 0)))
    found = check(early, path, labelled_by="chance")
    assert [met for _, _, met, _ in limits(found)] == [None, True, True, True]
    assert (found["goal"]["met"], limits(found)[2][1]) == (None, flags.sum())
    unaudited = limits(check(data.assign(actual=data["actual"].where(flags)), path, labelled_by="score"))
    assert [each[1:3] for each in unaudited] == [each[1:3] for each in limits(found)]
    weighted = limits(check(early, path, labelled_by="score"))
    assert (weighted[0][2] is not None, weighted[2][1]) == (True, flags.sum())


def test_a_sample_like_the_decision_s_is_restated_and_its_population_is_not(decide):
    at, path = decide(month("2026-10", prevalence=0.5), goal="precision>=0.3", prevalence=0.02)
    sample, population = month("2026-11", prevalence=0.5), month("2026-11", 20_000, prevalence=0.03)
    restated = cutline.evaluate(sample, threshold=at, prevalence=0.02).scores["precision"]
    assert limits(check(sample, path))[0][1] == pytest.approx(restated)
    found = check(population, path)
    assert limits(found)[0][1] == pytest.approx(cutline.evaluate(population, threshold=at).scores["precision"])
    assert [key for key, each in found["metrics"].items() if each["p_value"] is not None] == ["recall"]


SPELLINGS = {
    "no column": lambda data: data.drop(columns="actual").to_csv(index=False),
    "empty": lambda data: data.assign(actual="").to_csv(index=False),
    "pending": lambda data: data.assign(actual="pending").to_csv(index=False),
    "decimal commas": lambda data: data.drop(columns="actual").to_csv(index=False, sep=";", decimal=","),
    "percentages": lambda data: data.assign(actual="", p_fraud=data["p_fraud"].map("{:.3%}".format)).to_csv(
        index=False
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_with_no_truths_gets_its_share_flagged_its_budget_and_its_drift(decide, spelling, tmp_path, capsys):
    at, path = decide(goal=["recall>=0.6", "flagged<=400"], volume=3000)
    data = month("2026-11", prevalence=0.4)
    flags = data["p_fraud"] >= at
    (tmp_path / "new.csv").write_text(SPELLINGS[spelling](data))
    command = ["report", str(tmp_path / "new.csv"), "--decision", str(path)]
    assert run([*command, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    found = report["check"]
    assert limits(found) == [("recall>=0.6", None, None, None), ("flagged<=400", flags.sum(), False, True)]
    assert (report["matrix"], found["metrics"]["recall"]["now"], found["goal"]["met"]) == (None, None, False)
    assert found["metrics"]["flagged_share"]["now"] == pytest.approx(flags.mean())
    assert found["drift"]["changed"]
    assert found["drift"]["now"] == pytest.approx((data["p_fraud"] >= found["drift"]["score"]).mean(), abs=1e-3)
    assert [run([*command, "--require", limit]) for limit in ("flagged_share<=0.9", "recall>=0")] == [0, 1]
    assert f"Cases flagged: {flags.sum():,} in 2026-11" in capsys.readouterr().out


def test_a_renamed_truth_is_asked_about_and_not_taken_for_none(decide):
    _, path = decide(goal="recall>=0.8")
    renamed = month("2026-11").rename(columns={"actual": "verdict"})
    with pytest.raises(cutline.InputError, match=r'no column "actual".*truth='):
        cutline.evaluate(renamed, decision=path)
    with pytest.raises(cutline.InputError, match="has no truths yet"):
        cutline.evaluate(renamed, decision=path, truth="")


def test_a_check_is_kept_as_counts_under_its_decision_and_its_cases(decide):
    at, path = decide(goal=["recall>=0.6", "flagged<=400"], volume=3000)
    november, december = month("2026-11", 6000), month("2026-12", 2000, separation=3.5)
    late = november.assign(actual=november["actual"].mask(november.index % 2 == 0))[::-1].rename(
        columns={"p_fraud": "p"}
    )
    views = [cutline.evaluate(each, decision=path).analysis for each in (december, november)]
    again = cutline.evaluate(late, decision=path, score="p").analysis
    assert cases_key(views[0]) != cases_key(views[1]) == cases_key(again)
    key = decision_key(read_decision(path.read_bytes()))
    assert decision_key(again.decided) == key
    assert decision_key(read_decision(decide(goal="flagged<=400", threshold=at)[1].read_bytes())) != key

    checks = checks_in({cases_key(view): packed(then_now(view).check) for view in views})
    assert list(checks.values()) == [then_now(view).check for view in reversed(views)]
    assert [check.met for check in checks.values()] == [False, True]
    assert checks_of_link(packed_for_link(checks, key), key) == checks
    assert checks_of_link(packed_for_link(checks, key), "another") == {}
    assert history(checks).count("<tr data-check") == 2


@pytest.mark.parametrize(
    ("first", "last", "step", "whole", "length"),
    [
        ("2026-11-02", "2026-11-27", 1, {"2026-11"}, 1),
        ("2026-11-01", "2026-11-20", 1, set(), None),
        ("2026-11-01", "2026-11-01", 1, set(), None),
        ("2026-12-01", "2027-02-01", 31, {"2026-12", "2027-01", "2027-02"}, 3),
        ("2026-10-20", "2026-12-19", 1, {"2026-11"}, pytest.approx(2, abs=0.01)),
    ],
)
def test_which_months_are_whole(first, last, step, whole, length):
    days = np.arange(np.datetime64(first), np.datetime64(last) + 1, step)
    assert (whole_months(days), length_in_months(days)) == (whole, length)


@pytest.mark.parametrize("name", ["Days of uneven size and risk", "400 repeated customers"])
def test_how_often_chance_is_taken_for_more(name):
    assert max(shares(MONTHS[name], 60).values()) <= 0.1
    found = shares(MONTHS[name], 15, recall_gap=0.12, count_ratio=1.5)
    assert min(found["Recall missed"], found["Budget missed"]) >= 0.8


def test_the_recall_that_a_review_band_promised_is_checked_too(decide):
    _, path = decide(threshold=0.9, review_from=0.2)
    same, worse = month("2026-11"), month("2026-11", separation=1.8)
    found = [check(each, path)["metrics"]["review_recall"] for each in (same, worse)]
    assert found[0]["then"] == recall_score(OCTOBER.actual == "fraud", OCTOBER.p_fraud >= 0.2)
    assert found[1]["now"] == recall_score(worse.actual == "fraud", worse.p_fraud >= 0.2)
    assert [each["changed"] for each in found] == [False, True]


def test_a_budget_over_several_months_is_not_taken_for_one_month_s():
    quarter = pd.concat([month(name) for name in ("2026-07", "2026-08", "2026-09")])
    given = [(quarter, {}), (quarter, {"volume": 3000}), (OCTOBER, {})]
    reports = [cutline.evaluate(data, goal="flagged<=400", **more).to_text() for data, more in given]
    assert ["all 3 months together" in report for report in reports] == [True, False, False]
