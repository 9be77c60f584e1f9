import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from cutline.metrics import InputError, Stakes, sweep
from cutline.metrics.counts import CELLS
from cutline.metrics.goals import OutOfReachError, best_threshold, parse_goal
from cutline.metrics.inference.areas import areas_left_out
from cutline.metrics.inference.effective import effective
from cutline.metrics.inference.folds import row_folds
from cutline.metrics.inference.jackknife import left_out, standard_error
from cutline.metrics.inference.sample import BUCKETS, buckets_of
from cutline.metrics.intervals import curve_intervals, threshold_intervals, wilson
from cutline.metrics.registry import METRICS
from tests.simulations import designs
from tests.simulations.thresholds import choices, curve_coverage, recall_kept, threshold_coverage

ROWS = designs.MANY.draw_rows(np.random.default_rng(0))
WEIGHTS, AMOUNTS = np.random.default_rng(1).lognormal(size=(2, len(ROWS.truth)))


@pytest.mark.parametrize("columns", [{}, {"weights": WEIGHTS, "amounts": AMOUNTS}, {"counts": np.ceil(WEIGHTS)}])
def test_a_replicate_is_the_sweep_of_the_other_buckets_rows(columns):
    curve = sweep(ROWS.truth, ROWS.scores, clusters=ROWS.clusters, **columns)
    thresholds, buckets = [0.2, 0.5, np.inf], buckets_of(ROWS.clusters, len(ROWS.truth))
    found, areas = left_out(curve, thresholds, 0.1), areas_left_out(curve)
    for bucket in (0, 17, BUCKETS - 1):
        kept = buckets != bucket
        truth, scores, own = ROWS.truth[kept], ROWS.scores[kept], {name: each[kept] for name, each in columns.items()}
        expected = sweep(truth, scores, **own).restated(volume=curve.total).counts(thresholds, 0.1)
        for ours, theirs in (
            (found, expected),
            (found.at_review, expected.at_review),
            (found.amounts, expected.amounts),
        ):
            for cell in CELLS if theirs else ():
                assert getattr(ours, cell)[bucket] == pytest.approx(getattr(theirs, cell), abs=1e-6)
        weights = own.get("weights", own.get("counts"))
        for key, peer in (("roc_auc", roc_auc_score), ("average_precision", average_precision_score)):
            assert areas[key][bucket] == pytest.approx(peer(truth, scores, sample_weight=weights), abs=3e-4)


def test_a_rows_bucket_is_the_same_in_every_sweep_so_a_model_does_not_differ_from_its_rescaled_self():
    one, other = (sweep(ROWS.truth, scores, weights=WEIGHTS) for scores in (ROWS.scores, 10 * ROWS.scores))
    assert left_out(one, 0.25).tp == pytest.approx(left_out(other, 2.5).tp)


def test_few_clusters_get_a_bucket_each():
    assert len(set(buckets_of(np.arange(BUCKETS), BUCKETS))) == BUCKETS


@pytest.mark.parametrize("counts", [None, 50])
def test_the_jackknife_agrees_with_the_binomial_on_a_sorted_file_and_on_a_tally(counts):
    order = np.argsort(ROWS.scores)
    counts = counts and np.full(len(order), counts)
    curve = sweep(ROWS.truth[order], ROWS.scores[order], weights=np.full(len(order), 3), counts=counts)
    recall, positives = curve.at(0.3).recall, curve.positives.total / 3
    error = standard_error(recall, METRICS["recall"](left_out(curve, 0.3)), curve)
    assert error == pytest.approx(np.sqrt(recall * (1 - recall) / positives), rel=0.25)


@pytest.mark.parametrize("columns", [{}, {"weights": np.full(len(WEIGHTS), 0.37)}])
def test_independent_rows_of_one_weight_are_worth_their_plain_counts(columns):
    plain, thresholds = sweep(ROWS.truth, ROWS.scores), np.array([0, 0.3, 0.6, 2])
    curve, counts = sweep(ROWS.truth, ROWS.scores, **columns), plain.counts(thresholds, 0.1)
    assert np.allclose(effective(curve, thresholds, None, "precision"), [counts.tp, counts.flagged])
    assert np.allclose(effective(curve, thresholds, 0.1, "reviewed"), [counts.reviewed, counts.total])
    ours, theirs = (threshold_intervals(each, 0.3, keys=["recall", "mcc"]) for each in (curve, plain))
    assert np.allclose(list(ours.values()), list(theirs.values()))


def test_copies_of_a_row_add_nothing_once_they_are_a_cluster():
    ids = np.repeat(np.arange(len(WEIGHTS)), 10)
    copied, once = sweep(ROWS.truth[ids], ROWS.scores[ids], clusters=ids), sweep(ROWS.truth, ROWS.scores)
    assert effective(copied, 0.3, None, "recall").trials == pytest.approx(once.positives.total, rel=0.35)


def test_many_thresholds_are_interpolated_closely_and_never_worth_more_than_their_rows():
    curve, thresholds = ROWS.swept(), np.linspace(0.01, 0.9, 500)
    hits, trials = effective(curve, thresholds, None, "precision")
    alone = [effective(curve, threshold, None, "precision").trials for threshold in thresholds[::25]]
    assert trials[::25] == pytest.approx(alone, rel=0.15)
    assert hits / trials == pytest.approx(METRICS["precision"](curve.counts(thresholds)))
    assert (trials <= curve.counts(thresholds).flagged + 1e-9).all()


def test_an_audit_that_found_no_miss_leaves_recall_unsure_but_thinned_negatives_do_not():
    truth, scores = np.repeat([True, False, False], [200, 350, 300]), np.repeat([0.9, 0.9, 0.1], [200, 350, 300])
    audited = sweep(truth, scores, weights=np.where(scores > 0.5, 1, 20))
    assert threshold_intervals(audited, 0.5)["recall"][0] < 0.8
    assert threshold_intervals(audited, 0.5)["youden"][0] < audited.at(0.5).youden - 0.15
    thinned = sweep(truth, scores, weights=np.where(truth, 1, 20))
    assert np.allclose(threshold_intervals(thinned, 0.5)["recall"], wilson(200, 200))


def test_flawless_calls_on_ten_patients_are_worth_ten_trials():
    truth = np.repeat([True, False], 500)
    curve = sweep(truth, truth, clusters=np.arange(1000) // 50)
    assert effective(curve, 0.5, None, "recall").trials == pytest.approx(10)
    assert curve_intervals(curve)["roc_auc"][0] < 0.9


@pytest.mark.parametrize("truth", [[0, 0, 1, 1], [0, 0, 0, 0], [1, 1, 1, 1], [0, 0, 0, 1]])
@pytest.mark.parametrize(
    "columns",
    [{"clusters": list("aaaa")}, {"clusters": [7, -1, 7, 10**12]}, {"counts": [0.5] * 4}, {"counts": [1e17] * 4}],
)
def test_every_defined_metric_of_a_tiny_sample_has_an_interval_around_it(truth, columns):
    curve = sweep(truth, [0.1, 0.6, 0.4, 0.9], amounts=[1, 2, 3, 4], **columns)
    stakes = Stakes(share_fn=1)
    for threshold in (0, 0.5, 1):
        scores = curve.at(threshold, stakes, 0.3).scores
        for key, (low, high) in threshold_intervals(curve, threshold, stakes, review_from=0.3).items():
            assert np.isnan(scores[key]) or low <= scores[key] <= high, key
    for key, (low, high) in curve_intervals(curve).items():
        assert np.isnan(low) or low <= getattr(curve, key) <= high


def test_a_missing_cluster_is_refused():
    with pytest.raises(InputError, match="clusters has missing values"):
        sweep([0, 1], [0.1, 0.9], clusters=["a", None])


@pytest.mark.parametrize("design", [designs.FEW_UNEVEN, designs.GIANTS, designs.BY_SCORE], ids=lambda each: each.name)
def test_intervals_cover(design):
    covered = list((threshold_coverage(design, 60) | curve_coverage(design, 60)).values())
    assert min(covered) >= 0.85  # a true 95% is seldom lower in so few runs
    assert np.mean(covered) >= 0.92


def test_a_confident_recall_holds_on_new_patients_and_is_refused_on_too_few():
    assert recall_kept(designs.MANY, 100, ["recall>=0.8@95"])["recall>=0.8@95"] >= 0.92
    truth = np.repeat([True, False], 500)
    with pytest.raises(OutOfReachError, match=r"at least 29 positives, .* are worth 10\."):
        best_threshold(sweep(truth, truth, clusters=np.arange(1000) // 50), parse_goal("recall>=0.9@95"))


def test_the_band_covers_and_folds_of_whole_clusters_remove_most_bias():
    found = choices(designs.FEW_UNEVEN, 40, "cost")
    assert found.band_coverage >= 0.92
    assert abs(found.corrected_bias) < abs(found.naive_bias) / 2


def test_recalibrations_folds_keep_a_cluster_whole():
    folds = row_folds(ROWS.swept(), 5)
    assert len(set(zip(ROWS.clusters, folds, strict=True))) == designs.MANY.clusters
    assert np.bincount(folds, ROWS.truth).min() > ROWS.truth.sum() / 7
