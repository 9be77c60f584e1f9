"""One check of a decision on new data, in counts. Histories and links store it, so a new field needs a default."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256

import msgspec
import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.decision_file import SavedDecision, SavedResults
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.saved_decision import as_decided, at_saved_costs, lasting_filter, settings_of
from cutline.analysis.saved_results import as_sample, results_of
from cutline.analysis.two_class import TwoClass, parts_of
from cutline.analysis.unlabelled import as_read, not_stood_for, unlabelled_in_view
from cutline.analysis.volume import dates_in_view, months_of
from cutline.metrics import Counts
from cutline.metrics.arrays import ratio
from cutline.metrics.choosing.goal_forms import parse_goal
from cutline.metrics.over_time.goal_check import (
    Bound,
    Kind,
    LimitCheck,
    Period,
    Seen,
    check_count,
    check_share,
    is_met,
    kind_of,
    widening,
)
from cutline.metrics.over_time.months import length_in_months, whole_months
from cutline.metrics.over_time.shift import Sample

_NOTHING = Counts.of(tn=0, fp=0, fn=0, tp=0)
_NEED_NO_TRUTH = ("flagged", "flagged_share", "reviewed")
_SHARE_TO_SPREAD = {"precision": "precision", "recall": "recall", "amount_recall": "recall"}


class Month(msgspec.Struct, frozen=True):
    name: str
    cases: float
    flagged: float
    is_whole: bool


class Check(msgspec.Struct, frozen=True, omit_defaults=True):
    results: SavedResults
    limits: tuple[LimitCheck, ...] = ()
    dates: tuple[str, ...] = ()  # the first and the last
    months: tuple[Month, ...] = ()  # where a limit is for a month
    volume: float | None = None  # the cases a month that were assumed, for want of dates
    kind: Kind = "alike"
    is_same_filter: bool = True
    by_class: bool = False  # the truths went by class

    @property
    def met(self) -> bool | None:
        return is_met(self.limits)

    @property
    def now(self) -> Sample:
        return as_sample(self.results)

    @property
    def has_truths(self) -> bool:
        return bool(self.now.counts.total)


def decision_key(saved: SavedDecision) -> str:
    """The same on whichever day it is saved, and whatever the new data calls its columns."""
    policy, results = saved.policy, saved.results
    cuts = (policy.threshold, policy.review_from, policy.by_group, policy.review_by_group)
    goal = {name: value for name, value in saved.goal.items() if name != "reason"}
    parts = (cuts, goal, saved.rows.get("where"), results.fingerprint, results.matrix)
    return sha256(msgspec.json.encode(_as_floats(msgspec.to_builtins(parts)), order="sorted")).hexdigest()[:32]


def _as_floats(value: object) -> object:
    """As 400 and 400.0 are one number."""
    if isinstance(value, dict):
        return {name: _as_floats(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_floats, value))
    return float(value) if isinstance(value, int) else value


def cases_key(analysis: Analysis) -> str:
    """The same for a file that comes again with more of its truths."""
    parts = filter(None, (analysis.two_class, unlabelled_in_view(analysis)))
    return sha256(np.sort(np.concatenate([part.values for part in parts]).astype(np.float32)).data).hexdigest()[:32]


def bounds_of(saved: SavedDecision) -> list[Bound]:
    settings = settings_of(saved)
    goals = parse_goal(settings.goal, settings.limits).bounds if settings.goal else ()
    found = [Bound(str(goal), goal.key, goal.bound or 0.0) for goal in goals]
    most = settings.review_limit
    return found if most is None else [*found, Bound(f"reviewed<={most:.15g}", "reviewed", most)]


def is_monthly(saved: SavedDecision) -> bool:
    """Whether a limit in cases is for a month: the decision says so, or was made on one."""
    return saved.goal.get("volume") is not None or saved.results.months == 1


def check_of(analysis: Analysis, *, has_truths: bool = True) -> Check:
    """Without truths, `analysis` is a stand-in."""
    analysis = at_saved_costs(as_decided(analysis))
    saved = analysis.decided
    assert saved is not None
    results = results_of(analysis, list(saved.results.scores_from))
    results = results if has_truths else _without_truths(results)
    then, now, dates = as_sample(saved.results), as_sample(results), dates_in_view(analysis.across_parts)
    kind = kind_of(now.value("prevalence"), then.value("prevalence"), saved.goal.get("prevalence"))
    bounds = bounds_of(saved)
    has_months = kind != "sample" and is_monthly(saved) and any(bound.is_count for bound in bounds)
    volume = analysis.settings.volume if kind == "sample" or (has_months and not len(dates)) else None
    counter = _Counter(analysis, now, has_truths, kind == "sample", has_months and len(dates) > 0, volume)
    missing_then = float(ratio(then.unlabelled, then.unlabelled + then.counts.total))
    return Check(
        results,
        tuple(counter.check(bound, missing_then) for bound in bounds),
        (str(dates[0]), str(dates[-1])) if len(dates) else (),
        counter.months() if counter.is_by_month else (),
        volume,
        kind,
        set(lasting_filter(analysis)) == set(saved.rows.get("where", ())),
        analysis.settings.labelled_by == "class",
    )


def _without_truths(results: SavedResults) -> SavedResults:
    flagged, cases = as_sample(results).share("flagged_share")
    return msgspec.structs.replace(
        results,
        matrix=((0, 0), (0, 0)),
        roc_auc=None,
        unlabelled=cases,
        unlabelled_flagged=flagged,
        in_money={},
        spreads={key: spread for key, spread in results.spreads.items() if key == "flagged_share"},
    )


@dataclass(frozen=True)
class _Counter:
    analysis: Analysis
    now: Sample
    has_truths: bool
    is_sample: bool  # like the decision's own, and so restated as that was
    is_by_month: bool
    volume: float | None

    def check(self, bound: Bound, missing_then: float) -> LimitCheck:
        key = bound.key
        outcomes, parts = self._outcomes(self.analysis, key)
        seen = self._seen(key, outcomes, *parts)
        if bound.is_count:
            scale = self.volume / seen.cases if self.volume else 1.0
            periods = self._periods(key) if self.is_by_month else {"": Period(seen, scale=scale)}
            return check_count(bound, periods, seen, missing_then)
        if key == "flagged_share" or not self.has_truths:
            return check_share(bound, seen, (math.nan, math.nan))
        low, high = (end.item() for end in outcomes.intervals([key])[key])
        widened = widening(self.now, _SHARE_TO_SPREAD.get(key, "flagged_share"))
        return check_share(bound, seen, (low, high), widened, missing_then)

    def months(self) -> tuple[Month, ...]:
        each = self._by_month("flagged").items()
        return tuple(Month(name, seen.cases, seen.flagged, is_whole) for name, (seen, is_whole, _) in each)

    def _outcomes(self, view: Analysis, key: str) -> tuple[Outcomes, tuple[TwoClass | None, TwoClass | None]]:
        """With the cases that have a truth, and those for which none of them stands."""
        outcomes = self.analysis.outcomes
        if not self.has_truths:
            return outcomes.as_observed, (None, view.two_class)
        if self.is_sample or (view.settings.labelled_by == "class" and key not in _NEED_NO_TRUTH):
            return outcomes, (view.two_class, None)
        if key in _NEED_NO_TRUTH or view.two_class.unseen:
            return outcomes.as_observed, (as_read(view), unlabelled_in_view(view))
        return outcomes.as_observed, (view.two_class, not_stood_for(view))

    def _seen(self, key: str, outcomes: Outcomes, known: TwoClass | None, waiting: TwoClass | None) -> Seen:
        def counts(cases: TwoClass | None) -> Counts:
            return outcomes.on(cases).counts.mapped(np.squeeze) if cases and cases.has_cases else _NOTHING

        now = self.now if key in _NEED_NO_TRUTH and not self.is_sample else replace(self.now, flags=None)
        unit = widening(now, "flagged_share") / now.spread("flagged_share").worth
        return Seen(counts(known), counts(waiting), unit * outcomes.multipliers.negatives)

    def _by_month(self, key: str) -> dict[str, Period]:
        """Every part of a split counts, as all of a month's cases were acted on."""
        everywhere = self.analysis.across_parts
        outcomes, parts = self._outcomes(everywhere, key)
        known, waiting = (parts_of(part, months_of(part)) if part else {} for part in parts)
        whole = whole_months(dates_in_view(everywhere))
        names = sorted({*known, *waiting} - {"NaT"})
        return {
            name: Period(self._seen(key, outcomes, known.get(name), waiting.get(name)), name in whole) for name in names
        }

    def _periods(self, key: str) -> dict[str, Period]:
        """Data from one month's middle to the next's has no whole month, and is judged as one."""
        months, everywhere = self._by_month(key), self.analysis.across_parts
        length = length_in_months(dates_in_view(everywhere))
        if not length or any(each.is_whole for each in months.values()):
            return months
        outcomes, parts = self._outcomes(everywhere, key)
        return months | {"": Period(self._seen(key, outcomes, *parts), scale=1 / length)}
