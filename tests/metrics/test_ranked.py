import numpy as np
import pytest

from cutline.metrics.curves.ranked import in_order


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("centres", [[0.0], [0.3], [-2.5, -1.0, 0.0, 0.5, 1e30]])
def test_scores_that_differ_only_in_their_last_bits_are_put_in_order_with_their_rows(centres, dtype):
    random = np.random.default_rng(0)
    for size in (1, 2, 5, 50, 3000) * 20:
        around = random.choice(centres, size).astype(dtype)
        scores = around + np.spacing(around) * random.integers(-size, size + 1, size).astype(dtype)
        rows = np.flatnonzero(random.random(size) < 0.8)
        ordered, places = in_order(rows, scores, np.arange(size))
        assert ordered.tolist() == sorted(scores[rows].tolist()) == scores[places].tolist()
        assert sorted(places) == rows.tolist()
