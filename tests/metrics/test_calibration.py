import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from cutline.metrics import sweep
from cutline.metrics.curves.benefit import deciles, net_benefit, net_benefit_of_all
from cutline.metrics.probabilities.calibration import calibration
from cutline.metrics.probabilities.reliability import reliability, score_bands
from tests.simulations.calibration import CALIBRATED, OFF, fit_coverage, verdicts
from tests.simulations.roc_auc import coverage


def test_reliability_agrees_with_scikit_learn_and_counts_act_as_rows():
    rng = np.random.default_rng(0)
    scores, counts = rng.beta(1, 3, 500), rng.integers(1, 4, 500)
    truth = rng.random(500) < scores
    repeated = np.repeat(truth, counts), np.repeat(scores, counts)
    observed, mean_score = calibration_curve(*repeated, n_bins=10, strategy="uniform")
    bands = reliability(sweep(truth, scores, counts=counts), np.arange(10) / 10)
    assert bands.observed == pytest.approx(observed)
    assert bands.mean_score == pytest.approx(mean_score)
    assert bands.cases.sum() == counts.sum()
    counted, by_row = calibration(sweep(truth, scores, counts=counts)), calibration(sweep(*repeated))
    assert (counted.p_value, counted.margin) == pytest.approx((by_row.p_value, by_row.margin))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("stretch", [0.3, 1, 3])
def test_slope_and_intercept_agree_with_fits_on_every_row(stretch, dtype):
    rng = np.random.default_rng(1)
    true_logits, weights = rng.normal(-2, 1.5, 20_000), rng.random(20_000)
    truth, scores = rng.random(20_000) < expit(true_logits), expit(stretch * true_logits + 0.5).astype(dtype)
    logits = logit(scores.astype(float))
    fit = LogisticRegression(C=np.inf, tol=1e-9).fit(logits[:, None], truth, sample_weight=weights)
    intercept = brentq(lambda shift: (weights * (truth - expit(logits + shift))).sum(), -9, 9)
    found = calibration(sweep(truth, scores, weights=weights))
    assert (found.fit.slope, found.fit.intercept) == pytest.approx((fit.coef_.item(), intercept), abs=2e-4)


def test_there_is_no_slope_where_the_classes_do_not_overlap():
    found = calibration(sweep([0, 0, 1, 1], [0.2, 0.4, 0.6, 0.8]))
    assert np.isnan(found.fit.slope)
    assert (found.fit.intercept, found.verdict) == (pytest.approx(0), "unsure")


def test_one_band_far_off_is_named_however_large_the_rest():
    scores, truth = [0.15, 0.15, 0.55, 0.55, 0.96, 0.96], [0, 1] * 3
    found = calibration(sweep(truth, scores, counts=[850_000, 150_000, 450_000, 550_000, 327, 417]))
    assert (found.verdict, found.worst.cases, found.worst.end) == ("off", 744, None)
    assert (found.worst.mean_score, found.worst.observed) == pytest.approx((0.96, 417 / 744))


def test_a_gap_too_small_to_matter_is_not_off_unless_positives_are_rare():
    common = calibration(sweep([0, 1], [0.3, 0.3], counts=[6_950_000, 3_050_000]))
    rare = calibration(sweep([0, 1], [0.001, 0.001], counts=[9_980_000, 20_000]))
    assert max(common.p_value, rare.p_value) < 0.001
    assert (common.verdict, rare.verdict) == ("calibrated", "off")


@pytest.mark.parametrize("name", ["200 rows", "1,000 rows, 1% positive", "2,000 rows, log-normal weights", "30 uneven"])
def test_calibrated_scores_are_seldom_called_off(name):
    assert verdicts(CALIBRATED[name], 200)["off"] <= 0.05


def test_scores_that_are_off_are_found_out_and_not_called_calibrated():
    assert verdicts(OFF["odds 1.5 times too high, 2,000 rows"], 30)["off"] == 1
    assert verdicts(OFF["odds 1.5 times too high, 200 rows"], 60)["calibrated"] == 0


@pytest.mark.parametrize(
    "population", [("normal", 0.99, 10, 500), ("wide", 0.9, 50, 150), ("hidden", 0.95, 20, 500)], ids=str
)
def test_the_roc_auc_interval_covers_where_few_cases_are_misranked(population):
    assert coverage(*population, runs=300) >= 0.93


def test_scores_that_are_not_probabilities_get_a_band_each_or_tenths():
    grades = sweep([0, 1, 1, 0, 1], [3, 3, 7, 1, 7])
    bands = reliability(grades, score_bands(grades))
    assert (bands.start.tolist(), bands.observed.tolist()) == ([1, 3, 7], [0, 0.5, 1])
    points = sweep(np.arange(1000) % 3 == 0, np.arange(1000) - 300)
    assert reliability(points, score_bands(points)).cases.tolist() == [100] * 10


def test_net_benefit_weighs_false_alarms_by_the_odds_of_the_threshold():
    curve = sweep([0, 0, 0, 1, 1], [0.1, 0.3, 0.6, 0.2, 0.9])
    assert net_benefit(curve, [0, 0.25, 1]) == pytest.approx([0.4, (1 - 2 / 3) / 5, np.nan], nan_ok=True)
    assert net_benefit_of_all(curve, 0.25) == pytest.approx((2 - 3 / 3) / 5)


def test_deciles_do_not_split_ties():
    steps = deciles(sweep([1, 1, 0, 1, 0, 0, 0, 0, 0, 0], [9, 8, 8, 5, 1, 1, 1, 1, 1, 1]))
    assert steps.counts.flagged.tolist() == [1, 3, 4, 10]
    assert steps.rate_within.tolist() == [1, 0.5, 1, 0]


def test_the_slopes_interval_is_the_sandwich_of_a_fit_on_every_row():
    rng = np.random.default_rng(2)
    logits = rng.normal(-1, 1.5, 3000)
    truth, scores = rng.random(3000) < expit(0.7 * logits), expit(logits)
    features = np.vander(logits, 2)
    chances = LogisticRegression(C=np.inf, tol=1e-9).fit(logits[:, None], truth).predict_proba(logits[:, None])[:, 1]
    bread = np.linalg.inv(features.T * chances * (1 - chances) @ features)
    error = np.sqrt((bread @ (features.T * (truth - chances) ** 2 @ features) @ bread)[0, 0])
    fit = calibration(sweep(truth, scores)).fit
    assert np.ptp(fit.intervals["slope"]) == pytest.approx(2 * 1.96 * error, rel=0.01)
    assert fit.observed_to_expected == pytest.approx(truth.sum() / scores.sum())
    assert fit.smoothed.observed == pytest.approx(expit(0.7 * logit(fit.smoothed.scores)), abs=0.06)


def test_the_smoothed_curve_bends_where_the_truth_does():
    scores = np.random.default_rng(0).random(20_000)
    truth = np.random.default_rng(1).random(20_000) < np.minimum(scores, 0.6)
    smoothed = calibration(sweep(truth, scores)).fit.smoothed
    assert smoothed.observed == pytest.approx(np.minimum(smoothed.scores, 0.6), abs=0.06)


@pytest.mark.parametrize("name", ["200 rows", "30 uneven"])
def test_the_fits_intervals_cover(name):
    assert min(fit_coverage(CALIBRATED[name], 100).values()) >= 0.88
