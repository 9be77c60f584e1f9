"""A decision that was made on other data: then beside now."""

import msgspec

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.shift import verdict
from cutline.topics.threshold.slider import heading

from .changes import then_now
from .view import again_words, then_beside_now, verdict_words, waiting_words


def numbers(analysis: Analysis) -> Summary:
    if not analysis.decided:
        return {}
    found = then_now(analysis)
    again = found.again and {
        "threshold": found.again.threshold,
        "review_from": found.again.review_from,
        "matrix": found.again.best.matrix,
        "scores": found.again.best.scores,
    }
    return {
        "check": {
            "then": msgspec.structs.asdict(found.saved.results),
            "verdict": verdict(found.shifts),
            "metrics": {key: vars(shift) | {"changed": shift.is_real} for key, shift in found.shifts.items()},
            "chosen_again": again,
            "verdicts": list(filter(None, (verdict_words(found), waiting_words(found), again_words(analysis, found)))),
        }
    }


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Then and now"), then_beside_now(analysis)] if analysis.decided else []
