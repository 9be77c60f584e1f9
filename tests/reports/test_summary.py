import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from cutline.components.reports.summary import json_report
from tests.driving import ROOT
from tests.support import analyse, read


def report(predictions, **settings):
    return json.loads(json_report(analyse(predictions, **settings)))


def example(name):
    return (ROOT / "examples" / f"{name}.csv").read_bytes()


def test_the_examples_give_their_stated_matrices():
    assert report(read(example("deliveries")))["matrix"] == [[162, 13], [33, 17]]
    assert report(read(example("spam")))["matrix"] == [[955, 10], [11, 139]]
    assert pd.read_csv(io.BytesIO(example("deliveries"))).nlargest(1, "p_late").actual.item() == "late"


def test_undefined_is_null_with_its_reason():
    found = report(read("actual,score\n1,.4\n0,.2\n"))
    assert (found["scores"]["precision"], found["scores"]["f1"], found["intervals"]["precision"]) == (None, 0, None)
    assert found["undefined"]["precision"] == "nothing is flagged"


def test_labels_only_have_no_threshold_or_areas():
    found = report(read("actual,predicted\n1,1\n0,1\n0,0\n"))
    assert (found["matrix"], found["threshold"], found["scores"]["roc_auc"]) == ([[1, 1], [0, 1]], None, None)


def test_many_class_areas_agree_with_scikit_learn():
    rows = pd.read_csv(io.BytesIO(example("digits")))
    one_hot, chances = np.eye(10)[rows.actual], rows.filter(like="prob_")
    scores = report(read(example("digits")))["scores"]
    for kind in ("macro", "weighted"):
        assert scores[f"{kind}_roc_auc"] == pytest.approx(sk.roc_auc_score(one_hot, chances, average=kind))
        wanted = sk.average_precision_score(one_hot, chances, average=kind)
        assert scores[f"{kind}_average_precision"] == pytest.approx(wanted)


def test_a_score_for_the_other_class_is_turned_round_exactly():
    assert report(read("actual,p_ok\nok,.9\nbad,.8\nok,.95\n"), positive="bad", threshold=0.1)["matrix"] == [
        [1, 1],
        [0, 1],
    ]
    tiny = report(read("actual,p_ok\nok,1e-20\nbad,1e-30\nok,.9\n"), positive="bad")
    assert (tiny["score"], tiny["scores"]["roc_auc"]) == ("−p_ok", 1)


def test_only_rows_that_both_models_scored_are_compared():
    text = "actual,score_a,score_b\n1,.9,.2\n1,.8,.9\n0,.1,.3\n0,.2,.1\n1,.05,\n0,,.99\n"
    found = report(read(text))
    assert (found["rows"], found["dropped"], found["comparison"]["rows"]) == (5, 1, 4)
    assert found["comparison"]["auc_difference"] == 0.25


def test_models_that_share_no_rows_have_no_test_of_their_disagreements():
    comparison = report(read("model,actual,score\n" + "a,1,.9\na,0,.1\nb,1,.4\nb,0,.5\n" * 3))["comparison"]
    assert (comparison["auc_difference"], comparison["mcnemar"]) == (1, None)


def test_groups_with_missing_values_and_no_positives():
    groups = report(read("actual,score,site\n1,.9,n\n0,.6,n\n0,.2,s\n0,.7,s\n1,.1,\n", groups=("site",)))["groups"]
    assert {name: group["matrix"] for name, group in groups.items()} == {
        "n": [[0, 1], [0, 1]],
        "s": [[1, 1], [0, 0]],
        "(missing)": [[0, 0], [1, 0]],
    }
    assert groups["s"]["scores"]["recall"] is None


def test_a_narrow_miss_of_a_limit_shows_as_one():
    predictions = read("actual,score,n\n1,.9,89996\n1,.1,10004\n0,.2,5\n", count="n")
    verdicts = report(predictions, threshold=0.5, goal="recall>=0.9")["decision"]["verdicts"]
    assert "the recall is 89.996%, below the limit of 90%" in verdicts[-1]


def test_a_decision_says_when_it_breaks_its_limit_or_rests_on_few_rows():
    predictions = read("actual,score,n\n1,.9,40\n1,.4,10\n0,.4,50\n0,.1,450\n", count="n")
    restated = {"goal": "flagged<=1000", "prevalence": 0.001, "volume": 1e6}
    assert (
        "At threshold 0.4, the number flagged is 100,900, above the limit of 1,000: more than chance explains."
        in report(predictions, threshold=0.4, **restated)["decision"]["verdicts"]
    )
    assumed = " ".join(report(predictions, threshold=0.9, **restated)["decision"]["assumptions"])
    assert "estimated from just 0 in the data, where each “0” case stands for 1,998" in assumed
