"""The sentence that says what the threshold does."""

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import cluster_words, flagged_clusters
from cutline.analysis.outcomes import At
from cutline.analysis.policy import NO_FLAGS
from cutline.components.formatting import percents, shown_counts
from cutline.components.live.panel import BothHandles, Columns, Section
from cutline.components.markup import render
from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.metrics.counts import CELLS, Counts

from .notices import period


def sentence(analysis: Analysis, *, with_cost: bool = False) -> Section:
    """With the cost, another section must supply that column."""
    curve, unflagged = analysis.curve, analysis.outcomes_at(NO_FLAGS).counts
    totals, clusters = shown_counts(unflagged), _clusters_counted(analysis)
    html = render(
        "sentence",
        positive=analysis.names[1],
        total=totals["total"].item(),
        positives=totals["positives"].item(),
        has_money=curve.has_amounts,
        has_score=analysis.two_class.score is not None,
        period=period(analysis),
        clusters=clusters,
        with_cost=with_cost,
        unit=analysis.settings.unit,
    )

    def columns(at: At) -> Columns:
        outcomes = analysis.outcomes_at(at)
        keys = ["precision" if curve.unseen else "recall", *(["amount_recall"] if curve.has_amounts else [])]
        found = _count_columns(outcomes.counts) | {f"share.{key}": percents(outcomes.value(key)) for key in keys}
        return found | ({"flagged_clusters": flagged_clusters(outcomes)} if clusters else {})

    names = [name for name in _count_columns(unflagged) if name.partition(".")[0] not in CAUGHT]
    passed = {f"lower.{name}": BothHandles(name) for name in names}
    between = {f"band.{name}": BothHandles(name, -1, name) for name in names}
    return Section(html, columns, band=passed | between)


def _count_columns(counts: Counts) -> Columns:
    cases = shown_counts(counts)
    columns = {name: cases[name] for name in (*CELLS, "flagged")} | {"caught": cases["tp"], "missed": cases["fn"]}
    if counts.amounts:
        money = shown_counts(counts.amounts)
        columns |= {f"amount_{cell}": money[cell] for cell in CELLS}
        columns |= {"caught.amount": money["tp"], "missed.amount": money["fn"]}
    return columns


def _clusters_counted(analysis: Analysis) -> str:
    """Whom the sentence counts beside the rows: nobody where those are estimates for another population."""
    predictions = analysis.predictions
    if predictions.weights is not None or analysis.settings.is_restated or not analysis.cluster_count:
        return ""
    assert predictions.clusters is not None
    return cluster_words(predictions.clusters.column, analysis.cluster_count)
