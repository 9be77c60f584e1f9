"""The optional roles: id, model, groups, weight and count."""

from collections.abc import Callable, Sequence

import polars as pl

from .. import conventions as known
from ..columns import Column
from ..errors import AmbiguousError, quoted
from ..groups import is_continuous
from ..limits import MAX_MODELS
from ..model import Choices
from ..names import is_called, says_id
from ..plan import BY_NAME, Plan, Why
from ..requests import Form, Request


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
        plan.id = guess(
            sorted(
                ids, key=lambda column: (not (plan.model or column.is_unique), column.is_running and bool(plan.model))
            )
        )
    if choices.weight is None:
        plan.weight = guess([column for column in called(known.WEIGHT_NAMES) if column.is_numeric])
    if choices.count is None:
        plan.count = guess([column for column in called(known.COUNT_NAMES) if column.is_numeric])
    groups = called(known.GROUP_NAMES) if choices.groups is None else [columns[name] for name in choices.groups]
    if choices.groups is None:
        groups = [column for column in groups if not column.is_unique or len(column.cells) < 20]
        if plan.count.casefold() == known.COUNT_NAME:  # the warehouse query's other columns are its groups
            groups = free(bool)
        plan.why |= {column.name: BY_NAME for column in groups}
    plan.groups = [Request(column.name, Form.NUMBER if is_continuous(column) else Form.LABEL) for column in groups]
    if choices.count is None and not plan.count:
        _consider_count(plan, called(known.POSSIBLE_COUNT_NAMES), columns)
    if choices.count is None and not plan.count and not plan.id:
        _ask_about_tally(plan, free(bool), columns)
    if choices.weight is None and not plan.weight:
        for column in called(known.POSSIBLE_WEIGHT_NAMES):
            plan.notes.append(f"{quoted(column.name)} was not used as a weight. If it is one, choose it as the weight.")
    if plan.weight in plan.why:
        plan.notes.append(f"Rows are weighted by {quoted(plan.weight)}, going by its name.")
    if plan.count in plan.why:
        plan.notes.append(f"Each row stands for as many cases as {quoted(plan.count)} says, going by its name.")


def _consider_count(plan: Plan, candidates: Sequence[Column], columns: dict[str, Column]) -> None:
    for column in candidates:
        if not column.is_numeric or column.is_running:
            continue
        others = [other for other in columns.values() if other is not column]
        if not column.is_fractional and not plan.id and _is_tally(others, plan):
            plan.count = column.name
            plan.why[column.name] = Why("Its name says so, and no two rows are otherwise alike.")
        else:
            plan.notes.append(f"{quoted(column.name)} was not used as a count. If it is one, choose it as the count.")


def _ask_about_tally(plan: Plan, spare: Sequence[Column], columns: dict[str, Column]) -> None:
    """Counts go by any name. Their sign is that values recur in every other column, yet no row does."""
    if len(spare) != 1 or not spare[0].is_numeric or spare[0].is_fractional or spare[0].is_running:
        return
    (column,) = spare
    others = [other for other in columns.values() if other is not column]
    values_recur = all(other.text.n_unique() <= 0.6 * len(other.text) for other in others)
    if values_recur and len(column.cells) >= 4 and column.values.min() >= 0 and _is_tally(others, plan):
        message = (
            f"The rows look like a tally. Does {quoted(column.name)} say how many cases each stands for? "
            "Name it as the count, or name none."
        )
        raise AmbiguousError(message, "count", (column.name, ""))


def _is_tally(others: Sequence[Column], plan: Plan) -> bool:
    """The result of a GROUP BY has no column without a role, and no row twice."""
    if any(column.name not in plan.used or column.is_list for column in others):
        return False
    return not pl.DataFrame([column.text for column in others]).is_duplicated().any()
