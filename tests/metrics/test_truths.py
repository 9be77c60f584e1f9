"""Weights, shares and counts for files in which only some rows have a truth."""

from itertools import product

import numpy as np
import pytest

from cutline.metrics import Counts, sweep
from cutline.metrics.arrays import floats
from cutline.metrics.intervals import wilson
from cutline.metrics.over_time.shift import KEYS, Sample, shifts
from cutline.metrics.truths.needed import Known, trials_for, truths_needed
from cutline.metrics.truths.prevalence import by_calls, by_classes
from cutline.metrics.truths.strata import Scored, matters, steps, strata_of, weighting
from tests.simulations.truths import PICKS, RECALL, outcomes


def scored(is_labelled, batches=None):
    return Scored(is_labelled, None, None, np.zeros(len(is_labelled), dtype=int) if batches is None else batches)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("digits", [1, 7])
def test_a_step_is_found_exactly(kind, digits):
    scores = np.random.default_rng(0).random(50_000).round(digits).astype(kind)
    assert steps(scores, (scores >= 0.35) & (scores < 0.75), None).tolist() == [
        scores[scores >= edge].min() for edge in (0.35, 0.75)
    ]


def test_a_tally_is_weighted_as_its_rows_are():
    counts, is_labelled = np.array([70.0, 630, 100]), np.array([True, False, True])
    rows = Scored(is_labelled, counts, counts, np.zeros(3, dtype=int))
    assert weighting(rows, strata_of(rows, [np.array([0.0, 0, 1])])).factors.tolist() == [10, 1]


def test_the_score_that_picked_the_rows_is_found_among_others():
    random = np.random.default_rng(0)
    picker = random.random(3000)
    rows = scored((picker > 0.8) | (random.random(3000) < 0.1))
    assert strata_of(rows, [picker + random.normal(0, 0.1, 3000), picker, random.random(3000)]).score == 1


def test_each_batch_stands_for_itself_and_one_with_no_truth_is_left_out():
    scores, batches = np.tile(np.repeat([0.0, 1], 100), 4), np.repeat(np.arange(4), 200)
    every = np.array([2, 10, 1000, 1000])[batches]
    rows = scored((batches < 3) & ((scores == 1) | (np.arange(1, 801) % every == 0)), batches)
    found = weighting(rows, strata_of(rows, [scores]))
    assert np.bincount(batches[rows.is_labelled], found.factors) == pytest.approx([100 + 150, 100 + 150, 100])
    assert (found.is_waiting.tolist(), found.is_unseen.any()) == ((batches[~rows.is_labelled] == 3).tolist(), False)


def test_scores_that_drift_while_truths_lag_raise_no_question():
    random = np.random.default_rng(0)
    truth, is_recent = random.random(20_000) < 0.1, np.arange(20_000) >= 10_000
    scores, is_labelled = random.normal(2 * truth + is_recent), ~is_recent | (random.random(20_000) < 0.1)
    asked = [
        matters(rows, strata_of(rows, [scores]), truth[is_labelled] * 1)
        for rows in (scored(is_labelled), scored(is_labelled, is_recent * 1))
    ]
    assert asked == [True, False]


def calls(tn, fp, fn, tp):
    return sweep([0, 0, 1, 1], [0, 1, 0, 1], counts=[tn, fp, fn, tp])


def test_the_share_among_blanks_follows_the_textbook_formulas():
    known, blank = calls(54, 6, 16, 44), calls(720, 180, 0, 0)
    assert by_classes(known, blank, 1).value == pytest.approx((0.2 - 0.1) / (44 / 60 - 0.1))
    assert by_calls(known, blank, 1).value == pytest.approx(0.2 * 44 / 50 + 0.8 * 16 / 70)
    assert np.isnan(by_classes(known, blank, [0, 2])).all()


def test_a_call_that_no_labelled_row_got_could_mean_anything():
    share = by_calls(calls(0, 50, 0, 50), calls(900, 100, 0, 0), 1)
    assert (share.low < 0.06, share.high > 0.94) == (True, True)


@pytest.mark.parametrize("name", PICKS)
def test_the_question_the_estimates_and_their_intervals(name):
    found = outcomes(name, 60, rows=4000)
    assert found["Asked"] == pytest.approx(float(PICKS[name][0] != "chance"), abs=0.02)
    assert min(found["Recall covered"], found["Share covered"]) >= 0.9
    assert found["Mean recall"] == pytest.approx(RECALL, abs=0.1 if "1%" in name else 0.02)


def test_whole_clusters_picked_at_random_raise_no_question():
    assert outcomes("A fifth, at random", 40, rows=4000, clusters=100, whole_clusters=True)["Asked"] <= 0.05


def test_a_change_that_every_filling_of_the_blanks_shows_is_stated():
    random, held = np.random.default_rng(0), 0

    def drawn():
        cells = random.poisson([900, 60, 30, 100] * random.lognormal(0, 0.5, 4))
        passed, flagged = random.poisson(random.choice([3, 30]) * np.array([1, 0.15]) * random.lognormal(0, 0.5, 2))
        fills = [(passed * (1 - a), flagged * (1 - b), passed * a, flagged * b) for a in (0, 1) for b in (0, 1)]
        filled = [Sample(Counts(*floats(cells + fill))) for fill in fills]
        return Sample(Counts(*floats(cells)), passed + flagged, flagged), filled

    for _ in range(20):
        (then, before), (now, after) = drawn(), drawn()
        every = [shifts(*pair) for pair in product(before, after)]
        for key in KEYS:
            if all(each[key].p_value < 0.01 for each in every) and len({e[key].now > e[key].then for e in every}) == 1:
                held += 1
                assert shifts(then, now)[key].is_real
    assert held > 20


@pytest.mark.parametrize(("share", "margin"), [(0.5, 0.05), (0.9, 0.01), (1.0, 0.1)])
def test_the_trials_for_a_margin_give_that_margin(share, margin):
    trials = trials_for(share, margin)
    assert np.diff(wilson(share * trials, trials)) / 2 == pytest.approx(margin)


@pytest.mark.parametrize("blanks_each", [0, 1, 100])
def test_a_fair_sample_grows_in_proportion(blanks_each):
    known = Known(np.array([70.0, 30, 900]), np.ones(3), np.array([1, 0, np.nan]), np.full(3, blanks_each))
    needed = truths_needed(known, 0.7, wilson(70, 100), 0.03)
    assert needed == pytest.approx(10 * trials_for(0.7, 0.03) - 1000, abs=1)
    assert truths_needed(known, 0.7, wilson(70, 100), 0.1) == 0
