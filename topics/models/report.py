"""Several models side by side."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Breakdown
from cutline.analysis.results import defined, results_by_name
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.topics.threshold.slider import heading

from .comparison import (
    NO_RIVAL,
    comparison_of,
    differences,
    disagreement_at_rest,
    follows,
    has_rival,
    lead_of,
    outcomes_of,
    rival_of,
)
from .view import side_by_side
from .words import area_verdicts, lead_sentence, threshold_test


def numbers(analysis: Analysis) -> Summary:
    models = analysis.predictions.models
    if len(models) == 1 or (analysis.predictions.labels and analysis.positive is None):
        return {"comparison": None}
    if analysis.positive is None:
        return {
            "models": {model.name: {"scores": analysis.many_class_of(model).scores} for model in models},
            "comparison": None,
        }
    if not has_rival(analysis):
        return {"comparison": None, "notes": [NO_RIVAL]}
    models_in_view = comparison_of(analysis).models.items()
    each = Breakdown({name: outcomes_of(analysis, judged, analysis.policy) for name, judged in models_in_view})
    return {"models": results_by_name(each, with_review=analysis.has_reviews), "comparison": _comparison(analysis)}


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Models"), side_by_side(analysis)] if has_rival(analysis) else []


def _comparison(analysis: Analysis) -> Summary:
    compared, gaps = comparison_of(analysis), differences(analysis)
    split, lead = disagreement_at_rest(analysis), lead_of(analysis)
    auc, precision = gaps.get("roc_auc"), gaps.get("average_precision")
    is_matched = follows(analysis, rival_of(analysis))  # on these very rows, where McNemar's test does not hold
    names = [analysis.model.name, rival_of(analysis).model.name]
    return {
        "models": names,
        "rows": compared.leader.row_count if compared.is_paired else 0,
        "auc_difference": auc and auc.value,
        "p_value": auc and auc.p_value,
        "average_precision_difference": precision and precision.value,
        "average_precision_p_value": precision and precision.p_value,
        "intervals": defined({key: gap.interval for key, gap in gaps.items()}),
        "match": analysis.settings.match,
        "lead": lead and vars(lead) | {"ahead": None if lead.ahead is None else names[lead.ahead]},
        "mcnemar": split
        and {
            "only_first_right": split.only_first_right,
            "only_second_right": split.only_second_right,
            "p_value": None if is_matched else split.p_value,
        },
        "verdicts": [
            words for words in (lead_sentence(analysis), *area_verdicts(analysis), threshold_test(analysis)) if words
        ],
    }
