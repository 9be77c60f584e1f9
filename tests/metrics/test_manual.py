"""The manual's Python runs as printed."""

import re

import numpy as np
import pytest

from cutline.metrics import intervals, sweep
from cutline.metrics.choosing.whatif import cost_ratio_range
from cutline.metrics.goals import OutOfReachError
from tests.driving import ROOT


@pytest.mark.parametrize("page", ["uncertainty", "money"])
def test_the_example_runs(page):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), re.DOTALL)
    random = np.random.default_rng(0)
    scores = random.random(500)
    names = {"y_true": random.random(500) < scores, "y_score": scores, "amounts": random.lognormal(3, 1, 500)}
    exec(code, names)
    assert 0 < names["threshold"] <= 1


def test_the_other_published_names_stay_where_they_were():
    curve = sweep([0, 1], [0.2, 0.8])
    assert intervals.auc_caution(curve) is None
    assert cost_ratio_range(curve, 0.5) == (0, np.inf)
    assert OutOfReachError("Too high.", 0.8).nearest == 0.8
