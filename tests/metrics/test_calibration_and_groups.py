import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from cutline.metrics import sweep
from cutline.metrics.calibration import reliability
from cutline.metrics.groups import could_be_chance, largest_gap

TENTHS = np.arange(10) / 10


def test_reliability_agrees_with_scikit_learn_and_counts_act_as_rows():
    rng = np.random.default_rng(0)
    scores, counts = rng.beta(1, 3, 500), rng.integers(1, 4, 500)
    truth = rng.random(500) < scores
    observed, mean_score = calibration_curve(
        np.repeat(truth, counts), np.repeat(scores, counts), n_bins=10, strategy="uniform"
    )
    bands = reliability(sweep(truth, scores, counts=counts), TENTHS)
    assert bands.observed == pytest.approx(observed)
    assert bands.mean_score == pytest.approx(mean_score)
    assert bands.cases.sum() == counts.sum()


def test_overconfident_scores_are_found_out():
    rng = np.random.default_rng(0)
    scores = rng.random(20_000)
    honest, inflated = (reliability(sweep(rng.random(20_000) < p, scores), TENTHS) for p in (scores, scores / 2))
    assert honest.bands_off <= 1
    assert (inflated.bands_off, inflated.mean_gap) == (10, pytest.approx(0.25, abs=0.01))


def test_the_gap_leaves_out_groups_that_cannot_be_judged():
    scores = np.array([[0.8, 0.8], [0.0, 0.0], [0.4, np.nan]])
    gap = largest_gap(scores, np.array([[True, True], [False, False], [True, True]]))
    assert (gap.highest[0], gap.lowest[0], gap.difference[0], gap.ratio[0]) == (0, 2, 0.4, 0.5)
    assert np.isnan(gap.difference[1])


def test_a_gap_could_be_chance_where_the_intervals_overlap():
    scores = np.array([[0.8, 0.8, 0.8], [0.4, 0.4, np.nan]])
    gap, reach = largest_gap(scores, np.ones((2, 3), dtype=bool)), np.array([0.1, 0.3, 0.3])
    assert could_be_chance(gap, scores - reach, scores + reach).tolist() == [False, True, False]
