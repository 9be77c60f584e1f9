"""With a review band, the pages agree with each other, or say what they count."""

import pytest

from cutline.analysis.saved_decision import decision_file
from cutline.components.formatting import scores
from cutline.topics.check.changes import then_now
from cutline.topics.check.view import again_words
from cutline.topics.decide.view import decision
from cutline.topics.rows.listing import Listing
from cutline.topics.rows.words import headline
from tests.reports.test_decision import PAYMENTS, PRICED
from tests.support import analyse, read


@pytest.mark.parametrize("key", ["amount_recall", "amount_precision"])
def test_the_page_and_the_record_give_one_interval(key):
    analysis = analyse(read(PAYMENTS.read_text()), goal="f1", threshold=0.3, review_from=0.1)
    cursor = decision(analysis.steady).cursor(analysis)
    shown = {name: values[0] for name, values in cursor["columns"].items()} | cursor["paired"]
    assert [shown[f"{key}.low"], shown[f"{key}.high"]] == scores(analysis.intervals[key]).tolist()


@pytest.mark.parametrize(
    ("cell", "ending"),
    [
        ("fn", "at threshold 0.8. Review takes 1 case of these."),
        ("tn", "at threshold 0.8. Review takes 2 cases of these."),
        ("tp", "at threshold 0.8."),
        ("review", "up to the threshold."),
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
