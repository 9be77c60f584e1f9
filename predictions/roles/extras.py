"""The optional roles: id, model, groups, weight and count."""

import re
from collections.abc import Callable, Sequence

from .. import conventions as known
from ..columns import Column
from ..errors import quoted
from ..formats.requests import Form, Request
from ..groups import is_continuous
from ..limits import MAX_MODELS
from ..names import is_called, says_id
from ..plan import BY_NAME, Plan
from ..schema import Choices
from .tallies import settle_count


def add_extras(plan: Plan, columns: dict[str, Column], choices: Choices) -> None:
    def free(test: Callable[[str], bool]) -> list[Column]:
        taken = plan.used - set(plan.keep) | set(choices.groups or ())
        return [column for name, column in columns.items() if name not in taken and not column.is_list and test(name)]

    def called(names: frozenset[str]) -> list[Column]:
        return [column for column in free(lambda name: is_called(name, names)) if not column.is_empty]

    def guess(found: Sequence[Column]) -> str:
        plan.why |= {column.name: BY_NAME for column in found[:1]}
        return found[0].name if found else ""

    if choices.model is None and len(plan.outputs) == 1:
        plan.model = guess([column for column in called(known.MODEL_NAMES) if len(column.labels) <= MAX_MODELS])
    if choices.id is None and not plan.id:
        ids = [column for column in free(says_id) if not column.is_fractional]
        plan.id = guess(sorted(ids, key=lambda column: _unfitness_as_id(column, is_long=bool(plan.model))))
    if choices.weight is None:
        plan.weight = guess([column for column in called(known.WEIGHT_NAMES) if column.is_numeric])
    if choices.count is None:
        plan.count = guess([column for column in called(known.COUNT_NAMES) if column.is_numeric])
    groups = called(known.GROUP_NAMES) if choices.groups is None else [columns[name] for name in choices.groups]
    if choices.groups is None:
        groups = [column for column in groups if not column.is_unique or len(column.cells) < 20]
        groups += [column for column in called(known.SPLIT_NAMES) if column.labels & known.SPLIT_LABELS]
        if plan.count.casefold() == known.COUNT_NAME:  # the warehouse query's other columns are its groups
            groups = free(bool)
        plan.why |= {column.name: BY_NAME for column in groups}
    plan.groups = [Request(column.name, Form.NUMBER if is_continuous(column) else Form.LABEL) for column in groups]
    if choices.count is None and not plan.count:
        settle_count(plan, list(columns.values()))
    if choices.weight is None and not plan.weight:
        for column in called(known.POSSIBLE_WEIGHT_NAMES):
            plan.notes.append(f"{quoted(column.name)} was not used as a weight. If it is one, choose it as the weight.")
    if plan.weight in plan.why:
        plan.notes.append(f"Rows are weighted by {quoted(plan.weight)}, going by its name.")
    if plan.count in plan.why:
        plan.notes.append(f"Each row stands for as many cases as {quoted(plan.count)} says, going by its name.")


def _unfitness_as_id(column: Column, is_long: bool) -> tuple[bool, ...]:
    """In a long file an id recurs, and a row number, though it is unique, ties no rows together."""
    is_fold = all(re.fullmatch(known.FOLD_LABEL, label) for label in column.labels)
    return is_fold, not (is_long or column.is_unique), column.is_row_number or (column.is_running and is_long)
