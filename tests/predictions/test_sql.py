import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
import sqlglot

from cutline import evaluate
from cutline.metrics import InputError, sweep
from cutline.predictions.read import read_predictions
from cutline.predictions.sources import Source
from cutline.predictions.sql import DIALECTS, aggregation_query
from tests.driving import ROOT

TRUTH, SCORE, GROUP = "is late", 'x"; DROP TABLE t; --', "select"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("decimals", [None, 2])
def test_the_counts_equal_those_of_the_raw_rows(dtype, decimals, tmp_path):
    steps = (np.arange(101) / 100).astype(dtype)
    scores = np.tile(np.concatenate([steps, np.nextafter(steps[1:], dtype(0)), steps[:-1] + dtype(0.006)]), 5)
    random = np.random.default_rng(0)
    truth = random.random(len(scores)) < scores
    raw = pl.DataFrame({TRUTH: truth, SCORE: scores, GROUP: random.choice(["north", "south"], len(scores))})
    raw.write_parquet(tmp_path / "raw.parquet")
    with duckdb.connect() as database:
        database.read_parquet(str(tmp_path / "raw.parquet")).create('"my rows"')
        query = aggregation_query("main.my rows", TRUTH, SCORE, [GROUP], decimals=decimals)
        database.sql(query).write_csv(str(tmp_path / "counts.csv"))

    result = read_predictions([Source("counts.csv", tmp_path / "counts.csv")])
    counted = sweep(result.truth == result.positive, result.models[0].score.values, counts=result.counts)
    direct = sweep(truth, scores)
    for threshold in np.arange(101) / 100:
        ours, theirs = counted.at(threshold), direct.at(threshold)
        assert (ours.tp, ours.fp, ours.fn, ours.tn) == (theirs.tp, theirs.fp, theirs.fn, theirs.tn)
    assert counted.roc_auc == pytest.approx(direct.roc_auc, abs=0.01 if decimals else 1e-12)
    assert result.groups[GROUP].names == ("north", "south")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_names_stay_names_in_every_dialect(dialect):
    query = aggregation_query('db."a.b"', TRUTH, SCORE, [GROUP], dialect, decimals=3, cluster=GROUP)
    (parsed,) = sqlglot.parse(query, dialect)
    assert {column.name for column in parsed.find_all(sqlglot.exp.Column)} == {TRUTH, SCORE, GROUP}
    assert "rounded down to a multiple of 0.001" in query


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dialect": "oracle"}, 'no dialect "oracle"'),
        ({"time": "at", "period": "decade"}, 'no period "decade"'),
        ({"decimals": -1}, "from 0 to 12"),
        ({"groups": ["case_count"]}, "twice"),
        ({"groups": ["a`b"], "dialect": "bigquery"}, "cannot be the name"),
    ],
)
def test_a_query_that_cannot_be_written_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        aggregation_query("t", "y", "score", **options)


def test_amounts_periods_and_the_split_come_through_a_file(tmp_path):
    random = np.random.default_rng(0)
    scores = random.random(3000)
    raw = pl.DataFrame(
        {
            "y": random.random(3000) < scores,
            "p": scores,
            "eur": random.lognormal(3, 1, 3000),
            "at": np.datetime64("2026-03-04", "us") + random.integers(0, 240, 3000).astype("m8[h]"),
            "stage": random.choice(["train", "test"], 3000),
        }
    )
    query = aggregation_query("raw", "y", "p", decimals=1, amount="eur", time="at", period="week", split="stage")
    duckdb.from_arrow(raw.to_arrow()).query("raw", query).write_csv(str(tmp_path / "counts.csv"))

    result = read_predictions([Source("counts.csv", tmp_path / "counts.csv")])
    assert set(result.times.tolist()) == {date(2026, 3, 2), date(2026, 3, 9)}
    is_test = result.split.parts.codes == result.split.parts.names.index(result.split.test)
    is_caught = is_test & (result.truth == result.positive) & (result.models[0].score.values >= 0.5)
    caught = raw.filter("y", pl.col("p") >= 0.5, stage="test")
    assert result.counts[is_caught].sum() == caught.height
    assert (result.counts * result.amounts)[is_caught].sum() == pytest.approx(caught["eur"].sum())


def test_the_query_is_utf8_on_any_console():
    command = [sys.executable, Path(__file__).parents[2] / "cli.py", "sql", "t", "--truth", "真実", "--score", "p"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert '"真実"' in done.stdout.decode()


def test_clusters_come_through_a_file_as_buckets_and_give_the_rows_intervals(tmp_path):
    path = ROOT / "examples/patients.csv"
    with duckdb.connect() as database:
        database.read_csv(str(path)).create("scans")
        query = aggregation_query("scans", "actual", "p_ill", decimals=2, cluster="patient_id")
        database.sql(query).write_csv(str(tmp_path / "counts.csv"))
    counted, by_row = (evaluate(each, positive="ill").to_dict() for each in (tmp_path / "counts.csv", path))
    assert counted["matrix"] == by_row["matrix"]
    assert counted["clusters"] == {"column": "cluster_bucket", "count": None, "flagged": None}
    for key in ("recall", "precision", "roc_auc"):
        assert counted["intervals"][key] == pytest.approx(by_row["intervals"][key], abs=0.03)
