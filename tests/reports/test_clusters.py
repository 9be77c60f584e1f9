import numpy as np
import pandas as pd
import pytest

from cutline import evaluate
from tests.driving import ROOT
from tests.simulations import groups, segments
from tests.simulations.designs import MANY

SCANS = pd.read_csv(ROOT / "examples/patients.csv")


def report(frame=SCANS, **options):
    return evaluate(frame, **{"positive": "ill"} | options).to_dict()


def width(found, key):
    low, high = found["intervals"][key]
    return high - low


def test_the_patients_are_counted_beside_their_rows_in_view():
    found, east = report(where=["clinic=east"]), SCANS[SCANS.clinic == "east"]
    flagged = east[east.p_ill >= 0.5].patient_id.nunique()
    assert found["clusters"] == {"column": "patient_id", "count": east.patient_id.nunique(), "flagged": flagged}
    assert "1,849 rows of 300 patients" in evaluate(SCANS).to_text()
    assert "clusters" not in report(cluster="")


def test_with_a_threshold_for_each_group_a_patient_is_flagged_by_their_own():
    found = report(group="clinic", goal="f1", per_group=True)
    flags = SCANS.p_ill >= SCANS.clinic.map(found["per_group"]["thresholds"])
    assert found["clusters"]["flagged"] == SCANS[flags].patient_id.nunique()


def test_findings_that_rest_on_a_few_patients_many_rows_go_away():
    naive, found = (
        report(group="clinic", segments=True, goal="f1", threshold=0.5, **more) for more in ({"cluster": ""}, {})
    )
    assert found["matrix"] == naive["matrix"]
    assert (len(naive["segments"]), len(found["segments"])) == (2, 0)
    assert [each["gaps"]["flagged_share"]["verdict"] for each in (naive, found)] == ["real", "could be chance"]
    assert all(width(found, key) > 1.5 * width(naive, key) for key in ("recall", "f1", "roc_auc", "cost"))
    assert width(found["groups"]["east"], "recall") > 2 * width(naive["groups"]["east"], "recall")


def test_a_restated_groups_interval_lies_around_its_restated_precision():
    for group in report(group="clinic", prevalence=0.01)["groups"].values():
        low, high = group["intervals"]["precision"]
        assert low < group["scores"]["precision"] < high < 0.7


@pytest.mark.parametrize("more", [{"cluster": "patient_id"}, {"weight": "weight"}])
def test_the_accuracy_of_many_classes_allows_for_copies_and_for_weights(more):
    random = np.random.default_rng(0)
    once = pd.DataFrame({"actual": random.choice(list("abc"), 300), "predicted": random.choice(list("abc"), 300)})
    copies = once.loc[once.index.repeat(9)].reset_index(names="patient_id").assign(weight=np.tile([1] + [0] * 8, 300))
    found = evaluate(copies[["actual", "predicted", *more.values()]], **more).to_dict()
    assert width(found, "accuracy") == pytest.approx(width(evaluate(once).to_dict(), "accuracy"), rel=0.2)


def test_patients_that_the_model_was_trained_on_are_pointed_out():
    by_row = SCANS.assign(split=np.where(SCANS.index % 2, "train", "test"))
    both = (by_row.groupby("patient_id").split.nunique() == 2).sum()
    assert (
        f"The test rows share {both} patients with the training rows, which flatters a model."
        in report(by_row)["notes"]
    )
    by_patient = SCANS.assign(split=np.where(SCANS.patient_id % 2, "train", "test"))
    assert not any("share" in note for note in report(by_patient)["notes"])


def test_clusters_that_are_alike_seldom_give_a_gap_and_a_real_one_is_found():
    assert groups.called_different(MANY, 2, handicap=0, runs=100) <= 0.07
    assert groups.called_different(MANY, 2, handicap=0.8, runs=20) >= 0.9


def test_clusters_that_are_alike_seldom_give_a_weak_spot_and_a_real_one_is_found():
    noise, planted = (next(each for each in kind if each.design is MANY) for kind in (segments.NOISE, segments.PLANTED))
    assert segments.share_with_any(noise, 15) <= 0.07
    assert segments.power(planted, 5)[0] == 1
