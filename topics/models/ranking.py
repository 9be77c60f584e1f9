"""The models in order, by one metric."""

from dataclasses import dataclass

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.many_class import ManyClass
from cutline.analysis.memo import kept
from cutline.analysis.outcomes import Outcomes
from cutline.analysis.policy import NO_FLAGS, Policy
from cutline.analysis.sample import buckets_in
from cutline.analysis.switching import for_model
from cutline.analysis.two_class import TwoClass, among
from cutline.metrics import InputError, Sweep
from cutline.metrics.choosing.goal_forms import Goal
from cutline.metrics.curves.sweeps import with_buckets
from cutline.metrics.inference.curve_intervals import auc_interval
from cutline.metrics.models import ranking as ranks
from cutline.metrics.models.paired import Difference, area_differences
from cutline.metrics.models.ranking import AMONG_CLASSES, RANKABLE, Estimate, Place
from cutline.metrics.registry import CURVE_METRICS
from cutline.metrics.threads import each_at_once

from .comparison import comparison_of

AREAS = ("roc_auc", "average_precision")
_OFFERED = ("kappa", "mcc", "f1", "balanced_accuracy", "accuracy")


@dataclass(frozen=True)
class Ranked:
    model: str
    value: float
    interval: tuple[float, float]
    verdict: str | None
    p_value: float


@dataclass(frozen=True)
class Ranking:
    key: str
    places: list[Ranked]  # best first
    goal: Goal | None = None  # where each model has a threshold for it
    is_on_these_rows: bool = False  # that threshold was found on the rows in view, and not by the model's own policy


def metrics_on_offer(analysis: Analysis) -> list[str]:
    """The first is the one to rank by, unless the user picks another."""
    if analysis.positive is None:
        return list(AMONG_CLASSES)
    models = comparison_of(analysis).models.values()
    keys = [ranks.metric_of(analysis.goal)] if analysis.goal else []
    keys += AREAS if all(each.score for each in models) else ()
    keys += [*_OFFERED, *(["cost"] if analysis.settings.has_costs else [])]
    return list(dict.fromkeys(keys + (["brier", "log_loss"] if all(each.is_probability for each in models) else [])))


def refuse_unusable_metric(analysis: Analysis) -> None:
    """For the command and Python. The page falls back on the usual metric."""
    known, wanted = AMONG_CLASSES if analysis.positive is None else RANKABLE, analysis.settings.rank_by
    if wanted and wanted not in known:
        raise InputError(f"These models cannot be ranked by {wanted!r}. Use one of {', '.join(known)}.")


def ranking_of(analysis: Analysis) -> Ranking:
    known, wanted = AMONG_CLASSES if analysis.positive is None else RANKABLE, analysis.settings.rank_by
    key = wanted if wanted in known else metrics_on_offer(analysis)[0]
    if analysis.positive is None:
        return _among_classes(analysis, key)
    compared, goal = comparison_of(analysis), None if key in CURVE_METRICS else analysis.goal
    limited = goal if goal and goal.bounds else None
    models = [
        analysis.outcomes_at(_policy(analysis, name, key, limited), cases) for name, cases in compared.models.items()
    ]
    rows = len(models) * compared.leader.row_count
    estimates, intervals = zip(
        *each_at_once(lambda own: _measured(own.cases, own, key, limited), models, rows), strict=True
    )
    has_exact_test = len(models) == 2 and key in AREAS and all(own.cases.score for own in models)
    exact = area_difference(models[0], models[1], key, is_paired=compared.is_paired).p_value if has_exact_test else None
    places = _placed(list(compared.models), ranks.ranking(estimates, key, exact), estimates, intervals)
    return Ranking(key, places, goal, limited is not None)


def _policy(analysis: Analysis, name: str, key: str, limited: Goal | None) -> Policy:
    if key in CURVE_METRICS or (limited and comparison_of(analysis).models[name].score):
        return NO_FLAGS
    own = analysis if name == analysis.model.name else for_model(analysis, name)
    return own.best_policy or own.policy


def _placed(
    names: list[str], places: list[Place], estimates: tuple[Estimate, ...], intervals: tuple[tuple[float, float], ...]
) -> list[Ranked]:
    return [Ranked(names[at], estimates[at].value, intervals[at], verdict, p_value) for at, verdict, p_value in places]


@kept
def _measured(_: TwoClass, outcomes: Outcomes, key: str, limited: Goal | None) -> tuple[Estimate, tuple[float, float]]:
    """The interval is that of the model's own page, where it has one."""
    outcomes = outcomes.held_out if key in CURVE_METRICS else outcomes
    cases, stakes = outcomes.cases, outcomes.stakes
    if key in CURVE_METRICS and not cases.score:
        return ranks.undefined(), (np.nan, np.nan)
    curve, thresholds, review_from = outcomes.swept
    curve = _bucketed(outcomes, curve)
    if key in CURVE_METRICS:
        is_quick = key == "roc_auc" and cases.curve.is_independent and _has_two_of_each(cases.curve)
        return ranks.of_area(curve, key), auc_interval(outcomes.curve) if is_quick else outcomes.curve_intervals[key]
    if limited and cases.score:
        return _around(ranks.at_goal(curve, limited, key, stakes), key)
    low, high = outcomes.intervals([key])[key]
    return ranks.at_cut(curve, thresholds.item(), review_from, key, stakes), (low.item(), high.item())


def _has_two_of_each(curve: Sweep) -> bool:
    return min(curve.positives.total, curve.negatives.total) >= 2


def _around(estimate: Estimate, key: str) -> tuple[Estimate, tuple[float, float]]:
    least, most = RANKABLE[key].bounds if key in RANKABLE else (0, 1)
    low, high = np.clip(estimate.value + estimate.reach * np.array([-1, 1]), least, most).tolist()
    return estimate, (low, high)


def _bucketed(outcomes: Outcomes, curve: Sweep) -> Sweep:
    cases = outcomes.cases
    if not curve.is_independent:
        return curve
    scores = outcomes.actions.astype(np.float32) if outcomes.policy.group_cuts else cases.values
    return with_buckets(curve, cases.truth, scores, cases.counts, buckets_in(cases.predictions)[cases.rows])


def area_difference(first: Outcomes, second: Outcomes, key: str, *, is_paired: bool) -> Difference:
    """DeLong's test and its like for independent rows that both scored, as they are; else from the buckets."""
    if is_paired and first.cases.curve.is_independent and first.multipliers.positives == first.multipliers.negatives:
        return _exact_differences(first.cases.held_out, second.cases.held_out)[key]
    return Estimate.less(*(_measured(own.cases, own.under(NO_FLAGS), key, None)[0] for own in (first, second)))


@kept
def _exact_differences(first: TwoClass, second: TwoClass) -> dict[str, Difference]:
    return area_differences(first.truth, (first.curve, first.values), (second.curve, second.values), first.counts)


def _among_classes(analysis: Analysis, key: str) -> Ranking:
    judged = [each for each in map(analysis.many_class_of, analysis.models_compared) if len(each.truth)]
    estimates, intervals = zip(*(_around(_of_classes(each, key), key) for each in judged), strict=True)
    names = [each.model.name for each in judged]
    return Ranking(key, _placed(names, ranks.ranking(estimates, key), estimates, intervals))


@kept
def _of_classes(judged: ManyClass, key: str) -> Estimate:
    predictions = judged.predictions
    tally = among(predictions.counts, judged.rows) if predictions.clusters is None else None
    return ranks.among_classes(
        judged.truth, judged.predicted, judged.weights, tally, buckets_in(predictions)[judged.rows], key
    )
