"""Find the header among a grid's first rows: it may follow a title, or be absent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile, zip_longest

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import counted
from ..labels import is_number, key, polarity
from ..names import OUTPUT_WORDS, is_conventional, mentions, says_truth, unique_names
from .file_table import check_width

Row = Sequence[str]
_SEARCHED_ROWS = 40
_TITLE_ROWS = 6
_TELLING_COLUMNS = 50
_NO_VALUE = known.MISSING | known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS | {"inf", "-inf"}


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_row: int  # of data, from 0
    is_present: bool
    notes: tuple[str, ...]

    @property
    def line(self) -> int | None:
        return self.first_row if self.is_present else None


def find_header(grid: Sequence[Row], name: str, header_row: int | None, may_have_row_names: bool = False) -> Header:
    """`header_row` counts from 1, and 0 says that there is none."""
    above = header_row - 1 if header_row else 0
    if header_row and not (0 <= above < len(grid) and _filled(grid[above])):
        raise InputError(f"Line {header_row:,} of {name} cannot be the header: it is empty, or not near the top.")
    filled = islice(((at, row) for at, row in enumerate(grid) if at >= above and _filled(row)), 3 * _SEARCHED_ROWS)
    rows = {place: [cell.strip() for cell in row] for place, row in filled}
    if not rows:
        raise InputError(f"{name} is empty.")
    check_width(max(map(len, rows.values())), name)
    place = (_header_under_figures(rows) or _first_table_row(rows)) if header_row is None else min(rows)
    body = [row for later, row in rows.items() if later > place]
    titles = sum(earlier < place for earlier in rows)
    notes = [f"Skipped {counted(titles, 'line')} above the table."] if titles else []
    if not (_is_header(rows[place], body) if header_row is None else header_row):
        notes.append(
            f"The file {'has' if header_row == 0 else 'seems to have'} no header, so its columns are named by position."
        )
        return Header(unique_names([""] * _usual([rows[place], *body])), place, False, tuple(notes))
    if not header_row and all(cell.isdigit() for cell in rows[place] if cell):
        notes.append(f"Line {place + 1} was taken for a header that numbers the columns, not for a case.")
    cells = _spread(_aligned(rows[place], body, may_have_row_names))
    return Header(unique_names(cells), place + 1, True, tuple(notes))


def _filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _reach(row: Row) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _usual(rows: Sequence[Row]) -> int:
    """How far the rows reach, leaving aside the odd one."""
    reaches = Counter(map(_reach, rows))
    return max((reach for reach, count in reaches.items() if count >= max(reaches.values()) / 3), default=0)


def _is_numeric(cell: str) -> bool:
    return is_number(cell.rstrip("% \xa0").lstrip(known.MARKED_NUMBER).replace("−", "-")) or cell.startswith("[")


def _header_under_figures(rows: dict[int, list[str]]) -> int | None:
    """The row of words just above the first case, under a title that has figures of its own, as `AUC | 0.91` does."""
    later = list(rows.values())[len(rows) // 2 :]
    columns = list(islice(zip_longest(*later, fillvalue=""), _TELLING_COLUMNS))
    numeric = [place for place, cells in enumerate(columns) if sum(map(_is_numeric, cells)) > 0.8 * len(cells)]
    has_labels = any(len(set(cells)) <= len(cells) / 3 and place not in numeric for place, cells in enumerate(columns))

    def numbers(row: Row) -> list[bool]:
        return [place < len(row) and _is_numeric(row[place]) for place in numeric]

    def is_case(row: Row) -> bool:
        return all(numbers(row)) and (not has_labels or _recurs(row, later))

    above = list(takewhile(lambda place: not is_case(rows[place]), rows))
    if not numeric or not 1 < len(above) <= min(len(rows) // 2, 2 * _TITLE_ROWS):
        return None
    *titles, header = (rows[place] for place in above)
    is_in_words = _reach(header) > numeric[-1] and all(key(header[place]) not in _NO_VALUE for place in numeric)
    has_figures = any(_is_numeric(cell) for title in titles for cell in title)
    # Not an earlier export that has gaps in its rows.
    are_captions = all(_filled(title) <= 2 and title != header and not _recurs(title, later) for title in titles)
    is_header = is_in_words and not any(numbers(header)) and not _recurs(header, later)
    return above[-1] if has_figures and are_captions and is_header else None


def _first_table_row(rows: dict[int, list[str]]) -> int:
    def below(place: int) -> list[Row]:
        return [row for later, row in rows.items() if later > place]

    fills = sorted(map(_filled, rows.values()))
    usual = fills[len(fills) * 3 // 4]
    enough = max(min(usual, 2), (usual + 1) // 2)
    wide = [place for place, row in rows.items() if _filled(row) >= enough][:_SEARCHED_ROWS]
    named = {place: _conventional_names(rows[place], [rows[at] for at in rows if at != place]) for place in wide}
    best = max(wide, key=lambda place: (named[place], _filled(rows[place])))
    above = [rows[place] for place in wide if place < best and _filled(rows[place]) >= usual]
    # With cases above it, what was found is the header of a second export.
    if named[best] and sum(_has_fraction(row) or _recurs(row, below(best)) for row in above) < 2:
        full = [place for place in wide if place > best and _filled(rows[place]) >= usual][:_TITLE_ROWS]
        starts = (place for place in full if place == full[0] or place - 1 not in rows)
        return next((place for place in starts if _is_title(rows, best, place, named[best])), best)
    for place, following in pairwise(wide):
        is_narrower = _filled(rows[place]) < _filled(rows[following])
        is_apart = following > place + 1 or rows[place][0].endswith(":")
        is_title = is_narrower or (is_apart and not _recurs(rows[place], below(place)))
        if not is_title or any(map(_is_numeric, rows[following])) or not _is_header(rows[following], below(following)):
            return place
    return wide[0]


def _is_title(rows: dict[int, list[str]], place: int, following: int, names: int) -> bool:
    """Whether a row with a column's name in it, such as `Model | XGBoost`, only stands above the true header."""
    row, header = rows[place], rows[following]
    body = [other for later, other in rows.items() if later > following]
    if not body or any(map(_is_numeric, header)) or _recurs(header, body) or not _is_header(header, body):
        return False
    if not any(_is_numeric(cell) for other in body for cell in other):  # then a first case can look like a header
        return _filled(row) < _filled(header) and (following - 1 not in rows or bool(_conventional_names(header, body)))
    says_role = any(says_truth(cell) or mentions(cell, OUTPUT_WORDS) for cell in row)
    is_apart = following - 1 not in rows
    is_next = not any(place < other < following for other in rows)  # else it may head a second export
    if _filled(row) < _filled(header) or (is_next and _conventional_names(header, body) >= names):
        return True
    return names < 2 and (is_apart or not says_role)


def _has_fraction(row: Row) -> bool:
    return any(_is_numeric(cell) and not cell.isdigit() for cell in row)


def _recurs(row: Row, body: Sequence[Row]) -> bool:
    """Whether a word of this row stands in the same column of another, as a label would."""
    texts = {place: key(cell) for place, cell in enumerate(row[:50]) if cell and not _is_numeric(cell)}
    for other in body:
        same = [place < len(other) and key(other[place]) == text for place, text in texts.items()]
        is_repeated_header = len(same) > 1 and all(same) and len(set(texts.values())) == len(texts)
        if any(same) and not is_repeated_header:
            return True
    return False


def _conventional_names(row: Row, body: Sequence[Row]) -> int:
    if _has_fraction(row):
        return 0
    names = [cell for cell in row if polarity(cell) is None and len(cell.split()) < 4 and not cell.endswith(":")]
    count = sum(map(is_conventional, names))
    return count if count and not _recurs(row, body) else 0


def _is_header(row: Row, body: Sequence[Row]) -> bool:
    if not body:
        return not any(map(_is_numeric, row))
    numeric = []
    for place, cell in enumerate(row):
        column = [other[place] for other in body if place < len(other) and other[place]]
        if 2 * sum(map(_is_numeric, column)) > len(column):
            if not _is_numeric(cell) and key(cell) not in _NO_VALUE:
                return True
            numeric.append((cell, column))
    if _recurs(row, body):
        return False
    if not any(cell for cell, _ in numeric):  # an index has no name
        labels = {key(cell) for other in body if other != row for cell in other}
        return bool(_conventional_names(row, body)) or not any(key(cell) in labels for cell in row if cell)
    numbers = [cell for cell, _ in numeric if cell]
    has_only_fractions = any(not any(map(str.isdigit, column)) for _, column in numeric)
    is_numbered = len(numbers) > 1 and numbers == [str(place) for place in range(len(numbers))]  # as by pandas
    return (is_numbered and has_only_fractions) or (len(numbers) > 1 and bool(_conventional_names(row, body)))


def _spread(cells: list[str]) -> list[str]:
    """A last name such as `distribution` may stand over several columns."""
    last = _reach(cells) - 1
    if last == len(cells) - 1 or not mentions(cells[last], known.PROBABILITY_WORDS):
        return cells
    return [*cells[:last], *(f"{cells[last]} {place}" for place in range(1, len(cells) - last + 1))]


def _aligned(cells: list[str], body: Sequence[Row], may_have_row_names: bool) -> list[str]:
    width = _usual(body)
    if cells[0] == "#" and _reach(cells) == width + 1:  # NumPy writes its header as a comment
        cells = cells[1:]
    elif cells[0].startswith("# "):
        cells = [cells[0][2:], *cells[1:]]
    if may_have_row_names and len(cells) == width - 1 and len({row[0] for row in body}) == len(body):
        return ["", *cells]
    return cells[: max(_reach(cells), width)]
