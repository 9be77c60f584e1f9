import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from cutline.analysis.population import EmptySelectionError
from cutline.components.reports.summary import summary
from cutline.metrics import InputError
from tests.support import analyse, read

RNG = np.random.default_rng(3)
ROWS = pd.DataFrame(
    {
        "actual": RNG.integers(0, 2, 300),
        "score": RNG.random(300).round(2),
        "phase": RNG.choice(["1_Training", "2_Validation", "3_Testing"], 300),
        "town": RNG.choice(["Oslo", "São Paulo", "a=b", None], 300),
        "age": RNG.choice([18, 40, 40.5, 65, np.nan], 300),
        "opened": pd.Timestamp("2026-03-01") + pd.to_timedelta(RNG.integers(0, 240, 300), "h"),
        "member": RNG.random(300) < 0.4,
        "P (x=1)": RNG.integers(0, 100, 300),
    }
)
TEST, VALIDATION = (ROWS[ROWS["phase"] == part] for part in ("3_Testing", "2_Validation"))


def matrix(rows, threshold=0.5):
    return confusion_matrix(rows["actual"], rows["score"] >= threshold).tolist()


@pytest.fixture(params=["csv", "parquet"], scope="module")
def predictions(request):
    file = io.BytesIO()
    getattr(ROWS, f"to_{request.param}")(file, index=False)
    return read(file.getvalue(), truth="actual", scores=("score",))


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        (["town=oslo"], ROWS["town"] == "Oslo"),
        (["Town = Oslo", "town=São Paulo"], ROWS["town"].isin(["Oslo", "São Paulo"])),
        (["town!=Oslo"], ROWS["town"] != "Oslo"),
        (["town=a=b"], ROWS["town"] == "a=b"),
        (["town="], ROWS["town"].isna()),
        (["age>=40", "age<65"], ROWS["age"].between(40, 64)),
        (["age=40,5"], ROWS["age"] == 40.5),
        (["age!=40"], ROWS["age"] != 40),
        (["age=(missing)", "age=18"], ~(ROWS["age"] > 18)),
        (["opened<=2026-03-04"], ROWS["opened"] < "2026-03-05"),
        (["member=yes", "score>0.2"], ROWS["member"] & (ROWS["score"] > 0.2)),
        (["P (x=1)>=50"], ROWS["P (x=1)"] >= 50),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_filter_counts_the_rows_that_pandas_picks(predictions, where, wanted):
    analysis = analyse(predictions, where=tuple(where), all_parts=True)
    assert (analysis.point.matrix, analysis.rows, analysis.dropped) == (matrix(ROWS[wanted]), wanted.sum(), 0)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("town", "cannot be read"),
        ("city=Oslo", 'no column "city"'),
        ("town>Oslo", "use = or !="),
        ("age>=forty", "holds numbers"),
        ("age>=1,250", "holds numbers"),
        ("opened>=1/3/2026", "year-month-day"),
    ],
)
def test_a_filter_that_cannot_be_read_says_why(predictions, condition, cause):
    with pytest.raises(InputError, match=cause):
        _ = analyse(predictions, where=(condition,)).point


def test_an_empty_selection_says_so(predictions):
    with pytest.raises(EmptySelectionError, match="no test rows where age is over 99"):
        _ = analyse(predictions, where=("age>99",)).point


def test_a_value_that_no_row_has_is_not_passed_over(predictions):
    notes = summary(analyse(predictions, where=("town=São Paulo", "town=Olso")))["notes"]
    assert 'The filter names "Olso", which no row has in "town".' in notes


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({}, TEST),
        ({"report_on": "2_validation"}, VALIDATION),
        ({"all_parts": True}, ROWS),
        ({"where": ("phase!=1_Training",)}, pd.concat([TEST, VALIDATION])),
    ],
)
def test_the_test_rows_count_unless_the_user_says_otherwise(predictions, settings, rows):
    assert analyse(predictions, **settings).point.matrix == matrix(rows)


def test_without_test_rows_the_validation_rows_count():
    text = ROWS[ROWS["phase"] != "3_Testing"][["actual", "score", "phase"]].to_csv(index=False)
    assert analyse(read(text)).point.matrix == matrix(VALIDATION)


def test_a_goal_is_chosen_on_validation_and_reported_on_test(predictions):
    best = analyse(predictions, goal="recall>=0.8").best.threshold
    caught = VALIDATION["score"][VALIDATION["actual"] == 1]
    assert (caught >= best).mean() >= 0.8 > (caught > best).mean()
    report = summary(analyse(predictions, goal="recall>=0.8", threshold=best))
    assert report["matrix"] == matrix(TEST, best)
    assert report["split"] == {"column": "phase", "choose_on": "2_Validation", "report_on": "3_Testing"}
    assert "The goal is chosen on the validation rows." in report["notes"][0]


def test_a_filter_on_the_split_does_not_move_the_choice_to_the_test_rows(predictions):
    plain, filtered = (analyse(predictions, goal="f1", where=where) for where in ((), ("phase=3_Testing",)))
    assert (filtered.best, filtered.scope) == (plain.best, "test rows")
    assert "Training rows are counted" in summary(analyse(predictions, all_parts=True))["notes"][0]


def test_a_filter_moves_neither_the_threshold_nor_the_scale():
    predictions = read("actual,score,town\n0,-3,a\n1,4,a\n0,0.2,b\n1,0.7,b\n")
    analysis = analyse(predictions, where=("town=b",))
    assert (analysis.threshold, analysis.point.matrix) == (0, [[0, 1], [0, 1]])
    assert np.isnan(analysis.curve.brier)
