"""Results by period, against pandas and scikit-learn, and what the Trend page says of them."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import confusion_matrix

from cutline.components.reports.document import html_report
from cutline.components.reports.summary import summary
from cutline.components.reports.text import text_report
from cutline.metrics.inference.likelihood import two_rates_deviance
from cutline.topics.trend.calendar import Calendar
from cutline.topics.trend.timeline import NoTrendError
from cutline.topics.trend.view import trend
from tests.simulations.streams import STREAMS, Stream
from tests.simulations.trend import alarms
from tests.support import analyse, read


def stream(days=180, rows=12_000):
    rng = np.random.default_rng(0)
    truth = rng.random(rows) < 0.2
    dates = np.datetime64("2026-01-01") + rng.integers(0, days, rows)
    scores = (1 / (1 + np.exp(1.5 - rng.normal(2 * truth)))).round(4)
    return pd.DataFrame({"date": dates, "actual": truth.astype(float), "score": scores})


def dated(rows, **choices):
    return read(rows.astype({"actual": "Int64"}).to_csv(index=False), time="date", **choices)


@pytest.mark.parametrize(
    ("period", "name"),
    [("day", "%Y-%m-%d"), ("week", "%G-W%V"), ("month", "%Y-%m"), ("quarter", None)],
)
def test_each_period_has_the_matrix_of_its_own_rows(period, name):
    rows = stream(days=400, rows=3000).assign(date=lambda each: each.date - pd.Timedelta(days=20))
    names = rows.date.dt.strftime(name) if name else rows.date.dt.to_period("Q").dt.strftime("%Y-Q%q")
    rows = rows if period != "day" else rows[names < "2026-02"]
    wanted = {
        name: confusion_matrix(own.actual, own.score >= 0.5, labels=[0, 1]).tolist()
        for name, own in rows.groupby(names)
    }
    found = summary(analyse(dated(rows), period=period))["periods"]
    assert [(name, np.array(each["matrix"]).tolist()) for name, each in found.items()] == list(wanted.items())


@pytest.mark.parametrize(
    ("days", "positives", "wanted"),
    [
        (14, 900, "day"),
        (180, 2400, "week"),
        (180, 200, "month"),
        (700, 9000, "month"),
        (4000, 50, "quarter"),
        (2, 1, "day"),
    ],
)
def test_a_sensible_period(days, positives, wanted):
    assert Calendar(np.datetime64("2026-01-01") + np.arange(days)).sensible_period(positives) == wanted


def test_a_steady_stream_and_the_values_on_the_page():
    rows = stream()
    analysis = analyse(dated(rows), period="month", threshold=0.3)
    cursor = trend(analysis.steady).cursor(analysis)
    assert "Steady at 0.3: over 6 months" in cursor["slots"]["trend"]
    march = rows[rows.date.dt.month == 3]
    flagged = march.score >= 0.3
    wanted = [flagged[march.actual == 1].mean(), march.actual[flagged].mean(), flagged.mean()]
    shown = [cursor["columns"][f"p2.{key}"][0] for key in ("recall", "precision", "flagged_share")]
    assert shown == pytest.approx(wanted, abs=5e-4)


def test_a_change_is_named_with_its_start():
    rows = stream()
    is_late, positives = rows.date >= "2026-05-01", rows.actual == 1
    rows.loc[is_late & positives, "score"] *= 0.7
    report, caught = summary(analyse(dated(rows), period="month")), rows.score >= 0.5
    after, before = (f"{100 * caught[positives & own].mean():.1f}".removesuffix(".0") for own in (is_late, ~is_late))
    assert f"recall fell to {after}% from 2026-05 on, against {before}% before" in report["trend"]["words"]
    assert [period["changed"] for period in report["periods"].values()] == [False] * 4 + [True] * 2


def test_truths_that_come_first_raise_no_alarm_and_the_rest_count_in_flags_and_drift():
    rows = stream()
    is_june = rows.date >= "2026-06-01"
    rows.loc[is_june & (rows.score < 0.5), "actual"] = np.nan  # only the flagged have been looked into
    analysis = analyse(dated(rows), period="month")
    report = summary(analysis)
    june = report["periods"]["2026-06"]
    assert (report["trend"]["verdict"], june["scores"]["recall"]) == ("steady", 1)
    assert (june["unlabelled"], june["flagged"]) == (rows.actual.isna().sum(), (rows.score[is_june] >= 0.5).sum())
    assert june["flagged_share"] == pytest.approx((rows.score[is_june] >= 0.5).mean())
    assert "partly labelled</span>" in json.loads(trend(analysis.steady).payload)["html"]

    rows.loc[is_june, "actual"] = np.nan
    rows.loc[is_june & (rows.score < 0.5), "score"] *= 0.8
    report = summary(analysis := analyse(dated(rows), period="month"))
    assert [(change["metric"], change["first"]) for change in report["trend"]["changes"]] == [("scores", "2026-06")]
    cuts = np.quantile(rows.score[~is_june], np.arange(1, 10) / 10)
    then, now = (
        np.bincount(np.digitize(own, cuts)) / len(own)
        for own in (rows.score[rows.date < "2026-02"], rows.score[is_june])
    )
    assert report["periods"]["2026-06"]["psi"] == pytest.approx(((now - then) * np.log(now / then)).sum(), rel=0.02)
    assert b"2026-06" in text_report(analysis)
    assert b"trend_recall" in html_report(analysis)


def test_a_fall_is_found_in_the_days_before_the_truths_run_out():
    rows = stream()
    rows.loc[(rows.date >= "2026-06-01") & (rows.actual == 1), "score"] *= 0.7
    rows.loc[rows.date >= "2026-06-22", "actual"] = np.nan
    change = summary(analyse(dated(rows), period="month"))["trend"]["changes"][0]
    known = rows[(rows.date >= "2026-06-01") & (rows.actual == 1)]
    assert (change["metric"], change["first"]) == ("recall", "2026-06")
    assert change["within"] == pytest.approx((known.score >= 0.5).mean())


def test_unlabelled_rows_follow_the_filter_the_direction_and_recalibration():
    rows = stream(rows=3000).assign(region=lambda each: np.where(each.index % 2, "north", "south"))
    rows.loc[rows.date >= "2026-06-01", "actual"] = np.nan
    june = rows.score[rows.actual.isna() & (rows.region == "north")]
    settings = {"period": "month", "where": ("region=north",), "threshold": 0.3}
    assert summary(analyse(dated(rows), **settings))["periods"]["2026-06"]["flagged"] == (june >= 0.3).sum()
    assert (
        summary(analyse(dated(rows), **settings, reverse=True))["periods"]["2026-06"]["flagged"] == (june <= 0.7).sum()
    )
    analysis = analyse(dated(rows), **settings, recalibrate="sigmoid")
    chances = analysis.two_class.score.calibrator.apply(june)
    assert summary(analysis)["periods"]["2026-06"]["flagged"] == (chances >= 0.3).sum()


def test_weighted_rows_are_tested_and_undated_ones_are_counted():
    rows = stream(rows=500).assign(w=2.5)
    rows.loc[:6, "date"] = pd.NaT
    report = summary(analyse(dated(rows, weight="w")))
    assert (report["trend"]["verdict"], report["trend"]["undated"]) == ("steady", 7)
    assert sum(np.sum(period["matrix"]) for period in report["periods"].values()) == 493 * 2.5


def test_too_many_periods_are_refused_and_the_most_fit_the_page():
    with pytest.raises(NoTrendError, match="500 days"):
        summary(analyse(dated(stream(days=500)), period="day"))
    assert len(trend(analyse(dated(stream(days=400)), period="day")).payload) < 900_000


@pytest.mark.parametrize("name", [name for name in STREAMS if re.search("uneven|30|audited|positives", name)])
def test_how_often_the_verdict_is_wrong(name):
    weeks = replace(STREAMS[name], days=56)
    assert alarms(weeks, 45) <= 0.07
    assert alarms(replace(weeks, drop=1.5), 5) >= 0.8


def test_like_weeks_are_steady_day_by_day():
    assert alarms(Stream(28, 300, weekends=0.7, noise=0.15), 45, days_in_period=1) <= 0.07


def test_a_steady_slide_is_not_taken_for_variation_between_days():
    rows = stream(days=10, rows=60_000)
    rows["score"] = rows.score * np.where(rows.actual == 1, 1 - (rows.date.dt.day - 1) / 25, 1)
    assert summary(analyse(dated(rows), period="day"))["trend"]["changes"][0]["metric"] == "recall"


def test_a_few_blanks_do_not_hide_a_fall():
    rows = stream(rows=6000)
    is_june = rows.date >= "2026-06-01"
    rows["score"] = rows.score.mask(is_june & (rows.actual == 1), rows.score * 0.7)
    rows.loc[rows[is_june].sort_values("date").index[:20], "actual"] = np.nan
    change = summary(analyse(dated(rows), period="month"))["trend"]["changes"][0]
    assert (change["metric"], change["first"]) == ("recall", "2026-06")


def test_a_shift_is_seen_where_most_scores_are_zero():
    rows = stream(rows=60_000)
    rows["score"] = rows.score.where(rows.index % 12 == 0, 0) * np.where(rows.date >= "2026-06-01", 0.3, 1)
    report = summary(analyse(dated(rows), period="month", threshold=2))
    assert [(change["metric"], change["first"]) for change in report["trend"]["changes"]] == [("scores", "2026-06")]
    assert report["periods"]["2026-06"]["psi"] > 0.1 > 10 * report["periods"]["2026-05"]["psi"]


def test_a_split_by_time_says_what_it_leaves_out():
    rows = stream()
    rows["split"] = np.where(rows.date >= "2026-05-01", "test", "train")
    words = summary(analyse(dated(rows), period="month"))["trend"]["words"]
    assert "only the test rows, and leaves out 4 months (from 2026-01 to 2026-04)" in words


def test_rows_that_repeat_a_customer_make_no_change_and_widen_the_bars():
    rows = stream(rows=900).rename_axis("customer").reset_index()
    rows = rows.assign(date=rows.date.dt.to_period("M").dt.start_time).loc[rows.index.repeat(20)]
    apart, together = (summary(analyse(dated(rows, cluster=name), period="month")) for name in ("", "customer"))
    assert (apart["trend"]["verdict"], together["trend"]["verdict"]) == ("changed", "steady")
    widths = [np.ptp(each["periods"]["2026-03"]["flagged_share_interval"]) for each in (apart, together)]
    assert widths[1] > 3 * widths[0]


def test_two_rates_are_compared_as_scipy_compares_them():
    wanted = chi2_contingency([[80, 20], [115, 75]], lambda_="log-likelihood").statistic
    assert two_rates_deviance(80, 100, 115, 190) == pytest.approx(wanted)


@pytest.mark.parametrize(("step", "unit", "wanted"), [(1, "M", "month"), (3, "M", "quarter"), (7, "D", "week")])
def test_the_period_is_no_finer_than_the_dates(step, unit, wanted):
    first = np.datetime64("2026-01" if unit == "M" else "2026-01-05")
    assert Calendar((first + step * np.arange(6)).astype("datetime64[D]")).sensible_period(9000) == wanted


@pytest.mark.parametrize("last_month_has_truths", [True, False])
def test_rows_with_no_truth_and_in_no_part_are_neither_lost_nor_overcounted(last_month_has_truths):
    rows, rng = stream(rows=30_000), np.random.default_rng(1)
    is_late = rows.date >= "2026-06-01"
    waits = is_late & (rows.score < 0.5) & (rng.random(len(rows)) < 0.7) if last_month_has_truths else is_late
    parts = pd.Series(rng.choice(["train", "test"], len(rows))).mask(waits)
    report = summary(analyse(dated(rows.assign(actual=rows.actual.mask(waits), split=parts)), period="month"))
    june = report["periods"]["2026-06"]
    assert (report["trend"]["verdict"], june["unlabelled"]) == ("steady", waits.sum())
    assert june["flagged_share"] == pytest.approx((rows.score[is_late] >= 0.5).mean(), abs=0.01)


def test_a_change_that_lasts_as_far_as_there_are_truths_is_not_said_to_end():
    rows = stream(rows=30_000)
    rows["score"] = rows.score.mask((rows.date >= "2026-04-01") & (rows.actual == 1), rows.score * 0.7)
    rows["actual"] = rows.actual.mask(rows.date >= "2026-06-01")
    words = summary(analyse(dated(rows), period="month"))["trend"]["words"]
    assert re.search(r"recall fell to \S+ from 2026-04 on,", words)
