"""Every number for one view of the data, as the JSON report has it."""

import math
from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np

from cutline.analysis.comparison import differences, disagreement_at_rest, lineup, pair, standings
from cutline.analysis.core import Analysis
from cutline.analysis.decision import is_at_best, safe_cost_ratios, stability_of
from cutline.analysis.grouping import group_column, groups_of, many_class_groups
from cutline.metrics import Point, Sweep
from cutline.metrics.arrays import Floats
from cutline.metrics.classes import REPORT_KEYS, averages, both_classes
from cutline.metrics.counts import Counts
from cutline.metrics.intervals import auc_caution, point_intervals, wilson, withheld
from cutline.metrics.point import whole_if_possible
from cutline.metrics.registry import CURVE_METRICS, METRICS

from ..formatting import counted, exact_text
from ..live.panel import encode
from ..views.calibration import bands_of
from ..views.groups import GROUP_SCORES
from ..views.models import area_verdicts, backwards_rivals, threshold_verdict
from ..views.record import assumptions, band_words, broken_limit
from ..views.rule import rule
from ..views.steering import backwards_warning, restatement

Summary = dict[str, Any]


def json_report(analysis: Analysis) -> bytes:
    return msgspec.json.format(encode(summary(analysis))) + b"\n"


def summary(analysis: Analysis) -> Summary:
    predictions = analysis.predictions
    head = {
        "name": predictions.name,
        "rows": analysis.rows,
        "dropped": analysis.dropped,
        "truth": predictions.choices.truth,
        "model": analysis.model.name,
    }
    body = _many_classes(analysis) if analysis.positive is None else _two_classes(analysis)
    return head | body | {"notes": notes(analysis)}


def notes(analysis: Analysis) -> list[str]:
    predictions = analysis.predictions
    found = [*predictions.notes, *left_out(analysis)]
    if analysis.positive is not None:
        found += [restatement(analysis), backwards_warning(analysis), withheld(analysis.curve) or ""]
        found.append((analysis.has_threshold and auc_caution(analysis.curve)) or "")
        found += backwards_rivals(analysis).values() if len(predictions.models) > 1 else ()
        if analysis.has_threshold and analysis.settings.threshold is None and not analysis.curve.is_probability:
            found.append(
                f"The scores are not probabilities, so {exact_text(analysis.threshold)} is only a first threshold."
            )
        if analysis.settings.is_restated and (predictions.groups or len(predictions.models) > 1):
            found.append("Groups and the comparison of models are not restated.")
    return [note for note in dict.fromkeys(found) if note]


def left_out(analysis: Analysis) -> list[str]:
    predictions, found = analysis.predictions, []
    for entry in predictions.left_out:
        lines = ", ".join(map(str, entry.first_lines)) + (", …" if entry.count > len(entry.first_lines) else "")
        where = f" (line{'s' if entry.count > 1 else ''} {lines})" if entry.first_lines else ""
        found.append(f"{counted(entry.count, 'row')} left out: {entry.reason}{where}.")
    if unscored := predictions.rows - analysis.rows:
        found.append(f"{counted(unscored, 'row')} left out: no prediction from {analysis.model.name}.")
    return found


def _two_classes(analysis: Analysis) -> Summary:
    judged, point, has_models = analysis.two_class, analysis.point, len(analysis.predictions.models) > 1
    by_class = both_classes(point.counts)
    scores = point.scores | analysis.curve_scores | {key: float(mean) for key, mean in averages(by_class).items()}
    described = METRICS | CURVE_METRICS
    bands = bands_of(analysis) if analysis.has_threshold else None
    return {
        "classes": judged.names,
        "positive": judged.names[1],
        "score": judged.score and judged.score.label,
        "threshold": analysis.threshold if analysis.has_threshold else None,
        "matrix": point.matrix,
        "scores": scores,
        "undefined": {
            key: "there are labels only" if key in CURVE_METRICS and not judged.score else described[key].undefined
            for key in described
            if math.isnan(scores[key])
        },
        "intervals": _defined(dict.fromkeys(CURVE_METRICS, (math.nan, math.nan)) | analysis.intervals),
        "per_class": _per_class(judged.names, by_class, {}),
        "decision": _decision(analysis) if analysis.goal and analysis.has_threshold else None,
        "groups": _groups(analysis) if analysis.predictions.groups else {},
        "group_column": group_column(analysis) if analysis.predictions.groups else None,
        "models": _models(analysis) if has_models else {},
        "comparison": _comparison(analysis) if has_models else None,
        "calibration": bands and asdict(bands) | {"mean_gap": bands.mean_gap},
    }


def _defined(intervals: dict[str, tuple[float, float]]) -> Summary:
    return {key: None if math.isnan(sum(ends)) else ends for key, ends in intervals.items()}


def _per_class(names: tuple[str, ...], by_class: Counts, areas: dict[str, Floats]) -> Summary:
    columns = {key: METRICS[key](by_class) for key in REPORT_KEYS} | areas
    return {
        name: {key: float(column[index]) for key, column in columns.items()}
        | {"support": whole_if_possible(float(by_class.positives[index]))}
        for index, name in enumerate(names)
    }


def _decision(analysis: Analysis) -> Summary:
    goal, best, stability = analysis.goal, analysis.best, stability_of(analysis)
    assert goal is not None
    return {
        "goal": str(goal),
        "words": goal.words,
        "reason": analysis.settings.reason,
        "best_threshold": best.threshold,
        "is_at_best": is_at_best(analysis),
        "verdicts": [sentence for sentence in (band_words(analysis), broken_limit(analysis)) if sentence],
        "band": None if isinstance(stability, str) else stability.band,
        "expected": None if isinstance(stability, str) else stability.expected,
        "withheld": stability if isinstance(stability, str) else None,
        "cost_ratios": safe_cost_ratios(analysis),
        "assumptions": assumptions(analysis),
        **rule(analysis)._asdict(),
    }


def _judged(point: Point, curve: Sweep, has_scores: bool) -> Summary:
    areas = curve.curve_scores if has_scores else dict.fromkeys(CURVE_METRICS)
    return {"matrix": point.matrix, "scores": point.scores | areas}


def _groups(analysis: Analysis) -> Summary:
    groups, found = groups_of(analysis), {}
    for name, curve in zip(groups.names, groups.curves, strict=True):
        point = curve.at(analysis.threshold, analysis.settings.stakes)
        intervals = {} if withheld(curve) else _defined(point_intervals(point, GROUP_SCORES))
        found[name] = _judged(point, curve, analysis.has_threshold) | {"intervals": intervals}
    return found


def _models(analysis: Analysis) -> Summary:
    models = lineup(analysis)
    return {
        entrant.model.name: {"rows": entrant.row_count, "threshold": threshold if entrant.score else None}
        | _judged(entrant.curve.at(threshold, analysis.settings.stakes), entrant.curve, bool(entrant.score))
        for entrant, threshold in zip(models.entrants, standings(analysis, models), strict=True)
    }


def _comparison(analysis: Analysis) -> Summary:
    models, gaps, split = pair(analysis), differences(analysis), disagreement_at_rest(analysis)
    auc, precision = gaps.get("roc_auc"), gaps.get("average_precision")
    return {
        "models": [entrant.model.name for entrant in models.entrants],
        "rows": models.entrants[0].row_count if models.is_paired else 0,
        "auc_difference": auc and auc.value,
        "p_value": auc and auc.p_value,
        "average_precision_difference": precision and precision.value,
        "intervals": _defined({key: gap.interval for key, gap in gaps.items()}),
        "match": analysis.settings.match,
        "mcnemar": split and asdict(split) | {"p_value": split.p_value},
        "verdicts": [*area_verdicts(analysis), threshold_verdict(analysis)],
    }


def _many_classes(analysis: Analysis) -> Summary:
    judged, predictions = analysis.many_class, analysis.predictions
    low, high = wilson(np.trace(judged.matrix), judged.matrix.sum())
    several = predictions.models if len(predictions.models) > 1 else ()
    return {
        "classes": predictions.classes,
        "positive": None,
        "threshold": None,
        "rule": judged.rule,
        "matrix": judged.matrix,
        "scores": judged.scores,
        "intervals": {"accuracy": (float(low), float(high)) if predictions.weights is None else None},
        "per_class": _per_class(predictions.classes, judged.by_class, judged.areas),
        "acceptance": _acceptance(analysis),
        "groups": {
            name: {"matrix": matrix, "scores": scores}
            for name, matrix, scores in (many_class_groups(analysis) if predictions.groups else ())
        },
        "group_column": group_column(analysis) if predictions.groups else None,
        "models": {model.name: {"scores": analysis.dataset.many_class(model).scores} for model in several},
        "comparison": None,
    }


def _acceptance(analysis: Analysis) -> Summary | None:
    accepted = analysis.many_class.acceptance
    if accepted is None:
        return None
    point = accepted.at(analysis.least_confidence)
    return {"least_confidence": analysis.least_confidence, "handled": point.flagged_share, "accuracy": point.precision}
