"""The goal, and the threshold that meets it."""

from collections.abc import Iterator

from cutline.analysis.core import Analysis
from cutline.analysis.decision import is_at_best, safe_cost_ratios, stability_of

from ...formatting import exact_text, percent_text
from ...live.panel import Section
from ...views.decide import answer, evidence, signed_record
from ...views.record import assumptions, band_words, broken_limit
from ...views.rule import rule
from ...views.steering import heading
from ..blocks import Summary


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        return {}
    return {"decision": _decision(analysis) if analysis.goal and analysis.has_threshold else None}


def lines(report: Summary) -> Iterator[list[str]]:
    if report.get("decision"):
        yield _in_words(report["decision"], report["notes"])


def sections(analysis: Analysis) -> list[Section]:
    if not (analysis.has_threshold and analysis.goal):
        return []
    return [heading("Decision"), answer(analysis), evidence(analysis), signed_record()]


def _decision(analysis: Analysis) -> Summary:
    goal, best, stability = analysis.goal, analysis.best, stability_of(analysis)
    assert goal is not None
    return {
        "goal": str(goal),
        "words": goal.words,
        "reason": analysis.settings.reason,
        "best_threshold": best.threshold,
        "is_at_best": is_at_best(analysis),
        "verdicts": [sentence for sentence in (band_words(analysis), broken_limit(analysis)) if sentence],
        "band": None if isinstance(stability, str) else stability.band,
        "expected": None if isinstance(stability, str) else stability.expected,
        "withheld": stability if isinstance(stability, str) else None,
        "cost_ratios": safe_cost_ratios(analysis),
        "assumptions": assumptions(analysis),
        **rule(analysis)._asdict(),
    }


def _in_words(decision: Summary, notes: list[str]) -> list[str]:
    lines = [f"Goal: {decision['words']}.", f"Best threshold: {exact_text(decision['best_threshold'])}"]
    lines += decision["verdicts"]
    if expected := decision["expected"]:
        recall, precision = percent_text(expected["recall"]), percent_text(expected["precision"])
        lines.append(f"Expected of the best on new data: recall {recall}, precision {precision}.")
    lines += [*decision["assumptions"], f"Python: {decision['python']}", f"SQL: {decision['sql']}", decision["caveat"]]
    return [line for line in lines if line and line not in notes]
