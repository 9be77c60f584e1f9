"""Blocks as plain text for a terminal."""

from collections.abc import Iterable

from .blocks import Block, Chapter, Figure, Table
from .cells import cell_text
from .terminal import printable, table


def as_text(chapters: Iterable[Chapter]) -> str:
    paragraphs = (lines_of(block) for chapter in chapters for block in chapter.blocks)
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines) + "\n"


def lines_of(block: Block) -> list[str]:
    if isinstance(block, Figure):
        return []
    if not isinstance(block, Table):
        return list(block.sentences)
    if block.is_detail:
        return []
    columns = block.brief
    rows = [[cell_text(column, row) for column in columns] for row in block.rows]
    lefts = {place for place, column in enumerate(columns) if column.kind == "text"}
    return table([[column.heading for column in columns], *rows], lefts)
