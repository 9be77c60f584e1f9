import pytest

from cutline.components.shell.role_changes import NO_ROLE, vacancy, with_joined_scores, with_role
from cutline.predictions.schema import Choices
from tests.support import read

FILE = "actual,score,rating,region\n1,.9,4,a\n0,.2,1,b\n1,.6,5,a\n0,.4,2,b\n"


def changed(text, column, role, **said):
    return read(text, **vars(with_role(Choices(**said), read(text, **said).choices, column, role))).choices


def test_a_column_gives_up_its_old_role_and_the_others_keep_theirs():
    assert changed(FILE, "rating", "scores").scores == ("score", "rating")
    after = changed(FILE, "rating", "weight", scores=("score", "rating"))
    assert (after.scores, after.weight, after.groups) == (("score",), "rating", ("region",))
    assert changed(FILE, "region", NO_ROLE).groups == ()


@pytest.mark.parametrize(
    ("column", "role", "vacant"),
    [("score", "weight", "scores"), ("score", "truth", "scores"), ("actual", NO_ROLE, "truth"), ("rating", "id", None)],
)
def test_the_truth_and_the_only_score_are_not_given_up_in_silence(column, role, vacant):
    assert vacancy(read(FILE).choices, column, role) == vacant


@pytest.mark.parametrize("said", [{}, {"scores": ("prob_toxic",)}], ids=["recognised", "chosen"])
def test_the_score_follows_the_truth_that_it_is_named_after(said):
    text = "true_toxic,true_threat,prob_toxic,prob_threat\n1,0,.9,.1\n0,1,.2,.8\n1,1,.7,.6\n0,0,.1,.3\n"
    assert changed(text, "true_threat", "truth", truth="true_toxic", **said).scores == ("prob_threat",)


def test_a_chosen_score_outlasts_a_join():
    after = ("id", "actual", "rating", "score (a)", "score (b)", "age")
    joined = with_joined_scores(Choices(scores=("rating",)), ("id", "actual", "rating", "score"), after)
    assert joined.scores == ("rating", "score (b)")
