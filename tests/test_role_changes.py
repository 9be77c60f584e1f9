from dataclasses import replace

import pytest

from cutline.components.shell.intake.role_changes import (
    NO_ROLE,
    read_keeping,
    untouched,
    vacancy,
    with_joined_scores,
    with_role,
)
from cutline.predictions.schema import Choices
from tests.support import read

FILE = "actual,score,rating,region\n1,.9,4,a\n0,.2,1,b\n1,.6,5,a\n0,.4,2,b\n"


def changed(text, column, role, **said):
    in_force = read(text, **said).choices
    wanted, kept = with_role(Choices(**said), in_force, column, role), untouched(in_force, column, role)
    return read_keeping(lambda choices: read(text, **vars(choices)), wanted, kept)[0].choices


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


def _file(header, row):
    return header + "\n" + "\n".join(row(n, n % 3 == 0, (n * 7 % 10 + 10 * (n % 3 == 0)) / 21) for n in range(60))


WITH_A_RATING = {
    "labels only": _file("actual,pred_a,pred_b,rating", lambda n, y, p: f"{y},{p > 0.4},{p > 0.6},{n % 17}"),
    "a score and a label": _file("actual,score_a,pred_b,rating", lambda n, y, p: f"{y},{p},{n % 4 == 0},{n % 17}"),
    "a guessed class": _file("actual,score,rating", lambda n, y, p: f"{'ab'[y]},{1 - p},{100 * p + n % 2}"),
    "a named class": _file("actual,p_ok,rating", lambda n, y, p: f"{('ok', 'fraud')[y]},{1 - p},{100 * p + n % 2}"),
    "both classes": _file("actual,p_a,p_b,rating", lambda n, y, p: f"{'ab'[y]},{1 - p},{p},{n % 17}"),
}


@pytest.mark.parametrize("name", WITH_A_RATING)
def test_one_more_score_leaves_the_other_models_and_the_positive_class(name):
    before, after = read(WITH_A_RATING[name]), changed(WITH_A_RATING[name], "rating", "scores")
    assert replace(after, is_confidence=False) == replace(before.choices, scores=(*before.choices.scores, "rating"))
    assert len(read(WITH_A_RATING[name], **vars(after)).models) == len(before.models) + 1
