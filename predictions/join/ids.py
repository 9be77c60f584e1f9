"""Find the column, in each file, on which the files are joined."""

from collections.abc import Sequence
from itertools import product
from typing import TypeVar

import polars as pl

from cutline.metrics import InputError

from ..errors import AmbiguousError, listed, quoted
from ..names import says_id, says_output, says_truth, words
from .columns import Column
from .files import Files

Cells = TypeVar("Cells", pl.Series, pl.Expr)
_CANDIDATES = 8  # in each file, as each is read in full
_WITHOUT_AN_ID = (
    " None of them tells every row apart. If an id takes several columns, make one of them. If the files hold different"
    " cases, put their rows in one file."
)


def id_text(ids: Cells) -> Cells:
    """Exact, so 007 is not 7; but the 7.0 that a column with gaps turns into is."""
    return ids.cast(pl.String).str.strip_chars().str.replace(r"^(\d+)\.0$", "${1}").replace("", None)


def find_ids(files: Files, chosen: str | None) -> list[str]:
    """`chosen` names it in one file or all, or in each in turn: `order=order_no`."""
    columns = [[each for each in files.columns_of(file) if not each.is_list] for file in range(len(files.tables))]
    by_spelling = [{_spelling(column.name): column for column in reversed(own)} for own in columns]
    shared = {
        column.name: [own[spelling] for own in by_spelling]
        for column in columns[0]
        if (spelling := _spelling(column.name)) and all(spelling in own for own in by_spelling)
    }
    if chosen:
        return _chosen(files, chosen, by_spelling)
    unique = [name for name, same in shared.items() if all(_may_be_key(column) for column in same)]
    keys = [name for name in unique if not any(column.is_row_number for column in shared[name])]
    named = [name for name in shared if says_id(name)]
    named_keys = [name for name in named if name in keys]
    with_repeats = [name for name in named if name not in unique]
    likely = named_keys or (named if with_repeats else keys)
    if not likely and (matched := _matched_by_values(files, [_candidates(own) for own in columns])):
        return matched
    likely = likely or named
    if len(likely) == 1:
        return [column.name for column in shared[likely[0]]]
    if shared:
        advice = _WITHOUT_AN_ID * (not unique)
        raise AmbiguousError(f"Which id joins the files? They all have {listed(shared)}.{advice}", "id", shared)
    if all(candidates := [_candidates(own) for own in columns]):
        raise unmatched([own[0].cells for own in candidates], files.names)
    raise InputError(f"{listed(files.names)} have no column in common, so there is no id to join them on.")


def unmatched(ids: Sequence[pl.Series], file_names: Sequence[str]) -> InputError:
    samples = (
        f"{quoted(cells.name)} in {name} starts {listed(id_text(cells).drop_nulls().head(3)) or 'empty'}"
        for cells, name in zip(ids, file_names, strict=True)
    )
    return InputError(f"No id is found exactly once in each file: {'; '.join(samples)}. Ids must be written alike.")


def _spelling(name: str) -> str:
    return "".join(words(name)) or name


def _chosen(files: Files, chosen: str, by_spelling: list[dict[str, Column]]) -> list[str]:
    in_turn = [_spelling(name) for name in chosen.split("=")]
    for spellings in (in_turn, in_turn[::-1], [_spelling(chosen)] * len(by_spelling)):
        found = [own.get(spelling) for own, spelling in zip(by_spelling, spellings, strict=False)]
        if len(spellings) == len(by_spelling) and all(found):
            return [column.name for column in found if column]
    candidates = [
        [column] if column else _candidates(list(own.values())) for column, own in zip(found, by_spelling, strict=True)
    ]
    if any(found) and all(candidates):
        return _matched_by_values(files, candidates, is_chosen=True) or [own[0].name for own in candidates]
    names = list(dict.fromkeys(name for table in files.tables for name in table.columns))
    raise AmbiguousError(f"{quoted(chosen)} cannot join the files. The columns are {listed(names, 20)}.", "id", names)


def _may_be_key(column: Column) -> bool:
    return column.is_unique and not column.is_fractional


def _candidates(columns: list[Column]) -> list[Column]:
    free = [column for column in columns if not says_output(column.name) and not says_truth(column.name)]
    keys = [column for column in free if _may_be_key(column) and not column.is_row_number]
    return sorted(keys, key=lambda column: not says_id(column.name))[:_CANDIDATES]


def _matched_by_values(files: Files, candidates: list[list[Column]], is_chosen: bool = False) -> list[str]:
    """Columns with different names are one id if they share most values, unless they only count 1, 2, 3."""
    if not all(candidates):
        return []
    scans = [files.scan(file, [column.name for column in own]) for file, own in enumerate(candidates)]
    first, *others = (
        [id_text(scan[column.name]) for column in own] for scan, own in zip(scans, candidates, strict=True)
    )
    found = []
    for ids in first:
        partners = [[other.name for other in own if _overlap(ids, other)] for own in others]
        if all(partners):
            found += [[ids.name, *names] for names in product(*partners)]
    only_count = {column.name for column in candidates[0] if column.is_running and column.values[0] <= 1}
    if len(found) > 1 or (found and found[0][0] in only_count and not is_chosen):
        pairs = ["=".join(names) for names in found]
        raise AmbiguousError(f"Which ids join the files? It could be {listed(pairs)}.", "id", pairs)
    return found[0] if found else []


def _overlap(one: pl.Series, other: pl.Series) -> bool:
    shorter, longer = sorted([one, other], key=len)
    return 2 * shorter.is_in(longer.implode()).sum() > len(shorter)
