"""How much text fits in a box. PowerPoint shrinks text only once someone edits it, so the file must be right."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

LINE_SPACING = 1.2
_PARAGRAPH_GAP = 0.5  # of the font's size


class Room(NamedTuple):
    """In points."""

    width: float
    height: float


def width_of(text: str, size: float) -> float:
    """A little over Arial's, so that another theme's font fits too."""
    return size * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if letter in "MWmw%@…" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " .,:;'’iljtfr()":
        return 0.33
    return 0.74 if letter.isupper() else 0.58


def lines_in(text: str, size: float, width: float) -> int:
    lines, used = 1, 0.0
    for word in text.split(" "):
        length = width_of(word, size)
        if used and used + length > width:
            lines, used = lines + 1, 0.0
        broken, rest = divmod(length, width)
        lines += int(broken)
        used += rest + width_of(" ", size)
    return lines


def height_of(paragraphs: Sequence[str], size: float, width: float) -> float:
    lines = sum(lines_in(each, size, width) for each in paragraphs)
    return size * (lines * LINE_SPACING + (len(paragraphs) - 1) * _PARAGRAPH_GAP)


def fits(paragraphs: Sequence[str], size: float, room: Room) -> bool:
    return height_of(paragraphs, size, room.width) <= room.height


def fitted(paragraphs: Sequence[str], sizes: Sequence[int], room: Room) -> tuple[list[str], int]:
    """At the largest size that holds all. Else the smallest holds the first few, or the start of the first."""
    kept = list(paragraphs)
    size = next((size for size in sizes if fits(kept, size, room)), sizes[-1])
    while len(kept) > 1 and not fits(kept, size, room):
        kept.pop()
    return [clipped(each, size, room) for each in kept], size


def clipped(text: str, size: float, room: Room) -> str:
    """It loses its middle, as names that look alike tend to differ at their ends."""
    half, shown = min(len(text), 600) // 2, text
    while half > 1 and not fits([shown], size, room):
        half -= 1 + half // 20
        shown = f"{text[:half]}…{text[-half:]}"
    return shown
