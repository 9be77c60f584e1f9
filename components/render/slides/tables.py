"""A table, or a figure of a matrix, as PowerPoint's own table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.shapes.placeholder import TablePlaceholder
from pptx.util import Pt

from ...live.figures import unmarked
from ...live.panel import Figure
from ..blocks import Table
from ..cells import cell_text
from ..terminal import printable
from .fitting import LINE_SPACING, Room, clipped, width_of
from .theme import fill_with

MOST_CLASSES = 12
_MOST_COLUMNS = 9
_MARGIN = 5  # points, on each side of a cell's text
_SIZE, _ROW, _HEADER = 14, 26, 42
_NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
# The opacity at which each of the theme's colours looks like the page's fill.
_DARKEST = {"--cl-right-fill": 0.5, "--cl-mistake-fill": 0.55, "--cl-review-fill": 0.2}


def for_a_slide(table: Table) -> Table:
    """Without intervals, which are for the speaker's notes, or columns that have no value."""
    columns = [each for each in table.brief if each.kind != "interval" and each is not table.index]
    columns = [each for each in columns if any(value is not None for value in each.values)]
    return replace(table, shown=[each.key for each in columns[:_MOST_COLUMNS]])


def draw_table(placeholder: Any, table: Table) -> None:
    room, columns = Room(placeholder.width.pt, placeholder.height.pt), table.brief
    rows = _rows_that_fit(table, int((room.height - _HEADER) // _ROW))
    texts = [[printable(cell_text(column, row)) for column in columns] for row in rows]
    needs = [max(width_of(row[at], _SIZE) for row in texts) + 3 * _MARGIN for at in range(len(columns))]
    least = room.width / len(columns) * 0.85
    widths = _shared([min(max(need, least), 0.4 * room.width) for need in needs], room.width)
    if len(rows) < table.height:
        texts.append([f"and {table.height - len(rows):,} more", *[""] * (len(columns) - 1)])
    heights = [_HEADER, *[min(1.4 * _ROW, (room.height - _HEADER) / len(texts))] * len(texts)]
    grid = _grid(placeholder, widths, heights, table.title)
    for at, row in enumerate([[printable(column.heading) for column in columns], *texts]):
        for place, (column, text) in enumerate(zip(columns, row, strict=True)):
            align = PP_ALIGN.LEFT if column.kind == "text" else PP_ALIGN.RIGHT
            indent = 2 * _MARGIN if place and column.kind == "text" else 0  # clear of a number to its left
            size = _SIZE - 2 if at == 0 else _SIZE
            _write(grid.cell(at, place), [text], [size], Room(widths[place] - indent, heights[at]), align)
            grid.cell(at, place).margin_left = Pt(_MARGIN + indent)


def _rows_that_fit(table: Table, most: int) -> list[int]:
    if table.height <= most:
        return list(table.rows)
    kept = set(list(dict.fromkeys([*table.key_rows, *table.rows]))[: most - 1])
    return [row for row in table.rows if row in kept]


def _shared(wanted: Sequence[float], whole: float) -> list[float]:
    """The others keep their room, and the first column, of names, takes what is left."""
    rest = sum(wanted[1:])
    if sum(wanted) > whole > rest + 120:
        return [whole - rest, *wanted[1:]]
    return [whole * width / sum(wanted) for width in wanted]


def is_matrix(figure: Figure) -> bool:
    return bool(figure["data"]) and figure["data"][0].get("type") == "heatmap"


def draw_matrix(placeholder: Any, figure: Figure) -> None:
    """Each cell has the words, the colour and the depth that the figure gives it."""
    room, first = Room(placeholder.width.pt, placeholder.height.pt), figure["data"][0]
    across, down = ([printable(unmarked(name)) for name in first[side]] for side in "xy")
    is_small = len(down) <= 2
    size, label = (16, 14) if is_small else (12, 11)
    widths = [0.2 * room.width, *[0.8 * room.width / len(across)] * len(across)]
    heights = [_HEADER, *[min(150, (room.height - _HEADER) / len(down))] * len(down)]
    grid = _grid(placeholder, widths, heights, unmarked(figure["heading"]["title"]))
    grid.first_row = grid.horz_banding = False
    grid._tbl.tblPr[0].text = _NO_STYLE
    corner = [unmarked(figure["layout"][axis]["title"]["text"]) for axis in ("xaxis", "yaxis")]
    _write(grid.cell(0, 0), [f"{corner[0]} →", f"{corner[1]} ↓"], [11, 11], Room(widths[0], _HEADER), PP_ALIGN.RIGHT)
    for at, name in enumerate(across, 1):
        _write(grid.cell(0, at), [name], [label], Room(widths[at], _HEADER))
    for at, name in enumerate(down, 1):
        _write(grid.cell(at, 0), [name], [label], Room(widths[0], heights[at]), PP_ALIGN.RIGHT)
        for place in range(1, len(widths)):
            _write(grid.cell(at, place), [""], [size], Room(widths[place], heights[at]))
    for layer in figure["data"]:
        for row, depths in enumerate(layer["z"]):
            for column, depth in enumerate(depths):
                if depth is None:
                    continue
                cell, lines = grid.cell(row + 1, column + 1), unmarked(layer["text"][row][column]).split("\n")
                colour = layer["colorscale"][1][1]
                fill_with(cell.fill, colour, _DARKEST[colour] * max(0.08, depth / layer["zmax"]))
                inside = widths[1] - 2 * _MARGIN
                largest = min(2 * size if is_small else size, int(inside / max(width_of(lines[0], 1), 1)))
                _write(cell, lines, [largest, *[size - 2] * (len(lines) - 1)], Room(widths[1], heights[1]))


def _grid(placeholder: Any, widths: Sequence[float], heights: Sequence[float], title: str) -> Any:
    holder: Any = TablePlaceholder(placeholder.element, placeholder._parent)
    frame = holder.insert_table(len(heights), len(widths))
    frame.element.xpath(".//p:cNvPr")[0].set("descr", printable(title))
    for column, width in zip(frame.table.columns, widths, strict=True):
        column.width = Pt(width)
    for row, height in zip(frame.table.rows, heights, strict=True):
        row.height = Pt(height)
    return frame.table


def _write(
    cell: Any, lines: Sequence[str], sizes: Sequence[int], room: Room, align: PP_ALIGN = PP_ALIGN.CENTER
) -> None:
    cell.margin_left = cell.margin_right = Pt(_MARGIN)
    cell.margin_top = cell.margin_bottom = Pt(1)
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    shown = []
    for line, size in zip(lines, sizes, strict=True):
        height = max((room.height - 2) / len(lines), size * LINE_SPACING)
        shown.append(clipped(line, size, Room(room.width - 2 * _MARGIN, height)))
    cell.text = "\n".join(shown)
    for paragraph, size in zip(cell.text_frame.paragraphs, sizes, strict=True):
        paragraph.alignment = align
        for font in (paragraph.font, *(run.font for run in paragraph.runs)):
            font.size = Pt(size)
        paragraph._p.get_or_add_endParaRPr().set("sz", f"{size}00")  # or an empty cell is as tall as 18 points
