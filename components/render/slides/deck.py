"""A slide for each chapter that has a headline: the finding as its title, a few sentences, and a picture or a table."""

import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.util import Pt

from ...live.figures import unmarked
from ...live.panel import Figure as Drawn
from ..blocks import Chapter, Figure, Table, Verdict
from ..terminal import printable
from ..text import lines_of
from . import theme
from .charts import draw_chart
from .fitting import Room, clipped, fitted, height_of
from .tables import MOST_CLASSES, draw_matrix, draw_table, for_a_slide, is_matrix

_STATISTICS = re.compile(r" \((?:95% interval|McNemar, p|p [<=])[^()]*\)")
_TITLE_SIZES = (theme.TITLE_SIZE, 24, 20)
_BODY_SIZES = (theme.BODY_SIZE, 16, 14)
_INSETS = Room(34, 9)  # a placeholder's margins, and a bullet's indent
_LONGEST_NAME = 32
_MOST_NOTE_LINES = 60  # of each block


class Deck:
    def __init__(self, title: str, names: Iterable[str], draw: Callable[[Figure], Drawn | None]) -> None:
        """`names` are the user's, which a sentence may shorten. `draw` gives None for a figure that the data lacks."""
        self._deck, self._title, self._draw = theme.new_presentation(), printable(title), draw
        self._long_names = sorted((name for name in names if len(name) > _LONGEST_NAME), key=len, reverse=True)

    def add_chapter(self, chapter: Chapter) -> None:
        headline = chapter.headline
        verdicts = [block for block in chapter.blocks if isinstance(block, Verdict)]
        said = [_STATISTICS.sub("", each) for verdict in verdicts for each in verdict.sentences]
        said = [each for each in said if each != f"{headline}."]
        pictures = self._pictures(chapter)
        table = next((each for each in chapter.blocks if isinstance(each, Table) and not each.is_detail), None)
        if len(pictures) > 1:
            slide = self._with_two_pictures(headline, pictures)
        elif pictures:
            slide = self._with_picture(headline, said, pictures[0])
        elif table:
            slide = self._with_table(headline, said, table)
        else:
            slide = self._slide(theme.ALONE, headline)
            self._write(slide.placeholders[1], said, _BODY_SIZES)
        captions = [unmarked(line) for picture in pictures for line in picture["heading"]["caption"]]
        _add_notes(slide, [f"{headline}.", *notes_of(chapter), *captions])

    def add_lists(self, headline: str, lists: Mapping[str, Sequence[str]], notes: Iterable[str]) -> None:
        """Two lists side by side, each under its name."""
        slide = self._slide(theme.PAIR, headline)
        for at, (name, sentences) in zip((1, 3), lists.items(), strict=True):
            self._write(slide.placeholders[at], [name], _BODY_SIZES)
            self._write(slide.placeholders[at + 1], sentences, (*_BODY_SIZES, 12))
        _add_notes(slide, [*(each for sentences in lists.values() for each in sentences), *notes])

    def saved(self) -> bytes:
        about, file = self._deck.core_properties, io.BytesIO()
        about.title, about.author, about.last_modified_by, about.comments = self._title[:255], "", "Cutline", ""
        about.created = about.modified = datetime.now(UTC)
        self._deck.save(file)
        return file.getvalue()

    def _pictures(self, chapter: Chapter) -> list[Drawn]:
        drawn = (self._draw(block) for block in chapter.blocks if isinstance(block, Figure))
        return [each for each in drawn if each and not (is_matrix(each) and len(each["data"][0]["y"]) > MOST_CLASSES)]

    def _with_two_pictures(self, headline: str, pictures: list[Drawn]) -> Any:
        slide = self._slide(theme.PAIR, headline)
        for at, picture in zip((1, 3), pictures, strict=False):
            self._write(slide.placeholders[at], [unmarked(picture["heading"]["title"])], _BODY_SIZES)
            _picture(slide.placeholders[at + 1], picture)
        return slide

    def _with_picture(self, headline: str, said: list[str], picture: Drawn) -> Any:
        slide = self._slide(theme.WORDS_BESIDE if said else theme.ALONE, headline)
        if said:
            self._write(slide.placeholders[1], said, _BODY_SIZES)
        _picture(slide.placeholders[2 if said else 1], picture)
        return slide

    def _with_table(self, headline: str, said: list[str], table: Table) -> Any:
        slide = self._slide(theme.WORDS_ABOVE if said else theme.ALONE, headline)
        below = slide.placeholders[1]
        if said:
            above = slide.placeholders[2]
            spare = Pt(_room(above).height - self._write(above, said, _BODY_SIZES))
            theme.move(above, (above.left, above.top, above.width, above.height - spare))
            theme.move(below, (below.left, below.top - spare, below.width, below.height + spare))
        draw_table(below, for_a_slide(table))
        return slide

    def _write(self, placeholder: Any, paragraphs: Sequence[str], sizes: Sequence[int]) -> float:
        """Returns the height used. Text that fits at the layout's own size sets none, and so follows a new theme."""
        room = _room(placeholder)
        kept, size = fitted([printable(self._shortened(each)) for each in paragraphs], sizes, room)
        placeholder.text = "\n".join(kept)
        if size not in (theme.TITLE_SIZE, theme.BODY_SIZE):
            for paragraph in placeholder.text_frame.paragraphs:
                for run in paragraph.runs:
                    run.font.size = Pt(size)
        return height_of(kept, size, room.width)

    def _shortened(self, sentence: str) -> str:
        for name in self._long_names:
            sentence = sentence.replace(name, f"{name[: _LONGEST_NAME - 9]}…{name[-8:]}")
        return sentence

    def _slide(self, name: str, headline: str) -> Any:
        layout = self._deck.slide_layouts.get_by_name(name)
        slide = self._deck.slides.add_slide(layout)
        self._write(slide.shapes.title, [headline], _TITLE_SIZES)
        for shape in layout.placeholders:  # python-pptx leaves these two out of a new slide
            if shape.placeholder_format.type in (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
                copy = deepcopy(shape.element)
                copy.xpath(".//p:cNvPr")[0].set("id", str(100 + shape.placeholder_format.idx))
                slide.shapes.element.append(copy)
        footer = next(each for each in slide.placeholders if each.placeholder_format.type == PP_PLACEHOLDER.FOOTER)
        footer.text = clipped(self._title, 12, _room(footer))
        theme.move(footer, (footer.left, footer.top, footer.width, footer.height))  # or LibreOffice restyles it
        return slide


def notes_of(chapter: Chapter) -> list[str]:
    """All that the text report says, with the intervals and the small print."""
    notes = []
    for lines in map(lines_of, chapter.blocks):
        notes += lines[:_MOST_NOTE_LINES] + (["The workbook has the rest."] if len(lines) > _MOST_NOTE_LINES else [])
    return notes


def _add_notes(slide: Any, lines: Iterable[str]) -> None:
    slide.notes_slide.notes_text_frame.text = "\n".join(dict.fromkeys(map(printable, lines)))


def _picture(placeholder: Any, figure: Drawn) -> None:
    (draw_matrix if is_matrix(figure) else draw_chart)(placeholder, figure)


def _room(placeholder: Any) -> Room:
    return Room(placeholder.width.pt - _INSETS.width, placeholder.height.pt - _INSETS.height)
