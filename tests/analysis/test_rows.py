from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from cutline.predictions.table import Table
from cutline.topics.rows.calls import rows_table
from cutline.topics.rows.listing import Listing
from cutline.topics.rows.words import headline, sameness
from tests.support import analyse, read

TICKETS = read("actual,score_a,score_b\n1,.9,.2\n0,.8,.7\n0,.7,.1\n1,.4,.9\n0,.6,.3\n0,.1,.2\n", id="")
OWN = {
    "site": ["x"] * 6,
    "ticket": ["t1", "t2", "t3", "t4", "t5", "t6"],
    "age": [31.5, 9.0, None, 40.0, 100.0, 7.0],
    "outcome": ["Refund", "late REFUND (2)", "none", "é", "apple", "Zoo"],
}
TICKETS = replace(TICKETS, table=Table.of(pl.DataFrame(OWN)), choices=replace(TICKETS.choices, id="ticket"))


def listed(predictions=TICKETS, **settings):
    listing = Listing(analyse(predictions, **settings))
    return listing, listing.table(listing.first(100), listing.headings)


@pytest.mark.parametrize("limit", [1, 7, 1000])
@pytest.mark.parametrize(("place", "cell"), list(enumerate(["tn", "fp", "fn", "tp"])))
def test_the_surest_rows_come_first_and_ties_keep_their_order(place, cell, limit):
    rng = np.random.default_rng(0)
    labels, scores = rng.integers(0, 2, 300), rng.integers(0, 21, 300) / 20
    text = "actual,score\n" + "".join(f"{label},{score}\n" for label, score in zip(labels, scores, strict=True))
    rows = [row for row in range(300) if (labels[row], scores[row] >= 0.5) == divmod(place, 2)]
    wanted = sorted(rows, key=lambda row: -abs(scores[row] - 0.5))[:limit]
    assert Listing(analyse(read(text), cell=cell)).first(limit).tolist() == wanted


def test_the_id_comes_first_and_what_never_varies_is_said_once():
    listing, table = listed(cell="fp")
    assert table.columns == ["ticket", "score", "age", "outcome (file)", "score_b", "line"]
    assert table.row(0) == ("t2", 0.8, 9.0, "late REFUND (2)", 0.7, 3)
    assert headline(listing) == "3 rows: actually “0”, predicted “1” at threshold 0.5."
    assert sameness(listing) == "In every one of these rows, site is x."


@pytest.mark.parametrize(
    ("settings", "tickets"),
    [
        ({"sort": "age"}, "621453"),
        ({"sort": "-age"}, "541263"),
        ({"sort": "outcome (file)"}, "523164"),
        ({"cell": "mistakes"}, "2354"),
        ({"search": "refund"}, "12"),
        ({"search": "false al"}, "235"),
        ({"search": "(2"}, "2"),
        ({"search": "É"}, "4"),
        ({"search": "31.5"}, "1"),
        ({"search": "refund", "cell": "fp"}, "2"),
        ({"where": ("age>=31.5",)}, "154"),
        ({"cell": "review", "review_from": 0.4, "threshold": 0.7}, "54"),
        ({"changed": "pins:1,2", "pins": (("Loose", 0.4), ("Strict", 0.8))}, "354"),
        ({"changed": "model:score_b", "match": "own"}, "1354"),
        ({"changed": "pins:1,2"}, "123546"),
    ],
)
def test_which_rows_are_listed_and_in_what_order(settings, tickets):
    _, table = listed(**{"cell": "all", **settings})
    assert "".join(table["ticket"]).replace("t", "") == tickets


def test_a_change_gives_both_outcomes_and_says_which_side_is_right():
    listing, table = listed(changed="pins:0,1", pins=(("Strict", 0.75),), threshold=0.4)
    assert table.select("with the threshold in force", "with Strict").rows() == [
        ("false alarm", "correct pass"),
        ("false alarm", "correct pass"),
        ("catch", "miss"),
    ]
    assert headline(listing).endswith("(0.4) and Strict (0.75). The first is right in 1, the second in 2.")


def test_counted_rows_are_given_as_cases_too():
    counted = read("actual,score,n\n0,.9,100\n0,.6,50\n1,.8,7\n", count="n")
    assert headline(listed(counted, cell="fp")[0]).startswith("150 cases in 2 rows:")
    weighted = read("actual,score,w\n0,.9,2.5\n0,.6,4\n1,.8,7\n", weight="w")
    assert headline(listed(weighted, cell="fp")[0]).startswith("2 rows, weighing 6.5:")


def test_an_export_has_every_column_and_the_action_taken():
    table = rows_table(analyse(TICKETS, review_from=0.4, threshold=0.7))
    assert table.columns[:8] == ["ticket", "line", "actual", "predicted", "score", "outcome", "action", "site"]
    assert table["action"].to_list() == ["flag", "flag", "flag", "review", "review", "pass"]


def test_among_many_labels_an_export_has_an_outcome_for_each():
    labels = read("true_a,true_b,prob_a,prob_b,site\n1,1,.9,.2,x\n0,1,.7,.8,y\n0,0,.1,.3,x\n1,0,.8,.1,y\n")
    table = rows_table(analyse(labels, where=("site=x",)))
    assert table.select("outcome for a", "outcome for b").rows() == [("catch", "miss"), ("correct pass",) * 2]
