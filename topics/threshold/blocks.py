"""What the threshold catches and costs, every metric, the pinned options and the curves."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analysis.policy import ACTIONS
from cutline.components.formatting import amount_text, cases_text, count_text, counted, percent_text
from cutline.components.render.blocks import Block, Column, Figure, Kind, Note, Summary, Table, Verdict
from cutline.components.render.tables import (
    caught,
    lists_table,
    matrix_table,
    metric_kind,
    metric_name,
    metric_names,
    names,
    results_table,
    rounded_together,
)
from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.topics.decide.words import RIGHT_REVIEWS

CORNER = "Actual \\ predicted"
_OF_AN_OPTION = ("threshold", "matrix", "review", "scores")
_DECILES: dict[str, tuple[str, Kind]] = {
    "threshold": ("Threshold", "threshold"),
    "flagged": ("Flagged", "cases"),
    "rate_within": ("Rate within", "score"),
    "flagged_share": ("Top", "share"),
    "recall": ("Caught", "share"),
    "lift": ("Lift", "score"),
    "precision": ("Flags right", "score"),
}


def outcomes(report: Summary) -> Iterator[Block]:
    if report["positive"] is None:
        return
    period, classes = _period(report), report["classes"]
    if any(None in row for row in report["matrix"]):
        right = report["scores"]["precision"]
        flags = [] if right is None else [f"{percent_text(right)} of its flags are right."]
        yield Verdict([*flags, "How many cases it misses cannot be known, as a range of scores has no truths."])
        yield matrix_table("matrix", f"Confusion matrix{period}", CORNER, classes, report["matrix"])
        return
    headline = _catches(report, period)
    yield Verdict([f"{headline}.", *_costs(report, period)], headline)
    yield Figure("matrix")
    matrix = matrix_table("matrix", f"Confusion matrix{period}", CORNER, classes, report["matrix"])
    yield replace(matrix, is_detail=bool(report.get("review")))
    if review := report.get("review"):
        yield _actions("actions", f"Outcomes{period}", report["classes"], report)
    if report.get("amounts"):
        amounts = matrix_table("amounts", f"In amounts{period}", "In amounts", classes, report["amounts"])
        yield replace(amounts, is_detail=bool(review))
        if review:
            in_amounts = {"matrix": report["amounts"], "review": report["review_amounts"]}
            yield _actions("action_amounts", f"In amounts{period}", classes, in_amounts)
    if review:
        yield Note([RIGHT_REVIEWS])


def _period(report: Summary) -> str:
    return " a month" if (report.get("restated") or {}).get("volume") else ""


def _by_action(result: Summary) -> list[list[float]]:
    """Passed, reviewed and flagged, for the negatives and then the positives."""
    (tn, fp), (fn, tp) = result["matrix"]
    review = result.get("review") or {"negatives": 0, "positives": 0}
    negatives, positives = review["negatives"], review["positives"]
    return [[tn - negatives, negatives, fp], [fn - positives, positives, tp]]


def _as_shown(result: Summary) -> list[list[float]]:
    lower = rounded_together([[passed, reviewed + flagged] for passed, reviewed, flagged in _by_action(result)])
    upper = rounded_together(result["matrix"])
    return [
        [passed, round(stopped - flagged, 12), flagged]
        for (passed, stopped), (_, flagged) in zip(lower, upper, strict=True)
    ]


def _catches(report: Summary, period: str) -> str:
    (_, _, false_alarms), (missed, reviewed, flagged) = _as_shown(report)
    alarms = f"{count_text(false_alarms)} false alarm{'' if false_alarms == 1 else 's'}"
    if (recall := caught(report)) is None:
        return f"There are no “{report['positive']}” cases to catch, and {alarms}{period}"
    found, positives = (count_text(round(count, 12)) for count in (reviewed + flagged, missed + reviewed + flagged))
    cases = f"{found} of {positives} “{report['positive']}” cases{period}"
    subject = "With reviews, the model" if report.get("review") else "The model"
    return f"{subject} catches {'an estimated ' * _is_estimate(report)}{cases} ({percent_text(recall)}), with {alarms}"


def _is_estimate(report: Summary) -> bool:
    blanks = report.get("unlabelled", {})
    return bool(report.get("restated") or "restated_at" in blanks or blanks.get("stood_for"))


def _costs(report: Summary, period: str) -> Iterator[str]:
    scores = report["scores"]
    if scores["precision"] is not None:
        flagged, right = percent_text(scores["flagged_share"]), percent_text(scores["precision"])
        yield f"It flags {flagged} of all cases, and {right} of its flags are right."
    if report.get("review"):
        (_, negatives, _), (_, positives, _) = _as_shown(report)
        reviewed = counted(negatives + positives, "case")
        yield f"Reviewers see {reviewed}{period}, of which {count_text(positives)} are “{report['positive']}”."
    if (costs := report.get("costs")) and scores["cost"] is not None:
        total = f"{amount_text(abs(scores['cost']))} {costs['unit']}".strip()
        yield f"In all it {'earns' if scores['cost'] < 0 else 'costs'} {total}{period}."


def _actions(name: str, title: str, classes: list[str], result: Summary) -> Table:
    kind: Kind = "cases" if name == "actions" else "money"
    exact, shown = (zip(*rows, strict=True) for rows in (_by_action(result), _as_shown(result)))
    columns = [
        Column(action, action.capitalize(), kind, values, texts=list(map(count_text, rounded)))
        for action, values, rounded in zip(ACTIONS, exact, shown, strict=True)
    ]
    index = names("actual", "Actual \\ action" if kind == "cases" else "In amounts", classes)
    return Table(name, title, columns, index, across="action")


def metrics(report: Summary) -> Iterator[Block]:
    scores, review = report["scores"], report.get("review")
    if review:
        scores = {"review_recall": review["recall"]} | scores
    headings = {key: metric_name(key) + (", flags alone" if review and key in CAUGHT else "") for key in scores}
    if "cost" in headings:
        unit = report.get("costs", {}).get("unit")
        headings["cost"] += _period(report) + (f" ({unit})" if unit else "")
    kinds = [metric_kind(key) for key in scores]
    columns = [
        Column("value", "Value", "score", list(scores.values()), kinds),
        Column("interval", "95% interval", "interval", [report["intervals"].get(key) for key in scores], kinds),
    ]
    index = replace(metric_names(scores), texts=list(headings.values()))
    read = [row for row, key in enumerate(scores) if key != "cost" or "costs" in report]  # else it only counts mistakes
    yield Table("metrics", "Metrics", columns, index, order=read)
    reasons = report.get("undefined") or {}
    if "unseen" in report.get("unlabelled", {}):
        yield Note(["What is undefined needs the rows in the range of scores that has no truths."])
    elif reasons:
        yield Note([f"{metric_name(key)} is undefined: {reason}." for key, reason in reasons.items()])


def pins(report: Summary) -> Iterator[Block]:
    if not (pinned := report.get("pins")):
        return
    options = [report | ({"threshold": None} if report.get("per_group") else {}), *pinned]
    results = [{key: option[key] for key in _OF_AN_OPTION if option.get(key) is not None} for option in options]
    index = names("option", "Option", ["In force", *(pin["name"] or pin["words"] for pin in pinned)])
    if any("review" in result for result in results):
        for result in results:
            result["reviewed"] = sum(reviewed for _, reviewed, _ in _by_action(result))
    shown = ["threshold", "review_from", "recall", "precision", "fp", "reviewed", "flagged_share"]
    shown += ["cost"] if report.get("costs") else []
    yield Verdict([], _choice_among(options))
    table = results_table("pins", "Options", index, results, shown)
    yield replace(table, columns=[_as_reviewed(column, options) for column in table.columns])
    if any(option["threshold"] is None for option in options):
        yield Verdict(["An option with no threshold has one for each group."])


def _as_reviewed(column: Column, options: list[Summary]) -> Column:
    """Weighted reviews are rounded as in the table of outcomes, so that the two agree."""
    if column.key != "reviewed":
        return column
    return replace(column, texts=[count_text(sum(row[1] for row in _as_shown(option))) for option in options])


def _choice_among(options: list[Summary]) -> str:
    recalls = [recall for option in options if (recall := caught(option)) is not None]
    alarms = [option["matrix"][0][1] for option in options]
    with_alarms = _span(cases_text(min(alarms)), cases_text(max(alarms)))
    if not recalls:
        return f"The options raise {with_alarms} false alarms"
    catches = _span(percent_text(min(recalls)), percent_text(max(recalls)))
    return f"The options catch {catches}, with {with_alarms} false alarms"


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def curves(report: Summary) -> Iterator[Block]:
    if report["positive"] is None or report["threshold"] is None:
        return
    if (area := report["scores"]["roc_auc"]) is not None:
        negative, positive = report["classes"]
        yield Verdict([], f"The model ranks “{positive}” above “{negative}” in {percent_text(area)} of pairs")
        yield Figure("roc")
        yield Figure("precision_recall")
    if report.get("deciles"):
        yield deciles_table(report["deciles"])


def deciles_table(deciles: Summary) -> Table:
    table = lists_table("deciles", "Deciles", deciles, _DECILES)
    return replace(table, shown=["flagged_share", "threshold", "recall", "precision", "lift", "rate_within"])
