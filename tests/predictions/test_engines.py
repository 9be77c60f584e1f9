from datetime import date

import duckdb
import numpy as np
import polars as pl
import pytest

from cutline.metrics import InputError, sweep
from cutline.metrics.inference.effective import effective
from cutline.predictions import engines
from cutline.predictions.engine_table import EngineTable
from cutline.predictions.engines import count_in_engine, is_engine_frame
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

ROWS = 6_000
THRESHOLDS = np.arange(101) / 100


@pytest.fixture(params=["duckdb", "spark"])
def in_engine(request, tmp_path, monkeypatch):
    monkeypatch.setattr(engines, "SAMPLE_ROWS", 500)

    def load(frame):
        frame.write_parquet(path := str(tmp_path / "rows.parquet"))
        if request.param == "duckdb":
            return duckdb.connect().read_parquet(path)
        return request.getfixturevalue("spark").read.parquet(path)

    return load


def payments(dtype=np.float64):
    random = np.random.default_rng(0)
    scores = np.concatenate([THRESHOLDS, random.random(ROWS - len(THRESHOLDS))]).astype(dtype)
    return pl.DataFrame(
        {
            "actual": (random.random(ROWS) < scores).astype(int),
            "score": scores,
            "region": random.choice(["north", "south"], ROWS),
            "split": np.repeat(["train", "test"], ROWS // 2),
            "paid {at}": np.datetime64("2026-01-01", "us") + random.integers(0, 59 * 24, ROWS).astype("m8[h]"),
            "amount": random.lognormal(3, 1, ROWS),
            "spare": random.integers(0, 1000, ROWS),
        }
    )


def counted(data, choices=Choices(), **options):  # noqa: B008
    counts, chosen, notes = count_in_engine(data, choices, **options)
    return read_predictions([Source("counts", counts)], chosen), " ".join(notes)


def matrices(predictions):
    model = predictions.models[0]
    scores = (model.score or model.class_scores[predictions.positive]).values
    swept = sweep(
        predictions.truth == predictions.positive, scores, weights=predictions.weights, counts=predictions.counts
    )
    return [(at.tp, at.fp, at.fn, at.tn) for at in map(swept.at, THRESHOLDS)]


def raw(frame, **choices):
    return read_predictions([Source("rows", frame)], Choices(**choices))


def test_only_an_engines_frames_are_known_for_such(in_engine):
    frame = payments()
    assert [is_engine_frame(data) for data in (in_engine(frame), frame, frame.to_pandas())] == [True, False, False]


def test_few_scores_are_not_rounded(in_engine):
    frame = payments().select("actual", "score", "region", "spare")
    predictions, notes = counted(in_engine(frame))
    assert matrices(predictions) == matrices(raw(frame))
    assert (predictions.groups["region"].names, "rounded" in notes) == (("north", "south"), False)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_many_scores_are_rounded_down_with_a_note(in_engine, dtype, monkeypatch):
    monkeypatch.setattr(engines, "WANTED_ROWS", 1000)
    frame = payments(dtype).select("actual", "score")
    predictions, notes = counted(in_engine(frame))
    assert matrices(predictions) == matrices(raw(frame))
    assert (predictions.rows <= 202, "rounded down to a multiple of 0.01." in notes) == (True, True)


def test_groups_split_periods_and_amounts_add_up_as_in_the_rows(in_engine):
    frame = payments().with_columns(amount=pl.when(pl.row_index() % 100 > 0).then("amount"))
    choices = Choices(time="paid {at}", amount="amount", split="split")
    counts, _, _ = count_in_engine(in_engine(frame), choices, period="month", decimals=1)
    assert set(counts["paid {at}"]) == {date(2026, 1, 1), date(2026, 2, 1)}

    def totals(rows, cases):
        keys = ["actual", "region", "split", pl.col("paid {at}").dt.month(), pl.col("score") >= 0.5]
        amount = pl.col("amount")
        sums = {
            "cases": cases,
            "unknown": cases * amount.is_null(),
            "total": cases * amount,
            "squares": cases * amount**2,
        }
        return rows.with_columns(**sums).group_by(keys).agg(pl.sum(*sums)).sort(pl.all())

    ours, theirs = totals(counts, pl.col("case_count")), totals(frame, pl.lit(1))
    assert ours[:, :7].rows() == theirs[:, :7].rows()
    assert ours["total"].to_numpy() == pytest.approx(theirs["total"].to_numpy())
    assert ours["squares"].to_numpy() == pytest.approx(theirs["squares"].to_numpy(), rel=0.05)


def test_a_rare_class_and_a_vector_of_probabilities(in_engine):
    frame = payments().select(
        label=(pl.row_index() == ROWS - 7).cast(pl.Int8), probability=pl.concat_list(1 - pl.col("score"), "score")
    )
    predictions, _ = counted(in_engine(frame), decimals=2)
    assert matrices(predictions) == matrices(raw(frame))


def test_weights_and_counts_carry_over(in_engine):
    frame = payments().select(
        "actual", "score", sample_weight=pl.col("spare") % 2 + 0.5, case_count=pl.col("spare") % 3
    )
    assert matrices(counted(in_engine(frame), decimals=2)[0]) == matrices(raw(frame))


def test_many_labels_are_counted_together():
    rows = payments().with_columns(other=pl.col("spare") / 1000)
    frame = rows.select(true_a="actual", true_b=pl.col("other") > 0.6, prob_a="score", prob_b="other")
    predictions, _ = counted(duckdb.from_arrow(frame.to_arrow()))
    positives = {name: predictions.counts[label.truth == 1].sum() for name, label in predictions.labels.items()}
    assert positives == {"a": frame["true_a"].sum(), "b": frame["true_b"].sum()}


def test_a_column_to_filter_on_is_carried_as_it_is():
    counts, _, _ = count_in_engine(
        duckdb.from_arrow(payments().to_arrow()), Choices(), decimals=1, where_columns=["spare"]
    )
    assert counts.filter(pl.col("spare") > 900)["case_count"].sum() == (payments()["spare"] > 900).sum()


def test_counts_that_stay_too_many_are_refused_and_no_view_is_left(monkeypatch):
    monkeypatch.setattr(engines, "MAX_ROWS", 100)
    with duckdb.connect() as database:
        with pytest.raises(InputError, match="still has more than 100 rows"):
            count_in_engine(database.from_arrow(payments().to_arrow()), Choices())
        assert database.sql("SHOW TABLES").fetchall() == []


def test_logits_that_need_a_softmax_are_not_rounded():
    frame = payments().select("actual", logits=pl.concat_list(-3 * pl.col("score"), 5 * pl.col("score") - 4))
    relation = duckdb.from_arrow(frame.to_arrow())
    assert matrices(counted(relation)[0]) == matrices(raw(frame))
    with pytest.raises(InputError, match="can be rounded"):
        counted(relation, decimals=2)


def test_sparks_own_vectors(spark):
    from pyspark.ml.functions import array_to_vector

    frame = payments().select(label="actual", probability=pl.concat_list(1 - pl.col("score"), "score"))
    data = spark.createDataFrame(frame.to_arrow()).withColumn("probability", array_to_vector("probability"))
    assert matrices(counted(data, decimals=2)[0]) == matrices(raw(frame))


@pytest.fixture
def sampled(monkeypatch):
    """The rows that were fetched to recognise the columns from."""
    fetched, sample = [], EngineTable.sample
    monkeypatch.setattr(EngineTable, "sample", lambda *given: fetched.append(sample(*given)) or fetched[-1])
    return fetched


@pytest.mark.parametrize("choices", [Choices(), Choices(scores=("probability",))])
def test_sparks_features_stay_sparse_and_a_null_vector_is_a_row_left_out(spark, sampled, choices):
    from pyspark.ml.feature import HashingTF
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import col, when

    frame = payments()[:300].select(
        label="actual", probability=pl.concat_list(1 - pl.col("score"), "score"), words=pl.concat_list("region")
    )
    data = HashingTF(inputCol="words", outputCol="features").transform(spark.createDataFrame(frame.to_arrow()))
    data = data.withColumn("probability", when(col("probability")[1] > 0, array_to_vector("probability")))
    assert matrices(counted(data, choices)[0]) == matrices(raw(frame[1:]))
    assert sampled[0].estimated_size() < 50_000


def test_bulky_columns_that_are_not_in_use_stay_in_the_engine(in_engine, sampled):
    frame = payments()[:300].select(
        "actual",
        probability=pl.concat_list(1 - pl.col("score"), "score"),
        **{'a "picture"': pl.struct(data=pl.lit(bytes(20_000))), "embedding": pl.lit([0.5] * 3000)},
    )
    assert matrices(counted(in_engine(frame))[0]) == matrices(raw(frame[:, :2]))
    assert sampled[0].columns == ["actual", "probability"]


@pytest.mark.parametrize("reverse", [False, True])
def test_text_outside_the_sample_is_read_as_in_a_file(in_engine, sampled, reverse):
    frame = payments().select("actual", pl.col("score", "amount").round(2).cast(pl.String), case_count=pl.lit("1"))
    odd = [("score", "NA"), ("score", "n/a"), ("amount", "NA"), ("amount", "1,250.50"), ("case_count", "NA")]
    for row, (column, text) in enumerate(odd, 3011):
        frame[row, column] = text
    ours, theirs = counted(in_engine(frame), decimals=2, reverse=reverse)[0], raw(frame)
    assert not sampled[0].select(pl.any_horizontal(pl.col(pl.String).str.contains("[Nn,]")).any()).item()
    assert (matrices(ours), ours.rows < 3000) == (matrices(theirs), True)
    assert np.nansum(ours.amounts * ours.counts) == pytest.approx(np.nansum(theirs.amounts))


@pytest.mark.parametrize("rows_each", [1, 2, 30])
def test_a_large_tables_customers_are_found_and_come_back_in_buckets(in_engine, monkeypatch, rows_each):
    monkeypatch.setattr(engines, "WANTED_ROWS", 5000)
    monkeypatch.setattr(engines, "SAMPLE_ROWS", 100)  # too few to hold many of the pairs
    owners = np.arange(ROWS) // rows_each
    frame = payments().select("actual", "score")[owners].with_columns(customer_id=owners)
    found, _ = counted(in_engine(frame), decimals=2)
    if rows_each == 1:
        assert found.clusters is None
        return
    assert found.clusters.column == "customer_id"
    assert 50 < found.clusters.count <= 64
    curve = sweep(found.truth, found.models[0].score.values, counts=found.counts, clusters=found.clusters.codes)
    assert effective(curve, 0.5, None, "accuracy").trials == pytest.approx(ROWS / rows_each, rel=0.45)
