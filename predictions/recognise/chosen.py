"""The roles that the user has given, with each column spelled as the files have it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cutline.metrics import InputError

from ..errors import quoted
from ..join.columns import Column
from ..join.files import Files
from ..model import Reason
from ..names import find_column
from ..plan import Plan
from ..schema import ROLES, Choices

_EXCLUSIVE = ("truth", "scores", "predicted", "weight", "count", "id", "model", "split")


def as_chosen(files: Files, choices: Choices) -> Plan:
    plan = Plan(files, replace(choices, truth=choices.truth or None), files.columns)
    spelled: dict[str, Any] = {}
    for role in ROLES:
        wanted: str | tuple[str, ...] | None = getattr(plan.choices, role)
        if role == "id" and files.id:
            plan.assign(role, [files.columns[files.id]], Reason.CHOSEN if wanted else Reason.IN_EVERY_FILE)
        elif wanted is not None:
            plan.assign(role, _spelled(files, role, [wanted] if isinstance(wanted, str) else wanted), Reason.CHOSEN)
            plan.roles.setdefault(role, ())
            spelled[role] = plan.roles[role] if ROLES[role].is_repeated else plan.name_of(role)
    plan.choices = replace(plan.choices, **spelled)
    uses = Counter(name for role in _EXCLUSIVE for name in plan.roles.get(role, ()))
    if twice := [name for name, count in uses.items() if count > 1]:
        raise InputError(f"The column {quoted(twice[0])} was given two roles. It can have only one.")
    return plan


def _spelled(files: Files, role: str, wanted: Sequence[str]) -> list[Column]:
    """`score` stands for the `score` of each file."""
    found: list[Column] = []
    for each in filter(None, wanted):
        in_each_file = [column for name, column in files.columns.items() if column.own_name == each != name]
        if len(in_each_file) > 1 and role in ("truth", "scores"):
            in_each_file = [column for column in in_each_file if column.is_fractional == (role == "scores")]
        is_several = len(in_each_file) == 1 or (in_each_file and ROLES[role].is_repeated)
        found += in_each_file if is_several else [files.columns[find_column(each, list(files.columns), role)]]
    return list(dict.fromkeys(found))
