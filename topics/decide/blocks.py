"""The rule in force, its goal, and what it rests on."""

from collections.abc import Iterator

from cutline.components.formatting import threshold_text
from cutline.components.render.blocks import Block, Figure, Note, Summary, Verdict
from cutline.components.render.cells import number_text
from cutline.metrics.vocabulary import worded


def blocks(report: Summary) -> Iterator[Block]:
    if report["positive"] is None or report["threshold"] is None:
        return
    if not (decision := report.get("decision")):
        yield Verdict(["No goal was set, so the threshold was not chosen to meet one."], rule_words(report))
        yield Figure("by_threshold")
        return
    is_applied = "check" in report  # which says what choosing again would give
    best = [decision["shortfall"], *_choice(decision, report), *decision["verdicts"], _expected(decision)]
    reason = decision["reason"] and f"Reason: {decision['reason']}"
    sentences = [f"Goal: {decision['words']}.", *([] if is_applied else best), reason]
    yield Verdict([each for each in sentences if each], rule_words(report))
    yield Figure("by_threshold") if is_applied else Figure("goal", "decide")
    small_print = [
        *decision["assumptions"],
        f"Python: {decision['python']}",
        f"SQL: {decision['sql']}",
        decision["caveat"],
    ]
    yield Note([each for each in small_print if each and each not in report["notes"]])


def rule_words(report: Summary) -> str:
    return f"Flag a case as “{report['positive']}” when {condition_words(report, 'is at least', 'is at most')}"


def condition_words(report: Summary, at_least: str, at_most: str) -> str:
    if report.get("negated"):
        return f"{report['score'].removeprefix('−')} {at_most} {_cut_words(report)}"
    return f"{report['score']} {at_least} {_cut_words(report)}"


def _cut_words(report: Summary) -> str:
    review = report.get("review")
    if report.get("per_group"):
        return f"its group’s threshold{', and review those just short of it' if review else ''}"
    has_band = review and review["from"] < report["threshold"]
    band = f", and review from {_shown(review['from'], report)}" if review and has_band else ""
    return _shown(report["threshold"], report) + band


def _shown(threshold: float, report: Summary) -> str:
    return threshold_text(threshold, -1 if report.get("negated") else 1)


def _expected(decision: Summary) -> str:
    if not (expected := decision["expected"]):
        return ""
    recall, precision = (number_text(expected[key], "share") for key in ("recall", "precision"))
    cost = f", cost {number_text(expected['cost'], 'money')}" if decision["goal"] == "cost" else ""
    return worded(f"Expected of the best on new data: recall {recall}, precision {precision}{cost}.")


def _choice(decision: Summary, report: Summary) -> list[str]:
    best, review_from = decision["best_threshold"], decision["best_review_from"]
    if best is None:
        return []
    label = "Nearest" if decision["shortfall"] else "Best common" if decision["per_group"] else "Best"
    where = f" on the {decision['chosen_on']}" if decision["chosen_on"] else ""
    choice = f"{label} threshold{' without reviews' if decision['ignores_band'] else ''}{where}: {_shown(best, report)}"
    if review_from is not None:
        choice += f", with review from {_shown(review_from, report)}" if review_from < best else ", with no reviews"
    if decision["per_group"]:
        return [choice, "This report is not of that, but of each group's own threshold."]
    threshold, review = report["threshold"], report.get("review")
    in_force = _shown(threshold, report) + (f", with review from {_shown(review['from'], report)}" if review else "")
    is_reported = decision["is_at_best"] or (decision["shortfall"] and threshold == best)
    return [choice] if is_reported else [choice, f"This report is not of that choice, but of {in_force}."]
