"""Columns as NumPy and pandas hand them over."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.metrics import confusion_matrix

import cutline

RANDOM = np.random.default_rng(0)
SCORE, AGE = RANDOM.random(200), RANDOM.integers(18, 90, 200)
TRUTH = (RANDOM.random(200) < SCORE).astype(int)
MATRIX = confusion_matrix(TRUTH, SCORE >= 0.5).tolist()
HIDDEN = np.arange(200) % 5 == 0


@pytest.mark.parametrize(
    "masked",
    [
        {"truth": np.ma.array(TRUTH, mask=HIDDEN)},
        {"truth": np.ma.array(TRUTH == 1, mask=HIDDEN)},
        {"truth": list(np.ma.array(TRUTH, mask=HIDDEN))},
        {"score": np.ma.array(SCORE, mask=HIDDEN)},
        {"score": list(np.ma.array(SCORE, mask=HIDDEN))},
        {"score": np.ma.array(SCORE[:, None], mask=HIDDEN[:, None])},
        {"score": np.ma.array(np.c_[1 - SCORE, SCORE], mask=np.c_[HIDDEN & False, HIDDEN])},
        {"weight": np.ma.array(np.ones(200), mask=HIDDEN)},
    ],
)
def test_masked_rows_are_left_out(masked):
    result = cutline.evaluate(**{"truth": TRUTH, "score": SCORE} | masked)
    assert result.matrix == confusion_matrix(TRUTH[~HIDDEN], SCORE[~HIDDEN] >= 0.5).tolist()
    assert result.to_dict()["dropped"] == 40


@pytest.mark.parametrize("kind", [np.asarray, pd.Series, pd.Index])
def test_bands_as_a_group(kind):
    groups = cutline.evaluate(truth=TRUTH, score=SCORE, group=pd.cut(kind(AGE), [0, 40, 100])).table("groups")
    for name, rows in {"(0, 40]": AGE <= 40, "(40, 100]": AGE > 40}.items():
        wanted = confusion_matrix(TRUTH[rows], SCORE[rows] >= 0.5).ravel().tolist()
        assert groups.loc[name, ["tn", "fp", "fn", "tp"]].tolist() == wanted


@pytest.mark.parametrize("kind", [np.asarray, list, pd.Categorical])
@pytest.mark.parametrize("unit", ["M", "D", "h", "s", "ns"])
def test_dates_in_any_unit(unit, kind):
    dates = np.where(AGE > 40, np.datetime64("2026-01"), np.datetime64("2026-02")).astype(f"M8[{unit}]")
    periods = cutline.evaluate(truth=TRUTH, score=SCORE, time=kind(dates), period="month").to_dict()["periods"]
    assert periods["2026-01"]["matrix"] == confusion_matrix(TRUTH[AGE > 40], SCORE[AGE > 40] >= 0.5).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        [np.zeros((2, 2)), np.ones((3, 2))],
        [np.zeros(3), "none"],
        [np.zeros(3, "float32"), np.ones(3)],
        [sparse.csr_matrix((1, 9)), None],
        [pd.NA, 1, "a", pd.NaT],
    ],
)
def test_an_unused_column_of_anything(cells):
    frame = pd.DataFrame({"actual": TRUTH, "score": SCORE, "extra": pd.Series(cells * 100, dtype=object)[:200]})
    assert cutline.evaluate(frame).matrix == MATRIX


def test_a_lazy_frame_of_scores():
    assert cutline.evaluate(truth=TRUTH, score=pl.LazyFrame({"p": SCORE})).matrix == MATRIX
