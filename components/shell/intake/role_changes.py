"""Giving one column a role. Only what that settles is said to the reader, so that the rest is still recognised."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cutline.predictions.errors import AmbiguousError
from cutline.predictions.model import Predictions
from cutline.predictions.names import says_output, subject, words
from cutline.predictions.schema import ROLES, Choices

NO_ROLE = ""
_OF_THE_FILES = ("sheet", "header_row", "encoding", "by_file", "day_first")


def opening_only(said: Choices) -> Choices:
    """How the files are opened, without what was said about their columns."""
    return Choices(**{name: getattr(said, name) for name in _OF_THE_FILES})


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
    return replace(said, **_changes(in_force, column, field, alone))


def untouched(in_force: Choices, column: str, field: str) -> dict[str, Any]:
    """The choices in force that this change of role has no business with."""
    touched = set(_changes(in_force, column, field, alone=False))
    touched.add("id")  # it follows from the join, or from the model column
    if "truth" in touched and in_force.truth is None:  # the outputs were those of many labels
        touched |= {"scores", "predicted"}
    rest = {name: getattr(in_force, name) for name in (*ROLES, "positive") if name not in touched}
    return {name: value for name, value in rest.items() if value is not None}


def read_keeping(
    read: Callable[[Choices], Predictions], said: Choices, kept: Mapping[str, Any]
) -> tuple[Predictions, Choices]:
    """Those of `kept` that would now be recognised otherwise are said too. The rest keep their own reasons."""
    drifted = dict(kept)
    with suppress(*([AmbiguousError] if kept else [])):
        found = read(said)
        drifted = {name: value for name, value in kept.items() if getattr(found.choices, name) != value}
        if not drifted:
            return found, said
    return read_keeping(read, replace(said, **drifted), {name: kept[name] for name in kept.keys() - drifted})


def _changes(in_force: Choices, column: str, field: str, alone: bool) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for other in ROLES:
        if other != field and column in (columns := columns_in(in_force, other)):
            changes[other] = as_choice(other, tuple(name for name in columns if name != column))
    if field != NO_ROLE:
        fellows = () if alone else tuple(name for name in columns_in(in_force, field) if name != column)
        changes[field] = as_choice(field, (*fellows, column))
    if "truth" in changes:
        changes["positive"] = changes["no_truth"] = None
        changes = _unpaired(in_force, column if field == "truth" else "") | changes
    if "scores" in changes or "predicted" in changes:
        changes["is_confidence"] = None
    return changes


def _unpaired(in_force: Choices, truth: str) -> dict[str, Any]:
    """Scores that are named after the old truth, as prob_toxic is after true_toxic, are recognised again."""
    about = set(subject(in_force.truth or ""))
    if not about or about <= set(subject(truth)):
        return {}
    outputs = {field: columns_in(in_force, field) for field in ("scores", "predicted")}
    return {field: None for field, names in outputs.items() if any(about <= set(words(name)) for name in names)}


def with_joined_scores(said: Choices, before: Sequence[str], after: Sequence[str]) -> Choices:
    """The scores that were chosen, and the joined file's. A name that both files have gains its file's in brackets."""

    def renamed(name: str) -> str:
        return name if name in after else next((new for new in after if new.startswith(f"{name} (")), name)

    known = set(map(renamed, before))
    added = [name for name in after if name not in known and says_output(name)]
    return replace(said, scores=(*map(renamed, columns_in(said, "scores")), *added))


def vacancy(in_force: Choices, column: str, field: str) -> str | None:
    """The role that nothing would fill if the column took this one, and that no reading can do without."""
    outputs = {*columns_in(in_force, "scores"), *columns_in(in_force, "predicted")}
    if columns_in(in_force, "truth") == (column,) and field != "truth":
        return "truth"
    if outputs == {column} and field not in ("scores", "predicted"):
        return roles_by_column(in_force)[column]
    return None
