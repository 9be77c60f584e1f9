"""Dated rows as they really come: days that differ, customers who repeat, audits and missing truths."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

THRESHOLD = 1.0


class Rows(NamedTuple):
    day: np.ndarray
    truth: np.ndarray  # 0, 1, or 2 for a blank
    score: np.ndarray
    weight: np.ndarray | None
    cluster: np.ndarray | None

    def on(self, chosen):
        return Rows(*(None if column is None else column[chosen] for column in self))


@dataclass(frozen=True)
class Stream:
    """Positives score 2 standard deviations above negatives, so recall is 84%. A `drop` of 1 takes it to 50%."""

    days: int = 84
    cases: int = 100  # a day
    prevalence: float = 0.1
    drop: float = 0.0
    during: tuple[float, float] = (0.5, 1.0)  # as shares of the days
    weekends: float = 0.0  # added to the logit of the prevalence
    noise: float = 0.0  # each day's logit of the prevalence, and half as much its scores
    uneven: float = 0.0  # sigma of the days' log-normal sizes
    clusters: int = 0  # of log-normal sizes
    stay: int = 0  # the days over which a cluster's rows lie; 0 for all of them
    weights: float = 0.0  # sigma of log-normal sampling weights
    audited: float = 1.0  # the share of passed cases that is kept, and weighted up
    blank: float = 0.0  # at random, throughout
    late: str = ""  # the cases whose truths lag: "any", "positives", "misses" or "passed"
    lag: float = 0.5  # the share of those that are blank
    recent: float = 0.25  # the share of the days on which they are

    def draw(self, random: np.random.Generator) -> Rows:
        rows = self.days * self.cases
        day = _log_normal_choice(random, self.days, self.uneven, rows)
        risk, shift = np.zeros(rows), np.zeros(rows)
        cluster = None
        if self.clusters:
            cluster = _log_normal_choice(random, self.clusters, 0.8, rows)
            risk, shift = (random.normal(0, sigma, self.clusters)[cluster] for sigma in (1.2, 0.6))
            if self.stay:
                day = (random.integers(0, self.days, self.clusters)[cluster] + day % self.stay) % self.days
        risk = risk + self.weekends * (day % 7 >= 5) + random.normal(0, self.noise, self.days)[day]
        is_positive = random.random(rows) < 1 / (1 + (1 / self.prevalence - 1) * np.exp(-risk))
        is_during = (day >= self.during[0] * self.days) & (day < self.during[1] * self.days)
        shift = shift + random.normal(0, self.noise / 2, self.days)[day]
        score = random.normal(shift + is_positive * (2 - self.drop * is_during))
        is_passed = score < THRESHOLD
        lagging = {
            "": False,
            "any": True,
            "positives": is_positive,
            "misses": is_positive & is_passed,
            "passed": is_passed,
        }
        is_late = lagging[self.late] & (day >= (1 - self.recent) * self.days) & (random.random(rows) < self.lag)
        truth = np.where(is_late | (random.random(rows) < self.blank), 2, is_positive)
        weight = random.lognormal(0, self.weights, rows) * np.where(is_passed, 1 / self.audited, 1)
        is_weighted = self.weights or self.audited < 1
        drawn = Rows(day, truth, score, weight if is_weighted else None, cluster)
        return drawn.on(~is_passed | (random.random(rows) < self.audited))


def _log_normal_choice(random, among, sigma, rows):
    sizes = random.lognormal(0, sigma, among)
    return random.permutation(np.repeat(np.arange(among), random.multinomial(rows, sizes / sizes.sum())))


STREAMS = {
    "Independent rows": Stream(),
    "Riskier weekends": Stream(weekends=0.7),
    "Days of uneven size and risk": Stream(noise=0.3, uneven=0.7),
    "400 patients, each for 10 days": Stream(clusters=400, stay=10),
    "30 customers, each seen throughout": Stream(clusters=30),
    "Log-normal weights": Stream(weights=1),
    "A tenth of passed cases audited": Stream(audited=0.1),
    "1.4% of truths missing": Stream(blank=0.014),
    "Half of the truths missing": Stream(blank=0.5),
    "Half of the recent positives late": Stream(late="positives"),
    "Recent passed cases all late": Stream(late="passed", lag=1),
}
