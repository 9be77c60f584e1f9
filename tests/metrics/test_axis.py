import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.metrics import sweep
from cutline.metrics.curves.axis import axis_for, distribution, slider_stops, starting_threshold
from cutline.metrics.curves.decimals import shortest_between
from cutline.metrics.curves.reversal import complement, has_complement
from tests.metrics.strategies import scored_rows

ODD_SCORES = st.lists(st.floats(-(2**40), 2**40, width=32) | st.floats(0, 1, width=32), min_size=1, max_size=30)


def assert_every_matrix_can_be_reached(truth, scores):
    curve = sweep(truth, scores)
    axis = axis_for(curve)
    stops = slider_stops(curve, axis, 1000)
    reached = {int((scores >= stop).sum()) for stop in stops.tolist()}
    assert reached == {0} | {int((scores >= score).sum()) for score in scores}
    assert curve.counts(stops).flagged.tolist() == [(scores >= stop).sum() for stop in stops.tolist()]
    assert (np.diff(axis.position(stops)) >= 0).all()
    bars = distribution(curve, axis)
    assert (bars.positives.sum(), bars.negatives.sum()) == (truth.sum(), len(scores) - truth.sum())


@given(scored_rows())
def test_a_small_file_gets_a_stop_for_every_score(rows):
    assert_every_matrix_can_be_reached(*rows)


@given(ODD_SCORES, st.sampled_from([np.float32, np.float64]))
def test_on_any_scale_and_precision(scores, precision):
    assert_every_matrix_can_be_reached(np.arange(len(scores)) % 2, precision(scores))


@pytest.mark.parametrize(
    "crowd",
    [
        lambda z: 1 / (1 + np.exp(14 - z)),
        lambda z: 1 / (1 + np.exp(-8 - z)),
        lambda z: 0.5 + z / 1e6,
        lambda z: np.exp(3 * z),
    ],
    ids=["near 0", "near 1", "near a half", "heavy tail"],
)
def test_crowded_scores_with_rare_positives_are_easy_to_steer_through(crowd):
    rng = np.random.default_rng(0)
    truth = rng.random(300_000) < 0.001
    curve = sweep(truth, crowd(rng.normal(3.0 * truth, 1)))
    axis = axis_for(curve)
    stops = slider_stops(curve, axis, 1200)
    positions = axis.position(stops)
    by_pixel = stops[np.searchsorted(positions, np.linspace(0, 1, 1000)).clip(0, len(stops) - 1)]
    recall = curve.counts(by_pixel).tp / truth.sum()
    assert len(stops) <= 1300
    assert np.abs(np.diff(recall)).max() < 0.04
    assert ((recall > 0.1) & (recall < 0.9)).sum() > 100


def test_the_start_suits_the_scale():
    truth = [0, 0, 0, 1, 1]
    starts = [
        starting_threshold(sweep(truth, s)) for s in ([0.1, 0.1, 0.2, 0.2, 0.3], [-3, -1, 2, 4, 9], [1, 2, 3, 9, 10])
    ]
    assert starts == [0.5, 0, 9]


@given(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9))
def test_a_short_decimal_lies_between(one, other):
    low, high = sorted((one, other))
    assert low == high or low < shortest_between(low, high) <= high


def test_a_complement_is_exact_for_decimals_and_refused_where_it_would_tie_scores():
    assert complement(np.array([0.9, 0.7, 0.8])).tolist() == [0.1, 0.3, 0.2]
    assert complement(np.float32([0.9, 0.7])).tolist() == [0.1, 0.3]
    assert has_complement(np.array([1e-20, 0.5]))
    assert not has_complement(np.array([1e-20, 1e-30, 0.5]))


def test_the_bars_right_of_a_discrete_threshold_are_the_cases_flagged():
    deciles = np.arange(1000) % 10 + 1
    curve = sweep(deciles > 7, deciles)
    axis = axis_for(curve)
    bars = distribution(curve, axis)
    assert bars.positives[bars.starts >= axis.position(9)].sum() == curve.at(9).tp == 200
    assert slider_stops(curve, axis, 1000)[:-1].tolist() == list(range(1, 11))
    assert (bars.starts[:-1] + bars.width <= bars.starts[1:]).all()


def test_with_rare_positives_the_track_goes_to_where_they_are_and_its_ticks_are_round():
    rng = np.random.default_rng(0)
    truth = rng.random(100_000) < 0.003
    scores = 1 / (1 + np.exp(12 - rng.normal(9.0 * truth, 3)))
    axis = axis_for(sweep(truth, scores))
    assert axis.position(np.quantile(scores[truth], 0.01)) < 0.12
    ticks = axis.ticks(10)
    assert {f"{tick:.6e}"[:8] for tick in ticks[ticks < 0.5]} <= {"0.000000", "1.000000", "2.000000", "5.000000"}
    assert {0, 0.001, 0.01, 0.1} <= set(ticks)
