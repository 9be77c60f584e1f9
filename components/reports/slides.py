"""A short deck that can be presented as it is. It holds counts, and no row or id."""

from dataclasses import replace
from functools import partial

from cutline.analysis.analysis import Analysis

from ..render.blocks import Note, Summary
from ..wording import in_its_words
from .chapters import chapters_of, report_of
from .pictures import figure_of
from .provenance import assumed, count_words, data_words, title_of
from .summary import size

_FIRST = ("check", "decision", "outcomes", "all_classes", "labels", "pins", "curves")


@in_its_words
def slides(analysis: Analysis) -> bytes:
    from ..render.slides.deck import Deck, notes_of

    report = report_of(analysis)
    deck = Deck(title_of(analysis), _names(report), partial(figure_of, analysis))
    chapters = {chapter.key: chapter for chapter in chapters_of(report)}
    metrics = Note(notes_of(chapters.pop("metrics")))
    unshown = []
    for key in dict.fromkeys([*(key for key in _FIRST if key in chapters), *chapters]):
        chapter = chapters[key]
        if key in ("outcomes", "all_classes", "labels"):
            chapter = replace(chapter, blocks=[*chapter.blocks, metrics])
        if chapter.headline:
            deck.add_chapter(chapter)
        else:
            unshown += notes_of(chapter)
    assumptions = assumed(analysis)
    data = [*data_words(analysis), count_words(report), *(note for note in report["notes"] if note not in assumptions)]
    headline = f"These results rest on {size(analysis)} of {report['name']}"
    deck.add_lists(headline, {"The data": data, "What is assumed": assumptions}, unshown)
    return deck.saved()


def _names(report: Summary) -> list[str]:
    single = [report.get(key) for key in ("name", "truth", "score", "group_column")]
    return [*filter(None, single), *(name for key in ("classes", "models", "groups") for name in report.get(key, ()))]
