"""What the policy did on the rows in view, as observed: the results that a decision keeps, and is checked by."""

import math
from dataclasses import replace

import numpy as np

from cutline.metrics import Counts
from cutline.metrics.arrays import Mask
from cutline.metrics.classes import confusion
from cutline.metrics.point import whole_if_possible
from cutline.metrics.shift import COST, Estimate, Sample
from cutline.metrics.sweeps import case_weights
from cutline.predictions.convert.rows import NO_TRUTH

from .analysis import Analysis
from .decision_file import SavedResults
from .group_columns import Grouping
from .grouping import flags_of, policy_intervals, policy_of, policy_point
from .two_class import TwoClass, among
from .unlabelled import unlabelled_in_view


def results_of(analysis: Analysis) -> SavedResults:
    analysis = replace(analysis, settings=analysis.settings.without(("prevalence", "volume")))
    judged = analysis.two_class
    tn, fp, fn, tp = _cases(judged, judged.truth, flags_of(analysis))
    unlabelled, flagged = _unlabelled(analysis)
    return SavedResults(
        name=analysis.predictions.name,
        date=analysis.dated.isoformat(),
        rows=analysis.rows_label,
        fingerprint=analysis.fingerprint,
        is_weighted=judged.curve.weighted,
        matrix=((tn, fp), (fn, tp)),
        roc_auc=None if math.isnan(judged.curve.roc_auc) else judged.curve.roc_auc,
        unlabelled=unlabelled,
        unlabelled_flagged=flagged,
        in_money=_in_money(analysis),
    )


def as_sample(results: SavedResults) -> Sample:
    tn, fp, fn, tp = np.ravel(results.matrix)
    counts = Counts.of(tn=tn, fp=fp, fn=fn, tp=tp)
    return Sample(counts, results.unlabelled, results.unlabelled_flagged, results.in_money)


def _cases(judged: TwoClass, truth: Mask, flags: Mask) -> list[float]:
    cases = among(case_weights(judged.predictions.weights, judged.predictions.counts), judged.rows)
    return list(map(whole_if_possible, confusion(truth.view("i1"), flags.view("i1"), 2, cases).ravel().tolist()))


def _unlabelled(analysis: Analysis) -> tuple[float, float | None]:
    """The cases with no truth, and those of them that are flagged. Only a file with dates keeps their scores."""
    predictions, waiting, policy = analysis.predictions, unlabelled_in_view(analysis), policy_of(analysis)
    if waiting is None:
        left_out = sum(entry.count for entry in predictions.left_out if entry.reason == NO_TRUTH)
        return round(left_out * analysis.two_class.curve.total / predictions.rows), None if left_out else 0
    groups = Grouping.of(waiting.predictions, policy.group_columns).categories if policy.by_group else None
    flags = policy.flags(waiting.all_values, groups)[waiting.rows]
    passed, flagged, *_ = _cases(waiting, np.zeros_like(flags), flags)
    return passed + flagged, flagged


def _in_money(analysis: Analysis) -> dict[str, Estimate]:
    point, intervals = policy_point(analysis), policy_intervals(analysis)

    def estimate(key: str, per: float) -> Estimate:
        low, high = (end / per for end in intervals[key])
        return Estimate(point.scores[key] / per, None if math.isnan(low + high) else (low, high))

    found = {"amount_recall": estimate("amount_recall", 1)} if point.in_amounts else {}
    found |= {COST: estimate("cost", analysis.two_class.curve.total)} if analysis.settings.has_costs else {}
    return {key: each for key, each in found.items() if not math.isnan(each.value)}
