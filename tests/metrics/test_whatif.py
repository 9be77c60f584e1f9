import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.metrics import InputError, sweep
from cutline.metrics.curves import search
from cutline.metrics.whatif import cost_ratio_range
from tests.metrics.strategies import scored_rows

CURVE = sweep([0, 1, 0, 0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.9])


@given(scored_rows(), st.sampled_from([0, 0.05, 0.5]), st.sampled_from([2, 5, 4096]), st.booleans())
def test_the_range_is_where_brute_force_finds_the_threshold_near_best(rows, tolerance, blocks, restate):
    curve = sweep(*rows)
    curve = curve.restated(0.2) if restate and curve.has_both_classes else curve
    thresholds = np.append(np.unique(rows[1]), math.inf)
    every = curve.counts(thresholds)
    for index, threshold in enumerate(thresholds):
        with patch.object(search, "_BLOCKS", blocks):
            found = cost_ratio_range(curve, threshold, tolerance)
        ends = [end * nudge for end in found or () if 0 < end < math.inf for nudge in (0.9999, 1, 1.0001)]
        ratios = np.append(np.geomspace(1.1e-3, 1e3, 50), ends)
        costs = every.fp + ratios[:, None] * every.fn
        near_best = costs[:, index] <= costs.min(axis=1) * (1 + tolerance + 1e-11)
        low, high = found or (math.inf, 0)
        assert np.array_equal(near_best, (low <= ratios) & (ratios <= high))


def test_ranges_can_be_open_ended_or_absent():
    assert cost_ratio_range(CURVE, 0.9, 0) == (0, 1)
    assert cost_ratio_range(CURVE, 0.6, 0) == (1, 2)
    assert cost_ratio_range(CURVE, 0.2, 0) == (2, math.inf)
    assert cost_ratio_range(CURVE, 0.1) is None
    with pytest.raises(InputError, match="tolerance"):
        cost_ratio_range(CURVE, 0.5, -0.1)
