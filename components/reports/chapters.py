"""The report's chapters, in order. The text, the tables, the workbook, the slides and the record are made of them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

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

from ..formatting import threshold_text
from ..live.panel import encode
from ..render.blocks import Block, Chapter, Column, Summary, Table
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
    chapters = (
        Chapter(key, title, [_as_filed(block, report) for block in blocks(report)])
        for key, (title, blocks) in _CHAPTERS.items()
    )
    return [chapter for chapter in chapters if chapter.blocks]


def _as_filed(block: Block, report: Summary) -> Block:
    """People read a negated score's thresholds as the file has them. Each model's is on a scale of its own."""
    if not (report.get("negated") and isinstance(block, Table)) or block.name in ("models", "calibration"):
        return block

    def turned(column: Column) -> Column:
        texts = ["" if value is None else threshold_text(value, -1) for value in column.values]
        return replace(column, texts=texts)

    return replace(block, columns=[turned(each) if each.kind == "threshold" else each for each in block.columns])


def tables_in(chapters: Iterable[Chapter]) -> dict[str, Table]:
    return {block.name: block for chapter in chapters for block in chapter.blocks if isinstance(block, Table)}
