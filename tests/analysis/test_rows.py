import numpy as np
import pytest

from cutline.analysis.rows import Outcomes
from tests.support import analyse, read


@pytest.mark.parametrize("limit", [1, 7, 1000])
@pytest.mark.parametrize(("truth", "predicted"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_the_surest_rows_come_first_and_ties_keep_their_order(truth, predicted, limit):
    rng = np.random.default_rng(0)
    labels, scores = rng.integers(0, 2, 300), rng.integers(0, 21, 300) / 20
    text = "actual,score\n" + "".join(f"{label},{score}\n" for label, score in zip(labels, scores, strict=True))
    outcomes = Outcomes(analyse(read(text)))
    rows = [row for row in range(300) if (labels[row], scores[row] >= 0.5) == (truth, predicted)]
    wanted = sorted(rows, key=lambda row: -abs(scores[row] - 0.5))[:limit]
    assert outcomes.most_confident(outcomes.in_cell(truth, predicted), limit).tolist() == wanted
