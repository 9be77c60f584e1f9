"""A result as plain HTML, for a notebook that cannot show the live panel."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.labels import label_scores
from cutline.components.live.captions import policy_text
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS
from cutline.topics.threshold.view import MAIN_METRICS

from ..formatting import shown_counts
from ..markup import render

_AMONG_MANY = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "exact_match": "Exact match",
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "mcc": "MCC",
}


def static_summary(analysis: Analysis) -> str:
    """Bare tables, which the notebook styles as it does a data frame."""
    if analysis.positive is None:
        found = label_scores(analysis) if analysis.predictions.labels else analysis.many_class.scores
        metrics = {name: found[key] for key, name in _AMONG_MANY.items() if key in found}
        return str(render("static", analysis=analysis, metrics=metrics, counts=None))
    outcomes = analysis.outcomes
    metrics = {ALL_METRICS[key].name: outcomes.number(key) for key in MAIN_METRICS}
    areas = {CURVE_METRICS[key].name: outcomes.curve_scores[key] for key in ("roc_auc", "average_precision")}
    metrics |= {name: area for name, area in areas.items() if not np.isnan(area)}
    policy = policy_text(analysis.policy) if analysis.has_threshold else None
    return str(
        render("static", analysis=analysis, metrics=metrics, counts=shown_counts(outcomes.point.counts), policy=policy)
    )
