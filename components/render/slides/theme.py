"""A wide presentation whose master, layouts and theme hold the positions and colours, so others can replace them."""

import re
from collections.abc import Iterable
from typing import Any

from pptx import Presentation
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from ...live.stills import palette

WORDS_BESIDE, WORDS_ABOVE, ALONE, PAIR = "Two Content", "Content with Caption", "Title and Content", "Comparison"
TITLE_SIZE, BODY_SIZE = 28, 18

_WIDTH, _HEIGHT = 960, 540
# Left, top, width and height in points, by each placeholder's index.
_TITLE = (40, 22, 880, 80)
_BODY = (40, 110, 880, 385)
_FOOT = ((770, 504, 90, 24), (40, 504, 720, 24), (870, 504, 50, 24))  # the date, the footer and the slide's number
_PLACES = {
    ALONE: {1: _BODY},
    WORDS_BESIDE: {1: (40, 118, 320, 377), 2: (375, 110, 545, 385)},
    WORDS_ABOVE: {2: (40, 106, 880, 112), 1: (40, 225, 880, 270)},
    PAIR: {1: (40, 106, 430, 32), 2: (40, 140, 430, 355), 3: (490, 106, 430, 32), 4: (490, 140, 430, 355)},
    "Title Only": {},
    "Blank": {},
}
_SCHEME = {
    "dk1": "--cl-text",
    "dk2": "--cl-muted",
    "lt2": "--cl-grid",
    "accent1": "--cl-series-0",
    "accent2": "--cl-series-1",
    "accent3": "--cl-series-2",
    "accent4": "--cl-best",
    "accent5": "--cl-series-3",
    "accent6": "--cl-series-5",
}
_COLOURS = {
    "--cl-series-0": MSO_THEME_COLOR.ACCENT_1,
    "--cl-right-fill": MSO_THEME_COLOR.ACCENT_1,
    "--cl-series-1": MSO_THEME_COLOR.ACCENT_2,
    "--cl-mistake-fill": MSO_THEME_COLOR.ACCENT_2,
    "--cl-series-2": MSO_THEME_COLOR.ACCENT_3,
    "--cl-review-fill": MSO_THEME_COLOR.ACCENT_3,
    "--cl-best": MSO_THEME_COLOR.ACCENT_4,
    "--cl-series-3": MSO_THEME_COLOR.ACCENT_5,
    "--cl-series-5": MSO_THEME_COLOR.ACCENT_6,
    "--cl-muted": MSO_THEME_COLOR.TEXT_2,
    "--cl-grid": MSO_THEME_COLOR.BACKGROUND_2,
    "--cl-card": MSO_THEME_COLOR.BACKGROUND_1,
}


def theme_colour(variable: str) -> MSO_THEME_COLOR:
    return _COLOURS.get(variable, MSO_THEME_COLOR.TEXT_1)


def fill_with(fill: Any, variable: str, opacity: float = 1) -> None:
    fill.solid()
    fill.fore_color.theme_color = theme_colour(variable)
    if opacity < 1:
        fill.fore_color._color._xClr.append(parse_xml(f'<a:alpha {nsdecls("a")} val="{round(opacity * 100_000)}"/>'))


def new_presentation() -> Any:
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = Pt(_WIDTH), Pt(_HEIGHT)
    deck.element.sldSz.attrib.pop("type")  # which says 4:3
    _set_theme(deck.slide_master)
    _set_master(deck.slide_master)
    for layout in list(deck.slide_layouts):
        if layout.name in _PLACES:
            _set_layout(layout)
        else:
            deck.slide_layouts.remove(layout)
    return deck


def _set_theme(master: Any) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = part.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    for slot, variable in _SCHEME.items():
        colour = f'<a:srgbClr val="{palette()[variable][1:].upper()}"/>'
        xml = re.sub(f"<a:{slot}>.*?</a:{slot}>", f"<a:{slot}>{colour}</a:{slot}>", xml)
    part.blob = xml.encode()


def _set_master(master: Any) -> None:
    for shape, place in zip(master.placeholders, (_TITLE, _BODY, *_FOOT), strict=True):
        move(shape, map(Pt, place))
    title, *_, footer, _ = master.placeholders
    title.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE
    _set(master.element, ".//p:titleStyle/a:lvl1pPr", algn="l")
    _set(master.element, ".//p:titleStyle//a:defRPr", sz=f"{TITLE_SIZE}00", b="1")
    _set(master.element, ".//p:bodyStyle//a:defRPr", sz=f"{BODY_SIZE}00")
    _set(master.element, ".//p:bodyStyle/a:lvl1pPr", marL="228600", indent="-228600")
    _set(master.element, ".//p:bodyStyle//a:spcPct", val="40000")
    _set(footer.element, ".//a:lvl1pPr", algn="l")


def _set_layout(layout: Any) -> None:
    """All that the stock layout sets for itself gives way to the master."""
    for shape in layout.placeholders:
        index = shape.placeholder_format.idx
        if place := ({0: _TITLE} | _PLACES[layout.name]).get(index):
            move(shape, map(Pt, place))
            for size in shape.element.xpath(".//a:lstStyle//a:defRPr"):
                size.attrib.pop("sz", None)
        if index == 0:
            shape.text_frame.vertical_anchor = None


def move(shape: Any, place: Iterable[int]) -> None:
    shape.left, shape.top, shape.width, shape.height = place


def _set(element: Any, path: str, **attributes: str) -> None:
    for found in element.xpath(path):
        found.attrib.update(attributes)
