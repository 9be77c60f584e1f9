"""How often "then beside now" reports a change, when there is none and when there is one."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from cutline import evaluate
from cutline.metrics import Stakes, Sweep, sweep
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.intervals import threshold_intervals
from cutline.metrics.over_time.shift import COST, Estimate, Sample, shifts, spreads_of, verdict
from tests.simulations.streams import STREAMS, THRESHOLD, Rows, Stream
from tests.simulations.tables import print_shares
from tests.simulations.trend import tally


def _sample(random: np.random.Generator, rows: int, prevalence: float, separation: float) -> Sweep:
    truth = random.random(rows) < prevalence
    return sweep(truth, random.normal(separation * truth))


def alarm_rate(rows: int, prevalence: float, later_separation: float = 2, goal: str = "", files: int = 1000) -> float:
    """At first, positives score 2 standard deviations above negatives. A goal is met on the first file."""
    random, alarms = np.random.default_rng(rows), 0
    for _ in range(files):
        then, now = _sample(random, rows, prevalence, 2), _sample(random, rows, prevalence, later_separation)
        threshold = best_threshold(then, parse_goal(goal)) if goal else 1.0
        alarms += verdict(shifts(Sample(then.counts(threshold)), Sample(now.counts(threshold)))) == "changed"
    return alarms / files


def as_checked(rows: Rows) -> Sample:
    known, blank = rows.on(rows.truth < 2), rows.on(rows.truth == 2)
    curve = sweep(known.truth, known.score, weights=known.weight, clusters=known.cluster)
    plain = Sample(curve.counts(THRESHOLD), len(blank.score), int((blank.score >= THRESHOLD).sum()))
    dates, by_day = tally(rows, (rows.score >= THRESHOLD) * 1, 2)
    return replace(plain, spreads=spreads_of(curve, THRESHOLD, dates, by_day))


def alarms(stream: Stream, pairs: int) -> float:
    """Truths are late, and recall drops, only in the second file."""
    random = np.random.default_rng(1)
    streams = replace(stream, late="", drop=0), replace(stream, during=(0, 1))
    return np.mean([verdict(shifts(*(as_checked(s.draw(random)) for s in streams))) == "changed" for _ in range(pairs)])


def after_audits(stream: Stream, pairs: int) -> dict[str, float]:
    """From file to verdict, with a truth for every flag and for a tenth of the rest, and a budget that is kept."""
    random, found = np.random.default_rng(2), []

    def frame(stream: Stream) -> pd.DataFrame:
        rows = stream.draw(random)
        is_seen = (rows.score >= THRESHOLD) | (random.random(len(rows.score)) < 0.1)
        columns = {"actual": np.where(is_seen, rows.truth, np.nan), "score": rows.score, "customer_id": rows.cluster}
        return pd.DataFrame(columns | {"date": np.datetime64("2026-02-01") + rows.day}).dropna(axis=1, how="all")

    with TemporaryDirectory() as folder:
        for _ in range(pairs):
            then = evaluate(
                frame(replace(stream, drop=0)), labelled_by="score", goal="flagged<=90%", threshold=THRESHOLD
            )
            then.to_decision(path := Path(folder, "decision.json"))
            check = evaluate(frame(replace(stream, during=(0, 1))), decision=path, labelled_by="score").to_dict()[
                "check"
            ]
            is_worse = "worse" in check["goal"]["verdicts"][0]
            found.append([check["verdict"] == "changed", check["metrics"]["flagged_share"]["changed"], is_worse])
    return dict(zip(("Changed", "In the share flagged", "Worse"), np.mean(found, axis=0), strict=True))


def alarm_rate_in_money(rows: int, sigma: float, later_misses: float = 1, files: int = 1000) -> float:
    """Amounts are lognormal, and later those of the missed positives are multiplied. A tenth of cases are positive."""
    random, stakes = np.random.default_rng(rows), Stakes(cost_fp=5, share_fp=0.1, cost_fn=15, share_fn=1)

    def sample(factor: float) -> Sample:
        truth = random.random(rows) < 0.1
        scores = random.normal(2 * truth)
        amounts = random.lognormal(4, sigma, rows) * np.where(truth & (scores < 1), factor, 1)
        curve = sweep(truth, scores, amounts=amounts)
        point, ends = curve.at(1, stakes), threshold_intervals(curve, 1, stakes, ["amount_recall", "cost"])
        recall = Estimate(point.amount_recall, tuple(ends["amount_recall"]))
        cost = Estimate(point.cost / rows, tuple(end / rows for end in ends["cost"]))
        return Sample(point.counts, in_money={"amount_recall": recall, COST: cost})

    return np.mean([verdict(shifts(sample(1), sample(later_misses))) == "changed" for _ in range(files)])


if __name__ == "__main__":
    found = {
        f"{rows:,} rows, {prevalence:.0%} positive": {
            "No change": alarm_rate(rows, prevalence),
            "No change, best F1 chosen then": alarm_rate(rows, prevalence, goal="f1"),
            "Recall falls from 84% to 69%": alarm_rate(rows, prevalence, 1.5),
        }
        for rows, prevalence in ((200, 0.2), (2_000, 0.1), (20_000, 0.01), (20_000, 0.3))
    }
    print_shares("Files called changed (%)", found)
    months = {name: replace(stream, days=28) for name, stream in STREAMS.items()}
    real = {
        name: {"No change": alarms(stream, 300), "Recall falls from 84% to 50%": alarms(replace(stream, drop=1), 50)}
        for name, stream in months.items()
    }
    print_shares("2,800 rows over 28 days (%)", real)
    for drop, pairs in ((0, 200), (1, 50)):
        audits = {name: after_audits(replace(stream, drop=drop), pairs) for name, stream in list(months.items())[:5]}
        print_shares(f"Truths picked by score, {'as recall falls to 50%' if drop else 'with no change'} (%)", audits)
    in_money = {
        f"{rows:,} rows, sigma {sigma}": {
            "No change": alarm_rate_in_money(rows, sigma),
            "Misses are worth 5 times as much": alarm_rate_in_money(rows, sigma, 5),
        }
        for rows, sigma in ((400, 1), (2_000, 1), (2_000, 2), (20_000, 2))
    }
    print_shares("With amounts and costs (%)", in_money)
