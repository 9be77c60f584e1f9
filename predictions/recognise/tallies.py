"""Files in which a row stands for many cases: the result of a GROUP BY, or a confusion matrix."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import AmbiguousError, listed, quoted
from ..join.columns import Column
from ..labels import key
from ..names import NUMBER_WORDS, is_called, mentions, words
from ..plan import Plan

_ROWS_TO_TELL = 20


def count(plan: Plan) -> list[Column]:
    """For a file with no column that is surely a count."""
    columns = [each for each in plan.files.columns.values() if not each.is_row_number or len(plan.files.columns) <= 3]
    has_a_name = any(is_called(column.name, known.POSSIBLE_COUNT_NAMES) for column in plan.free())
    by_date = has_a_name and len(plan.free()) == 1 and _values_recur(plan["time"])
    loose = {*plan.free(), *plan["amount"], *([] if by_date else plan["time"])}
    spare = [column for column in columns if column in loose]
    with_role = [column for column in columns if column not in loose and column.name not in plan.files.aside]
    named = [column for column in spare if is_called(column.name, known.POSSIBLE_COUNT_NAMES) and _may_count(column)]
    has_id = any(column in columns for column in plan["id"])
    if has_id or not (named or _values_recur(with_role)) or not _has_no_row_twice(with_role):
        return []
    for column in named:
        if not column.is_fractional and all(other is column or _is_share_of(other, column) for other in spare):
            if any(map(_is_all_but_unique, with_role)):  # then no row could have come twice
                _ask([column.name])
            return [column]
    if _values_recur(with_role) and all(column.is_numeric for column in spare):
        _ask([column.name for column in spare if _may_count(column) and not column.is_fractional])
    return []


def _may_count(column: Column) -> bool:
    return column.is_numeric and column.values.min() >= 0 and not (column.is_running and column.values[0] <= 1)


def _is_all_but_unique(column: Column) -> bool:
    return len(column.text) >= _ROWS_TO_TELL and column.text.n_unique() > 0.9 * len(column.text)


def _is_share_of(column: Column, count: Column) -> bool:
    if not column.is_numeric or not column.values.sum() or not count.values.sum():
        return False
    return np.allclose(column.numbers / column.values.sum(), count.numbers / count.values.sum(), atol=0.006)


def _values_recur(columns: Sequence[Column]) -> bool:
    """Counts go by any name. Their sign is that values recur in every other column, yet no row does."""
    return all(len(column.text) >= 4 and column.text.n_unique() <= 0.6 * len(column.text) for column in columns)


def _has_no_row_twice(columns: Sequence[Column]) -> bool:
    if len({column.file for column in columns}) > 1 or any(column.is_list for column in columns):
        return False
    return not pl.DataFrame([column.text for column in columns]).is_duplicated().any()


def _ask(candidates: Sequence[str]) -> None:
    if candidates:
        subject = quoted(candidates[0]) if len(candidates) == 1 else f"one of {listed(candidates)}"
        message = (
            f"The rows may be a tally. Does {subject} say how many cases each stands for? "
            "Name it as the count, or name none."
        )
        raise AmbiguousError(message, "count", (*candidates, ""))


def refuse_a_matrix(plan: Plan) -> None:
    """A row and a column for each class, with counts in the cells. Which side is the truth is seldom certain."""
    first, *rest = plan.files.columns.values()
    if len(plan.files.tables) > 1 or plan["scores"] or plan["predicted"]:
        return
    if not first.is_unique or not 2 <= len(first.cells) <= len(rest):
        return
    down = [words(key(text))[-1:] for text in first.text.fill_null("")]
    across = [words(column.own_name)[-1:] for column in rest]
    if down != across[: len(down)] or any(mentions(column.own_name, NUMBER_WORDS) for column in rest):
        return
    are_counts = all(column.is_numeric and not column.is_fractional and column.values.min() >= 0 for column in rest)
    if are_counts and max(column.values.max() for column in rest) > 1:
        raise InputError(
            f"{plan.files.names[0]} looks like a confusion matrix, not a list of cases. Type its four counts on the "
            "Data page, or save a row for each cell, with the columns actual, predicted and count."
        )
