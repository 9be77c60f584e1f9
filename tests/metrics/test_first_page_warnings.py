import pytest

from cutline.metrics.curves.direction import direction
from tests.simulations.first_page import called_backwards, called_hidden


def test_a_direction_needs_the_whole_interval():
    found = [direction(*case) for case in [(0.5, (0.4, 0.6)), (0.42, (0.3, 0.55)), (0.42, None), (0.42, (0.4, 0.44))]]
    assert found == ["forwards", "unsure", "unsure", "backwards"]
    assert direction(float("nan"), None) == "forwards"


def test_a_useless_score_is_seldom_called_backwards_and_a_backwards_one_is():
    assert called_backwards(0.5, 50, 175, trials=200) <= 0.05
    assert called_backwards(0.3, 50, 175, trials=50) >= 0.9


@pytest.mark.parametrize("classes", [3, 10, 100])
def test_equal_classes_seldom_hide_one_and_a_weak_one_is_found(classes):
    assert called_hidden(classes, 10, 0.85, trials=300) <= 0.05
    assert called_hidden(classes, 100, 0.3, trials=30) >= 0.9
