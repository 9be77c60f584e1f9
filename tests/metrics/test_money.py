"""Amounts, several limits and three actions, against row-by-row arithmetic."""

import math
from dataclasses import replace
from itertools import combinations_with_replacement
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from cutline.metrics import InputError, Stakes, review, sweep
from cutline.metrics.counts import price_fields
from cutline.metrics.curves import search
from cutline.metrics.goals import Goal, OutOfReachError, best_threshold, parse_goal
from cutline.metrics.prices import Price, parse_price
from cutline.metrics.registry import ALL_METRICS, formula_of
from cutline.metrics.review import best_thresholds, cost_parts
from cutline.metrics.stability import stability
from cutline.metrics.whatif import cost_ratio_range
from tests.metrics.strategies import scored_rows
from tests.simulations.money import POPULATIONS, choices, coverage

FIXED, SHARE = st.sampled_from([0, 1, 2, 7]), st.sampled_from([0, 0, 0.25, 1])
STAKES = st.builds(Stakes, st.just(2), *[FIXED] * 4, *[SHARE] * 4, st.sampled_from([0, 0.5, 3, 1e15]))
SHARED = st.sampled_from(["recall", "amount_recall", "precision", "specificity", "fpr", "flagged_share"])
LIMIT = st.builds(Goal, SHARED, st.sampled_from([0.25, 0.5, 0.75])) | st.builds(
    Goal, st.sampled_from(["flagged", "false_alarms"]), st.integers(0, 30)
)
RECONCILED = [Goal("recall", 0.75), Goal("flagged", 5)]  # by reviews alone


class Rows:
    def __init__(self, truth, scores, counts, amounts):
        self.truth, self.scores, self.counts, self.amounts = truth, scores, counts, amounts
        self.curve = sweep(truth, scores, counts=counts if counts.max() > 1 else None, amounts=amounts)
        self.thresholds = [*np.unique(scores), math.inf]

    def reviewed(self, review_from, threshold):
        return (self.scores >= review_from) & (self.scores < threshold)

    def cost(self, stakes, review_from, threshold):
        reviewed = self.reviewed(review_from, threshold)
        cell = 2 * self.truth + np.where(reviewed, self.truth, self.scores >= threshold)
        fixed = np.array([-stakes.value_tn, stakes.cost_fp, stakes.cost_fn, -stakes.value_tp])[cell]
        share = np.array([-stakes.share_tn, stakes.share_fp, stakes.share_fn, -stakes.share_tp])[cell]
        return self.counts @ (fixed + share * self.amounts + stakes.cost_review * reviewed)

    def pair_keeps(self, limits, review_from, threshold):
        return all(self.keeps([limit], review_from if "recall" in limit.key else threshold) for limit in limits)

    def keeps(self, limits, threshold):
        flags, truth, counts, worth = self.scores >= threshold, self.truth, self.counts, self.counts * self.amounts
        tp, fp = counts @ (flags & truth), counts @ (flags & ~truth)
        kept = {
            "recall": lambda bound: tp >= bound * (counts @ truth),
            "amount_recall": lambda bound: worth @ (flags & truth) >= bound * (worth @ truth),
            "precision": lambda bound: flags.any() and tp >= bound * (tp + fp),
            "specificity": lambda bound: fp <= (1 - bound) * (counts @ ~truth),
            "fpr": lambda bound: fp <= bound * (counts @ ~truth),
            "flagged_share": lambda bound: tp + fp <= bound * counts.sum(),
            "flagged": lambda bound: tp + fp <= bound,
            "false_alarms": lambda bound: fp <= bound,
        }
        return all(kept[limit.key](limit.bound) for limit in limits)


@st.composite
def priced_rows(draw):
    truth, scores = draw(scored_rows(min_size=2, max_size=24))
    truth[:2] = True, False
    amounts = np.array(draw(st.lists(st.sampled_from([0, 1, 4, 50]), min_size=len(truth), max_size=len(truth))))
    amounts[0] += 1
    counts = np.resize(draw(st.sampled_from([[1], [1, 3, 2]])), len(truth))
    return Rows(truth, scores.astype(draw(st.sampled_from([np.float32, np.float64]))), counts, amounts)


@given(priced_rows(), st.data())
def test_amounts_are_scikit_learn_s_sample_weights(rows, data):
    threshold = data.draw(st.sampled_from(rows.thresholds))
    point, flags, worth = rows.curve.at(threshold), rows.scores >= threshold, rows.counts * rows.amounts
    assert point.amounts.matrix == sk.confusion_matrix(rows.truth, flags, sample_weight=worth).tolist()
    for key, reference in (("amount_recall", sk.recall_score), ("amount_precision", sk.precision_score)):
        wanted = reference(rows.truth, flags, sample_weight=worth, zero_division=np.nan)
        assert point.scores[key] == pytest.approx(wanted, nan_ok=True)


@given(priced_rows(), STAKES, st.data())
def test_three_actions_are_counted_and_priced_row_by_row(rows, stakes, data):
    stakes = replace(stakes, cost_review=3)
    lower, upper = sorted(data.draw(st.sampled_from(rows.thresholds)) for _ in range(2))
    point = rows.curve.at(upper, stakes, lower)
    actions = (rows.scores < lower, rows.reviewed(lower, upper), rows.scores >= upper)
    for found, worth in ((point.outcomes, rows.counts), (point.in_amounts.outcomes, rows.counts * rows.amounts)):
        assert found == [[worth @ (side & action) for action in actions] for side in (~rows.truth, rows.truth)]
    assert point.matrix == rows.curve.at(upper).matrix
    parts = cost_parts(rows.curve.counts(lower), stakes)[0] + cost_parts(rows.curve.counts(upper), stakes)[1]
    assert point.cost == parts == rows.cost(stakes, lower, upper)


@given(priced_rows(), STAKES, st.lists(LIMIT, max_size=3), st.sampled_from([2, 5, 4096]))
def test_the_least_cost_within_limits_is_the_highest_best_of_every_threshold(rows, stakes, limits, blocks):
    allowed = [at for at in rows.thresholds if rows.keeps(limits, at)]
    goal = Goal("cost", limits=tuple(limits))
    with patch.object(search, "_BLOCKS", blocks):
        if allowed:
            wanted = min(reversed(allowed), key=lambda at: rows.cost(stakes, at, at))
            assert np.array_equal(rows.scores >= best_threshold(rows.curve, goal, stakes), rows.scores >= wanted)
            return
        with pytest.raises(OutOfReachError) as refusal:
            best_threshold(rows.curve, goal, stakes)
    conflict = list(map(parse_goal, refusal.value.conflict))
    assert not any(rows.keeps(conflict, at) for at in rows.thresholds)
    assert rows.keeps(conflict[:-1], refusal.value.nearest)
    for spared in conflict:
        assert any(rows.keeps([limit for limit in conflict if limit != spared], at) for at in rows.thresholds)


@given(priced_rows(), LIMIT, st.lists(LIMIT, max_size=2))
def test_a_limit_as_the_goal_takes_further_ones(rows, first, limits):
    allowed = [at for at in rows.thresholds if rows.keeps([first, *limits], at)][::-1]
    if allowed:
        most_caught = max(allowed, key=lambda at: rows.counts @ (rows.truth & (rows.scores >= at)))
        found = best_threshold(rows.curve, replace(first, limits=tuple(limits)))
        assert np.array_equal(
            rows.scores >= found, rows.scores >= (allowed[0] if "recall" in first.key else most_caught)
        )


def _check_pair(rows, stakes, most, limits):
    pairs = [
        (lower, upper)
        for lower, upper in combinations_with_replacement(rows.thresholds, 2)
        if rows.counts @ rows.reviewed(lower, upper) <= (math.inf if most is None else most)
        and rows.pair_keeps(limits, lower, upper)
    ]
    if not pairs:
        with pytest.raises(OutOfReachError):
            best_thresholds(rows.curve, Goal("cost", limits=tuple(limits)), stakes, most)
        return
    found = best_thresholds(rows.curve, Goal("cost", limits=tuple(limits)), stakes, most)
    assert found.review_from <= found.threshold
    assert most is None or rows.counts @ rows.reviewed(*found) <= most
    assert rows.pair_keeps(limits, *found)
    assert rows.cost(stakes, *found) == min(rows.cost(stakes, *pair) for pair in pairs)


@given(priced_rows(), STAKES, st.none() | st.integers(0, 12), st.lists(LIMIT, max_size=3), st.sampled_from([1, 3, 256]))
def test_both_thresholds_are_the_cheapest_of_every_pair(rows, stakes, most, limits, block):
    with patch.object(review, "_BLOCK", block):
        _check_pair(rows, stakes, most, limits)


@pytest.mark.parametrize(
    "limits", [[], [Goal("precision", 0.75)], [Goal("flagged", 12)], [Goal("recall", 0.75)], RECONCILED]
)
@pytest.mark.parametrize("most", [None, 15])
@pytest.mark.parametrize("separation", [1.5, 0])
def test_skipping_blocks_loses_no_pair(separation, most, limits):
    random = np.random.default_rng(5)
    truth = random.random(90) < 0.4
    rows = Rows(truth, random.normal(size=90) + separation * truth, np.ones(90), random.integers(0, 20, 90))
    with patch.object(review, "_BLOCK", 4):
        _check_pair(rows, Stakes(cost_fp=5, cost_fn=2, share_fn=0.5, cost_review=2), most, limits)


def test_limits_in_conflict_are_named_with_the_nearest_to_each():
    curve = sweep([1, 1, 0, 1, 0, 0], [0.9, 0.8, 0.7, 0.4, 0.3, 0.1])
    with pytest.raises(OutOfReachError) as refusal:
        best_threshold(curve, parse_goal("recall>=0.9", ["flagged<=5", "precision>=0.9"]))
    assert str(refusal.value) == (
        "No threshold gives a recall of at least 90% and a precision of at least 90%. "
        "With a recall of at least 90%, the nearest precision is 75%, at threshold 0.4. "
        "With a precision of at least 90%, the nearest recall is 66.7%, at threshold 0.8."
    )


def test_a_confident_recall_holds_as_a_further_limit():
    curve = sweep([1] * 100 + [0] * 100, [*range(100), *range(100)])
    assert best_threshold(curve, parse_goal("cost", ["recall>=0.9@95"]), Stakes(cost_fp=9)) == 4  # 96 are needed


def test_further_limits_in_words():
    assert parse_goal("cost", ["flagged<=300", "recall>=0.5"]).words == (
        "Keep the total cost as low as possible, flagging at most 300 cases and catching at least 50% of positives"
    )
    with pytest.raises(InputError, match="Only one thing can be optimised"):
        parse_goal("recall>=0.9", ["f1"])


def test_restating_scales_amounts_too():
    curve = sweep([1, 1, 0, 0], [0.9, 0.1, 0.8, 0.2], amounts=[10, 20, 3, 4]).restated(0.1, 20)
    assert curve.at(0.5).amounts.matrix == [[36, 27], [20, 10]]


def test_metrics_that_need_amounts_or_probabilities_are_left_out_without_them():
    assert not {"amount_recall", "net_benefit"} & set(sweep([0, 1], [-3, 4]).at(0.5).scores)
    with pytest.raises(InputError, match="no column holds amounts"):
        best_threshold(sweep([0, 1], [-3, 4]), Goal("cost"), Stakes(share_fn=1))


def test_net_benefit():
    curve = sweep([1, 1, 0, 0, 0], [0.9, 0.1, 0.8, 0.3, 0.2])
    assert curve.at(0.25).scores["net_benefit"] == pytest.approx(1 / 5 - 2 / 5 / 3)
    assert math.isnan(curve.at(1).net_benefit)


@pytest.mark.parametrize("key", ["amount_recall", "amount_precision", "net_benefit", "cost"])
def test_the_formula_on_show_is_the_one_computed(key):
    stakes = Stakes(2, 1, 2, 3, 4, 0.1, 0.2, 0.3, 0.4)
    point = sweep([0, 0, 1, 1], [0, 1, 0, 1], counts=[162, 13, 33, 17], amounts=[2, 3, 5, 7]).at(0.3, stakes)
    amounts = {f"amount_{cell}": value for cell, value in vars(point.amounts).items()}
    written = formula_of(key, stakes).format(**vars(point), **vars(stakes), **amounts, threshold=0.3)
    assert eval(written.replace("×", "*").replace("−", "-")) == pytest.approx(ALL_METRICS[key](point.counts, stakes))


@pytest.mark.parametrize(
    ("text", "price"),
    [(15, (15, 0)), ("1e+3", (1000, 0)), ("7%", (0, 0.07)), (" 15 + 100 % ", (15, 1)), ("2.5%+.3", (0.3, 0.025))],
)
def test_prices_are_read_and_written(text, price):
    assert parse_price(text) == price == parse_price(str(Price(*price)))
    assert price_fields("value_tp", text) == {"value_tp": price[0], "share_tp": price[1]}


@pytest.mark.parametrize("text", ["", "nan", "5+5", "5%+5%", "1,5", "15-10%", "1e308", "-1", "5+-1%"])
def test_a_bad_price_is_refused(text):
    with pytest.raises(InputError, match="cost"):
        Stakes(**price_fields("cost_fp", text))


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [
        ([0.4211111111, 0.43406862201138574], 0.43),
        ([0.1, 0.434068], 0.434068),
        (np.float32([0.43406, 0.4340686]), 0.434068),
        ([-7.123456789, -7.1234567], -7.1234567),
    ],
)
def test_a_long_score_gives_the_shortest_threshold_that_flags_the_same_rows(scores, threshold):
    assert best_threshold(sweep([0, 1], scores), Goal("f1")) == threshold


def test_the_lowest_score_is_shortened_too():
    assert best_threshold(sweep([1, 0], [0.049848734118063516, 0.5]), Goal("recall", 1)) == 0.04


def test_with_shares_the_cost_range_is_a_factor_on_misses():
    curve = sweep([1, 0, 1, 0, 1], [1, 2, 3, 4, 5], amounts=[10, 80, 60, 30, 5])
    assert cost_ratio_range(curve, 3, 0, Stakes(cost_fp=0, cost_fn=0, share_fp=0.5, share_fn=1)) == (0.25, 4)


@pytest.mark.parametrize("population", [POPULATIONS[3], POPULATIONS[6]], ids=lambda population: population.name)
def test_intervals_allow_for_a_few_large_amounts(population):
    assert all(0.92 <= share <= 0.995 for share in coverage(population, 200).values())


def test_cross_validation_takes_most_of_the_flattery_out_of_a_cost_by_amount():
    found = choices(POPULATIONS[0], 60, "cost")
    assert found.band_coverage >= 0.9
    assert abs(found.corrected_bias) < abs(found.naive_bias) / 2


@pytest.mark.filterwarnings("error")
@given(priced_rows(), STAKES, st.sampled_from(["mcc", "f1", "cost"]), st.lists(LIMIT, min_size=1, max_size=2))
def test_the_band_within_limits_holds_the_best_threshold(rows, stakes, key, limits):
    goal = Goal(key, limits=tuple(limits))
    try:
        low, high = stability(rows.curve, goal, stakes).band
    except InputError:
        return
    flagged = rows.curve.counts([low, best_threshold(rows.curve, goal, stakes), high]).flagged
    assert flagged[0] >= flagged[1] >= flagged[2]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("prevalence", [None, 0.05])
@pytest.mark.parametrize("most", [None, math.inf])
def test_a_fold_may_hold_every_case_of_a_class(most, prevalence):
    curve = sweep([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9]).restated(prevalence)
    found = stability(curve, parse_goal("cost", ["recall>=0.5", "flagged<=3"]), Stakes(cost_review=0.4), most)
    assert 0 <= found.expected["cost"] <= 4
