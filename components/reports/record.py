"""The record: what an auditor or a journal gets."""

from dataclasses import replace

from markupsafe import Markup

from cutline.analysis.analysis import Analysis

from ..markup import render
from ..render.blocks import Chapter, Column, Note, Summary, Table, Verdict
from ..render.html import chapters_html
from ..wording import in_its_words
from .chapters import chapters_of, report_of
from .methods import definition, methods
from .provenance import assumed, count_words, data_words, fingerprint_words, title_of


@in_its_words
def record(analysis: Analysis) -> Markup:
    """What is signed comes first, and the evidence after it."""
    report = report_of(analysis)
    found = {chapter.key: chapter for chapter in chapters_of(report)}
    found["metrics"] = _with_definitions(found["metrics"], analysis, report)
    signed = _opening(analysis, report, found)
    evidence = [chapter for key, chapter in found.items() if key not in {each.key for each in signed}]
    evidence.append(Chapter("methods", "Methods", [Verdict([methods(analysis, report)])]))
    return render(
        "record_page", title=title_of(analysis), signed=chapters_html(signed), evidence=chapters_html(evidence)
    )


def record_opening(analysis: Analysis) -> Markup:
    """For the live report, which has the evidence already."""
    report = report_of(analysis)
    found = {chapter.key: chapter for chapter in chapters_of(report)}
    return chapters_html(_opening(analysis, report, found))


def _opening(analysis: Analysis, report: Summary, found: dict[str, Chapter]) -> list[Chapter]:
    assumptions = assumed(analysis)
    data = " ".join([*data_words(analysis), count_words(report)])
    notes = Note([note for note in report["notes"] if note not in assumptions])
    chapters = [Chapter("data", "Data", [Verdict([data, *fingerprint_words(analysis)]), notes])]
    if decision := found.get("decision"):
        blocks = [
            Note([each for each in block.sentences if each not in assumptions]) if isinstance(block, Note) else block
            for block in decision.blocks
        ]
        chapters.append(replace(decision, blocks=[Verdict([f"{decision.headline}."]), *blocks]))
    chapters += [found["outcomes"]] if "outcomes" in found else []
    return [*chapters, Chapter("assumptions", "Assumptions", [Verdict(assumptions)])]


def _with_definitions(chapter: Chapter, analysis: Analysis, report: Summary) -> Chapter:
    table, *notes = chapter.blocks
    assert isinstance(table, Table)
    assert table.index is not None
    defined = [definition(key, report, analysis.settings.stakes) for key in table.index.values]
    columns = [*table.columns, Column("definition", "Definition", "text", defined)]
    return replace(chapter, blocks=[replace(table, columns=columns), *notes])
