import math
import pickle
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from cutline.metrics import InputError, Stakes, sweep
from cutline.metrics.curves import search
from cutline.metrics.goals import OPTIMISED, Goal, OutOfReachError, best_threshold, goal_values, parse_goal
from cutline.metrics.inference.distributions import binomial_quantile
from tests.metrics.strategies import scored_rows
from tests.simulations.thresholds import LARGE_RARE, SMALL, SMALL_RARE, TIED, breaches_called, recall_kept

TENTHS = st.integers(0, 10).map(lambda tenths: tenths / 10)
LIMITED = st.builds(Goal, st.sampled_from(["recall", "precision", "specificity", "fpr", "flagged_share"]), TENTHS)
BUDGETED = st.builds(Goal, st.sampled_from(["flagged", "false_alarms"]), st.integers(0, 30))
STAKES = st.builds(Stakes, st.sampled_from([0.5, 2.0]), TENTHS, TENTHS, TENTHS, TENTHS)


def exact(number):
    return Fraction(str(number))


def exact_merit(goal, stakes, tp, fp, fn, tn):
    """From the textbook, in fractions. None where the threshold will not do."""
    positives, negatives, flagged, total = tp + fn, tn + fp, tp + fp, tp + fp + fn + tn
    beta, agreement = exact(stakes.beta), tp * tn - fp * fn
    costs = exact(stakes.cost_fp) * fp + exact(stakes.cost_fn) * fn
    chance = (flagged * positives + (total - flagged) * negatives) / total**2
    formulas = {
        "cost": lambda: exact(stakes.value_tp) * tp + exact(stakes.value_tn) * tn - costs,
        "f1": lambda: 2 * tp / (2 * tp + fp + fn),
        "fbeta": lambda: (1 + beta**2) * tp / (beta**2 * positives + flagged),
        "mcc": lambda: agreement * abs(agreement) / (flagged * (total - flagged)),
        "balanced_accuracy": lambda: tp / positives + tn / negatives,
        "youden": lambda: tp / positives - fp / negatives,
        "accuracy": lambda: tp + tn,
        "kappa": lambda: ((tp + tn) / total - chance) / (1 - chance),
        "recall": lambda: -fp if tp / positives >= exact(goal.bound) else None,
        "precision": lambda: tp if tp / flagged >= exact(goal.bound) else None,
        "specificity": lambda: tp if tn / negatives >= exact(goal.bound) else None,
        "fpr": lambda: tp if fp / negatives <= exact(goal.bound) else None,
        "false_alarms": lambda: tp if fp <= goal.bound else None,
        "flagged": lambda: tp if flagged <= goal.bound else None,
        "flagged_share": lambda: tp if flagged / total <= exact(goal.bound) else None,
    }
    try:
        return formulas[goal.key]()
    except ZeroDivisionError:
        return None


def brute_force(truth, scores, counts, goal, stakes, prevalence):
    positives, negatives = int(counts[truth].sum()), int(counts[~truth].sum())
    up = down = Fraction(1)
    if prevalence:
        up, down = 30 * exact(prevalence) / positives, 30 * (1 - exact(prevalence)) / negatives
    found = []
    for threshold in [*np.unique(scores), math.inf]:
        tp, fp = (int(counts[side & (scores >= threshold)].sum()) for side in (truth, ~truth))
        merit = exact_merit(goal, stakes, tp * up, fp * down, (positives - tp) * up, (negatives - fp) * down)
        found += [] if merit is None else [(merit, threshold)]
    return max(found)[1] if found else None


@pytest.mark.parametrize("goals", [*(st.just(Goal(key)) for key in OPTIMISED), LIMITED, BUDGETED])
@given(data=st.data(), rows=scored_rows(min_size=2), stakes=STAKES, prevalence=st.sampled_from([None, 0.1, 0.7]))
def test_the_optimum_is_the_highest_best_of_every_threshold(goals, data, rows, stakes, prevalence):
    (truth, scores), goal = rows, data.draw(goals)
    truth[:2] = True, False
    scores = scores.astype(data.draw(st.sampled_from([np.float32, np.float64])))
    counts = np.resize(data.draw(st.sampled_from([[1], [1, 3, 2]])), len(truth))
    curve = sweep(truth, scores, counts=counts if counts.max() > 1 else None)
    curve = curve.restated(prevalence, 30) if prevalence else curve
    expected = brute_force(truth, scores, counts, goal, stakes, prevalence)
    # Few blocks make small inputs take the path that skips blocks.
    with patch.object(search, "_BLOCKS", data.draw(st.sampled_from([2, 5, 4096]))):
        if expected is None:
            with pytest.raises(InputError, match="No threshold"):
                best_threshold(curve, goal, stakes)
        else:
            assert np.array_equal(scores >= best_threshold(curve, goal, stakes), scores >= expected)


@pytest.mark.parametrize("separation", [1.5, 0, -1.5, -20])
@pytest.mark.parametrize("key", ["f1", "mcc", "youden", "kappa"])
def test_skipping_blocks_loses_nothing_on_good_useless_and_backwards_models(key, separation):
    random = np.random.default_rng(3)
    truth = random.random(40_000) < 0.6
    scores = random.normal(size=len(truth)) + separation * truth
    curve = sweep(truth, scores)
    most = np.nanmax(goal_values(Goal(key), curve.counts(np.append(scores, math.inf))))
    assert getattr(curve.at(best_threshold(curve, Goal(key))), key) == pytest.approx(most, abs=1e-13)


@pytest.mark.parametrize("prevalence", [None, 0.013, 0.3, 0.77])
def test_nine_of_ten_meets_ninety_percent(prevalence):
    curve = sweep([1] * 10 + [0] * 10, [*range(10), *range(10)]).restated(prevalence, 1234)
    assert best_threshold(curve, parse_goal("recall>=0.9")) == 1
    assert best_threshold(curve, parse_goal("specificity>=0.9")) == 9
    assert best_threshold(curve, parse_goal("fpr<=0.3")) == 7


def test_a_huge_cost_does_not_drown_a_small_one():
    curve = sweep([1, 0, 1, 1], [0.2, 0.4, 0.6, 0.8])
    assert best_threshold(curve, Goal("cost"), Stakes(cost_fp=1e15, cost_fn=1e-3)) == 0.6
    assert best_threshold(curve, Goal("cost"), Stakes(cost_fp=1e-3, cost_fn=1e15)) == 0.2


def test_sampling_weights_move_the_optimum():
    truth, scores = [1, 0, 1], [0.2, 0.4, 0.6]
    assert best_threshold(sweep(truth, scores, weights=[0.3, 0.2, 1]), Goal("cost")) == 0.2
    assert best_threshold(sweep(truth, scores, weights=[0.3, 0.3, 1]), Goal("cost")) == 0.6


def test_a_float32_optimum_is_returned_as_written():
    assert best_threshold(sweep([0, 1], np.float32([0.1, 0.7])), Goal("f1")) == 0.7


def test_a_goal_out_of_reach_gives_the_nearest():
    with pytest.raises(OutOfReachError, match=r"precision of 90% .* nearest is 50%") as refusal:
        best_threshold(sweep([0, 1, 0, 1], [0.9, 0.7, 0.6, 0.2]), parse_goal("precision>=0.9"))
    assert refusal.value.nearest == pickle.loads(pickle.dumps(refusal.value)).nearest == 0.2


def test_a_near_miss_is_not_rounded_up_to_the_goal():
    with pytest.raises(OutOfReachError, match=r"nearest is 89\.999%,"):
        best_threshold(sweep([1, 0], [0.5, 0.5], counts=[89_999, 10_001]), parse_goal("precision>=0.9"))


@pytest.mark.parametrize(("label", "text", "absent"), [(0, "f1", "positives"), (1, "fpr<=0.1", "negatives")])
def test_a_goal_that_needs_an_absent_class_is_refused(label, text, absent):
    with pytest.raises(InputError, match=f"no actual {absent}"):
        best_threshold(sweep([label] * 2, [0.2, 0.6]), parse_goal(text))


@pytest.mark.parametrize("text", ["cost", "flagged<=5", "fpr<=1"])
def test_without_positives_nothing_is_flagged(text):
    assert best_threshold(sweep([0, 0], [0.2, 0.6]), parse_goal(text)) == 1


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        (" Balanced accuracy ", Goal("balanced_accuracy")),
        ("recall >= 90 % @ 95", Goal("recall", 0.9, 0.95)),
        ("recall≥.9@0.95", Goal("recall", 0.9, 0.95)),
        ("flagged<=7%", Goal("flagged_share", 0.07)),
        ("false alarms <= 20", Goal("false_alarms", 20)),
        ("fpr<=1e-3", Goal("fpr", 0.001)),
    ],
)
def test_goals_are_read_in_several_spellings(text, goal):
    assert parse_goal(text) == goal


@given(st.builds(Goal, st.just("recall"), st.floats(0, 1), st.none() | st.floats(0.5, 0.9999)) | BUDGETED | LIMITED)
def test_a_goal_survives_being_written_down(goal):
    assert parse_goal(str(goal)) == goal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot be read"),
        ("recall>0.9", "cannot be read"),
        ("recall>=nan", "cannot be read"),
        ("speed", "no goal named"),
        ("recall", "needs a limit"),
        ("npv", "cannot be a goal"),
        ("roc_auc", "cannot be a goal"),
        ("recall>=90", "from 0 to 1"),
        ("recall<=0.9", "written with >="),
        ("flagged<=-1", "negative"),
        ("flagged<=1e999", "infinite"),
        ("f1>=0.5", "not on 'f1'"),
        ("false_alarms<=5%", "fpr<=5%"),
        ("precision>=0.9@95", "Only a recall goal"),
        ("recall>=0.9@100", "confidence must be"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_goal(text)


def test_goals_in_words():
    assert parse_goal("recall>=0.07@95").words.startswith("Catch at least 7% of positives with 95% confidence,")
    assert parse_goal("flagged<=1000").words.endswith("at most 1,000 cases")
    assert parse_goal("false_alarms<=1").words.endswith("at most 1 false alarm")


@given(st.integers(1, 300) | st.integers(1, 10**9), st.floats(0.001, 0.999), st.sampled_from([0.8, 0.95, 0.9999]))
def test_binomial_quantile_agrees_with_scipy(trials, chance, share):
    found = binomial_quantile(trials, chance, share)
    assert binom.cdf(found - 1, trials, chance) < share + 1e-9 <= binom.cdf(found, trials, chance) + 2e-9


def test_binomial_quantile_holds_for_huge_counts():
    assert binomial_quantile(10**13, 0.9, 0.95) == pytest.approx(binom.ppf(0.95, 10**13, 0.9), abs=1)


def test_a_confident_goal_says_how_many_positives_it_needs():
    goal = parse_goal("recall>=0.9@95")
    assert best_threshold(sweep([1] * 29, range(29)), goal) == 0
    with pytest.raises(OutOfReachError, match="at least 29 positives, and the data has 28"):
        best_threshold(sweep([1] * 28, range(28)).restated(volume=10**6), goal)
    with pytest.raises(OutOfReachError, match="any number of positives"):
        best_threshold(sweep([1] * 29, range(29)), parse_goal("recall>=1@95"))


def test_a_confident_goal_uses_counts_and_what_weighted_rows_are_worth():
    goal = parse_goal("recall>=0.9@95")
    assert best_threshold(sweep([1] * 3, [1, 2, 3], counts=[4, 1, 95]), goal) == 2  # 96 of 100 are needed
    with pytest.raises(InputError, match=r"are worth 1\."):
        best_threshold(sweep([1] * 3, [1, 2, 3], weights=[4, 1, 95]), goal)


@pytest.mark.parametrize(("setting", "runs"), [(SMALL, 300), (SMALL_RARE, 300), (LARGE_RARE, 100), (TIED, 100)])
def test_a_confident_goal_holds_as_often_as_it_says(setting, runs):
    kept = recall_kept(setting, runs, ["recall>=0.8@95"])["recall>=0.8@95"]
    assert kept >= 0.95 - 2 * math.sqrt(0.95 * 0.05 / runs)


def test_a_limit_that_holds_is_seldom_called_broken_and_one_far_off_mostly_is():
    called = breaches_called(SMALL, 400)
    assert called["0 points short"] <= 0.05
    assert called["10 points short"] >= 0.75
