"""The reader's account of itself: each column's role, the choices that would repeat it, and its guesses."""

from collections.abc import Iterator, Mapping, Sequence

from . import conventions as known
from .assemble import Assembled
from .confidence import implied_threshold
from .errors import listed, quoted
from .labels import key
from .model import Categories, ColumnRole, Model
from .plan import Plan
from .schema import Choices


def roles(plan: Plan, built: Assembled) -> tuple[ColumnRole, ...]:
    found = [(plan.truth, "truth")]
    for model in built.models:
        found += _model_roles(model, built.classes)
    found += [(output.class_list or "", "classes of the scores") for output in plan.outputs]
    found += [(plan.weight, "weight"), (plan.count, "count"), (plan.id, "id"), (plan.model, "model")]
    found += [(wanted.column, "group") for wanted in plan.groups]
    found += [(name, "kept") for name in plan.keep]
    return tuple(plan.role(column, role) for column, role in dict.fromkeys(found) if column)


def _model_roles(model: Model, classes: Sequence[str]) -> Iterator[tuple[str, str]]:
    if model.score:
        yield model.score.column, "score"
    if model.confidence:
        yield model.confidence.column, "confidence in the predicted label"
    for place, column in model.class_scores.items():
        yield column.column, f"score for {classes[place]}" if column.element is None else "a score for each class"
    yield model.predicted_column or "", "predicted label"


def complete_choices(plan: Plan, built: Assembled, positive: int | None, sheet: str | None) -> Choices:
    """What one value cannot say for several models stays None, to be recognised again."""
    predicted = {model.predicted_column or "" for model in built.models}
    confident = {model.confidence is not None for model in built.models}
    return Choices(
        sheet=sheet,
        truth=plan.truth,
        scores=tuple(name for output in plan.outputs for name in output.columns),
        predicted=_only_named(predicted),
        is_confidence=confident.pop() if len(confident) == 1 else None,
        positive=None if positive is None else built.classes[positive],
        weight=plan.weight,
        count=plan.count,
        id=plan.id,
        model=plan.model,
        groups=tuple(wanted.column for wanted in plan.groups),
        keep=plan.keep,
    )


def _only_named(names: set[str]) -> str | None:
    named = names - {""}
    return None if len(named) > 1 else next(iter(named), "")


def remarks(
    plan: Plan, built: Assembled, groups: Mapping[str, Categories], positive: int | None, reason: str
) -> Iterator[str]:
    found = roles(plan, built)
    by_values = [role for role in found if role.guessed and "values fit" in role.why]
    for role in by_values:
        yield f"{quoted(role.column)} was guessed to be the {role.role}, from its values alone."
    if positive is not None and (basis := reason.removeprefix("A guess: ")) != reason:
        yield f"{quoted(built.classes[positive])} was guessed to be the positive class: {basis}"
    for name, group in groups.items():
        if len(group.names) > 1 and not known.TRAINING_LABELS.isdisjoint(map(key, group.names)):
            yield f"The totals include training rows, which flatter a model. See each {quoted(name)} under Groups."
    if len(built.models) > 1 and any(role.guessed and role.role.startswith("score") for role in found):
        yield f"Taken to be different models: {listed(model.name for model in built.models)}."
    if positive is not None and len(built.classes) == 2:
        yield from filter(None, (implied_threshold(model, positive) for model in built.models))
