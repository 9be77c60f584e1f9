"""Many labels at once."""

from collections.abc import Iterator

import polars as pl

from cutline.analysis.analysis import Analysis
from cutline.analysis.labels import AllLabels, best_by_label, label_thresholds, label_views, threshold_as_filed
from cutline.analysis.results import results_by_name
from cutline.analysis.rules.criteria import criteria_of
from cutline.analysis.rules.python import python_rule
from cutline.components.formatting import counted
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.classes import REPORT_KEYS
from cutline.metrics.point import whole_if_possible
from cutline.predictions.errors import quoted


def numbers(analysis: Analysis) -> Summary:
    if not analysis.predictions.labels or analysis.positive is not None:
        return {}
    labels = AllLabels(analysis)
    each = results_by_name(labels.each, REPORT_KEYS)
    for (name, result), support in zip(each.items(), labels.counts.positives.tolist(), strict=True):
        score = labels.each.members[name].cases.score
        result |= {"support": whole_if_possible(support), "score": score and score.label}
    rule = "is flagged when its score >= its threshold" if labels.has_scores.any() else "is as the file predicts it"
    return {
        "classes": labels.each.names,
        "positive": None,
        "threshold": None,
        "rule": f"each label {rule}",
        "matrix": None,
        "scores": labels.scores,
        "intervals": {},
        "labels": each,
        "goal": _goal(analysis),
        "notes": list(_notes(analysis, labels)),
    }


def _goal(analysis: Analysis) -> Summary | None:
    if analysis.goal is None:
        return None
    wanted = {name: best.threshold for name, best in best_by_label(analysis).items() if best.threshold is not None}
    is_at_best = bool(wanted) and wanted.items() <= label_thresholds(analysis).items()
    return {"goal": str(analysis.goal), "words": analysis.goal.words, "is_at_best": is_at_best}


def _notes(analysis: Analysis, labels: AllLabels) -> Iterator[str]:
    for name, best in best_by_label(analysis).items():
        if best.shortfall:
            yield f"For the label {quoted(name)}: {best.shortfall}"
    if incomplete := analysis.rows - int(labels.is_complete.sum()):
        rows = counted(incomplete, "row")
        yield f"Exact match and the samples averages leave out {rows} with no prediction for some label."
    if analysis.predictions.groups or analysis.settings.segments:
        yield "Groups and weak spots are for one label at a time: name it as the positive class."


def sections(_: Analysis) -> list[Section]:
    """All labels have a panel of their own."""
    return []


def thresholds_table(analysis: Analysis) -> pl.DataFrame:
    """To export: flag each label when its score >= its threshold, with no recalibration needed."""
    rows = [
        (name, view.on_every_row.score.label, threshold_as_filed(view), python_rule(criteria_of(view)))
        for name, view in label_views(analysis).items()
        if view.on_every_row.score
    ]
    columns = {"label": pl.String, "score": pl.String, "threshold": pl.Float64, "rule": pl.String}
    return pl.DataFrame(rows, columns, orient="row")
