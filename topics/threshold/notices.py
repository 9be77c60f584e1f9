"""What a reader must know before trusting any number on the page."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import cluster_words, met_in_training
from cutline.analysis.policy import NO_FLAGS
from cutline.components.formatting import cases_text, percent_text
from cutline.components.live.panel import Section
from cutline.components.markup import render
from cutline.metrics.curves.direction import Direction, direction
from cutline.topics.models.directions import backwards_rivals, turned_round
from cutline.topics.truths.view import basis_notice


def notices(analysis: Analysis) -> Section:
    """Warnings share one banner."""
    score, backwards = analysis.two_class.score, backwards_warning(analysis)
    fellows = backwards_rivals(analysis) if backwards else []
    turning = {"shelf": turned_round(analysis, fellows)} if fellows else {}
    html = render(
        "notices",
        restated=restatement(analysis),
        leakage=leakage(analysis),
        basis=basis_notice(analysis),
        backwards=backwards,
        fellows=len(fellows),
        turning=turning | {"reverse": not analysis.settings.reverse},
        has_score=score is not None,
        can_reverse=score and score.form != "confidence",
        is_reversed=analysis.settings.reverse,
    )
    return Section(html)


def score_direction(analysis: Analysis) -> Direction:
    outcomes = analysis.outcomes_at(NO_FLAGS)
    roc_auc = outcomes.curve_scores["roc_auc"]
    return direction(roc_auc, outcomes.curve_intervals.get("roc_auc") if roc_auc < 0.5 else None)


def backwards_warning(analysis: Analysis) -> str:
    found = score_direction(analysis)
    if found == "forwards":
        return ""
    negative, positive = analysis.names
    seen = f"The ROC AUC is under 0.5: higher scores go with “{negative}”, not “{positive}”"
    if found == "backwards":
        return f"{seen}. The score points the wrong way."
    return f"{seen}, though that may be chance. The score may point the other way."


def leakage(analysis: Analysis) -> str:
    clusters = analysis.predictions.clusters
    if not (clusters and (met := met_in_training(analysis.predictions, analysis.report_on))):
        return ""
    parts = analysis.part_words(analysis.report_on)
    return (
        f"The {parts} rows share {cluster_words(clusters.column, met)} with the training rows, which flatters a model."
    )


def period(analysis: Analysis) -> str:
    return " a month" if analysis.settings.volume else ""


def restatement(analysis: Analysis) -> str:
    settings, seen = analysis.settings, analysis.two_class.curve
    assumed = []
    if settings.prevalence is not None:
        assumed.append(
            f"{percent_text(settings.prevalence)} of cases being “{analysis.names[1]}” "
            f"(the data has {percent_text(seen.prevalence)})"
        )
    if settings.volume is not None:
        assumed.append(f"{cases_text(settings.volume)} cases a month (the data has {cases_text(seen.total)})")
    return f"Counts and metrics are estimates for {' and '.join(assumed)}." if assumed else ""
