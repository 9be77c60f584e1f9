import pytest

from cutline.analysis.settings import DEFAULTS, Settings
from cutline.components.shell.pasted import settings_from
from cutline.components.shell.rights.access import as_issued
from tests.support import read

ID = "0123456789abcdef" * 2
TWO_MODELS = "actual,score_old,score_new\n0,.1,.2\n1,.8,.9\n0,.4,.3\n"


@pytest.mark.parametrize("pasted", [ID, f"{ID}.", f"{ID})", f"{ID} ", f"{ID}).", f"{ID}>,", f" {ID}", ID.upper()])
def test_what_a_chat_adds_to_an_id_is_dropped(pasted):
    assert as_issued(pasted) == ID


@pytest.mark.parametrize("pasted", [ID[:-1], f"{ID}0", "loans"])
def test_another_id_stays_another(pasted):
    assert as_issued(pasted) == pasted


@pytest.mark.parametrize("cut", [{"model": "score_ne"}, {"positive": "2"}])
def test_a_threshold_is_not_applied_to_another_model_or_class(cut):
    query = {"threshold": "0.85", "pins": '[["A",0.2]]', "reverse": "true", "beta": "2", **cut}
    settings, (problem,) = settings_from(query, DEFAULTS, read(TWO_MODELS))
    assert settings == Settings(beta=2)
    assert "cut short" in problem


def test_a_link_falls_back_on_its_own_model_and_threshold():
    shared = Settings(model="score_old", threshold=0.4)
    assert settings_from({"model": "score_n", "threshold": "0.85"}, shared, read(TWO_MODELS))[0] == shared


def test_cut_off_pins_leave_the_other_settings():
    query = {"model": "score_new", "threshold": "0.85", "pins": '[["A",0.'}
    settings, (problem,) = settings_from(query, DEFAULTS, read(TWO_MODELS))
    assert settings == Settings(model="score_new", threshold=0.85)
    assert "pins" in problem


def test_an_address_cannot_put_words_in_an_author_s_mouth():
    shared = Settings(spots="as found")
    assert settings_from({"spots": "made up"}, shared, read()) == (shared, [])
