"""The report's chapters, in order. The text, the tables, the workbook, the slides and the record are made of them."""

from collections.abc import Callable, Iterable

import msgspec

from cutline.analysis.analysis import Analysis
from cutline.topics import requirements
from cutline.topics.calibration import blocks as calibration
from cutline.topics.check import blocks as check
from cutline.topics.classes import blocks as classes
from cutline.topics.decide import blocks as decide
from cutline.topics.groups import blocks as groups
from cutline.topics.labels import blocks as labels
from cutline.topics.models import blocks as models
from cutline.topics.threshold import blocks as threshold
from cutline.topics.trend import blocks as trend
from cutline.topics.truths import blocks as truths
from cutline.topics.weak_spots import blocks as weak_spots

from ..live.panel import encode
from ..render.blocks import Block, Chapter, Summary, Table
from ..render.tables import for_people
from .summary import summary

_CHAPTERS: dict[str, tuple[str, Callable[[Summary], Iterable[Block]]]] = {
    "outcomes": ("Outcomes", threshold.outcomes),
    "all_classes": ("Outcomes", classes.outcomes),
    "metrics": ("Metrics", threshold.metrics),
    "truths": ("Missing truths", truths.blocks),
    "classes": ("Classes", classes.blocks),
    "labels": ("Labels", labels.blocks),
    "pins": ("Options", threshold.pins),
    "curves": ("Curves", threshold.curves),
    "check": ("Then and now", check.blocks),
    "decision": ("Decision", decide.blocks),
    "models": ("Models", models.blocks),
    "weak_spots": ("Weak spots", weak_spots.blocks),
    "groups": ("Groups", groups.blocks),
    "trend": ("Trend", trend.blocks),
    "calibration": ("Calibration", calibration.blocks),
    "requirements": ("Requirements", requirements.blocks),
}


def report_of(analysis: Analysis) -> Summary:
    """For people, so with the two classes as they are called."""
    report = plain_report(analysis)
    if analysis.positive is None:
        return report
    by_class = dict(zip(analysis.names, report["per_class"].values(), strict=True))
    return report | {"classes": list(analysis.names), "positive": analysis.names[1], "per_class": by_class}


def plain_report(analysis: Analysis) -> Summary:
    """The JSON report as a reader of it gets it: plain lists, and None for what is undefined."""
    report: Summary = msgspec.json.decode(encode(summary(analysis)))
    return report


def chapters_of(report: Summary) -> list[Chapter]:
    def shown(block: Block) -> Block:
        return for_people(block, negated="negated" in report) if isinstance(block, Table) else block

    chapters = (Chapter(key, title, list(map(shown, blocks(report)))) for key, (title, blocks) in _CHAPTERS.items())
    return [chapter for chapter in chapters if chapter.blocks]


def tables_in(report: Summary) -> dict[str, Table]:
    """For programs, so with the JSON report's own numbers."""
    found = (block for _, blocks in _CHAPTERS.values() for block in blocks(report))
    return {block.name: block for block in found if isinstance(block, Table)}
