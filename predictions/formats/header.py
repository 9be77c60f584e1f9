"""Find the header among a grid's first rows: it may follow a title, or be absent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from metrics import InputError

from .. import conventions as known
from ..errors import counted
from ..labels import is_number, key, polarity
from ..names import is_conventional, unique_names
from ..table import check_width

Row = Sequence[str]
_SEARCHED_ROWS = 40
_NO_VALUE = known.MISSING | known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS | {"inf", "-inf"}


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int  # of data, from 0
    is_present: bool
    notes: tuple[str, ...]


def find_header(grid: Sequence[Row], name: str, may_have_row_names: bool = False) -> Header:
    filled = {place: row for place, row in enumerate(grid) if _filled(row)}
    rows = {place: [cell.strip() for cell in filled[place]] for place in list(filled)[: 3 * _SEARCHED_ROWS]}
    if not rows:
        raise InputError(f"{name} is empty.")
    check_width(max(map(len, rows.values())), name)
    place = _first_table_row(rows)
    body = [row for later, row in rows.items() if later > place]
    titles = sum(earlier < place for earlier in rows)
    notes = [f"Skipped {counted(titles, 'line')} above the table."] if titles else []
    if not _is_header(rows[place], body):
        notes.append("The file seems to have no header, so its columns are named by position.")
        return Header(unique_names([""] * _usual([rows[place], *body])), place, False, tuple(notes))
    cells = _aligned(rows[place], body, may_have_row_names)
    return Header(unique_names(cells), place + 1, True, tuple(notes))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _reach(row: Row) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _usual(rows: Sequence[Row]) -> int:
    """How far the rows reach, leaving aside the odd one."""
    reaches = Counter(map(_reach, rows))
    return max((reach for reach, count in reaches.items() if count >= max(reaches.values()) / 3), default=0)


def _is_numeric(cell: str) -> bool:
    return is_number(cell.rstrip("% \xa0").replace("−", "-")) or cell.startswith("[")


def _first_table_row(rows: dict[int, list[str]]) -> int:
    fills = sorted(map(_filled, rows.values()))
    usual = fills[len(fills) * 3 // 4]
    enough = max(min(usual, 2), (usual + 1) // 2)
    wide = [place for place, row in rows.items() if _filled(row) >= enough][:_SEARCHED_ROWS]
    named = {place: _conventional_names(rows[place]) for place in wide}
    best = max(wide, key=lambda place: (named[place], _filled(rows[place])))
    # Rows like the ones below it are data, so what was found is the header of a second export.
    above = [rows[place] for place in wide if place < best]
    if named[best] and sum(_filled(row) >= usual and _has_fraction(row) for row in above) < 2:
        return best
    for place, following in zip(wide, wide[1:], strict=False):
        is_title = _filled(rows[place]) < _filled(rows[following]) and not any(map(_is_numeric, rows[following]))
        if not is_title or not _is_header(rows[following], [row for at, row in rows.items() if at > following]):
            return place
    return wide[0]


def _has_fraction(row: Row) -> bool:
    return any(_is_numeric(cell) and not cell.isdigit() for cell in row)


def _conventional_names(row: Row) -> int:
    if _has_fraction(row):
        return 0
    return sum(is_conventional(cell) and polarity(cell) is None and len(cell.split()) < 4 for cell in row)


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    if not body:
        return not any(map(_is_numeric, row))
    body = (
        [other for other in body if list(map(key, other)) != list(map(key, row))] if _conventional_names(row) else body
    )
    columns = [[other[place] for other in body if place < len(other) and other[place]] for place in range(len(row))]
    numeric = [2 * sum(map(_is_numeric, column)) > len(column) for column in columns]
    pairs = list(zip(row, columns, numeric, strict=True))
    if any(is_numeric and not _is_numeric(cell) and key(cell) not in _NO_VALUE for cell, _, is_numeric in pairs):
        return True
    if [cell for cell in row if cell] == [str(place) for place in range(_filled(row))]:  # as pandas numbers them
        return any(column and not any(map(str.isdigit, column)) for _, column, is_numeric in pairs if is_numeric)
    if any(numeric):
        return False
    below = Counter(key(cell) for other in body if other != row for cell in other)
    return not any(key(cell) in below for cell in row if cell) and (len(set(row)) > 1 or len(row) == 1)


def _aligned(cells: list[str], body: Sequence[Row], may_have_row_names: bool) -> list[str]:
    width = _usual(body)
    if cells[0] == "#" and _reach(cells) == width + 1:  # NumPy writes its header as a comment
        cells = cells[1:]
    elif cells[0].startswith("# "):
        cells = [cells[0][2:], *cells[1:]]
    if may_have_row_names and len(cells) == width - 1 and len({row[0] for row in body}) == len(body):
        return ["", *cells]
    return cells[: max(_reach(cells), width)]
