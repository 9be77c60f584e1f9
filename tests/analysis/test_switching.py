from dataclasses import replace

import pytest

from cutline.analysis.carry_over import carried_over
from cutline.analysis.policy import Pin
from cutline.analysis.settings import DEFAULTS
from cutline.analysis.switching import switched
from cutline.topics.models.pair import pair_of
from cutline.topics.rows.calls import Calls
from tests.support import analyse, read

TWO_MODELS = read("y,score_a,score_b\n1,.9,400\n0,.4,700\n1,.35,650\n0,.1,800\n0,.2,600\n")
THREE_CLASSES = read("y,p_a,p_b,p_c\na,.8,.1,.1\nb,.2,.7,.1\nc,.1,.3,.6\n")


def after(analysis, *steps):
    """Through the address, as in the dashboard, and each step twice, as the panel may send it."""
    for changes in steps:
        once = DEFAULTS.updated(switched(analysis, changes).spelled(DEFAULTS))
        analysis = replace(analysis, settings=once)
        assert switched(analysis, changes) == once
    return analysis


def test_a_model_has_its_own_threshold_pins_and_direction():
    first = analyse(TWO_MODELS, threshold=0.3, pins=(Pin("Today", 0.3),), prevalence=0.1)
    second = after(first, {"model": "score_b"})
    assert (second.settings.threshold, second.settings.pins, second.settings.prevalence) == (None, (), 0.1)
    back = after(second, {"reverse": True}, {"threshold": -650}, {"model": "score_a"})
    assert (back.threshold, back.settings.pins, back.settings.reverse) == (0.3, (Pin("Today", 0.3),), False)
    assert after(back, {"model": "score_b", "prevalence": None}).point.matrix == [[2, 1], [0, 2]]


def test_a_rival_is_compared_in_its_own_direction():
    plain = analyse(TWO_MODELS)
    turned = after(plain, {"model": "score_b", "reverse": True}, {"model": "score_a"})
    assert [pair_of(each).differences["roc_auc"].value for each in (plain, turned)] == pytest.approx([4 / 6, 0])


@pytest.mark.parametrize(("model", "pin", "turned"), [("score_a", 0.9, 0.1), ("score_b", 620, -620)])
def test_pins_follow_a_reversal(model, pin, turned):
    start = analyse(TWO_MODELS, model=model, pins=(Pin("", pin),))
    assert after(start, {"reverse": True}).settings.pins == (Pin("", turned),)
    assert after(start, {"reverse": True}, {"reverse": False}).settings == start.settings


def test_a_real_life_share_stays_with_its_class():
    assert after(analyse(TWO_MODELS, prevalence=0.004), {"positive": "0"}).settings.prevalence == 0.996
    start = analyse(THREE_CLASSES, positive="a", prevalence=0.002, pins=(("Cut", 0.2),))
    other = after(start, {"positive": ""}, {"positive": "b"})
    assert (other.settings.prevalence, other.settings.pins) == (None, ())
    assert after(other, {"positive": "a"}).settings == start.settings


def test_a_share_does_not_outlast_its_truth():
    before = analyse(TWO_MODELS, prevalence=0.1, goal="f1")
    settings = carried_over(before, analyse(read("late,score_a\n1,.9\n0,.2\n")).dataset, is_reread=True)
    assert (settings.prevalence, settings.goal) == (None, "f1")


def test_rows_show_the_file_s_own_score_beside_a_reversed_one():
    table = Calls(analyse(TWO_MODELS, model="score_b", reverse=True)).table()
    assert table.select("score", "score_b").row(0) == (-400, 400)


def test_each_recalibration_keeps_its_own_thresholds_and_pins():
    first = analyse(TWO_MODELS, threshold=0.3, review_from=0.2, pins=(Pin("Today", 0.3),))
    both = after(first, {"model": "score_b", "reverse": True}, {"threshold": -650}, {"model": "score_a"})
    mapped = after(both, {"recalibrate": "sigmoid"})
    assert (mapped.settings.threshold, mapped.settings.pins) == (None, ())
    assert [(entry.reverse, entry.threshold) for entry in mapped.settings.shelf] == [(True, None)]
    back = after(mapped, {"threshold": 0.6}, {"recalibrate": ""})
    assert back.settings.without(["other_scales"]) == both.settings
    assert after(back, {"recalibrate": "sigmoid"}).settings.threshold == 0.6
    assert after(mapped, {"reverse": True}, {"recalibrate": ""}).settings.threshold is None


def test_a_pin_s_band_follows_a_reversal():
    start = analyse(TWO_MODELS, model="score_a", pins=(Pin("", 0.9, 0.3),))
    assert after(start, {"reverse": True}).settings.pins == (Pin("", 0.7, 0.1),)
