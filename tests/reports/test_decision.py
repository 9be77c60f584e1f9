"""The values and sentences of the Decide page, the record and the report."""

import json
import re
from html import unescape

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cutline.components.reports.record import record
from cutline.components.reports.summary import summary
from cutline.components.reports.text import text_report
from cutline.components.shell.controls.stakes_form import price_text, typed_price
from cutline.metrics import InputError
from cutline.metrics.prices import Price
from cutline.topics.decide.answer import answer
from cutline.topics.decide.view import decision
from cutline.topics.decide.words import sensitivity_words
from tests.driving import ROOT
from tests.reports.test_panels import assert_complete_and_small
from tests.support import analyse, read

PAYMENTS = ROOT / "examples" / "payments.csv"
BY_AMOUNT = {"goal": "cost", "cost_fp": 5, "share_fp": 0.1, "cost_fn": 15, "share_fn": 1, "unit": "EUR"}
PRICED = "actual,score,amount\n0,.1,10\n1,.2,20\n0,.3,30\n1,.4,400\n0,.5,500\n0,.6,600\n1,.8,70\n1,.9,80\n"
SPLIT = "split,actual,score,n\n" + "".join(
    f"{part},{actual},{score},{cases}\n"
    for part, counts in {"validation": (90, 10, 20, 180), "test": (140, 60, 30, 370)}.items()
    for (actual, score), cases in zip([(1, 0.7), (1, 0.2), (0, 0.7), (0, 0.2)], counts, strict=True)
)


def words(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", re.sub("</t[dh]>|</dt>", " | ", str(html)))).split())


@pytest.fixture(scope="module")
def payments():
    return read(PAYMENTS.read_bytes(), amount="amount")


def test_a_goal_is_chosen_on_validation_rows_and_reported_on_test_rows():
    analysis = analyse(read(SPLIT, count="n"), goal="recall>=0.9", threshold=0.7)
    broken = "At threshold 0.7 on the test rows, the recall is 70%, below the limit of 90%: more than chance explains."
    assert words(answer(analysis).html).startswith(
        "The best threshold on the validation rows is 0.7. On the test rows it flags 170 cases and catches 70% of the "
        "“1” cases, with 30 false alarms: 82.4% of flags are right."
    )
    assert broken in words(answer(analysis).html)
    signed = words(record(analysis))
    assert "Goal chosen on: validation rows: 300 of 900 cases; 100 of 300 cases are “1”." in signed
    assert "Reported on: test rows: 600 of 900 cases; 200 of 600 cases are “1”." in signed
    assert analysis.fingerprint in signed
    assert analysis.chosen_on.fingerprint in signed
    assert "on new data" not in signed
    found = summary(analysis)["decision"]
    assert (found["chosen_on"], found["is_at_best"]) == ("validation rows", True)
    assert found["breaches"] == [{"limit": "recall>=0.9", "value": 0.7, "beyond_chance": True}]


def test_a_limit_in_cases_says_which_rows_it_counts():
    said = words(answer(analyse(read(SPLIT, count="n"), goal="flagged<=120")).html)
    assert "applies to the 300 cases of the validation rows, and the test rows have 600." in said


def test_three_actions_in_money():
    settings = {"goal": "cost", "cost_fp": 0, "share_fp": 0.1, "cost_fn": 0, "share_fn": 1, "cost_review": 15}
    analysis = analyse(read(PRICED, amount="amount"), **settings, threshold=0.8, review_from=0.4, unit="EUR")
    assert words(answer(analysis).html).startswith(
        "The best is to flag from 0.8 and review from 0.4. That flags 2 cases, reviews 3 and catches 75% of the “1” "
        "cases (96.5% by value), with 0 false alarms, for a cost of 65 EUR."
    )
    signed = words(record(analysis))
    assert "score is at least 0.8, and review from 0.4." in signed
    assert "Best threshold: 0.8, with review from 0.4" in signed
    assert "Pass | Review | Flag | 0 | 2 | 2 | 0 | 1 | 1 | 1 | 2 |" in signed
    assert "In amounts | Pass | Review | Flag | 0 | 40 | 1,100 | 0 | 1 | 20 | 400 | 150 |" in signed
    assert "Reviewers see 3 cases" in signed
    assert "Cost (EUR) | 65 |" in signed
    assert "a false alarm costs 10% of the amount; a miss costs 100% of the amount; a review costs 15 EUR." in signed
    assert "Reviewers are assumed to decide rightly." in signed


def test_the_change_from_another_pair_of_thresholds():
    analysis = analyse(read(PRICED, amount="amount"), goal="cost", cost_fp=9, cost_fn=9, cost_review=1, threshold=0.5)
    slots = decision(analysis.steady).cursor(analysis)["slots"]
    assert 'data-goto="0.8" data-review-from="0.2">Use both' in answer(analysis).html
    assert words(slots["change"]) == (
        "Moving there from 0.5 means 2 fewer flagged, 5 more reviewed, 2 more “1” caught, and 31 saved."
    )
    dear = analyse(read(PRICED, amount="amount"), goal="cost", cost_fn=9, cost_review=99, threshold=0.5)
    change = words(decision(dear.steady).cursor(dear)["slots"]["change"])
    assert ("flagged" in change, "reviewed" in change) == (True, False)


def test_the_record_serves_a_review(payments):
    rows = pd.read_csv(PAYMENTS).dropna(subset="actual").query("split == 'test' and amount >= 20")
    signed = words(record(analyse(payments, goal="f1", where=("amount>=20",))))
    assert f"ROC AUC | {roc_auc_score(rows.actual == 'fraud', rows.p_fraud):.3f} |" in signed
    assert re.search(rf"Reported on: test rows where amount [^:]+ 20: {len(rows):,} of", signed)
    assert re.search(r"Groups.*Recall runs from.*region.*Calibration.*Scores", signed)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        BY_AMOUNT,
        BY_AMOUNT | {"cost_review": 4, "review_limit": 50, "review_from": 0.1, "volume": 50_000},
        BY_AMOUNT | {"limits": ("recall>=0.9", "precision>=0.9"), "cost_review": 4},
        BY_AMOUNT | {"per_group": True, "all_parts": True},
        {"goal": "amount_recall>=0.8", "limits": ("flagged<=50%",), "all_parts": True, "prevalence": 0.01},
        {"goal": "precision>=0.5", "all_parts": True, "review_from": 0.1, "review_limit": 3},
        {"goal": "f1", "where": ("split=test",)},
    ],
)
def test_every_kind_of_goal_reaches_the_page_and_the_report(payments, settings):
    analysis = analyse(payments, **settings)
    assert_complete_and_small(decision, analysis)
    assert (b"Goal: " in text_report(analysis)) == bool(settings)


def test_cost_ratios_count_what_right_calls_earn():
    said = sensitivity_words(analyse(read(), goal="cost", cost_fn=8, value_tn=7, threshold=0.9))
    assert said.endswith(
        "as bad as 0 to 1.6 false alarms. The stated costs make that 1, counting the earnings that each loses."
    )


def test_a_report_of_another_threshold_says_so():
    said = text_report(analyse(read(), goal="recall>=0.9", threshold=0.6)).decode()
    assert "Best threshold: 0.45\nThis report is not of that choice, but of 0.6." in said
    assert "At threshold 0.6, the recall is 66.7%, below the limit of 90%, though chance could explain that." in said


def test_the_goal_s_picture_is_of_the_rows_chosen_on():
    panel = json.loads(decision(analyse(read(SPLIT, count="n"), goal="recall>=0.9")).payload)
    assert panel["columns"]["@goal"][panel["columns"]["threshold"].index(0.7)] == 0.9


@pytest.mark.parametrize(
    ("text", "price"), [("2,5", (2.5, 0)), ("0,5 %", (0, 0.005)), ("15 + 100%", (15, 1)), ("7%+1e+3", (1000, 0.07))]
)
def test_a_typed_cost_is_read_as_a_file_s_numbers_are(text, price):
    assert typed_price(text) == price == typed_price(price_text(Price(*price)))


@pytest.mark.parametrize("text", ["", "50k", "50.000", "5+5", "5+", "ten"])
def test_an_unclear_cost_is_refused(text):
    with pytest.raises(InputError):
        typed_price(text)


def test_a_best_that_ignores_the_band_in_force_says_so():
    analysis = analyse(read(PRICED, amount="amount"), goal="cost", cost_fn=9, threshold=0.2, review_from=0.1)
    assert "Best threshold without reviews: 0.2" in words(record(analysis))
    assert "a review is free, as no cost was given" in words(record(analysis))
    assert b"Best threshold without reviews: 0.2\nThat best takes no account of the review band." in text_report(
        analysis
    )
    priced = analyse(analysis.predictions, goal="cost", cost_fn=9, cost_review=0.5, threshold=0.8, review_from=0.1)
    assert b"not of that choice, but of 0.8, with review from 0.1." in text_report(priced)


def test_a_report_with_a_threshold_for_each_group_is_not_said_to_be_of_one(payments):
    said = text_report(analyse(payments, goal="recall>=0.9", per_group=True))
    assert b"This report is not of that, but of each group's own threshold." in said
