"""The roles that go by a column's name: model, id, weight, count and groups."""

import re

import numpy as np

from .. import conventions as known
from ..join.columns import Column
from ..limits import MAX_MODELS
from ..names import ends_with, is_called, mentions, says_id, words
from .plan import Plan

_FEW_ROWS = 20


def called(plan: Plan, names: frozenset[str]) -> list[Column]:
    found = [column for column in plan.free() if is_called(column.name, names)]
    return [column for column in found if not column.is_list and not column.is_empty]


def model(plan: Plan) -> list[Column]:
    named = called(plan, known.MODEL_NAMES) if len(plan.outputs) == 1 else []
    return [column for column in named if len(column.labels) <= MAX_MODELS]


def row_id(plan: Plan) -> list[Column]:
    is_long = bool(plan.name_of("model"))

    def unfitness(column: Column) -> tuple[bool, ...]:
        """In a long file an id recurs, and a row number, though it is unique, ties no rows together."""
        is_fold = bool(re.fullmatch(known.FOLD_LABEL, column.first.casefold()))
        is_position = column.is_row_number or (column.is_running and is_long)
        return is_fold, not (is_long or column.is_unique), is_position, not says_id(column.name)

    def is_id(column: Column) -> bool:
        if says_id(column.name):
            return True
        is_named = ends_with(column.name, known.POSSIBLE_ID_WORDS)
        return is_named and (column.is_unique or (is_long and column.text.n_unique() > MAX_MODELS))

    ids = [column for column in plan.free() if is_id(column) and not column.is_list and not column.is_fractional]
    return sorted(ids, key=unfitness)


def cluster(plan: Plan) -> list[Column]:
    """The likeliest id to repeat. Whether it does shows only once every row is in."""

    def is_of_an_owner(column: Column) -> bool:
        said = "".join(word for word in words(column.name) if word not in known.ID_WORDS | known.POSSIBLE_ID_WORDS)
        return said.removesuffix("id") in known.CLUSTER_WORDS - {"cluster"} or (
            says_id(column.name) and mentions(column.name, known.CLUSTER_WORDS)
        )

    def may_repeat(column: Column) -> bool:
        if column.is_unique and plan.files.tables[column.file].is_whole:
            return False
        if is_of_an_owner(column):
            return True
        is_counter = len(column.values) > 1 and np.mean(np.diff(column.values) == 1) > 0.9  # it restarts in each fold
        is_of_a_kind = mentions(column.name, known.NOT_CLUSTER_WORDS | known.INDEX_NAMES)
        return says_id(column.name) and not is_of_a_kind and not is_counter

    if plan.name_of("count") or (plan.name_of("model") and not plan.name_of("id")):
        return []
    named = [column for column in plan.free("id") if says_id(column.name) or is_of_an_owner(column)]
    found = [column for column in named if column.may_be_labels and may_repeat(column)]
    pairs_models = plan["id"] if plan.name_of("model") else []
    return sorted(found, key=lambda column: (column in pairs_models, not is_of_an_owner(column), column.is_unique))


def weight(plan: Plan) -> list[Column]:
    return [column for column in called(plan, known.WEIGHT_NAMES) if column.is_numeric]


def count(plan: Plan) -> list[Column]:
    return [column for column in called(plan, known.COUNT_NAMES) if column.is_numeric]


def groups(plan: Plan) -> list[Column]:
    if plan.is_from_the_warehouse:  # the query's other columns are its groups
        found = [column for column in plan.free() if not column.is_list]
    else:
        found = [each for each in called(plan, known.GROUP_NAMES) if not each.is_unique or len(each.cells) < _FEW_ROWS]
    return found + plan["split"]
