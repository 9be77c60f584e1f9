"""How often a check calls a limit missed or met beyond chance, and the scores drifted, rightly and wrongly."""

from dataclasses import replace
from functools import cache

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.saved_decision import applied, decision_of, settings_of
from cutline.analysis.settings import Settings
from cutline.predictions.convert.rows import take
from cutline.predictions.model import Clusters
from cutline.topics.check.changes import ThenNow
from cutline.topics.check.checks import check_of
from tests.simulations.streams import THRESHOLD, Stream
from tests.simulations.tables import print_shares
from tests.support import read

MONTH = Stream(days=30, during=(0, 1))
MONTHS = {
    "Independent rows": MONTH,
    "Days of uneven size and risk": replace(MONTH, noise=0.3, uneven=0.7),
    "400 repeated customers": replace(MONTH, clusters=400),
    "A tenth of passed cases audited": replace(MONTH, audited=0.1),
    "Half of the truths missing": replace(MONTH, blank=0.5),
    "Recent passed cases unlabelled": replace(MONTH, late="passed", lag=1),
}


@cache
def _template():
    return read("actual,score,day\n0,-3,2026-11-01\n1,3,2026-11-02\n", time="day")


def _dataset(rows, shift=0.0):
    like = _template()
    (model,) = like.models
    every = replace(
        like,
        truth=np.where(rows.truth == 2, -1, rows.truth).astype(np.int8),
        models=(replace(model, score=replace(model.score, values=rows.score + shift)),),
        lines=np.arange(len(rows.day)),
        times=np.datetime64("2026-11-01") + rows.day,
        weights=rows.weight,
        clusters=None if rows.cluster is None else Clusters("customer", rows.cluster),
    )
    blank = np.flatnonzero(every.truth < 0)
    labelled = take(every, np.flatnonzero(every.truth >= 0))
    return Dataset(replace(labelled, unlabelled=take(every, blank) if len(blank) else None))


@cache
def _true_values(stream):
    """The recall, and the cases flagged in a month, over very many days and customers."""
    long = replace(stream, days=20_000, clusters=stream.clusters and 200_000, audited=1, blank=0, late="")
    rows = long.draw(np.random.default_rng(0))
    flags = rows.score >= THRESHOLD
    return flags[rows.truth == 1].mean(), flags.mean() * stream.days * stream.cases


def checks(stream, files, *, recall_gap=0.0, count_ratio=1.0, shift=0.0):
    """Each month against limits that the stream misses by so much, and beside an earlier month of its own."""
    random, (recall, flagged) = np.random.default_rng(1), _true_values(stream)
    limits = {"goal": f"recall>={recall + recall_gap:.4f}", "limits": (f"flagged<={flagged / count_ratio:.1f}",)}
    settings = Settings(threshold=THRESHOLD, labelled_by="chance", **limits)
    for _ in range(files):
        saved = decision_of(Analysis(_dataset(replace(stream, blank=0, late="").draw(random)), settings))
        analysis = applied(saved, _dataset(stream.draw(random), shift), settings_of(saved))
        yield ThenNow(saved, check_of(analysis))


def shares(stream, files, **truth):
    found = list(checks(stream, files, **truth))
    recall, count = zip(*(each.check.limits for each in found), strict=True)

    def clearly(limits, met):
        return np.mean([each.met is met and bool(each.beyond_chance) for each in limits])

    return {
        "Recall missed": clearly(recall, False),
        "Recall met": clearly(recall, True),
        "Too early": np.mean([each.met is None for each in recall]),
        "Budget missed": clearly(count, False),
        "Budget met": clearly(count, True),
        "Drifted": np.mean([each.drift.changed for each in found]),
    }


if __name__ == "__main__":
    for title, files, truth in (
        ("Exactly at both limits (%)", 300, {}),
        ("Recall 7 points short, 25% over budget (%)", 100, {"recall_gap": 0.07, "count_ratio": 1.25}),
        ("Scores up by half a standard deviation (%)", 50, {"shift": 0.5}),
    ):
        print_shares(title, {name: shares(stream, files, **truth) for name, stream in MONTHS.items()})
