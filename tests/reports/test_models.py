"""What the Models page says."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.components.reports.summary import summary
from cutline.topics.models.view import comparison
from tests.driving import ROOT
from tests.simulations.models import EQUAL, UNEQUAL, claims
from tests.support import analyse, read


def counted_rows(*rows):
    return read("actual,score_a,score_b,n\n" + "\n".join(",".join(map(str, row)) for row in rows), count="n")


def said(predictions, **settings):
    analysis = analyse(predictions, **settings)
    sentence = comparison(analysis.steady).cursor(analysis)["slots"]["pair"]
    found = summary(analysis)["comparison"]
    assert found["verdicts"][0] in sentence
    return found["verdicts"][0], found["lead"]


def test_the_same_catches_with_fewer_false_alarms_from_either_side():
    rows = counted_rows((1, 0.9, 0.9, 50), (1, 0.4, 0.4, 10), (0, 0.2, 0.95, 14), (0, 0.2, 0.2, 100))
    sentence, lead = said(rows, model="score_a")
    assert sentence == "score_a at 0.5 is better than score_b: the same catches with 14 fewer false alarms."
    assert (lead["verdict"], lead["ahead"], lead["false_alarms"]) == ("better", "score_a", -14)
    sentence, lead = said(rows, model="score_b")
    assert sentence == "score_a is better than score_b at 0.5: the same catches with 14 fewer false alarms."


def test_a_small_lead_could_be_chance():
    rows = counted_rows((1, 0.9, 0.9, 50), (0, 0.2, 0.95, 2), (0, 0.2, 0.2, 100))
    assert said(rows, model="score_a")[0].startswith("score_a at 0.5 is ahead of score_b, but that could be chance")


def test_no_claim_is_made_where_ties_prevent_a_match():
    tumours = read((ROOT / "examples/tumours.csv").read_bytes())
    sentence, lead = said(tumours, model="score_logistic", set_aside=("score_forest",), threshold=0.95)
    assert "(0.627 against 0.434), so neither is called better" in sentence
    assert (lead["verdict"], lead["ahead"]) == ("unmatched", None)


@pytest.mark.parametrize(
    ("wrong_for_a", "wanted"),
    [
        (0, "pred_a is better than pred_b: 12 more catches with the same false alarms."),
        (
            5,
            "Which is better depends on what each mistake costs: against pred_b, pred_a has 12 more catches",
        ),
    ],
)
def test_models_with_labels_only(wrong_for_a, wanted):
    text = "actual,pred_a,pred_b\n" + "1,1,0\n" * 12 + "1,1,1\n0,0,0\n" * 20 + "0,1,0\n" * wrong_for_a
    assert said(read(text))[0].startswith(wanted)


def test_the_table_and_the_verdict_use_the_same_rows():
    rng = np.random.default_rng(0)
    truth = rng.random(300) < 0.4
    rows = pd.DataFrame({"actual": truth} | {f"score_{name}": (truth + 2 * rng.random(300)) / 3 for name in "abc"})
    rows.loc[:99, "score_c"] = np.nan
    analysis = analyse(read(rows.to_csv(index=False)), model="score_a", rival="score_b")
    report, panel = summary(analysis), comparison(analysis.steady)
    lead, shown = report["comparison"]["lead"], panel.cursor(analysis)["columns"]
    assert [report["comparison"]["rows"], *(model["rows"] for model in report["models"].values())] == [200] * 4
    assert lead["false_alarms"] == shown["m0.fp"][0] - shown["m1.fp"][0]
    assert shown["m0.caught"][0] == (rows.actual & (rows.score_a >= 0.5))[100:].sum()
    assert "200 rows that all of them scored" in panel.cursor(analysis)["slots"]["ranking"]


def test_a_filter_can_leave_no_rival():
    rows = read("actual,score_a,score_b,region\n1,.9,,n\n0,.1,,n\n1,.8,.7,s\n0,.2,.3,s\n")
    report = summary(analyse(rows, model="score_a", where=("region=n",)))
    assert report["comparison"] is None
    assert "No other model scored any of the rows in view." in report["notes"]


def test_equal_models_are_seldom_told_apart_and_unequal_ones_usually():
    by_chance = claims(EQUAL["1,000 rows, 2%"], 200)
    assert max(by_chance["equal recall"], by_chance["equal flagged"]) <= 0.05
    assert claims(UNEQUAL["2,000 rows, 20%"], 40)["equal recall"] >= 0.8


def test_mcnemar_gives_no_p_value_at_a_matched_threshold():
    reports = (cutline.evaluate(ROOT / "examples/loans.csv", match=match).to_dict() for match in ("own", "recall"))
    assert [report["comparison"]["mcnemar"]["p_value"] is None for report in reports] == [False, True]


def test_the_text_says_which_rows_and_thresholds_its_table_is_for():
    rows = pd.read_csv(ROOT / "examples/loans.csv")
    rows.loc[:999, rows.filter(like="score").columns[-1]] = np.nan
    text = cutline.evaluate(rows, threshold=0.3).to_text()
    assert "score_new at 0.3" in text
    assert f"compared on the {len(rows.filter(like='score').dropna()):,} rows that all of them scored" in text
