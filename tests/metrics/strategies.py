"""Small inputs that are hard on a metric: ties, one class, constant scores, weights, huge counts."""

import numpy as np
from hypothesis import strategies as st

TIED = st.sampled_from([0.0, 0.1, 0.35, 0.5, 0.7, 1.0])
SCORES = st.sampled_from([TIED, st.just(0.3), st.floats(0, 1), st.floats(-50, 50)])


@st.composite
def scored_rows(draw, min_size=1, max_size=40):
    rows = draw(st.lists(st.tuples(st.booleans(), draw(SCORES)), min_size=min_size, max_size=max_size))
    truth, scores = zip(*rows, strict=True)
    return np.array(truth), np.array(scores)


@st.composite
def weighted_rows(draw):
    truth, scores = draw(scored_rows())
    weight = draw(st.sampled_from([None, st.floats(0.01, 100), st.integers(1, 9_000_000_000)]))
    if weight is None:
        return truth, scores, None
    return truth, scores, np.array(draw(st.lists(weight, min_size=len(truth), max_size=len(truth))), dtype=float)
