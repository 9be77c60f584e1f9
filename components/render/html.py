"""Blocks as HTML that stands still: the record, and a page's tables that do not follow the slider."""

from collections.abc import Iterable

from markupsafe import Markup

from ..markup import render
from .blocks import Block, Chapter, Figure, Note, Table
from .cells import cell_text

_SCROLLING = Markup('<div class="cl-scroll" tabindex="0" role="region" aria-label="{}">{}</div>')


def table_html(table: Table) -> Markup:
    """A number's interval stands under it, unless it has a column of its own."""
    columns = table.brief
    unshown = {each.key: each for each in table.columns if each.kind == "interval" and each not in columns}
    intervals = [unshown.get(f"{column.key}_interval") for column in columns]
    rows = [
        [
            (cell_text(column, row), ends and cell_text(ends, row))
            for column, ends in zip(columns, intervals, strict=True)
        ]
        for row in table.rows
    ]
    return render("block_table", table=table, columns=columns, rows=rows)


def chapters_html(chapters: Iterable[Chapter]) -> Markup:
    bodies = [(chapter.title, Markup().join(map(_block_html, chapter.blocks))) for chapter in chapters]
    section = Markup('<section class="cl-chapter"><h2>{}</h2>{}</section>')
    return Markup().join(section.format(title, body) for title, body in bodies if body)


def _block_html(block: Block) -> Markup:
    if isinstance(block, Figure):
        return Markup()
    if isinstance(block, Table):
        return Markup() if block.is_detail else _SCROLLING.format(block.title, table_html(block))
    paragraph = Markup('<p class="cl-muted">{}</p>' if isinstance(block, Note) else "<p>{}</p>")
    return Markup().join(map(paragraph.format, block.sentences))
