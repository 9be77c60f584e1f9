"""The roles beside the truth and the outputs, which mostly go by a column's name."""

import re

import numpy as np

from .. import conventions as known
from ..convert.split import is_in_a_pair, is_split
from ..formats.dates import looks_like_dates
from ..join.columns import Column
from ..labels import is_number, key, tidy
from ..limits import MAX_MODELS
from ..model import Reason
from ..names import (
    Part,
    ends_with,
    is_called,
    mentions,
    own_words,
    part_named,
    says_cluster,
    says_id,
    says_output,
    says_truth,
)
from ..plan import Plan
from . import tallies
from .evidence import SOME_ROWS, is_recoding, share_labels

_MOST_LONE_PARTS = 5  # of one row each
_MOST_ROWS_EACH = 8


def assign_the_rest(plan: Plan) -> None:
    """In this order, as each takes a column from those that follow."""
    plan.assign("cluster", called(plan, frozenset({known.BUCKET_NAME})), Reason.NAME)
    for role, find, reason in (
        ("model", _model, Reason.NAME),
        ("id", _row_id, Reason.NAME),
        ("weight", lambda plan: numbers_called(plan, known.WEIGHT_NAMES), Reason.NAME),
        ("amount", _amount, Reason.NAME),
        ("time", _time, Reason.DATES),
        ("groups", _groups, Reason.NAME),
        ("count", tallies.count, Reason.TALLY),
        ("cluster", _cluster, Reason.REPEATS),
    ):
        if role not in plan.roles:
            found = find(plan)
            plan.assign(role, found if role == "groups" else found[:1], reason)


def numbers_called(plan: Plan, names: frozenset[str]) -> list[Column]:
    return [column for column in called(plan, names) if column.is_numeric]


def split(plan: Plan) -> list[Column]:
    """The first rows may all be of one part, so the whole column has the last word."""

    def is_likely(column: Column) -> bool:
        name = column.name
        is_output = says_output(name) and not own_words(name)
        if is_output or says_truth(name) or is_called(name, known.LIKELY_TRUTH_NAMES):
            return False
        is_named = bool(part_named(name)) or mentions(name, known.SPLIT_WORDS) or is_called(name, known.SAS_SPLIT_NAMES)
        if is_in_a_pair(name, [column.first]) and is_in_a_pair(name, column.labels):
            return True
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


def _time(plan: Plan) -> list[Column]:
    def has_dates(column: Column) -> bool:
        is_named = is_called(column.name, known.TIME_WORDS - {"time"}) or mentions(column.name, frozenset({"date"}))
        is_plain = is_number(column.first) or not any(map(str.isdigit, column.first))
        is_one_day = column.text.n_unique() == 1 and plan.files.tables[column.file].is_whole
        return (is_named or not is_plain) and not is_one_day and looks_like_dates(column.cells, is_named)

    dated = [each for each in plan.free("groups") if not mentions(each.name, known.NOT_TIME_WORDS) and has_dates(each)]
    named = [column for column in dated if is_called(column.name, known.TIME_WORDS)]
    return next((found for found in (dated, named) if len(found) == 1), [])


def _amount(plan: Plan) -> list[Column]:
    found = [column for column in plan.free("groups") if is_called(column.name, known.AMOUNT_NAMES)]
    return found if len(found) == 1 else []


def called(plan: Plan, names: frozenset[str]) -> list[Column]:
    found = [column for column in plan.free() if is_called(column.name, names)]
    return [column for column in found if not column.is_list and not column.is_empty]


def _model(plan: Plan) -> list[Column]:
    def lists_algorithms(column: Column) -> bool:
        return mentions(column.name, known.METHOD_WORDS) and mentions(column.first, known.ALGORITHM_WORDS)

    named = called(plan, known.MODEL_NAMES) or list(filter(lists_algorithms, plan.free()))
    named = named if len(plan.outputs) == 1 else []
    return [column for column in named if len(column.labels) <= MAX_MODELS]


def _row_id(plan: Plan) -> list[Column]:
    is_long = bool(plan.name_of("model"))

    def unfitness(column: Column) -> tuple[bool, ...]:
        """In a long file an id recurs, and a row number, though it is unique, ties no rows together."""
        is_fold = bool(re.fullmatch(known.FOLD_LABEL, column.first.casefold()))
        is_position = column.is_row_number or (column.is_running and is_long)
        is_a_run_s = is_fold or any(is_recoding(column, each) for each in plan["model"] if len(each.labels) > 1)
        return is_a_run_s, not (is_long or column.is_unique), is_position, not says_id(column.name)

    def is_id(column: Column) -> bool:
        if says_id(column.name):
            return True
        is_named = ends_with(column.name, known.POSSIBLE_ID_WORDS)
        return is_named and (column.is_unique or (is_long and column.text.n_unique() > MAX_MODELS))

    ids = [column for column in plan.free() if is_id(column) and not column.is_list and not column.is_fractional]
    return sorted(ids, key=unfitness)


def _cluster(plan: Plan) -> list[Column]:
    """The likeliest id to repeat. Whether it does shows only once every row is in."""

    def may_repeat(column: Column) -> bool:
        if column.is_unique and plan.files.tables[column.file].is_whole:
            return False
        if says_cluster(column.name):
            return True
        is_of_a_kind = mentions(column.name, known.NOT_CLUSTER_WORDS | known.INDEX_NAMES)
        return not is_of_a_kind and not _counts_up(column)

    if plan.name_of("count") or (plan.name_of("model") and not plan.name_of("id")):
        return []
    named = [each for each in plan.free("id") if says_id(each.name) or says_cluster(each.name) or _is_numbering(each)]
    found = [column for column in sorted(named, key=_is_numbering) if column.may_be_labels and may_repeat(column)]
    pairs_models = plan["id"] if plan.name_of("model") else []
    return sorted(found, key=lambda column: (column in pairs_models, not says_cluster(column.name), column.is_unique))


def _is_numbering(column: Column) -> bool:
    """Of many things, as `policy_no` is. `visit_no` and `page_number` count up to a few, over and over."""
    is_named = ends_with(column.name, known.NUMBER_WORDS) and not mentions(column.name, known.TIME_WORDS)
    return is_named and column.text.n_unique() >= len(column.cells) / _MOST_ROWS_EACH


def _groups(plan: Plan) -> list[Column]:
    if plan.is_from_the_warehouse:  # the query's other columns are its groups
        found = [column for column in plan.free() if not column.is_list and column not in plan["cluster"]]
    else:
        found = [column for column in called(plan, known.GROUP_NAMES) if not _counts_rows(column)]
    return found + plan["split"]


def _counts_rows(column: Column) -> bool:
    """As the `segment` of a recording does, though it may start again in each."""
    return column.text.n_unique() >= SOME_ROWS and (column.is_unique or _counts_up(column))


def _counts_up(column: Column) -> bool:
    return len(column.values) > 1 and bool(np.mean(np.diff(column.values) == 1) > 0.8)
