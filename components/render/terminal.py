"""Plain text for a terminal."""

import re
from collections.abc import Container, Sequence


def printable(text: str) -> str:
    """Control characters in a user's names would steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def table(rows: Sequence[Sequence[str]], lefts: Container[int] = (0,)) -> list[str]:
    """The columns at `lefts` are set to the left, as text is, and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligns = [str.ljust if place in lefts else str.rjust for place in range(len(widths))]
    lines = ([align(cell, width) for align, cell, width in zip(aligns, row, widths, strict=True)] for row in rows)
    return ["  ".join(cells).rstrip() for cells in lines]
