"""What the policy did on the rows in view, as observed: the results that a decision keeps, and is checked by."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.metrics import Counts
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.over_time.months import length_in_months
from cutline.metrics.over_time.shift import COST, WITH_REVIEWS, Estimate, Flags, Sample, Spread, spreads_of
from cutline.metrics.probabilities.reliability import score_bands
from cutline.metrics.truths.blanks import NEEDS_NO_TRUTH
from cutline.predictions.convert.rows import NO_TRUTH

from .analysis import Analysis
from .daily import Daily, daily_of
from .decision_file import SavedResults
from .memo import Memo
from .outcomes import Outcomes
from .policy import FLAG
from .two_class import TwoClass
from .unlabelled import as_read, not_stood_for, unlabelled_in_view
from .volume import dates_in_view


def results_of(analysis: Analysis, cuts: Sequence[float] | None = None) -> SavedResults:
    """`cuts` are those of the results that these will be set beside."""
    judged, outcomes = analysis.two_class, _seen(analysis)
    point = outcomes.point
    unlabelled, flagged = _unlabelled(analysis)
    length = length_in_months(dates_in_view(analysis))
    roc_auc = judged.held_out.curve.roc_auc
    return SavedResults(
        name=analysis.predictions.name,
        date=analysis.dated.isoformat(),
        rows=analysis.rows_label,
        fingerprint=analysis.fingerprint,
        is_weighted=judged.curve.weighted,
        matrix=((point.tn, point.fp), (point.fn, point.tp)),
        roc_auc=None if math.isnan(roc_auc) else roc_auc,
        unlabelled=unlabelled,
        unlabelled_flagged=flagged,
        in_money=_in_money(outcomes, has_costs=analysis.settings.has_costs),
        spreads=_spreads(outcomes, _daily(outcomes.cases, not_stood_for(analysis))),
        flags=_flags(analysis),
        months=length and round(length, 2),
        scores_from=_scores_from(analysis, cuts),
    )


def _scores_from(analysis: Analysis, cuts: Sequence[float] | None) -> dict[float, float]:
    plain = replace(analysis, settings=analysis.settings.without(("recalibrate", "decision")))
    parts = [part for part in (as_read(plain), unlabelled_in_view(plain)) if part and part.has_cases]
    at = _fifths(score_bands(parts[0].curve)) if cuts is None else floats(cuts)
    each = [plain.outcomes_at(at).as_observed.on(part).counts for part in parts]
    shares = sum(counts.flagged for counts in each) / sum(counts.total for counts in each)
    return dict(zip(at.tolist(), np.round(shares, 4).tolist(), strict=True))


def _fifths(tenths: Floats) -> Floats:
    return tenths[2::2] if len(tenths) > 5 else tenths[1:]


def _seen(analysis: Analysis) -> Outcomes:
    """Cases for which no row stands are kept beside the matrix, as blanks."""
    seen = analysis.outcomes.as_observed
    return seen.on(replace(seen.cases, unseen=None, memo=Memo(8))) if seen.cases.unseen else seen


def as_sample(results: SavedResults) -> Sample:
    tn, fp, fn, tp = np.ravel(results.matrix)
    counts = Counts.of(tn=tn, fp=fp, fn=fn, tp=tp)
    blanks = results.unlabelled, results.unlabelled_flagged
    return Sample(counts, *blanks, results.in_money, results.spreads, results.flags)


def _unlabelled(analysis: Analysis) -> tuple[float, float | None]:
    """The cases with no truth, and those of them that are flagged. Older stored copies lack their scores."""
    predictions, waiting = analysis.predictions, not_stood_for(analysis)
    if waiting is None:
        left_out = sum(entry.count for entry in predictions.left_out if entry.reason == NO_TRUTH)
        return round(left_out * analysis.two_class.curve.total / predictions.rows), None if left_out else 0
    if not waiting.has_cases:
        return 0, 0
    point = analysis.outcomes.as_observed.on(waiting).point
    return point.tn + point.fp, point.fp


def _flags(analysis: Analysis) -> Flags | None:
    """A flag needs no truth, so an audit leaves no doubt about the share flagged."""
    known, waiting = as_read(analysis), unlabelled_in_view(analysis)
    if known is analysis.two_class or not (waiting and waiting.has_cases):
        return None
    sides = [analysis.outcomes.as_observed.on(cases) for cases in (known, waiting)]
    # The same clusters lie on both sides, so a case is taken to be worth what it is on the side where that is less.
    spreads = [_spreads(side, _daily(known, waiting)).get(NEEDS_NO_TRUTH, Spread()) for side in sides]
    flagged, cases = (sum(getattr(side.counts, name).item() for side in sides) for name in ("flagged", "total"))
    return Flags(flagged, cases, min(spreads))


def _daily(known: TwoClass, waiting: TwoClass | None) -> Daily | None:
    return None if known.predictions.times is None else daily_of(known, waiting)


def _spreads(seen: Outcomes, daily: Daily | None) -> dict[str, Spread]:
    curve, thresholds, _ = seen.swept
    if daily is None or not len(daily.dates):
        return spreads_of(curve, thresholds.item(), None, None)
    return spreads_of(curve, thresholds.item(), daily.dates, daily.tally(seen, FLAG))


def _in_money(outcomes: Outcomes, *, has_costs: bool) -> dict[str, Estimate]:
    def estimate(key: str, per: float) -> Estimate:
        low, high = (end.item() / per for end in outcomes.intervals([key])[key])
        return Estimate(outcomes.number(key) / per, None if math.isnan(low + high) else (low, high))

    found = {"amount_recall": estimate("amount_recall", 1)} if outcomes.counts.amounts else {}
    found |= {WITH_REVIEWS: estimate("recall", 1)} if outcomes.policy.has_band else {}
    found |= {COST: estimate("cost", outcomes.curve.total)} if has_costs else {}
    return {key: each for key, each in found.items() if not math.isnan(each.value)}
