import pytest

from cutline.analysis.policy import Pin
from cutline.analysis.settings import DEFAULTS, Settings
from cutline.metrics import InputError


def test_settings_survive_being_spelled():
    settings = Settings(
        positive="null", threshold=0.1 + 0.2, pins=(Pin('a "b" é', 1e-9),), reverse=True, volume=1e6, goal="recall>=0.9"
    )
    assert DEFAULTS.updated(settings.spelled(DEFAULTS)) == settings
    assert settings.updated(DEFAULTS.spelled(settings)) == DEFAULTS
    assert DEFAULTS.spelled(DEFAULTS) == {}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"threshold": "nan"}, "finite number"),
        ({"pins": "[1,2"}, "not a usable value for pins"),
        ({"pins": [["", 0.5]] * 10}, "room for 9 pins"),
        ({"cells": "diagonal"}, "not a usable value for cells"),
        ({"cost_fn": -1}, "cost of a miss cannot be negative"),
        ({"prevalence": 2}, "between 0 and 1"),
        ({"volume": 0}, "above 0"),
        ({"presented": '["vibes"]'}, "no metric named 'vibes'"),
        ({"goal": "win"}, "no goal named 'win'"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        DEFAULTS.updated(changes)
