"""How the rows came to be here: clusters, and rows that have no truth."""

import numpy as np
import polars as pl
import pytest

from cutline.predictions.errors import AmbiguousError
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(0, 2, 300)
CASES = pl.DataFrame({"actual": TRUTH, "score": (TRUTH + 2 * RANDOM.random(300)) / 3})
OWNERS = pl.Series(RANDOM.integers(100, 160, 300))


def read(frame, **choices):
    return read_predictions([Source("cases.csv", frame.write_csv().encode())], Choices(**choices))


def with_truths(*values):
    return CASES.with_columns(actual=pl.Series([*values, *map(str, TRUTH[len(values) :])]))


@pytest.mark.parametrize(
    "name", ["patient_id", "customerId", "user", "userid", "document", "loan_id", "MRN", "USUBJID", "policy_no"]
)
def test_an_id_that_repeats_is_the_cluster(name):
    frame = CASES.with_columns(OWNERS.alias(name), visit_id=np.arange(300))
    found = read(frame)
    assert (found.clusters.column, found.choices.cluster) == (name, name)
    assert found.clusters.codes.tolist() == (OWNERS.rank("dense") - 1).to_list()
    assert read(frame, cluster="").clusters is None


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("patient_id", np.arange(300)),
        ("store_id", OWNERS % 4),
        ("category_id", OWNERS),
        ("id", np.arange(300) % 70),
        ("visit_no", OWNERS % 20),
        ("week_number", OWNERS),
    ],
)
def test_other_ids_are_not(name, values):
    assert read(CASES.with_columns(pl.Series(name, values))).clusters is None


def test_a_long_file_has_clusters_only_if_its_cases_do():
    def long(cases):
        return pl.concat([cases.with_columns(model=pl.lit(name)) for name in "ab"])

    cases = CASES.with_columns(image_id=RANDOM.permutation(300))
    assert read(long(cases)).clusters is None
    found = read(long(cases.with_columns(patient_id=OWNERS)))
    assert (found.rows, found.clusters.count) == (300, OWNERS.n_unique())


def test_repeats_are_found_past_the_first_rows():
    frame = pl.concat([CASES] * 8).sample(fraction=1, shuffle=True, seed=0)
    ids = np.concatenate([np.arange(1500), RANDOM.integers(0, 1500, 900)])
    assert read(frame.with_columns(customer_id=ids)).clusters.count == 1500


def test_rows_with_no_truth_keep_their_context_and_share_the_numbering_of_clusters():
    owners = pl.Series(["b", None, None, "a", "b", *["c"] * 295])
    found = read(with_truths(None, None).with_columns(ward=owners, amount=np.arange(300) + 1), cluster="ward")
    waiting = found.unlabelled
    assert (found.rows, found.dropped, waiting.amounts.tolist()) == (298, 2, [1, 2])
    assert (waiting.clusters.codes.tolist(), found.clusters.codes[:4].tolist()) == ([1, 3], [4, 0, 1, 2])
    assert waiting.table["ward"].to_list() == ["b", None]


@pytest.mark.parametrize("choices", [{}, {"positive": "1"}])
def test_a_truth_that_is_not_known_is_none(choices):
    found = read(with_truths("Pending", "TBD", "not known"), **choices)
    assert (found.classes, found.rows, found.unlabelled.rows) == (("0", "1"), 297, 3)


def test_unknown_is_a_class_where_it_is_predicted_or_chosen():
    frame = with_truths("unknown", "unknown")
    assert read(frame, positive="unknown").rows == read(frame, positive="1", no_truth=()).rows == 300
    assert "unknown" in read(frame.select("actual", predicted="actual")).classes


def test_a_value_that_a_decision_never_saw_is_a_question():
    frame, decided = with_truths("disputed"), {"positive": "1", "expected_truths": read(CASES).truth_values}
    with pytest.raises(AmbiguousError, match='"disputed", which the decision never saw') as caught:
        read(frame, **decided)
    assert (caught.value.field, caught.value.candidates) == ("no_truth", ("disputed", ""))
    assert [read(frame, **decided, no_truth=answer).rows for answer in [("disputed",), ()]] == [299, 300]
    assert read(with_truths("pending"), **decided).rows == 299
