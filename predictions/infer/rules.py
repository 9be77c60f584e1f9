"""Recognition. The user's choices stand; each other role goes to what the first of its rules finds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cutline.metrics import InputError

from ..errors import quoted
from ..join.columns import Column
from ..join.files import Files
from ..model import Reason
from ..names import find_column
from ..schema import ROLES, Choices
from . import companions, context, extras, many_labels, outputs, tallies, truth
from .plan import Layout, Plan


class RoleRule(NamedTuple):
    role: str
    find: Callable[[Plan], Sequence[Column]]  # raises AmbiguousError where it finds equals
    reason: Reason


TRUTH_RULES = (
    RoleRule("split", context.split, Reason.PARTS),
    RoleRule("predicted", truth.graded_labels, Reason.VALUES),
    RoleRule("truth", many_labels.truth_in_a_cell, Reason.NAME),
    RoleRule("truth", truth.plainly_named, Reason.NAME),
    RoleRule("truth", many_labels.truth_columns, Reason.ECHOED),
    RoleRule("truth", truth.named_by_an_output, Reason.ECHOED),
    RoleRule("truth", truth.loosely_named, Reason.NAME),
    RoleRule("truth", truth.by_values, Reason.VALUES),
)
OUTPUT_RULES = (
    RoleRule("predicted", companions.named_as_predicted, Reason.NAME),
    RoleRule("predicted", companions.lone_labels, Reason.VALUES),
    RoleRule("scores", outputs.named_as_scores, Reason.NAME),
    RoleRule("scores", outputs.namesakes, Reason.ECHOED),
    RoleRule("scores", outputs.by_values, Reason.VALUES),
)
OTHER_RULES = (
    RoleRule("model", extras.model, Reason.NAME),
    RoleRule("id", extras.row_id, Reason.NAME),
    RoleRule("weight", extras.weight, Reason.NAME),
    RoleRule("count", extras.count, Reason.NAME),
    RoleRule("amount", context.amount, Reason.NAME),
    RoleRule("time", context.time, Reason.DATES),
    RoleRule("groups", extras.groups, Reason.NAME),
    RoleRule("count", tallies.count, Reason.TALLY),
    RoleRule("cluster", extras.cluster, Reason.REPEATS),
)
_EXCLUSIVE = ("truth", "scores", "predicted", "weight", "count", "id", "model", "split")


def infer(files: Files, choices: Choices) -> Plan:
    plan = _as_chosen(files, choices)
    tallies.refuse_a_matrix(plan)
    _apply(TRUTH_RULES, plan)
    if plan.layout != Layout.CLASS:
        many_labels.form_models(plan)
    if not plan.outputs:
        _apply(OUTPUT_RULES, plan)
        outputs.form_models(plan)
    _apply(OTHER_RULES, plan)
    return plan


def _apply(rules: Sequence[RoleRule], plan: Plan) -> None:
    for role, find, reason in rules:
        if role not in plan.roles and (found := find(plan)):
            names = [column.name for column in found]
            _assign(plan, role, names if ROLES[role].is_repeated or role == "truth" else names[:1], reason)


def _assign(plan: Plan, role: str, names: Sequence[str], reason: Reason) -> None:
    plan.roles[role] = tuple(names)
    plan.reasons |= {(role, name): reason for name in names}


def _as_chosen(files: Files, choices: Choices) -> Plan:
    plan = Plan(files, replace(choices, truth=choices.truth or None))
    spelled: dict[str, Any] = {}
    for role in ROLES:
        wanted: str | tuple[str, ...] | None = getattr(plan.choices, role)
        if role == "id" and files.id:
            _assign(plan, role, [files.id], Reason.CHOSEN if wanted else Reason.IN_EVERY_FILE)
        elif wanted is not None:
            _assign(plan, role, _spelled(files, role, [wanted] if isinstance(wanted, str) else wanted), Reason.CHOSEN)
            spelled[role] = plan.roles[role] if ROLES[role].is_repeated else plan.name_of(role)
    plan.choices = replace(plan.choices, **spelled)
    uses = Counter(name for role in _EXCLUSIVE for name in plan.roles.get(role, ()))
    if twice := [name for name, count in uses.items() if count > 1]:
        raise InputError(f"The column {quoted(twice[0])} was given two roles. It can have only one.")
    return plan


def _spelled(files: Files, role: str, wanted: Sequence[str]) -> list[str]:
    """`score` stands for the `score` of each file."""
    found: list[str] = []
    for each in filter(None, wanted):
        in_each_file = [name for name, column in files.columns.items() if column.own_name == each != name]
        if len(in_each_file) > 1 and role in ("truth", "scores"):
            in_each_file = [name for name in in_each_file if files.columns[name].is_fractional == (role == "scores")]
        is_several = len(in_each_file) == 1 or (in_each_file and ROLES[role].is_repeated)
        found += in_each_file if is_several else [find_column(each, list(files.columns), role)]
    return list(dict.fromkeys(found))
