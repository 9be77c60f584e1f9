import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.metrics import InputError, Stakes, sweep
from cutline.metrics.goals import Goal, best_threshold, parse_goal
from cutline.metrics.intervals import COUNT_KEYS
from cutline.metrics.registry import METRICS
from cutline.metrics.stability import stability
from tests.metrics.strategies import scored_rows
from tests.simulations.thresholds import GOALS, LARGE, LARGE_RARE, RESTATED, SMALL, SMALL_RARE, STAKES, TIED, choices

ROWS = SMALL.draw(np.random.default_rng(0))


@given(
    scored_rows(min_size=4),
    st.sampled_from([*GOALS, "kappa", "recall>=0.2@80", "false_alarms<=0", "specificity>=0.7"]).map(parse_goal),
    st.sampled_from([STAKES, Stakes(cost_fn=0), Stakes(cost_fp=0, cost_fn=0)]),
    st.sampled_from([None, 0.05]),
    st.sampled_from([np.float32, np.float64]),
    st.sampled_from([[1], [3, 9_000_000_000, 1]]),
)
def test_the_band_holds_the_optimum_and_the_matrix_adds_up(rows, goal, stakes, prevalence, precision, pattern):
    truth, scores = rows
    truth[:4] = True, True, False, False
    curve = sweep(truth, scores.astype(precision), counts=np.resize(pattern, len(truth))).restated(prevalence)
    try:
        best = best_threshold(curve, goal, stakes)
    except InputError:
        with pytest.raises(InputError):
            stability(curve, goal, stakes)
        return
    found = stability(curve, goal, stakes)
    assert found.band[0] <= best <= found.band[1] < np.inf
    assert set(found.expected) == {*METRICS, *COUNT_KEYS}
    assert found.expected["tp"] + found.expected["fn"] == pytest.approx(curve.positives.total)
    assert found.expected["fp"] + found.expected["tn"] == pytest.approx(curve.negatives.total)


def test_the_band_narrows_with_data_and_has_short_ends():
    small, large = (stability(next(setting.samples(1)), Goal("f1")).band for setting in (SMALL, LARGE))
    assert np.ptp(large) < np.ptp(small) / 2
    assert all(round(end, 4) == end for end in (*small, *large))


def test_the_band_does_not_step_over_a_large_tie():
    curve = sweep([0, 1] * 3, np.repeat([0.15, 0.25, 0.75], 2), counts=[900, 10, 100, 900, 10, 900])
    assert stability(curve, Goal("f1")).band == (0.2, 0.25)


def test_a_volume_scales_the_expected_counts_and_leaves_the_band():
    curve = sweep(*ROWS)
    seen, monthly = (stability(on, Goal("cost"), STAKES) for on in (curve, curve.restated(volume=200_000)))
    assert monthly.band == seen.band
    assert monthly.expected["cost"] == pytest.approx(1000 * seen.expected["cost"])


def test_catching_every_positive_seen_misses_one_in_n_of_new_ones():
    curve = sweep(*ROWS)
    missed = stability(curve, Goal("recall", 1)).expected["fn"]
    assert missed == pytest.approx(1.1, abs=0.2)  # the lowest, and now and then the next in the same fold


def test_the_unit_of_the_weights_does_not_matter():
    small, large = (stability(sweep(*ROWS, weights=np.full(200, unit)), Goal("f1")) for unit in (0.001, 1000))
    assert small.band == large.band == stability(sweep(*ROWS), Goal("f1")).band
    assert small.expected["f1"] == pytest.approx(large.expected["f1"])


def test_too_little_to_tell_by_is_refused_with_the_reason():
    with pytest.raises(InputError, match="one cluster"):
        stability(sweep(*ROWS, clusters=np.zeros(200, dtype=int)), Goal("f1"))
    with pytest.raises(InputError, match="fewer than two"):
        stability(sweep([0, 0, 1], [0.1, 0.2, 0.3]), Goal("f1"))


@pytest.mark.parametrize(
    ("setting", "goal"),
    [(SMALL, "cost"), (SMALL_RARE, "youden"), (SMALL_RARE, "precision>=0.5"), (RESTATED, "mcc"), (LARGE_RARE, "mcc")],
)
def test_the_band_covers_and_cross_validation_removes_most_bias(setting, goal):
    found = choices(setting, 50, goal)
    assert found.band_coverage >= 0.88
    assert abs(found.corrected_bias) < abs(found.naive_bias) / 2


@pytest.mark.parametrize(("setting", "goal"), [(LARGE, "f1"), (SMALL, "recall>=0.8"), (SMALL, "flagged<=5%")])
def test_the_band_covers_where_there_is_little_bias(setting, goal):
    assert choices(setting, 40, goal).band_coverage >= 0.88


@pytest.mark.parametrize("text", ["fpr<=0.05", "precision>=0.5"])
def test_the_band_reaches_the_tied_score_that_a_short_threshold_stands_for(text):
    assert choices(TIED, 20, text).band_coverage == 1
