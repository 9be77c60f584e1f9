import io
import json
import re

import numpy as np
import polars as pl
import pytest

from cutline.analysis.spare_columns import DERIVED, ID, spare_columns
from cutline.components.reports.document import html_report
from cutline.components.reports.summary import summary
from cutline.components.reports.text import text_report
from cutline.metrics.slices import segments
from cutline.topics.groups.view import audit, audit_with_shared_spots
from cutline.topics.weak_spots.search import packed_spots, unpacked_spots, weak_spots
from cutline.topics.weak_spots.view import searched_spots, shared_spots
from tests.simulations.segments import NOISE, PLANTED, power, share_with_any
from tests.support import analyse, read

ROWS = 12_000


def made(blind=None):
    """The model sees nothing in the rows that `blind` picks."""
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "channel": rng.choice(["web", "app", "store", "phone"], ROWS),
            "amount": rng.lognormal(3.3, 1, ROWS).round(2),
            "visits": pl.Series(np.where(rng.random(ROWS) < 0.1, np.nan, rng.poisson(4, ROWS))).fill_nan(None),
            "opened": np.datetime64("2026-01-01") + rng.integers(0, 200, ROWS),
            "is_new": rng.random(ROWS) < 0.3,
        }
    )
    truth = rng.random(ROWS) < np.where(frame["channel"] == "store", 0.6, 0.2)
    is_blind = False if blind is None else frame.select(blind.fill_null(False)).to_series().to_numpy()
    scores = 1 / (1 + np.exp(1.2 - rng.normal(2.4 * truth * np.logical_not(is_blind), 1)))
    return frame.with_columns(actual=truth.astype(int), score=scores.round(5))


SMALL_BY_PHONE = (pl.col("channel") == "phone") & (pl.col("amount") < 20)
NAMED = {"truth": "actual", "scores": ("score",), "groups": (), "time": "", "amount": ""}


def spots(frame, choices=None, **settings):
    return summary(analyse(read(frame.write_csv(), **NAMED | (choices or {})), segments=True, **settings))["segments"]


@pytest.mark.parametrize(
    ("blind", "where"),
    [
        (SMALL_BY_PHONE, ["channel=phone", "amount<20"]),
        (pl.col("visits").is_null(), ["visits="]),
        (
            pl.col("amount").is_between(30, 50, closed="left") & pl.col("is_new"),
            ["amount>=30", "amount<50", "is_new=true"],
        ),
        (pl.col("opened") >= pl.date(2026, 6, 20), ["opened>=2026-06-20"]),
    ],
)
def test_a_planted_spot_is_found_alone_and_its_conditions_reproduce_it(blind, where):
    frame = made(blind)
    (spot,) = spots(frame)
    assert (spot["kind"], [text.lower() for text in spot["where"]]) == ("misses", where)
    filtered = analyse(read(frame.write_csv(), **NAMED), where=tuple(spot["where"]))
    assert (spot["rows"], spot["matrix"].tolist()) == (len(frame.filter(blind)), filtered.point.matrix)


def test_the_page_says_the_rates_and_the_share():
    frame = made(SMALL_BY_PHONE).with_columns(twin=pl.col("amount") * 3 + 1, medium=pl.col("channel") + "!")
    positives = frame.filter(actual=1).with_columns(missed=pl.col("score") < 0.5)
    here, elsewhere = positives.filter(SMALL_BY_PHONE)["missed"], positives.filter(~SMALL_BY_PHONE)["missed"]
    analysis = analyse(read(frame.write_csv(), **NAMED))
    html = searched_spots(analysis).slots(analysis)["weak-spots"]
    assert html.count("<li") == 1  # the twin columns give no second spot
    share = here.sum() / positives["missed"].sum()
    assert (
        f"Misses {here.mean():.1%} of “1” where channel is phone and amount is under 20, against "
        f"{elsewhere.mean():.1%} elsewhere. That is {share:.1%} of all misses. {here.sum()} of {len(here)} cases."
    ).replace(".0%", "%") in html.striptags()


def test_a_high_base_rate_is_no_weakness():
    analysis = analyse(read(made().write_csv(), **NAMED), segments=True)
    assert summary(analysis)["segments"] == []
    assert b"No weak spot was found in 5 columns" in text_report(analysis)


def test_ids_text_and_derived_columns_are_left_out():
    score, truth, number = pl.col("score"), pl.col("actual"), pl.int_range(ROWS)
    derived = {
        "a": score * 100,
        "b": (score / (1 - score)).log(),
        "c": pl.format("tenth {}", score.rank("ordinal") * 10 // (ROWS + 1)),
        "d": (score >= 0.7) == truth,
        "e": (score - truth).abs(),
        "f": (score - 0.5).abs(),
        "g": truth.replace_strict({0: "fine", 1: "bad"}),
        "h": pl.when(score > 0.9).then(pl.lit("held")),
        "i": score + pl.Series(np.random.default_rng(1).normal(0, 0.02, ROWS)),
    }
    ids = {"serial": number + 7000, "remark": pl.format("Called about order {}", number)}
    found = spare_columns(analyse(read(made().with_columns(**derived, **ids).write_csv(), **NAMED, id="")))
    assert found.left_out == dict.fromkeys(derived, DERIVED) | dict.fromkeys(ids, ID)
    assert len(found.usable) == 5


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [2, 40, 3000])
def test_awkward_columns_neither_break_the_search_nor_the_groups(rows):
    number, is_bad = pl.int_range(pl.len()), pl.col("channel") == "phone"
    frame = (
        made(is_bad)
        .head(rows)
        .select(
            "actual",
            "score",
            empty=pl.lit(None, pl.Float64),
            no_number=pl.lit(float("nan")),
            no_text=pl.lit(None, pl.String),
            endless=pl.when(is_bad).then(float("inf")).when(number % 7 == 0).then(-float("inf")).otherwise(number % 30),
            huge=pl.col("amount") * 1e300,
            single=pl.col("amount").cast(pl.Float32),
            money=pl.col("amount").cast(pl.Decimal(12, 2)),
            long=2**62 + number % 3,
            listed=pl.concat_list("amount", "amount"),
            clock=pl.time(number % 24),
            signs=pl.when(is_bad).then(pl.lit("=a<b")).otherwise(pl.lit("<i>")),
        )
    )
    frame.write_parquet(file := io.BytesIO())
    predictions = read(file.getvalue(), **NAMED, id="")
    found = summary(analyse(predictions, segments=True))["segments"]
    assert rows < 3000 or found
    for spot in found:
        assert analyse(predictions, where=tuple(spot["where"])).point.matrix == spot["matrix"].tolist()
    for column in frame.columns[2:]:
        assert b"Group by" in audit(analyse(predictions, group=column)).payload


def test_a_filter_in_force_is_part_of_the_conditions():
    (spot,) = spots(made(SMALL_BY_PHONE), where=("channel=phone", "channel=web", "visits!=0"))
    assert spot["where"] == ["visits!=0", "channel=phone", "amount<20"]


def test_counts_are_cases_and_a_large_file_is_sampled(monkeypatch):
    frame = made(pl.col("channel") == "phone").select("channel", "is_new", "actual", pl.col("score").ge(0.5) * 0.9)
    counted = frame.group_by(pl.all(), maintain_order=True).len("n")
    monkeypatch.setattr(segments, "MOST_CASES", 500)
    (by_row,), (by_count,), (by_weight,) = (
        spots(frame),
        spots(counted, {"count": "n"}),
        spots(frame.with_columns(w=2.5), {"weight": "w"}),
    )
    assert by_row["words"] == by_count["words"] == by_weight["words"]
    assert by_row["matrix"].tolist() == by_count["matrix"].tolist() == (by_weight["matrix"] / 2.5).tolist()


def test_with_many_classes_it_searches_for_errors():
    rng, frame = np.random.default_rng(1), made().drop("actual", "score")
    truth, is_blind = rng.integers(0, 5, ROWS), frame.select(SMALL_BY_PHONE).to_series().to_numpy()
    predicted = np.where(is_blind | (rng.random(ROWS) < 0.1), rng.integers(0, 5, ROWS), truth)
    frame = frame.with_columns(actual=truth, predicted=predicted, ok=truth == predicted, parity=truth % 2)
    (spot,) = spots(frame, {"scores": (), "predicted": ("predicted",)})
    assert (spot["kind"], spot["where"]) == ("errors", ["channel=phone", "amount<20"])
    assert np.trace(spot["matrix"]) == (truth == predicted)[is_blind].sum()


def test_a_report_has_spots_only_when_asked():
    predictions = read(made(SMALL_BY_PHONE).write_csv(), **NAMED)
    assert b"channel is phone" not in html_report(analyse(predictions, spots=packed_spots(analyse(predictions))))
    assert b"channel is phone" in html_report(analyse(predictions, segments=True))


def test_a_link_shows_its_spots_without_their_columns():
    text = packed_spots(analyse(read(made(SMALL_BY_PHONE).write_csv(), **NAMED), threshold=0.4))
    html = shared_spots(text).html
    assert re.search("fixed at threshold 0.4.*channel is phone and amount is under 20", html.striptags())
    hostile = text.replace("channel is", "<img src=x>")
    assert "<img" not in shared_spots(hostile).html
    for damaged in ("{", "[]", text.replace('"cases":', '"cases":-'), json.dumps(json.loads(text) | {"names": None})):
        assert unpacked_spots(damaged) is None


@pytest.mark.parametrize("population", [NOISE[2], NOISE[-1]], ids=lambda population: population.name)
def test_noise_seldom_gives_a_spot(population):
    assert share_with_any(population, 40) <= 0.05


def test_a_planted_spot_is_mostly_found():
    found, other = power(PLANTED[2], 20)
    assert found >= 0.9
    assert other <= 0.1


def test_a_case_that_is_found_in_review_is_no_miss():
    frame = made(SMALL_BY_PHONE)
    predictions = read(frame.write_csv(), **NAMED)
    banded, lower = (weak_spots(analyse(predictions, **each)) for each in ({"review_from": 0.3}, {"threshold": 0.3}))
    misses = [[spot.finding for spot in each if spot.finding.kind == "misses"] for each in (banded, lower)]
    assert misses[0] == misses[1] != []


def test_nobody_but_the_owner_is_told_of_a_search():
    analysis = analyse(read(made().write_csv(), **NAMED))
    slots = [build(analysis).cursor(analysis)["slots"] for build in (audit, audit_with_shared_spots)]
    assert ["weak-spots" in each for each in slots] == [True, False]


def test_a_spot_starts_on_a_date_that_the_file_has():
    rows = [(month, truth) for month in ("2026-01-01", "2026-02-01", "2026-03-01") for truth in [0, 1] * 100]
    lines = [f"{truth},{0.8 if truth and month < '2026-03' else 0.2},{month}" for month, truth in rows]
    (spot,) = weak_spots(analyse(read("\n".join(["actual,score,opened", *lines]))))
    assert spot.where == ["opened>=2026-03-01"]
