import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score

from cutline.metrics import sweep
from cutline.metrics.curves.matching import matching_thresholds
from cutline.metrics.models.paired import Disagreement, area_differences, influences
from cutline.metrics.registry import METRICS
from tests.metrics.strategies import TIED, weighted_rows

PAIRS = st.lists(st.tuples(st.booleans(), TIED, TIED | st.floats(0, 1), st.integers(0, 3)), min_size=4, max_size=30)


def differences(truth, first, second, counts=None):
    models = [(sweep(truth, scores, counts=counts), scores) for scores in (first, second)]
    return area_differences(truth, *models, counts)


@given(PAIRS)
def test_delong_equals_its_quadratic_definition_with_ties_and_counts(rows):
    truth, first, second, counts = map(np.array, zip(*rows, strict=True))
    assume(min(counts[truth].sum(), counts[~truth].sum()) >= 2)
    y, a, b = (np.repeat(column, counts) for column in (truth, first, second))
    wins = (np.sign(a[y, None] - a[~y]) - np.sign(b[y, None] - b[~y])) / 2
    variance = wins.mean(axis=1).var(ddof=1) / y.sum() + wins.mean(axis=0).var(ddof=1) / (~y).sum()
    repeated, counted = differences(y, a, b), differences(truth, first, second, counts.astype(float))
    for found in (repeated, counted):
        assert (found["roc_auc"].value, found["roc_auc"].standard_error ** 2) == pytest.approx((wins.mean(), variance))
    assert vars(counted["average_precision"]) == pytest.approx(vars(repeated["average_precision"]))


def test_a_row_s_influence_is_the_slope_of_average_precision_in_its_weight():
    rng = np.random.default_rng(1)
    truth, scores = rng.random(40) < 0.4, rng.integers(0, 12, 40) / 12
    nudged = [average_precision_score(truth, scores, sample_weight=1 + 1e-6 * row) for row in np.eye(40)]
    slopes = (np.array(nudged) - average_precision_score(truth, scores)) / 1e-6
    positives, negatives = influences(sweep(truth, scores), truth, scores)
    assert positives.average_precision == pytest.approx(slopes[truth], abs=1e-6)
    assert negatives.average_precision == pytest.approx(slopes[~truth], abs=1e-6)


def test_equally_good_models_are_told_apart_about_one_time_in_twenty():
    rng, rejected = np.random.default_rng(2), []
    for _ in range(600):
        truth = rng.random(600) < 0.15
        shared = rng.normal(1.5 * truth, 1)
        found = differences(truth, *(shared + rng.normal(0, 0.6, (2, 600))))
        rejected.append([difference.p_value < 0.05 for difference in found.values()])
    assert np.mean(rejected, axis=0) == pytest.approx([0.05, 0.05], abs=0.025)


def test_a_model_does_not_differ_from_itself():
    truth, scores = np.array([0, 1, 0, 1, 1], dtype=bool), np.array([0.1, 0.4, 0.5, 0.8, 0.3])
    assert [gap.p_value for gap in differences(truth, scores, scores * 7).values()] == [1, 1]


@given(st.integers(0, 400), st.integers(1, 400))
def test_mcnemar_is_the_exact_binomial_test(one, other):
    assert Disagreement(one, other).p_value == pytest.approx(binomtest(one, one + other).pvalue)


@given(weighted_rows(), st.sampled_from(["recall", "flagged_share"]), st.floats(0.001, 1))
def test_a_matching_threshold_is_the_highest_that_reaches_the_target(rows, key, target):
    truth, scores, weights = rows
    assume(truth.any())
    curve = sweep(truth, scores, weights=weights)
    reaching = scores[METRICS[key](curve.counts(scores)) >= target * (1 - 1e-12)]
    found, nothing = matching_thresholds(curve, key, np.array([target, 0]))
    assert (scores >= found).tolist() == (scores >= reaching.max()).tolist()
    assert nothing > scores.max()
