"""Giving one column a role. Only what that settles is said to the reader, so that the rest is still recognised."""

from dataclasses import replace
from typing import Any

from cutline.predictions.schema import ROLES, Choices

NO_ROLE = ""


def columns_in(choices: Choices, field: str) -> tuple[str, ...]:
    columns: str | tuple[str, ...] | None = getattr(choices, field)
    return (columns,) if columns and isinstance(columns, str) else tuple(columns or ())


def roles_by_column(choices: Choices) -> dict[str, str]:
    """Each column's field of Choices, in the order of ROLES. Of two roles, the first counts."""
    found: dict[str, str] = {}
    for field in ROLES:
        for column in columns_in(choices, field):
            found.setdefault(column, field)
    return found


def as_choice(field: str, columns: tuple[str, ...]) -> Any:
    return columns if ROLES[field].is_repeated else "".join(columns[-1:])


def with_role(said: Choices, in_force: Choices, column: str, field: str, *, alone: bool = False) -> Choices:
    """The column gives up its other roles. With `alone`, it also replaces the columns that have this one."""
    changes: dict[str, Any] = {}
    for other in ROLES:
        if other != field and column in (columns := columns_in(in_force, other)):
            changes[other] = as_choice(other, tuple(name for name in columns if name != column))
    if field != NO_ROLE:
        fellows = () if alone else tuple(name for name in columns_in(in_force, field) if name != column)
        changes[field] = as_choice(field, (*fellows, column))
    if "truth" in changes:
        changes["positive"] = None
    if "scores" in changes or "predicted" in changes:
        changes["is_confidence"] = None
    return replace(said, **changes)


def vacancy(in_force: Choices, column: str, field: str) -> str | None:
    """The role that nothing would fill if the column took this one, and that no reading can do without."""
    outputs = {*columns_in(in_force, "scores"), *columns_in(in_force, "predicted")}
    if columns_in(in_force, "truth") == (column,) and field != "truth":
        return "truth"
    if outputs == {column} and field not in ("scores", "predicted"):
        return roles_by_column(in_force)[column]
    return None
