"""The copied rules are run, on the same file as pandas and DuckDB read it unaided."""

import re
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp

import cutline
from cutline.analysis.rules.spellings import READ_AS_MISSING
from cutline.predictions.sql import DIALECTS
from cutline.topics.decide.rule import rule
from cutline.topics.threshold.slider import threshold_track
from tests.support import analyse, flags_of, read

RNG = np.random.default_rng(0)
TRUTH = RNG.permutation(["late", "ok"] * 20)
IS_LATE = TRUTH == "late"
LONG = np.append(RNG.random(20), RNG.random(20).round(1))
SHORT = (0.3 * IS_LATE + 0.7 * RNG.random(40)).round(3)
SAID = RNG.permutation(IS_LATE)
LOGITS = RNG.normal(0, 3, (2, 40)).round(2) + np.outer([-2.0, 2.0], IS_LATE)


def with_gaps(values, gap):
    return [gap if place % 9 == 4 else value for place, value in enumerate(values)]


CASES = {
    "odd name": ("csv", {'the "score"': SHORT}, {}),
    "spaced header": ("csv", {" score ": SHORT}, {}),
    "long digits": ("parquet", {"score": LONG}, {}),
    "percent": ("csv", {"score": [f"{100 * p:.1f}%" for p in SHORT]}, {}),
    "bare percent": ("csv", {"risk_pct": (100 * SHORT).round(1)}, {}),
    "bare percent, other class": ("parquet", {"p_ok": 100 * LONG}, {}),
    "decimal comma": ("csv", {"score": [str(p).replace(".", ",") for p in SHORT]}, {}),
    "placeholder": ("csv", {"score": with_gaps(SHORT, 999)}, {}),
    "placeholder, other class": ("csv", {"p_ok": with_gaps(SHORT, -1)}, {}),
    "stray text": ("csv", {"score": with_gaps(SHORT, "timeout")}, {}),
    "NaN": ("csv", {"score": with_gaps(SHORT, "NaN")}, {}),
    "float32": ("parquet", {"score": np.float32(LONG)}, {}),
    "float16": ("parquet", {"score": np.float16(LONG)}, {}),
    "other class": ("parquet", {"p_ok": LONG}, {}),
    "other class in float32": ("parquet", {"p_ok": np.float32(LONG)}, {}),
    "reversed logits": ("parquet", {"score": LONG * 40 - 20}, {"reverse": True}),
    "confidence": ("csv", {"prediction_label": np.where(SAID, "Late", "ok"), "prediction_score": 0.5 + SHORT / 2}, {}),
    "vector as text": ("csv", {"probability": [f"[{p}, {1 - p:.3f}]" for p in SHORT]}, {}),
    "vector": ("parquet", {"probability": [[p, 1 - p] for p in SHORT]}, {}),
    "softmax": ("csv", {"logit_ok": LOGITS[0], "logit_late": LOGITS[1]}, {}),
}


def saved(tmp_path, form, columns):
    path = tmp_path / f"p.{form}"
    getattr(pd.DataFrame(columns), f"to_{form}")(path, index=False)
    return path


def assert_reproduces(analysis, path, **reading):
    judged, lines = analysis.two_class, rule(analysis)
    rows = analysis.predictions.lines[judged.rows] - (2 if path.suffix == ".csv" else 1)
    names = {"df": pd.read_csv(path, **reading) if path.suffix == ".csv" else pd.read_parquet(path)}
    wanted = {"flagged": np.zeros(len(names["df"]), dtype=bool)}
    wanted["flagged"][rows] = flags_of(analysis)
    if "reviewed" in lines.python:
        wanted["reviewed"] = np.zeros(len(names["df"]), dtype=bool)
        wanted["reviewed"][rows] = (judged.values >= analysis.review_from) & ~flags_of(analysis)
    exec(lines.python, names)
    assert {key: names[key].tolist() for key in wanted} == {key: each.tolist() for key, each in wanted.items()}
    if "score is" not in lines.caveat:
        table = (
            duckdb.read_csv(path, names=list(names["df"])) if path.suffix == ".csv" else duckdb.read_parquet(str(path))
        )
        assert table.select(lines.sql).fetchall() == list(
            zip(*(each.tolist() for each in wanted.values()), strict=True)
        )


@pytest.mark.parametrize("case", CASES)
def test_the_rules_flag_exactly_the_rows_counted(case, tmp_path):
    form, columns, options = CASES[case]
    path = saved(tmp_path, form, {"actual": TRUTH, **columns})
    predictions, options = read(path.read_bytes(), positive="late"), {"positive": "late", **options}
    start = analyse(predictions, **options)
    for threshold in [
        *threshold_track(start).stops()[::23].tolist(),
        *start.two_class.values[::5].tolist(),
        0.1,
        0.3,
        0.7,
    ]:
        assert_reproduces(analyse(predictions, threshold=threshold, **options), path)


@settings(max_examples=25)
@given(st.lists(st.floats(0, 1, width=32) | st.sampled_from([0.1, 0.7, 0.9]), min_size=4, max_size=12), st.data())
def test_they_do_so_for_any_scores(tmp_path_factory, scores, data):
    name, width = data.draw(st.sampled_from(["p_late", "p_ok"])), data.draw(st.sampled_from([np.float32, np.float64]))
    path = saved(
        tmp_path_factory.mktemp("rule"), "parquet", {"actual": (["late", "ok"] * 6)[: len(scores)], name: width(scores)}
    )
    predictions = read(path.read_bytes(), truth="actual", scores=(name,), positive="late")
    values = analyse(predictions).two_class.values.tolist()
    assert_reproduces(analyse(predictions, threshold=data.draw(st.sampled_from(values) | st.floats(0, 1))), path)


def test_confidence_in_a_numbered_label(tmp_path):
    columns = {"y_true": 1 * IS_LATE, "pred_label": np.where(SAID, "LABEL_1", "LABEL_0"), "confidence": 0.5 + SHORT / 2}
    path = saved(tmp_path, "csv", columns)
    result = cutline.evaluate(path, confidence=True)
    assert result.matrix[0][1] + result.matrix[1][1] == SAID.sum()
    assert_reproduces(result.analysis, path)


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 0.6, "review_from": 0.3},
        {"goal": "recall>=0.8", "per_group": True},
        {"goal": "f1", "per_group": True, "crossed": "shop"},
        {"recalibrate": "sigmoid", "threshold": 0.4},
        {"recalibrate": "isotonic", "threshold": 0.5},
    ],
    ids=str,
)
def test_each_kind_of_policy_has_a_rule(options, tmp_path):
    regions = ["North", "it's south", None, "North"] * 10
    columns = {"actual": TRUTH, "score": SHORT, "region": regions, "shop": [1, 2, 2, 1, 1] * 8}
    columns["split"] = ["validation", "test", "validation"] * 13 + ["test"] if "recalibrate" in options else "all"
    path = saved(tmp_path, "csv", columns)
    analysis = cutline.evaluate(path, positive="late", group="region", **options).analysis
    assert bool(analysis.policy.by_group) == ("per_group" in options)
    assert_reproduces(analysis.across_parts, path)


def by_group(tmp_path, names, form="csv", **options):
    """Each group needs another threshold."""
    places = np.arange(240) % len(names)
    is_late = np.arange(240) // len(names) % 2 == 0
    columns = {"actual": np.where(is_late, "late", "ok"), "score": (1 + 2 * places + is_late) / 20}
    columns |= {"zone": [names[place] for place in places], "shop": ["a|", "a", "|a"] * 80}
    path = saved(tmp_path, form, columns)
    return cutline.evaluate(path, positive="late", group="zone", goal="f1", per_group=True, **options), path


AS_TEXT = {"dtype": {"zone": str}, "keep_default_na": False, "na_values": [""]}
SPELLED = [
    ["EU", "NA", "APAC"],
    ["Gold", "None"],
    ["01", "02", "10", ""],
    ["01", "1x", "A1"],
    ["İzmir", "Straße", "ΟΔΟΣ"],
    ["İzmir", "Izmir", "Ankara"],
    ["v1", "v1.0", "1.50", "2"],
    ["1.50", "2", "1e3"],
    ["yes", "no", ""],
    ["TRUE", "FALSE"],
    ["a|", "a", "#N/A"],
    ["New  York", "\tBoston", "Paris\u00a0"],
    ["13/02/2026", "14/02/2026"],
    ["2026-01-01 10:00", "2026-01-02 00:00"],
    ["09:00", "17:30"],
    ["2026-01", "2026-02"],
]


@pytest.mark.parametrize("names", SPELLED, ids=str)
def test_the_rules_and_predict_know_a_group_however_its_reader_spells_it(names, tmp_path):
    for options in ({}, {"crossed": "shop"}):
        result, path = by_group(tmp_path, names, **options)
        assert result.matrix == [[120, 0], [0, 120]]
        for reading in ({}, AS_TEXT):
            assert_reproduces(result.analysis, path, **reading)
            frame = pd.read_csv(path, **reading)
            assert result.predict(frame.drop(columns="actual")).tolist() == frame["actual"].tolist()


@pytest.mark.parametrize("names", [["NA", "None", "EU"], ["NA", "", "EU"], ["01", "1", "2"]], ids=str)
def test_the_python_rule_and_predict_stop_where_pandas_has_made_two_groups_one(names, tmp_path):
    result, path = by_group(tmp_path, names)
    with pytest.raises(AssertionError, match="Read the file with"):
        exec(rule(result.analysis).python, {"df": pd.read_csv(path)})
    with pytest.raises(cutline.InputError, match="Read the file with"):
        result.predict(pd.read_csv(path))
    assert_reproduces(result.analysis, path, **AS_TEXT)
    result, path = by_group(tmp_path, [name or None for name in names], "parquet")
    assert_reproduces(result.analysis, path)


def test_the_words_that_pandas_takes_for_missing():
    assert READ_AS_MISSING | {""} == pd._libs.parsers.STR_NA_VALUES


def test_a_saved_decision_keeps_the_groups_that_a_file_lacks(tmp_path):
    result, path = by_group(tmp_path, ["north", "south", "east"])
    result.to_decision(tmp_path / "decision.json")
    names = {"df": pd.read_csv(path)}
    later = cutline.evaluate(names["df"].query("zone != 'east'"), decision=tmp_path / "decision.json")
    exec(rule(later.analysis).python, names)
    assert names["flagged"].tolist() == (names["df"]["actual"] == "late").tolist()


def test_confidence_in_a_label_that_pandas_takes_for_missing(tmp_path):
    truth, said = (np.where(is_late, "late", "None") for is_late in (IS_LATE, SAID))
    path = saved(tmp_path, "csv", {"actual": truth, "predicted": said, "confidence": 0.5 + SHORT / 2})
    assert_reproduces(cutline.evaluate(path, positive="late", confidence=True, threshold=0.3).analysis, path)


def test_a_plain_rule_reads_plainly_in_each_dialect():
    lines = {dialect: rule(analyse(read(), threshold=0.5, dialect=dialect)) for dialect in DIALECTS}
    assert lines["duckdb"].python == 'flagged = df["score"] >= 0.5'
    assert lines["postgres"].sql == 'COALESCE("score" >= 0.5 AND "score" < 1e308, FALSE) AS flagged'
    for dialect, each in lines.items():
        assert {column.name for column in sqlglot.parse_one(each.sql, dialect).find_all(sqlglot.exp.Column)} == {
            "score"
        }


def test_a_score_on_the_threshold_is_flagged_in_a_32_bit_column_too():
    line = rule(analyse(read(), threshold=0.7)).sql
    assert "AS TEXT" in line
    assert duckdb.sql(f"SELECT {line} FROM (VALUES (0.7::REAL), (0.69::REAL)) t(score)").fetchall() == [
        (True,),
        (False,),
    ]


def test_a_long_threshold_is_written_short_enough_for_any_parser():
    text = "actual,score\n1,0.049848734118063516\n0,0.04984\n1,0.9\n"
    assert rule(analyse(read(text), threshold=0.049848734118063516)).python == 'flagged = df["score"] >= 0.0498487'


SQL_TYPES = {"float64": "DOUBLE", "float32": "FLOAT", "int64": "BIGINT"}


def as_table(frame):
    """Its rows as a subquery, numbered by `place`, with the types that a warehouse would give them."""
    rows = [(place, *map(str, cells)) for place, cells in enumerate(zip(*map(frame.get, frame), strict=True))]
    columns = [
        exp.cast(exp.column(f"c{at}"), SQL_TYPES.get(str(frame[name].dtype), "TEXT")).as_(name, quoted=True)
        for at, name in enumerate(frame)
    ]
    names = ["place", *(f"c{at}" for at in range(frame.shape[1]))]
    return exp.select("place", *columns).from_(exp.values(rows, "cells", names)).subquery("t")


def rules_to_run(tmp_path, dialect):
    """One query of many rules, and the numbers of the rules and rows that it must return."""
    queries, wanted = [], []
    in_a_column = [case for case in CASES if not case.startswith(("vector", "softmax", "float16"))]
    for case in [*in_a_column, "a 32-bit column saved as text"]:
        form, columns, options = CASES.get(case, ("csv", {"score": SHORT.round(1)}, {}))
        path = saved(tmp_path, form, {"actual": TRUTH, **columns})
        frame = getattr(pd, f"read_{form}")(path).drop(columns="actual")
        table = as_table(frame if case in CASES else frame.astype("float32")).sql(dialect)
        predictions, options = read(path.read_bytes(), positive="late"), {"positive": "late", **options}
        for threshold in (0.7, float(analyse(predictions, **options).two_class.values[3])):
            analysis = analyse(predictions, threshold=threshold, dialect=dialect, **options)
            rows = predictions.lines[analysis.two_class.rows][flags_of(analysis)] - (2 if form == "csv" else 1)
            wanted += [(f"{case} at {threshold}", place) for place in rows.tolist()]
            flagged = f"(SELECT place, {rule(analysis).sql} FROM {table}) AS r"
            queries.append(f"SELECT '{case} at {threshold}', place FROM {flagged} WHERE flagged")
    return " UNION ALL ".join(queries), set(wanted)


def test_the_rules_on_spark(spark, tmp_path):
    query, wanted = rules_to_run(tmp_path, "spark")
    assert set(map(tuple, spark.sql(query).collect())) == wanted


@pytest.mark.skipif(not list(Path("/usr/lib/postgresql").glob("*/bin/initdb")), reason="needs Debian's PostgreSQL")
def test_the_rules_on_postgresql(tmp_path):
    query, wanted = rules_to_run(tmp_path, "postgres")
    command = ["pg_virtualenv", "-t", "psql", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
    output = subprocess.run(command, input=query, text=True, stdout=subprocess.PIPE, check=True, cwd="/").stdout
    assert {(name, int(place)) for name, place in re.findall(r"(?m)^(.+)\|(\d+)$", output)} == wanted
