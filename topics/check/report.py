"""A decision that was made on other data: its goal, and then beside now."""

import msgspec

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.over_time.shift import verdict
from cutline.topics.threshold.slider import heading

from . import words
from .changes import ThenNow, then_now
from .checks import check_of
from .view import answer, then_beside_now


def numbers(analysis: Analysis) -> Summary:
    if not analysis.decided:
        return {}
    found = then_now(analysis)
    return {"check": _numbers(found, words.again_words(analysis, found))}


def without_truths(stand_in: Analysis) -> Summary:
    """The whole report of a file that has none."""
    assert stand_in.decided is not None
    found = ThenNow(stand_in.decided, check_of(stand_in, has_truths=False))
    flagged, cases = found.now.share("flagged_share")
    return {
        "name": stand_in.predictions.name,
        "threshold": found.saved.policy.threshold,
        "matrix": None,
        "scores": {"flagged_share": found.now.value("flagged_share")},
        "unlabelled": {"rows": stand_in.rows, "cases": cases, "flagged": flagged},
        "check": _numbers(found, ""),
    }


def _numbers(found: ThenNow, again_words: str) -> Summary:
    again = found.again and {
        "threshold": found.again.threshold,
        "review_from": found.again.review_from,
        "matrix": found.again.best.matrix,
        "scores": found.again.best.scores,
    }
    sentences = (words.verdict_words(found), words.drift_words(found), words.waiting_words(found), again_words)
    return {
        "goal": _goal(found),
        "then": msgspec.structs.asdict(found.saved.results),
        "verdict": verdict(found.shifts),
        "metrics": {key: vars(shift) | {"changed": shift.is_real} for key, shift in found.shifts.items()},
        "drift": found.drift and found.drift._asdict(),
        "months": list(map(msgspec.structs.asdict, found.check.months)),
        "chosen_again": again,
        "verdicts": list(filter(None, sentences)),
        "advice": words.advice_words(found),
        "basis": words.basis_words(found),
    }


def _goal(found: ThenNow) -> Summary:
    check = found.check
    limits = [
        {
            "limit": each.limit.text,
            "value": each.value,
            "met": each.met,
            "beyond_chance": each.beyond_chance,
            "month": each.period or None,
        }
        for each in check.limits
    ]
    sentences = [words.goal_words(found), *(words.limit_words(each, check) for each in check.limits)]
    return {"met": check.met, "limits": limits, "verdicts": list(filter(None, sentences))}


def sections(analysis: Analysis) -> list[Section]:
    if not analysis.decided:
        return []
    found = then_now(analysis)
    return [heading("Check"), Section(answer(found, words.again_words(analysis, found)) + then_beside_now(found))]
