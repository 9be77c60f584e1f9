"""Every number for one view of the data, as the JSON report has it."""

import math

import msgspec

from cutline.analysis.analysis import Analysis
from cutline.analysis.clusters import flagged_clusters
from cutline.analysis.conditions import is_unknown
from cutline.analysis.labels import label_scores
from cutline.analysis.results import defined, review_of
from cutline.analysis.two_class import TwoClass
from cutline.metrics.arrays import Floats
from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.metrics.classes import REPORT_KEYS, averages, both_classes
from cutline.metrics.counts import Counts
from cutline.metrics.intervals import wilson
from cutline.metrics.point import whole_if_possible
from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS, METRICS, Described
from cutline.predictions.engine_counts import EngineCounts
from cutline.predictions.errors import quoted
from cutline.topics import requirements
from cutline.topics.classes.view import weakest_class
from cutline.topics.models.words import backwards_rivals_warning
from cutline.topics.reporting import TOPICS
from cutline.topics.threshold.notices import backwards_warning, leakage, restatement, score_direction
from cutline.topics.threshold.pins import pin_results

from ..formatting import counted, threshold_text
from ..live.panel import encode
from ..render.blocks import Summary
from ..wording import in_its_words


def json_report(analysis: Analysis) -> bytes:
    return msgspec.json.format(encode(summary(analysis))) + b"\n"


@in_its_words
def summary(analysis: Analysis) -> Summary:
    predictions = analysis.predictions
    report: Summary = {
        "name": predictions.name,
        "rows": analysis.cases if isinstance(predictions, EngineCounts) else analysis.rows,
        "cases": analysis.cases,
        "dropped": analysis.dropped,
        "truth": predictions.choices.truth,
        "model": analysis.model.name,
        **_clusters(analysis),
        **_selection(analysis),
        "notes": notes(analysis),
    }
    if analysis.positive is not None:
        report |= _two_classes(analysis)
    elif not predictions.labels:
        report |= _many_classes(analysis)
    for topic in TOPICS:
        found = topic.numbers(analysis)
        # A topic may add metrics, and sentences, to those that are there.
        report["notes"] += [note for note in found.pop("notes", ()) if note not in report["notes"]]
        report |= found | {key: report.get(key, {}) | found[key] for key in ("scores", "intervals") if key in found}
    if analysis.settings.require:
        scores, has_one_class = report["scores"], analysis.positive is not None
        caught = {key: analysis.outcomes.number(key) for key in CAUGHT if has_one_class and key in scores}
        report["requirements"] = requirements.checked(
            analysis.settings.require, scores | caught, has_one_class=has_one_class
        )
    report["notes"] = report.pop("notes")  # last
    return report


def _clusters(analysis: Analysis) -> Summary:
    if not (clusters := analysis.predictions.clusters):
        return {}
    is_known = analysis.positive is not None and not clusters.is_bucketed
    flagged = int(flagged_clusters(analysis.outcomes).item()) if is_known else None
    return {"clusters": {"column": clusters.column, "count": analysis.cluster_count, "flagged": flagged}}


def _selection(analysis: Analysis) -> Summary:
    found: Summary = {"where": [str(condition) for condition in analysis.conditions]} if analysis.conditions else {}
    if split := analysis.predictions.split:
        choose_on, report_on = (", ".join(parts) or None for parts in (analysis.choose_on, analysis.report_on))
        found["split"] = {"column": split.column, "choose_on": choose_on, "report_on": report_on}
    return found


def size(analysis: Analysis) -> str:
    """The rows in view, or where they are a tally, the cases."""
    return counted(analysis.rows, "row") if analysis.predictions.counts is None else counted(analysis.cases, "case")


def rows_in_view(analysis: Analysis) -> str:
    """Which rows are counted, if not all."""
    if not analysis.scope:
        return ""
    counted_rows = f"This covers only the {analysis.rows_label}."
    if analysis.goal and analysis.chosen_on is not analysis:
        return f"{counted_rows} The goal is chosen on the {analysis.chosen_on.scope}."
    return counted_rows


def _flattery(analysis: Analysis) -> str:
    split = analysis.predictions.split
    counts_training = split and set(split.training) & set(analysis.report_on or split.parts.names)
    return "Training rows are counted, which flatters a model." if counts_training else ""


def _on_clusters(analysis: Analysis) -> str:
    clusters = analysis.predictions.clusters
    return f"Intervals and tests allow for rows that have the same {quoted(clusters.column)}." if clusters else ""


def notes(analysis: Analysis) -> list[str]:
    predictions = analysis.predictions
    found = [rows_in_view(analysis), _flattery(analysis), leakage(analysis), _on_clusters(analysis)]
    found += [*predictions.notes, *left_out(analysis)]
    found += [
        f"The filter names {quoted(condition.value)}, which no row has in {quoted(condition.column)}."
        for condition in analysis.conditions
        if is_unknown(condition, predictions)
    ]
    if analysis.positive is not None:
        found += [restatement(analysis), backwards_warning(analysis), backwards_rivals_warning(analysis)]
        if analysis.has_threshold and analysis.settings.threshold is None and not analysis.curve.is_probability:
            found.append(
                f"The scores are not probabilities, so {threshold_text(analysis.threshold, analysis.sign)} "
                "is only a first threshold."
            )
    return [note for note in dict.fromkeys(found) if note]


def left_out(analysis: Analysis) -> list[str]:
    predictions, found = analysis.predictions, []
    for entry in predictions.left_out:
        lines = ", ".join(map(str, entry.first_lines)) + (", …" if entry.count > len(entry.first_lines) else "")
        where = f" (line{'s' if entry.count > 1 else ''} {lines})" if entry.first_lines else ""
        found.append(f"{counted(entry.count, 'row')} left out: {entry.reason}{where}.")
    if unscored := analysis.unscored:
        found.append(f"{counted(unscored, 'row')} left out: no prediction from {analysis.model.name}.")
    return found


def headline(analysis: Analysis) -> Summary:
    """The threshold, the matrix and the metrics, without any of the slower statistics."""
    if analysis.positive is None and analysis.predictions.labels:
        return {"threshold": None, "matrix": None, "scores": label_scores(analysis)}
    if analysis.positive is None:
        judged = analysis.many_class
        return {"threshold": None, "matrix": judged.matrix, "scores": judged.scores}
    point = analysis.point
    means = {key: float(mean) for key, mean in averages(both_classes(point.counts)).items()}
    return {
        "threshold": analysis.threshold if analysis.has_threshold else None,
        "matrix": point.matrix,
        "scores": point.scores | analysis.outcomes.curve_scores | means,
    }


def _two_classes(analysis: Analysis) -> Summary:
    judged, point, head = analysis.two_class, analysis.point, headline(analysis)
    outcomes, described = analysis.outcomes, ALL_METRICS | CURVE_METRICS
    more: Summary = {"amounts": point.amounts.matrix} if point.amounts else {}
    intervals = defined(dict.fromkeys(CURVE_METRICS, (math.nan, math.nan)) | outcomes.curve_intervals)
    intervals |= defined(outcomes.score_intervals())
    if analysis.has_reviews or point.at_review:
        more["review"] = review_of(outcomes) | {"from": analysis.cut.caught_from}
        intervals["review_recall"] = defined(outcomes.intervals(["recall"]))["recall"]
    if analysis.pins:
        more["pins"] = pin_results(analysis)
    return {
        "classes": judged.names,
        "positive": judged.names[1],
        "score": judged.score and judged.score.label,
        **({"negated": True} if judged.sign < 0 else {}),
        **head,
        **more,
        "direction": score_direction(analysis) if analysis.has_threshold else None,
        "undefined": {
            key: _why_undefined(described[key], judged)
            for key, value in head["scores"].items()
            if key in described and math.isnan(value)
        },
        "intervals": intervals,
        "per_class": _per_class(judged.names, both_classes(point.counts), {}),
    }


def _why_undefined(metric: Described, judged: TwoClass) -> str:
    if metric.key in CURVE_METRICS and not judged.score:
        return "there are labels only"
    return "a range of scores has no truths" if judged.unseen else metric.undefined


def _per_class(names: tuple[str, ...], by_class: Counts, areas: dict[str, Floats]) -> Summary:
    columns = {key: METRICS[key](by_class) for key in REPORT_KEYS} | areas
    return {
        name: {key: float(column[index]) for key, column in columns.items()}
        | {"support": whole_if_possible(float(by_class.positives[index]))}
        for index, name in enumerate(names)
    }


def _many_classes(analysis: Analysis) -> Summary:
    judged, predictions = analysis.many_class, analysis.predictions
    weakest = weakest_class(judged)
    low, high = wilson(*judged.evidence())
    return {
        "classes": predictions.classes,
        "positive": None,
        "rule": judged.rule,
        **headline(analysis),
        "intervals": {"accuracy": (float(low), float(high))},
        "per_class": _per_class(predictions.classes, judged.by_class, judged.areas),
        "weakest": {"class": predictions.classes[weakest.position], "hidden": weakest.is_hidden},
        "acceptance": _acceptance(analysis),
    }


def _acceptance(analysis: Analysis) -> Summary | None:
    accepted = analysis.many_class.acceptance
    if accepted is None:
        return None
    point = accepted.at(analysis.least_confidence)
    return {"least_confidence": analysis.least_confidence, "handled": point.flagged_share, "accuracy": point.precision}
