import numpy as np

from cutline.metrics.groups import could_be_chance, largest_gap


def test_the_gap_leaves_out_groups_that_cannot_be_judged():
    scores = np.array([[0.8, 0.8], [0.0, 0.0], [0.4, np.nan]])
    gap = largest_gap(scores, np.array([[True, True], [False, False], [True, True]]))
    assert (gap.highest[0], gap.lowest[0], gap.difference[0], gap.ratio[0]) == (0, 2, 0.4, 0.5)
    assert np.isnan(gap.difference[1])


def test_a_gap_could_be_chance_where_the_intervals_overlap():
    scores = np.array([[0.8, 0.8, 0.8], [0.4, 0.4, np.nan]])
    gap, reach = largest_gap(scores, np.ones((2, 3), dtype=bool)), np.array([0.1, 0.3, 0.3])
    assert could_be_chance(gap, scores - reach, scores + reach).tolist() == [False, True, False]
