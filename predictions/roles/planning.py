"""Combine the user's choices with recognition into a plan."""

from collections import Counter
from dataclasses import replace

from cutline.metrics import InputError

from ..dataset import Dataset
from ..errors import quoted
from ..names import find_column
from ..plan import CHOSEN, Plan, Why
from ..schema import Choices
from .extras import add_extras
from .outputs import add_outputs
from .tallies import refuse_a_matrix
from .truth import find_truth


def spelled_as_in(dataset: Dataset, choices: Choices) -> Choices:
    """The choices with each column's name as the file has it."""
    names = list(dataset.columns)

    def one(field: str) -> str | None:
        wanted: str | None = getattr(choices, field)
        return wanted and find_column(wanted, names, field)

    def several(field: str) -> tuple[str, ...] | None:
        wanted: tuple[str, ...] | None = getattr(choices, field)
        if wanted is None:
            return None
        found = (name for each in wanted if each for name in in_each_file(each) or [find_column(each, names, field)])
        return tuple(dict.fromkeys(found))

    def in_each_file(wanted: str) -> list[str]:
        return [name for name, column in dataset.columns.items() if column.own_name == wanted != name]

    spelled = replace(
        choices,
        truth=one("truth") or None,
        scores=several("scores"),
        predicted=one("predicted"),
        weight=one("weight"),
        count=one("count"),
        id=one("id"),
        model=one("model"),
        groups=several("groups"),
        keep=several("keep") or (),
    )
    for name, uses in Counter(_with_one_role(spelled)).items():
        if uses > 1:
            raise InputError(f"The column {quoted(name)} was given two roles. It can have only one.")
    return spelled


def _with_one_role(choices: Choices) -> list[str]:
    names = [choices.truth, choices.predicted, choices.weight, choices.count, choices.id, choices.model]
    return [name for name in [*names, *(choices.scores or ())] if name]


def choose_truth(dataset: Dataset, choices: Choices) -> tuple[str, Why]:
    if choices.truth:
        return choices.truth, CHOSEN
    taken = {*_with_one_role(choices), *(choices.groups or ()), *dataset.aside}
    free = [column for name, column in dataset.columns.items() if name not in taken]
    if not free:
        raise InputError("There is no column left to hold the truth.")
    return find_truth(free)


def bare_plan(dataset: Dataset, choices: Choices) -> Plan:
    """The roles that do not depend on what the classes are."""
    if len(dataset.tables) == 1 and not (choices.scores or choices.predicted):
        refuse_a_matrix(list(dataset.columns.values()), dataset.file_names[0])
    joined_on = dataset.join_column(choices.id) if len(dataset.tables) > 1 else choices.id
    truth, why = choose_truth(dataset, replace(choices, id=joined_on))
    plan = Plan(truth, weight=choices.weight or "", count=choices.count or "", id=joined_on or "", keep=choices.keep)
    plan.model, plan.why = choices.model or "", {truth: why}
    if plan.id and not choices.id:
        plan.why[plan.id] = Why("Every file has it.")
    return plan


def full_plan(bare: Plan, dataset: Dataset, choices: Choices, labels: frozenset[str]) -> Plan:
    plan = replace(bare, why=dict(bare.why), notes=[])
    taken = {plan.truth, plan.weight, plan.count, plan.id, plan.model, *(choices.groups or ()), *dataset.aside}
    taken -= {choices.predicted, *(choices.scores or ())}
    free = [column for name, column in dataset.columns.items() if name not in taken]
    add_outputs(plan, dataset.columns[plan.truth], free, labels, choices)
    unused = dataset.aside - plan.used - set(choices.groups or ())
    add_extras(plan, {name: column for name, column in dataset.columns.items() if name not in unused}, choices)
    return plan
