"""The rows in view, period by period, with those that have no truth yet."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Outcomes, thresholds_of
from cutline.analysis.policy import NO_FLAGS
from cutline.analysis.two_class import TwoClass, parts_of
from cutline.analysis.unlabelled import unlabelled_in_view
from cutline.metrics import Counts, InputError
from cutline.metrics.arrays import Array, Floats, Mask, floats, ratio
from cutline.metrics.counts import CELLS
from cutline.metrics.intervals import wilson, withheld
from cutline.metrics.reliability import score_bands
from cutline.metrics.threads import each_at_once
from cutline.metrics.trend import (
    History,
    Trend,
    TrendChange,
    awaits_truth,
    population_stability,
    reference_periods,
    score_drift,
    trend,
)
from cutline.predictions.groups import MISSING_GROUP

from .calendar import NO_DATE, Calendar

MOST_PERIODS = 400


class NoTrendError(InputError):
    """The dates in view give no periods, or too many."""


@dataclass(frozen=True, eq=False)
class Timeline:
    judged: TwoClass
    period: str
    names: list[str]  # in order; a period with no cases is left out
    labelled: dict[str, TwoClass]
    unlabelled: dict[str, TwoClass]
    undated: int  # rows
    # By period, how much each case with no truth counts for. Those in no part of the split stand beside every part,
    # so they count in proportion to the part in view.
    unlabelled_weights: Floats
    plain: Outcomes  # of `judged`, as observed

    def history(self, whole: Outcomes) -> History:
        """Periods along the first axis, thresholds along the second."""
        seen = whole.as_observed
        known, waiting = self._counts(whole, self.labelled), self._counts(seen, self.unlabelled)
        # A case with no truth has no class to be restated by, so it counts as the others with its action do.
        flagged, passed = (
            self.unlabelled_weights[:, None] * getattr(waiting, side) * _restating(whole, side)
            for side in ("flagged", "unflagged")
        )
        return History(known, known.flagged + flagged, known.total + flagged + passed)

    def interval(self, whole: Outcomes, key: str) -> tuple[Floats, Floats]:
        """Of each period's rate, which is as sure as the cases seen make it."""
        if key == "flagged_share" and self.unlabelled:
            trials = self.history(whole.as_observed).cases
            return wilson(ratio(*self.history(whole).rate(key)) * trials, trials)
        if not self.labelled:
            return wilson(*self.history(whole).rate(key))
        hits, trials = map(partial(self._in_place, self.labelled), whole.across(self.labelled).evidence(key))
        return wilson(hits, trials)

    def _in_place(self, parts: dict[str, TwoClass], cells: Floats) -> Floats:
        found = np.zeros((len(self.names), cells.shape[1]))
        found[np.isin(self.names, list(parts))] = cells
        return found

    def _counts(self, whole: Outcomes, parts: dict[str, TwoClass]) -> Counts:
        if not parts:
            return Counts(*np.zeros((len(CELLS), len(self.names), len(thresholds_of(whole.at)))))
        return whole.across(parts).counts.mapped(partial(self._in_place, parts))

    def trend(self, whole: Outcomes) -> Trend:
        """Tested on the cases seen, and told on the basis of `whole`."""
        if withheld(self.judged.curve):
            return Trend("untested")
        found = trend(self._settled_history(whole.as_observed), self._drift)
        stated = self._settled_history(whole)
        return replace(found, changes=tuple(self._told(change, whole, stated) for change in found.changes))

    def _settled_history(self, whole: Outcomes) -> History:
        history = replace(self.history(whole), labelled=self._counts(whole, self.settled))
        return History(history.labelled.mapped(np.ravel), history.flagged.ravel(), history.cases.ravel())

    def _told(self, change: TrendChange, whole: Outcomes, stated: History) -> TrendChange:
        key = change.metric
        if change.score is not None:
            key, stated = "flagged_share", self._settled_history(whole.under(floats([change.score])))
        hits, trials = stated.rate(key)
        inside = np.isin(np.arange(len(hits)), range(change.first, change.last + 1))
        within, elsewhere = (float(ratio(hits[part].sum(), trials[part].sum())) for part in (inside, ~inside))
        return replace(change, within=within, elsewhere=elsewhere)

    @cached_property
    def awaiting(self) -> list[str]:
        """The periods whose truths are still coming in."""
        history = self.history(self.plain)
        return list(compress(self.names, awaits_truth(history.labelled.total[:, 0], history.cases[:, 0])))

    @cached_property
    def settled(self) -> dict[str, TwoClass]:
        """The labelled rows that are fair to test: of a period awaiting truths, the days before the first gap."""
        members = dict(self.labelled)
        for name in set(self.awaiting) & set(members):
            known, waiting = members[name], self.unlabelled[name]
            is_early = _times(known)[known.rows] < _times(waiting)[waiting.rows].min()
            members[name] = known.on(known.rows_at(np.flatnonzero(is_early)))
        return {name: part for name, part in members.items() if part.has_cases}

    @cached_property
    def _cuts(self) -> Floats:
        return floats(np.append(-np.inf, score_bands(self.judged.curve)[1:]))

    @cached_property
    def _from_each_cut(self) -> Floats:
        return self.history(self.plain.under(self._cuts)).flagged

    @cached_property
    def _drift(self) -> TrendChange | None:
        return score_drift(self._from_each_cut, self._cuts) if self.judged.score else None

    @property
    def _one_case(self) -> float:
        return self.judged.curve.total / self.judged.row_count if withheld(self.judged.curve) else 1.0

    @property
    def psi(self) -> Floats:
        """NaN with labels only."""
        found = population_stability(self._from_each_cut, self._one_case)
        return found if self.judged.score else np.full_like(found, np.nan)

    @property
    def reference(self) -> list[str]:
        """The periods that PSI compares with."""
        return self.names[: reference_periods(self._from_each_cut[:, 0] / self._one_case)]


def _restating(whole: Outcomes, side: str) -> Floats:
    """What each labelled case on this side of the threshold counts for."""
    stated, seen = whole.counts, whole.as_observed.counts
    overall = ratio(stated.total, seen.total)
    return np.where(getattr(seen, side) > 0, ratio(getattr(stated, side), getattr(seen, side)), overall)


def has_trend(analysis: Analysis) -> bool:
    return analysis.positive is not None and analysis.predictions.times is not None


def calendar_of(analysis: Analysis) -> Calendar:
    judged = analysis.two_class
    return judged.memo("calendar", lambda: Calendar.of([_times(part)[part.rows] for part in _parts(analysis)]))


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
        return Timeline(judged, period, names, labelled, waiting, undated, by_name, plain)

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
