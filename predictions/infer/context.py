"""Columns that say which part of the data a case is in, when it happened and what it is worth."""

from .. import conventions as known
from ..convert.split import is_split
from ..formats.dates import looks_like_dates
from ..join.columns import Column
from ..labels import is_number, key, tidy
from ..names import Part, is_called, mentions, own_words, part_named, says_output, says_truth
from .evidence import share_labels
from .plan import Plan

_MOST_LONE_PARTS = 5  # of one row each


def split(plan: Plan) -> list[Column]:
    """The first rows may all be of one part, so the whole column has the last word."""

    def is_likely(column: Column) -> bool:
        name = column.name
        is_output = says_output(name) and not own_words(name)
        if is_output or says_truth(name) or is_called(name, known.LIKELY_TRUTH_NAMES):
            return False
        is_named = bool(part_named(name)) or mentions(name, known.SPLIT_WORDS) or is_called(name, known.SAS_SPLIT_NAMES)
        if not (is_named or _starts_with_a_part(column)) or (
            column.is_unique and len(column.labels) > _MOST_LONE_PARTS
        ):
            return False  # test_1.jpg and test_2.jpg name cases
        return is_split(name, _names_in(column))

    def is_predicted(column: Column) -> bool:
        """Then its values are classes."""
        others = (each for each in plan.free("predicted") if mentions(each.name, known.PREDICTED_WORDS))
        return not part_named(column.name) and any(each is not column and share_labels(each, column) for each in others)

    def rank(column: Column) -> tuple[bool, ...]:
        is_flag = part_named(column.name) is not None
        is_for_test = part_named(column.name) == Part.TEST  # the rest of `is_train` may be validation too
        return len(column.labels) < 2, is_flag, not is_for_test, not mentions(column.name, known.SPLIT_WORDS)

    if plan.files.part:
        return [plan.files.columns[plan.files.part]]
    if plan.is_from_the_warehouse:
        return [column for column in plan.free("groups") if column.name.casefold() == "split"]
    return sorted(
        (column for column in plan.free("groups") if is_likely(column) and not is_predicted(column)), key=rank
    )


def _starts_with_a_part(column: Column) -> bool:
    return not is_number(column.first) and any(
        cell and len(cell) < 40 and part_named(cell) for cell in set(column.text.head(20).to_list())
    )


def _names_in(column: Column) -> set[str]:
    return {tidy(text) for text in column.text.drop_nulls().unique() if key(text) in column.labels}


def time(plan: Plan) -> list[Column]:
    def has_dates(column: Column) -> bool:
        is_named = is_called(column.name, known.TIME_WORDS - {"time"}) or mentions(column.name, frozenset({"date"}))
        is_plain = is_number(column.first) or not any(map(str.isdigit, column.first))
        is_one_day = column.text.n_unique() == 1 and plan.files.tables[column.file].is_whole
        return (is_named or not is_plain) and not is_one_day and looks_like_dates(column.cells, is_named)

    dated = [each for each in plan.free("groups") if not mentions(each.name, known.NOT_TIME_WORDS) and has_dates(each)]
    named = [column for column in dated if is_called(column.name, known.TIME_WORDS)]
    return next((found for found in (dated, named) if len(found) == 1), [])


def amount(plan: Plan) -> list[Column]:
    found = [column for column in plan.free("groups") if is_called(column.name, known.AMOUNT_NAMES)]
    return found if len(found) == 1 else []
