"""Several models side by side."""

from dataclasses import asdict

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Breakdown
from cutline.analysis.results import defined, results_by_name
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.topics.threshold.slider import heading

from .comparison import comparison_of, has_rival, no_rival_words, outcomes_of
from .pair import pair_of
from .ranking import ranking_of, refuse_unusable_metric
from .view import ranked, side_by_side
from .words import area_verdicts, lead_sentence, ranking_notes, ranking_sentence, threshold_test


def numbers(analysis: Analysis) -> Summary:
    models = analysis.models_compared
    if len(models) == 1 or (analysis.predictions.labels and analysis.positive is None):
        return {"comparison": None}
    if analysis.positive is None:
        each_alone = {model.name: {"scores": analysis.many_class_of(model).scores} for model in models}
        return {"models": each_alone, "comparison": None} | _ranking(analysis)
    if not has_rival(analysis):
        return {"comparison": None, "notes": [no_rival_words(analysis)]}
    in_view = comparison_of(analysis).models.items()
    each = Breakdown({name: outcomes_of(analysis, judged, analysis.policy) for name, judged in in_view})
    results = results_by_name(each, with_review=analysis.has_reviews)
    if any(judged.sign < 0 for _, judged in in_view):
        results = {name: results[name] | {"negated": judged.sign < 0} for name, judged in in_view}
    return {"models": results, "comparison": _comparison(analysis)} | _ranking(analysis)


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Models"), ranked(), side_by_side(analysis)] if has_rival(analysis) else []


def _ranking(analysis: Analysis) -> Summary:
    refuse_unusable_metric(analysis)
    ranking = ranking_of(analysis)
    places = [
        asdict(place) | {"name": analysis.name_of(place.model)} | defined({"interval": place.interval})
        for place in ranking.places
    ]
    words, notes = ranking_sentence(analysis, ranking), ranking_notes(analysis, ranking)
    return {"ranking": places, "ranked_by": {"metric": ranking.key, "words": words, "notes": notes}}


def _comparison(analysis: Analysis) -> Summary:
    pair = pair_of(analysis)
    gaps, split, lead = pair.differences, pair.disagreement, pair.lead
    auc, precision = gaps.get("roc_auc"), gaps.get("average_precision")
    verdicts = (lead_sentence(analysis, pair), *area_verdicts(analysis, pair), threshold_test(analysis, pair))
    return {
        "models": list(pair.names),
        "rows": pair.first.cases.row_count if pair.is_paired else 0,
        "auc_difference": auc and auc.value,
        "p_value": auc and auc.p_value,
        "average_precision_difference": precision and precision.value,
        "average_precision_p_value": precision and precision.p_value,
        "intervals": defined({key: gap.interval for key, gap in gaps.items()}),
        "match": analysis.settings.match,
        "lead": lead and vars(lead) | {"ahead": None if lead.ahead is None else pair.names[lead.ahead]},
        "mcnemar": split
        and {
            "only_first_right": split.only_first_right,
            "only_second_right": split.only_second_right,
            "p_value": None if pair.match else split.p_value,  # it does not hold at a threshold found on these rows
        },
        "verdicts": list(filter(None, verdicts)),
    }
