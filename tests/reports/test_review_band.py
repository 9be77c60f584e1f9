"""With a review band, the pages agree with each other."""

import pandas as pd
import pytest

from cutline import evaluate
from cutline.analysis.saved_decision import decision_file
from cutline.components.formatting import scores
from cutline.topics.check.changes import then_now
from cutline.topics.check.words import again_words, policy_words, verdict_words
from cutline.topics.decide.answer import answer
from cutline.topics.decide.view import decision
from cutline.topics.rows.listing import Listing
from cutline.topics.rows.words import headline
from cutline.topics.threshold.view import dashboard
from tests.reports.test_decision import PAYMENTS, PRICED
from tests.support import analyse, read


@pytest.mark.parametrize("key", ["amount_recall", "amount_precision"])
def test_the_page_and_the_record_give_one_interval(key):
    analysis = analyse(read(PAYMENTS.read_text()), goal="f1", threshold=0.3, review_from=0.1)
    shown = decision(analysis.steady).resting_columns(analysis)
    assert [shown[f"{key}.low"], shown[f"{key}.high"]] == scores(analysis.outcomes.intervals([key])[key]).tolist()


def test_what_reviewers_find_is_caught_on_every_page():
    analysis = analyse(read(PAYMENTS.read_text()), goal="f1", threshold=0.6, review_from=0.1)
    cases = analysis.two_class
    wanted = scores((cases.values[cases.truth] >= 0.1).mean())
    assert wanted > analysis.point.recall + 0.1
    for build in (dashboard, decision):
        shown = build(analysis.steady).resting_columns(analysis)
        assert shown["recall.low"] < shown["recall"] == wanted < shown["recall.high"]
        assert shown["share.recall"] == pytest.approx(100 * wanted)


def test_a_best_with_no_reviews_leaves_no_band():
    result = evaluate(PAYMENTS, goal="cost", cost_review=50)
    assert (result.review_from, result.analysis.settings.review_from) == (None, None)
    assert result.to_dict()["review"]["positives"] == 0
    assert 'data-review-from="null"' in answer(result.analysis).html


def test_decide_says_where_the_handles_break_the_limit_on_reviews():
    analysis = analyse(read(PRICED), goal="cost", cost_review=0.1, review_limit=1, threshold=0.8, review_from=0.2)
    assert "above the limit of 1" in decision(analysis.steady).cursor(analysis)["slots"]["breaches"]


@pytest.mark.parametrize(
    ("cell", "ending"),
    [
        ("fn", "at threshold 0.8, review from 0.4."),
        ("tn", "review from 0.4. Review settles 2 cases of these."),
        ("tp", "review from 0.4. Review settles 1 case of these."),
        ("review", "3 rows: sent to review at threshold 0.8, review from 0.4."),
    ],
)
def test_rows_say_how_many_of_them_are_reviewed(cell, ending):
    assert headline(Listing(analyse(read(PRICED), threshold=0.8, review_from=0.4, cell=cell))).endswith(ending)


def test_choosing_again_names_both_thresholds_and_counts_what_review_finds():
    costs = {"goal": "cost", "cost_fp": 9, "cost_fn": 9, "cost_review": 1, "threshold": 0.5}
    saved = decision_file(analyse(read(PRICED), **costs)).decode()
    analysis = analyse(read(PRICED), **costs, decision=saved)
    assert again_words(analysis, then_now(analysis)).startswith(
        "Choosing again on this data gives 0.8, with review from 0.2: "
        "2 more catches, 2 fewer false alarms, 5 more reviews, 31 less in costs."
    )


def test_a_check_says_that_its_recall_leaves_out_reviews():
    def month(flagged):
        scores = [0.9] * flagged + [0.5] * (100 - flagged) + [0.1] * 100
        rows = pd.DataFrame({"is_fraud": [1] * 100 + [0] * 100, "score": scores})
        return read(rows.to_csv(index=False), truth="is_fraud")

    band = {"threshold": 0.8, "review_from": 0.4}
    saved = decision_file(analyse(month(60), **band)).decode()
    found = then_now(analyse(month(20), **band, decision=saved))
    assert "recall by flags alone fell from 60% to 20%" in verdict_words(found)
    assert policy_words(found.saved).startswith("Flag as “fraud”")
