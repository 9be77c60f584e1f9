"""Columns that say which part of the data a case is in, when it happened and what it is worth."""

from .. import conventions as known
from ..convert.split import is_split
from ..formats.dates import looks_like_dates
from ..join.columns import Column
from ..labels import is_number
from ..names import is_called, mentions, part_named, says_output, says_truth
from .plan import Plan


def split(plan: Plan) -> list[Column]:
    """The first rows may all be of one part, so the whole column has the last word."""

    def is_likely(column: Column) -> bool:
        name = column.name
        if says_output(name) or says_truth(name) or is_called(name, known.LIKELY_TRUTH_NAMES):
            return False
        return bool(part_named(name) or mentions(name, known.SPLIT_WORDS) or _starts_with_a_part(column))

    if plan.files.part:
        return [plan.files.columns[plan.files.part]]
    if plan.is_from_the_warehouse:
        return [column for column in plan.free("groups") if column.name.casefold() == "split"]
    found = [column for column in plan.free("groups") if is_likely(column) and is_split(column.name, column.labels)]
    return sorted(found, key=lambda column: (not mentions(column.name, known.SPLIT_WORDS), len(column.labels) < 2))


def _starts_with_a_part(column: Column) -> bool:
    return len(column.first) < 40 and not is_number(column.first) and part_named(column.first) is not None


def time(plan: Plan) -> list[Column]:
    def has_dates(column: Column) -> bool:
        is_named = is_called(column.name, known.TIME_WORDS - {"time"}) or mentions(column.name, frozenset({"date"}))
        is_plain = is_number(column.first) or not any(map(str.isdigit, column.first))
        return (is_named or not is_plain) and looks_like_dates(column.cells, is_named)

    dated = [each for each in plan.free("groups") if not mentions(each.name, known.BIRTH_WORDS) and has_dates(each)]
    named = [column for column in dated if is_called(column.name, known.TIME_WORDS)]
    return next((found for found in (dated, named) if len(found) == 1), [])


def amount(plan: Plan) -> list[Column]:
    found = [column for column in plan.free("groups") if is_called(column.name, known.AMOUNT_NAMES)]
    return found if len(found) == 1 else []
