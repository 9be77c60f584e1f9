"""The goal, and the threshold that meets it."""

from collections.abc import Iterator

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import amount_text, exact_text, percent_text
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.cautions import has_thin_evidence, has_too_many_reviews
from cutline.topics.threshold.slider import heading

from .answer import answer
from .rule import rule
from .standing import (
    band_of,
    breaches_at,
    cost_sensitivity,
    expected_of,
    is_at_best,
    is_held_out,
    is_per_group,
    stability_of,
)
from .view import evidence, pictures, signed_record
from .words import assumptions, band_words, breach_words, goal_words, ignored_band_words, part


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        return {}
    return {"decision": _decision(analysis) if analysis.goal and analysis.has_threshold else None}


def lines(report: Summary) -> Iterator[list[str]]:
    if report.get("decision"):
        yield _in_words(report["decision"], report)


def sections(analysis: Analysis) -> list[Section]:
    if not (analysis.has_threshold and analysis.goal):
        return []
    drawn = pictures(analysis, with_matrix=False)
    return [heading("Decision"), answer(analysis), drawn, evidence(analysis), signed_record()]


def _decision(analysis: Analysis) -> Summary:
    goal, best, stability, settings = analysis.goal, analysis.best, stability_of(analysis), analysis.settings
    assert goal is not None
    by_group, sensitivity = is_per_group(analysis), cost_sensitivity(analysis)
    verdicts = [ignored_band_words(analysis), band_words(analysis)]
    verdicts += breach_words(analysis, analysis.threshold, analysis.review_from)
    safe = sensitivity.safe if sensitivity else None
    return {
        "goal": str(goal),
        "limits": list(map(str, goal.limits)),
        "words": goal_words(analysis).removesuffix("."),
        "reason": settings.reason,
        "chosen_on": part(analysis.chosen_on) if is_held_out(analysis) else None,
        "per_group": by_group,
        "best_threshold": best.threshold,
        "best_review_from": best.review_from,
        "is_at_best": is_at_best(analysis),
        "ignores_band": bool(ignored_band_words(analysis)),
        "shortfall": best.shortfall or None,
        "conflict": best.conflict,
        "breaches": [
            {"limit": str(limit), "value": value, "beyond_chance": is_beyond_chance}
            for limit, value, is_beyond_chance in breaches_at(analysis, analysis.threshold)
        ],
        "too_many_reviews": bool(has_too_many_reviews(analysis.point.counts, settings.review_limit)),
        "thin_evidence": not by_group and has_thin_evidence(analysis.curve, analysis.threshold),
        "verdicts": list(filter(None, verdicts)),
        "band": band_of(analysis),
        "expected": expected_of(analysis),
        "withheld": stability if isinstance(stability, str) else None,
        "cost_ratios": None if settings.stakes.has_shares else safe,
        "cost_factors": safe if settings.stakes.has_shares else None,
        "assumptions": assumptions(analysis),
        **rule(analysis)._asdict(),
    }


def _in_words(decision: Summary, report: Summary) -> list[str]:
    lines = [f"Goal: {decision['words']}.", decision["shortfall"], *_choice(decision, report), *decision["verdicts"]]
    if expected := decision["expected"]:
        recall, precision = percent_text(expected["recall"]), percent_text(expected["precision"])
        cost = f", cost {amount_text(expected['cost'])}" if decision["goal"] == "cost" else ""
        lines.append(f"Expected of the best on new data: recall {recall}, precision {precision}{cost}.")
    lines += [*decision["assumptions"], f"Python: {decision['python']}", f"SQL: {decision['sql']}", decision["caveat"]]
    return [line for line in lines if line and line not in report["notes"]]


def _choice(decision: Summary, report: Summary) -> list[str]:
    best, review_from = decision["best_threshold"], decision["best_review_from"]
    if best is None:
        return []
    label = "Nearest" if decision["shortfall"] else "Best common" if decision["per_group"] else "Best"
    where = f" on the {decision['chosen_on']}" if decision["chosen_on"] else ""
    choice = f"{label} threshold{' without reviews' if decision['ignores_band'] else ''}{where}: {exact_text(best)}"
    if review_from is not None:
        choice += f", with review from {exact_text(review_from)}" if review_from < best else ", with no reviews"
    if decision["per_group"]:
        return [choice, "This report is not of that, but of each group's own threshold."]
    threshold, review = report["threshold"], report.get("review")
    in_force = exact_text(threshold) + (f", with review from {exact_text(review['from'])}" if review else "")
    is_reported = decision["is_at_best"] or (decision["shortfall"] and threshold == best)
    return [choice] if is_reported else [choice, f"This report is not of that choice, but of {in_force}."]
