"""The rows in view, period by period, with those that have no truth yet."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.daily import Daily, daily_of
from cutline.analysis.memo import Memo, kept
from cutline.analysis.outcomes import Outcomes, thresholds_of
from cutline.analysis.policy import FLAG, NO_FLAGS, REVIEW, Policy
from cutline.analysis.two_class import TwoClass, parts_of
from cutline.analysis.unlabelled import as_read, unlabelled_in_view
from cutline.metrics import Counts, InputError
from cutline.metrics.arrays import Array, Floats, Mask, floats, ratio
from cutline.metrics.counts import CELLS
from cutline.metrics.intervals import wilson
from cutline.metrics.over_time.trend import (
    NOT_RESTATED,
    History,
    Restating,
    Trend,
    TrendChange,
    drift_bands,
    population_stability,
    reference_periods,
    score_drift,
    trend,
)
from cutline.metrics.registry import METRICS
from cutline.metrics.threads import each_at_once
from cutline.metrics.truths.blanks import BLANK, NEEDS_NO_TRUTH, Tally
from cutline.predictions.groups import MISSING_GROUP

from .calendar import NO_DATE, Calendar

MOST_PERIODS = 400


class NoTrendError(InputError):
    """The dates in view give no periods, or too many."""


class PeriodRates(NamedTuple):
    """Periods along the first axis, thresholds along the second."""

    labelled: Counts
    with_truth: Floats  # cases, each standing for itself
    flagged: Floats  # with or without a truth
    cases: Floats  # the same

    def rate(self, key: str) -> tuple[Floats, Floats]:
        """The hits and the trials."""
        if key == NEEDS_NO_TRUTH:
            return self.flagged, self.cases
        counts = self.labelled.after_review if key == "recall" else self.labelled
        return counts.sum_of(METRICS[key].above), counts.sum_of(METRICS[key].below)


@dataclass(frozen=True, eq=False)
class Timeline:
    judged: TwoClass
    period: str
    names: list[str]  # in order; a period with no cases is left out
    labelled: dict[str, TwoClass]
    as_read: dict[str, TwoClass]  # the same, without any weights by which they stand for the unlabelled
    unlabelled: dict[str, TwoClass]
    undated: int  # rows
    # By period, how much each case with no truth counts for. Those in no part of the split stand beside every part,
    # so they count in proportion to the part in view.
    unlabelled_weights: Floats
    plain: Outcomes  # of `judged`, as observed
    daily: Daily
    periods_of_days: Array  # for each of its dates, an index into the names, or -1
    memo: Memo = field(default_factory=lambda: Memo(8))

    def rates(self, whole: Outcomes) -> PeriodRates:
        seen = whole.as_observed
        known, waiting = self._counts(whole, self.labelled), self._counts(seen, self.unlabelled)
        own = known if self.as_read is self.labelled else self._counts(whole, self.as_read)
        # A case with no truth has no class to be restated by, so it counts as the others with its action do.
        flagged, passed = (
            self.unlabelled_weights[:, None] * getattr(waiting, side) * _restating(whole.on(self.daily.as_read), side)
            for side in ("flagged", "unflagged")
        )
        return PeriodRates(known, own.total, own.flagged + flagged, own.total + flagged + passed)

    def interval(self, whole: Outcomes, key: str) -> tuple[Floats, Floats]:
        """Of each period's rate, which is as sure as the cases seen make it."""
        if key != NEEDS_NO_TRUTH or not self.unlabelled:
            return wilson(*self._evidence(whole, self.labelled, key))
        # The same clusters lie on both sides, so a case is taken to be worth what it is on the side where that is less.
        seen = whole.as_observed
        sides = (self.as_read, self.unlabelled)
        worth = np.fmin(*(ratio(self._evidence(seen, side, key)[1], self._counts(seen, side).total) for side in sides))
        trials = self.rates(seen).cases * worth
        return wilson(ratio(*self.rates(whole).rate(key)) * trials, trials)

    def _evidence(self, whole: Outcomes, parts: dict[str, TwoClass], key: str) -> tuple[Floats, Floats]:
        if not parts:
            return self._counts(whole, parts).tp, self._counts(whole, parts).tp
        hits, trials = whole.across(parts).evidence(key)
        return self._in_place(parts, hits), self._in_place(parts, trials)

    def _in_place(self, parts: dict[str, TwoClass], cells: Floats) -> Floats:
        found = np.zeros((len(self.names), cells.shape[1]))
        found[np.isin(self.names, list(parts))] = cells
        return found

    def _counts(self, whole: Outcomes, parts: dict[str, TwoClass]) -> Counts:
        if not parts:
            return Counts(*np.zeros((len(CELLS), len(self.names), len(thresholds_of(whole.at)))))
        return whole.across(parts).counts.mapped(partial(self._in_place, parts))

    def trend(self, whole: Outcomes) -> Trend:
        return _trend(self, whole.policy, Restating(whole.multipliers, not whole.extremes))

    def history(self, tally: Tally, restating: Restating = NOT_RESTATED) -> History:
        """`tally` has each day on which there are rows, though they may count for nothing."""
        is_used = self.periods_of_days >= 0
        factors = np.ones((len(is_used), 1, BLANK + 1, 1))
        factors[:, 0, BLANK, 0] = self.unlabelled_weights[self.periods_of_days]
        scaled = tally.mapped(lambda table: table * factors)
        return History(self.daily.dates, self.periods_of_days, scaled, restating).on(is_used)

    @cached_property
    def cuts(self) -> Floats:
        return floats(np.append(-np.inf, drift_bands(self.judged.curve)[1:]))

    @cached_property
    def bands(self) -> History:
        return self.history(self.daily.by_score(self.cuts))

    @cached_property
    def _by_band(self) -> Tally:
        return self.bands.by_day.mapped(lambda table: self.bands.by_period(table).sum(axis=1))

    @property
    def psi(self) -> Floats:
        """NaN with labels only."""
        return population_stability(self._by_band) if self.judged.score else np.full(len(self.names), np.nan)

    @property
    def reference(self) -> list[str]:
        """The periods that PSI compares with."""
        return self.names[: reference_periods(self._by_band.cases.sum(axis=1))]


@kept
def _trend(timeline: Timeline, policy: Policy, restating: Restating) -> Trend:
    seen = timeline.plain.under(policy)
    flags = timeline.history(timeline.daily.tally(seen, FLAG), restating)
    caught = timeline.history(timeline.daily.tally(seen, REVIEW), restating) if policy.has_band else flags
    return trend(flags, caught, _drift(timeline, restating))


@kept
def _drift(timeline: Timeline, restating: Restating) -> TrendChange | None:
    return score_drift(replace(timeline.bands, restating=restating), timeline.cuts) if timeline.judged.score else None


def _restating(whole: Outcomes, side: str) -> Floats:
    """What each labelled case on this side of the threshold counts for."""
    if whole.extremes:  # the prevalence was estimated from the cases with no truth, which stay as they are
        return floats(1.0)
    stated, seen = whole.counts, whole.as_observed.counts
    overall = ratio(stated.total, seen.total)
    return np.where(getattr(seen, side) > 0, ratio(getattr(stated, side), getattr(seen, side)), overall)


def has_trend(analysis: Analysis) -> bool:
    return analysis.positive is not None and analysis.predictions.times is not None


def calendar_of(analysis: Analysis) -> Calendar:
    return Calendar(_daily(analysis).dates)


def _daily(analysis: Analysis) -> Daily:
    judged, *waiting = _parts(analysis)
    return daily_of(judged, waiting[0] if waiting else None, as_read(analysis))


def period_of(analysis: Analysis) -> str:
    curve = analysis.two_class.curve
    positives = len(curve.positives.scores) if curve.weighted else curve.positives.total
    return analysis.settings.period or calendar_of(analysis).sensible_period(positives)


def timeline_of(analysis: Analysis) -> Timeline:
    judged, calendar, period = analysis.two_class, calendar_of(analysis), period_of(analysis)
    if not len(calendar.days):
        raise NoTrendError("No row in view has a date.")
    if (count := calendar.count(period)) > MOST_PERIODS:
        raise NoTrendError(
            f"The dates fall in {count:,} {period}s, and a trend has up to {MOST_PERIODS} periods. "
            "Choose a longer period, or filter by date."
        )

    def divide() -> Timeline:
        parts = [dict(parts_of(part, calendar.periods(_times(part), period))) for part in _parts(analysis)]
        undated = sum(part.pop(NO_DATE).row_count for part in parts if NO_DATE in part)
        labelled, waiting = parts[0], parts[1] if len(parts) > 1 else {}
        weights = _unlabelled_weights(analysis, labelled, waiting)
        waiting = {name: own for name, own in waiting.items() if weights[name]}
        names = [name for name in calendar.names(period) if name in labelled or name in waiting]
        if not names:
            raise NoTrendError("No row in view has a date and a weight above zero.")
        each_at_once(lambda member: member.curve, labelled.values(), judged.predictions.rows // 2)
        plain = analysis.outcomes_at(NO_FLAGS).as_observed
        by_name = floats([weights.get(name, 1) for name in names])
        of_days = calendar.periods(calendar.days, period)
        places = np.array([names.index(name) if name in names else -1 for name in of_days.names])[of_days.codes]
        daily, own = _daily(analysis), labelled
        if daily.as_read is not judged:
            own = {name: daily.as_read.on(part.rows) for name, part in labelled.items()}
        return Timeline(judged, period, names, labelled, own, waiting, undated, by_name, plain, daily, places)

    return judged.memo(("timeline", period), divide)


def _unlabelled_weights(
    analysis: Analysis, labelled: dict[str, TwoClass], waiting: dict[str, TwoClass]
) -> dict[str, float]:
    if not waiting or (unassigned := _in_no_part(analysis)) is None:
        return dict.fromkeys(waiting, 1.0)
    everywhere, weights = analysis.across_parts.two_class, {}
    whole = parts_of(everywhere, calendar_of(analysis).periods(_times(everywhere), period_of(analysis)))
    for name, own in waiting.items():
        share = (labelled[name].row_count if name in labelled else 0) / whole[name].row_count if name in whole else 1
        weights[name] = float(np.where(unassigned[own.rows], share, 1).mean())
    return weights


def _in_no_part(analysis: Analysis) -> Mask | None:
    """Among the rows with no truth, as a split is often made of the labelled rows alone."""
    rows, reported = analysis.predictions.unlabelled, analysis.report_on
    if rows is None or rows.split is None or MISSING_GROUP not in rows.split.parts.names:
        return None
    if not reported or not {MISSING_GROUP, *rows.split.training}.isdisjoint(reported):
        return None
    return np.asarray(rows.split.parts.codes == rows.split.parts.names.index(MISSING_GROUP))


def _times(part: TwoClass) -> Array:
    assert part.predictions.times is not None
    return part.predictions.times


def _parts(analysis: Analysis) -> list[TwoClass]:
    """The labelled rows in view, and the unlabelled ones if there are any."""
    judged = analysis.two_class
    other_parts = () if _in_no_part(analysis) is None else (MISSING_GROUP,)
    waiting = unlabelled_in_view(analysis, other_parts)
    return [judged, waiting] if waiting and waiting.row_count else [judged]
