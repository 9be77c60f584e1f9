"""Several models side by side."""

from collections.abc import Iterator
from dataclasses import asdict

from cutline.analysis.breakdown import Breakdown, defined
from cutline.analysis.comparison import differences, disagreement_at_rest, lineup, pair, standings
from cutline.analysis.core import Analysis

from ...live.panel import Section
from ...views.models import area_verdicts, side_by_side, threshold_verdict
from ...views.steering import heading
from ..blocks import Summary, by_name, main_metrics


def numbers(analysis: Analysis) -> Summary:
    models = analysis.predictions.models
    if len(models) == 1 or (analysis.predictions.labels and analysis.positive is None):
        return {"models": {}, "comparison": None}
    if analysis.positive is None:
        return {
            "models": {model.name: {"scores": analysis.many_class_of(model).scores} for model in models},
            "comparison": None,
        }
    rivals = lineup(analysis)
    each = Breakdown({entrant.model.name: entrant for entrant in rivals.entrants})
    return {
        "models": each.results(standings(analysis, rivals), analysis.settings.stakes),
        "comparison": _comparison(analysis),
    }


def lines(report: Summary) -> Iterator[list[str]]:
    areas = [] if report["positive"] is None else ["roc_auc", "average_precision"]
    yield by_name(
        "Model", {name: model["scores"] for name, model in report["models"].items()}, main_metrics(report) + areas
    )
    yield report["comparison"]["verdicts"] if report["comparison"] else []


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Models"), side_by_side(analysis)] if len(analysis.predictions.models) > 1 else []


def _comparison(analysis: Analysis) -> Summary:
    models, gaps, split = pair(analysis), differences(analysis), disagreement_at_rest(analysis)
    auc, precision = gaps.get("roc_auc"), gaps.get("average_precision")
    return {
        "models": [entrant.model.name for entrant in models.entrants],
        "rows": models.entrants[0].row_count if models.is_paired else 0,
        "auc_difference": auc and auc.value,
        "p_value": auc and auc.p_value,
        "average_precision_difference": precision and precision.value,
        "intervals": defined({key: gap.interval for key, gap in gaps.items()}),
        "match": analysis.settings.match,
        "mcnemar": split and asdict(split) | {"p_value": split.p_value},
        "verdicts": [*area_verdicts(analysis), threshold_verdict(analysis)],
    }
