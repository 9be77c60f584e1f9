from dataclasses import replace

import pytest

from cutline.analysis.carry_over import carried_over
from cutline.analysis.dataset import Dataset
from cutline.analysis.policy import Pin
from cutline.analysis.settings import DEFAULTS
from cutline.analysis.switching import switched
from tests.support import analyse, read

RIGHT = "actual,score,region\n1,.9,a\n1,.7,b\n0,.4,a\n0,.1,b\n"
BACKWARDS = "actual,score,region\n1,.1,a\n1,.3,b\n0,.6,a\n0,.9,b\n"
DECIDED = {"threshold": 0.3, "pins": (Pin("Today", 0.6),), "goal": "cost", "cost_fn": 8.0}


def after_upload(first, second, name="predictions.csv", **settings):
    before = analyse(read(first), **DECIDED, **settings)
    return carried_over(before, Dataset(replace(read(second), name=name)), is_reread=False)


def test_next_month_s_file_keeps_the_decision_and_drops_the_filter():
    assert after_upload(RIGHT, RIGHT + "0,.2,a\n", "april.csv", where=("region=a",)) == replace(DEFAULTS, **DECIDED)


def test_other_columns_start_afresh():
    assert after_upload(RIGHT, RIGHT.replace("score", "p_fraud"), "other.csv") == DEFAULTS


@pytest.mark.parametrize(("second", "is_kept"), [(RIGHT, False), (BACKWARDS, True)], ids=["corrected", "as before"])
def test_a_score_stays_reversed_only_while_it_points_the_wrong_way(second, is_kept):
    settings = after_upload(BACKWARDS, second, reverse=True)
    assert (settings.reverse, settings.threshold, settings.goal) == (is_kept, 0.3 if is_kept else None, "cost")


def test_a_threshold_does_not_outlast_its_units():
    settings = after_upload(RIGHT, "actual,score,region\n1,90,a\n1,70,b\n0,40,a\n0,10,b\n")
    assert (settings.threshold, settings.pins, settings.cost_fn) == (None, (), 8)


def test_a_filter_does_not_outlast_its_column():
    settings = after_upload(RIGHT, RIGHT.replace("region", "country"), where=("region=a",))
    assert (settings.where, settings.threshold) == ((), 0.3)


def test_a_recalibration_that_no_longer_fits_gives_back_the_plain_scale():
    text = "actual,score,n\n" + "1,.9,2\n1,.4,1\n0,.5,3\n0,.1,1\n" * 5
    plain = analyse(read(text, count=""), **DECIDED)
    before = replace(plain, settings=switched(plain, {"recalibrate": "sigmoid", "threshold": 0.2}))
    settings = carried_over(before, Dataset(read(text, count="n")), is_reread=True)
    assert settings.without(["other_scales"]) == plain.settings
