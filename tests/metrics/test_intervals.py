import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cutline.metrics import Stakes, sweep
from cutline.metrics.choosing.goal_forms import quantity
from cutline.metrics.inference.curve_intervals import delong_variance
from cutline.metrics.inference.distributions import gamma_quantiles
from cutline.metrics.intervals import (
    COUNT_KEYS,
    Z95,
    curve_intervals,
    threshold_intervals,
    wilson,
)
from cutline.metrics.registry import METRICS
from tests.metrics.strategies import scored_rows
from tests.simulations.thresholds import LARGE, RESTATED, SMALL, SMALL_RARE, curve_coverage, threshold_coverage

KEYS = (*METRICS, *COUNT_KEYS)
ROWS = SMALL.draw(np.random.default_rng(0))


@given(st.integers(0, 500), st.integers(1, 500))
def test_wilson_agrees_with_scipy(one, other):
    for successes in (one, other):
        expected = stats.binomtest(successes, one + other).proportion_ci(method="wilson")
        assert wilson(successes, one + other) == pytest.approx(tuple(expected), abs=1e-12)


def test_wilson_keeps_its_shape_and_has_no_answer_without_trials():
    low, high = wilson([[0, 0], [5, 2]], [[0, 5], [5, 5]])
    assert np.isnan([low[0, 0], high[0, 0]]).all()
    assert (low[0, 1], high[1, 0]) == (0, 1)


def test_proportions_get_wilson_intervals_from_counts():
    curve = sweep([0, 0, 1, 1], [0.1, 0.9, 0.1, 0.9], counts=[162, 13, 33, 17])
    found = threshold_intervals(curve, 0.5)
    assert found["precision"] == pytest.approx((0.3919731, 0.7262251))
    assert found["recall"] == pytest.approx((0.2243695, 0.4784617))
    assert found["npv"] == wilson(162, 162 + 33)


@pytest.mark.parametrize("shape", [0.5, 1.5, 7.5, 29.5, 30.5, 1e9])
def test_gamma_quantiles_agree_with_scipy(shape):
    shares = stats.gamma.cdf(gamma_quantiles(np.array([shape]), 2000)[0], shape)
    assert shares == pytest.approx((np.arange(2000) + 0.5) / 2000, abs=3e-4)


def test_the_bootstrap_of_f1_agrees_with_its_closed_form():
    jaccard = stats.beta.ppf([0.025, 0.975], 40.5, 12.5 + 20.5)
    curve = sweep([0, 0, 1, 1], [0, 1, 0, 1], counts=[300, 12, 20, 40])
    assert threshold_intervals(curve, 1)["f1"] == pytest.approx(2 * jaccard / (1 + jaccard), abs=0.004)


def test_a_threshold_gets_the_same_interval_in_any_company():
    curve = sweep(*ROWS).restated(0.1)
    thresholds = np.linspace(0, 1, 40).reshape(4, 10)
    alone, together = (threshold_intervals(curve, asked, keys=KEYS) for asked in (thresholds[2, 3], thresholds))
    for key in KEYS:
        np.testing.assert_array_equal(alone[key], np.array(together[key])[:, 2, 3])


@given(scored_rows(), st.floats(0, 1), st.booleans())
def test_an_interval_has_width_and_holds_its_estimate_or_is_undefined_with_it(rows, threshold, restate):
    curve, stakes = sweep(*rows), Stakes(cost_fn=3)
    assumed = restate and curve.has_both_classes
    curve = curve.restated(0.013, 500) if assumed else curve
    for key, (low, high) in threshold_intervals(curve, threshold, stakes, KEYS).items():
        estimate = quantity(key, curve.counts(threshold), stakes)
        if np.isnan(estimate) or (assumed and key == "prevalence"):
            assert np.isnan([low, high]).all()
        else:
            assert low <= estimate <= high
            assert low < high


def test_a_larger_volume_adds_no_certainty():
    curve = sweep(*ROWS)
    seen, monthly = (threshold_intervals(on, 0.5, keys=KEYS) for on in (curve, curve.restated(volume=200_000)))
    for key in KEYS:
        assert monthly[key] == pytest.approx(np.multiply(seen[key], 1000 if key in (*COUNT_KEYS, "cost") else 1))
    for key, interval in curve_intervals(curve.restated(volume=200_000)).items():
        assert interval == pytest.approx(curve_intervals(curve)[key])


def test_another_prevalence_leaves_rates_within_a_class_alone():
    curve = sweep(*ROWS)
    seen, rare = (threshold_intervals(on, 0.5, keys=KEYS) for on in (curve, curve.restated(0.01, 1000)))
    assert (rare["recall"], rare["specificity"]) == (seen["recall"], seen["specificity"])
    assert rare["tp"] == pytest.approx(np.multiply(seen["recall"], 10))
    assert rare["precision"][1] < 0.1 < seen["precision"][0]


@given(scored_rows(min_size=4), st.sampled_from([[1], [2, 1, 5]]))
def test_delong_agrees_with_its_quadratic_definition(rows, pattern):
    truth, scores = rows
    truth[:4] = True, True, False, False
    counts = np.resize(pattern, len(truth))
    positives, negatives = (np.repeat(scores[side], counts[side]) for side in (truth, ~truth))
    wins = (positives[:, None] > negatives) + (positives[:, None] == negatives) / 2
    variance = wins.mean(axis=1).var(ddof=1) / len(positives) + wins.mean(axis=0).var(ddof=1) / len(negatives)
    curve = sweep(truth, scores, counts=counts)
    assert delong_variance(curve) == pytest.approx(variance, abs=1e-14)
    low, high = curve_intervals(curve.restated(0.02))["roc_auc"]
    delong = np.clip(wins.mean() + np.array([-Z95, Z95]) * math.sqrt(variance), 0, 1)
    assert low - 1e-7 <= delong[0] <= delong[1] <= high + 1e-7


@pytest.mark.parametrize("separation", [1, 5])
def test_compressing_a_large_table_keeps_the_spread(separation):
    random = np.random.default_rng(2)
    truth = random.random(200_000) < 0.5
    scores = 1 / (1 + np.exp(-random.normal(size=len(truth)) - separation * (truth - 0.5)))
    scores[:30] = ~truth[:30]  # a few confident mistakes carry most of the spread of log loss
    curve, ranks = sweep(truth, scores), stats.rankdata(scores)
    placements = [(ranks[side] - stats.rankdata(scores[side])) / (~side).sum() for side in (truth, ~truth)]
    assert delong_variance(curve) == pytest.approx(sum(p.var(ddof=1) / len(p) for p in placements), rel=1e-4)
    chances = np.where(truth, scores, 1 - scores)
    for key, losses in {"brier": (1 - chances) ** 2, "log_loss": curve.log_loss_of(chances)}.items():
        assert np.ptp(curve_intervals(curve)[key]) == pytest.approx(2 * Z95 * stats.sem(losses), rel=0.1)


def test_a_perfect_model_on_few_rows_is_not_certain():
    curve = sweep([0] * 5 + [1] * 5, [0] * 5 + [1] * 5)
    found = curve_intervals(curve)
    assert found["roc_auc"] == pytest.approx((5 / (5 + Z95**2), 1))
    assert found["average_precision"][0] < 0.9
    assert min(found["brier"][1], found["log_loss"][1]) > 0.1


@given(scored_rows())
def test_curve_intervals_hold_their_estimates(rows):
    curve = sweep(*rows)
    for key, (low, high) in curve_intervals(curve).items():
        estimate = getattr(curve, key)
        assert math.isnan(low) == math.isnan(high)
        if math.isnan(low):
            assert math.isnan(estimate) or min(curve.positives.total, curve.negatives.total) < 2
        else:
            assert low <= estimate <= high


def test_counts_and_repeated_rows_give_the_same_spread():
    counts = np.resize([1, 40, 7], len(ROWS[0]))
    counted, repeated = sweep(*ROWS, counts=counts), sweep(*(np.repeat(column, counts) for column in ROWS))
    for key, interval in curve_intervals(repeated).items():
        assert curve_intervals(counted)[key] == pytest.approx(interval, abs=np.ptp(interval) / 10)


@pytest.mark.parametrize("setting", [SMALL, SMALL_RARE, LARGE, RESTATED], ids=lambda setting: setting.name)
def test_intervals_cover_about_95_percent(setting):
    at_threshold, of_curve = threshold_coverage(setting, 150), curve_coverage(setting, 60)
    assert min(at_threshold.values()) >= 0.89
    assert min(of_curve.values()) >= 0.85
    assert 0.92 <= np.mean([*at_threshold.values(), *of_curve.values()]) <= 0.98
