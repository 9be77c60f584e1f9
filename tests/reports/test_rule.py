import io

import duckdb
import numpy as np
import pandas as pd
import pytest

from cutline.components.views.rule import rule
from cutline.components.views.steering import all_stops
from tests.support import analyse, read

RNG = np.random.default_rng(0)
TRUTH = RNG.permutation(["late", "ok"] * 10)
LONG = np.append(RNG.random(10), RNG.random(10).round(1))
CONFIDENT = {"prediction_label": RNG.permutation(TRUTH), "prediction_score": 0.5 + LONG / 2}


@pytest.mark.parametrize(
    ("columns", "settings"),
    [
        ({'the "score"': LONG}, {}),
        ({"score": np.float32(LONG)}, {}),
        ({"p_ok": LONG}, {}),
        ({"p_ok": np.float32(LONG)}, {}),
        ({"score": LONG * 40 - 20}, {"reverse": True}),
        (CONFIDENT, {}),
    ],
    ids=["odd name", "float32", "other class", "other class in float32", "reversed logits", "confidence"],
)
def test_the_python_and_sql_lines_flag_exactly_the_rows_counted(columns, settings):
    df, file = pd.DataFrame({"actual": TRUTH, **columns}), io.BytesIO()
    df.to_parquet(file)
    predictions, settings = read(file.getvalue(), positive="late"), {"positive": "late", **settings}
    at_scores = analyse(predictions, **settings).two_class.values.tolist()
    for threshold in [*all_stops(analyse(predictions, **settings))[::7].tolist(), *at_scores, 0.1, 0.3]:
        analysis = analyse(predictions, threshold=threshold, **settings)
        lines, wanted, names = rule(analysis), analysis.two_class.flags(threshold).tolist(), {"df": df}
        exec(lines.python, names)
        assert names["flagged"].tolist() == wanted
        assert [flagged for (flagged,) in duckdb.sql(f"SELECT {lines.sql} FROM df").fetchall()] == wanted
        assert sum(wanted) == analysis.point.tp + analysis.point.fp


def test_a_derived_score_is_not_passed_off_as_the_file_s_column():
    text = "actual,logit_a,logit_b,logit_c\na,2,-1,0\nb,-2,3,1\nc,0,-1,4\n"
    lines = rule(analyse(read(text), positive="b"))
    assert (lines.python, lines.caveat) == ('flagged = df["score"] >= 0.5', "Here score is logit_b after softmax.")
    assert rule(analyse(read("actual,p\n1,91%\n0,12%\n"))).caveat == "Here score is p as a fraction."
