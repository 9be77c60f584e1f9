import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import confusion_matrix

from cutline.metrics.classes import against_the_rest, confusion, overall_scores
from cutline.metrics.inference.proportions import chi_square_tail, excess_z, normal_tail
from cutline.metrics.slices.groups import classes_that_occur, filled_cells
from cutline.metrics.slices.groups import tested_gap as gap_with_test


def gap_of(*groups):
    hits, cases = np.array(groups, dtype=float).T
    return gap_with_test(hits[:, None], cases[:, None])


def test_the_excess_test_agrees_with_fishers():
    rng = np.random.default_rng(0)
    total = rng.integers(40, 3000, 3000)
    cases, all_hits = (rng.integers(5, total - 5) for _ in range(2))
    hits = np.minimum(rng.hypergeometric(all_hits, total - all_hits, cases) + 12, np.minimum(cases, all_hits))
    exact = stats.hypergeom.sf(hits - 1, total, all_hits, cases)
    z = excess_z(hits, cases, all_hits, total)
    assert normal_tail(z)[exact < 0.3] == pytest.approx(exact[exact < 0.3], rel=0.2)
    assert np.array_equal(excess_z(hits, cases, all_hits, total, least=3)[z >= 3], z[z >= 3])


def test_the_chi_square_tail_agrees_with_scipy():
    degrees = np.array([1, 2, 3, 4, 44, 45, 9999])
    for statistic in (0.0 * degrees, 0.9 * degrees, 1.1 * degrees + 5):
        assert chi_square_tail(statistic, degrees) == pytest.approx(stats.chi2.sf(statistic, degrees))


def test_a_difference_is_real_though_the_intervals_overlap():
    gap = gap_of((120, 200), (142, 200))  # 0.53 to 0.67, and 0.64 to 0.77
    assert gap.p_value[0] == pytest.approx(stats.fisher_exact([[120, 80], [142, 58]]).pvalue, rel=0.01)
    assert (gap.is_real[0], gap.could_be_chance[0], gap.lowest[0], gap.highest[0]) == (True, False, 0, 1)


def test_the_ends_of_many_like_groups_could_be_chance():
    hits = stats.binom.ppf((np.arange(45) + 0.5) / 45, 200, 0.7)  # the ends' intervals are apart
    assert gap_of(*((own, 200) for own in hits)).could_be_chance[0]


def test_a_small_group_is_named_only_when_the_evidence_is_plain():
    rest = [(60, 100), (70, 100), (80, 100)]
    plain, unsure = gap_of(*rest, (0, 23), (0, 1)), gap_of(*rest, (1, 4), (0, 1))
    assert (plain.lowest[0], plain.highest[0], plain.groups_used[0], plain.difference[0]) == (3, 2, 4, 0.8)
    assert (unsure.lowest[0], unsure.groups_used[0], unsure.ratio[0]) == (0, 3, pytest.approx(0.75))


def test_a_plain_small_group_is_named_when_all_are_small():
    gap = gap_of((0, 1), (0, 23), *[(15, 20)] * 8, (19, 20))
    assert (gap.lowest[0], gap.highest[0], gap.is_real[0]) == (1, 10, True)


def test_one_group_has_no_gap():
    gap = gap_of((50, 100), (0, 0))
    assert np.isnan([gap.difference[0], gap.p_value[0]]).all()
    assert not (gap.is_real[0])
    assert not (gap.could_be_chance[0])


def test_a_groups_classes_score_as_its_whole_matrix_does():
    rng = np.random.default_rng(0)
    truth, predicted, weights = *rng.choice([1, 4, 5, 8], (2, 60)), rng.random(60)
    whole = overall_scores(against_the_rest(confusion(truth, predicted, 12, weights)))
    assert overall_scores(classes_that_occur(truth, predicted, weights)) == pytest.approx(whole)
    matrix = confusion_matrix(truth, predicted, labels=range(12))
    assert filled_cells(truth, predicted, None) == [(*cell, matrix[*cell]) for cell in np.argwhere(matrix).tolist()]
