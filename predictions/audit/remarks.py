"""Notes on what was guessed, and on what was passed over."""

from collections.abc import Iterator

from .. import conventions as known
from ..convert.confidence import implied_threshold
from ..errors import listed, quoted
from ..infer.clues import is_plainly_named
from ..infer.evidence import surely_decides
from ..infer.extras import called
from ..infer.plan import Plan
from ..model import POSITIVE_GUESSES, Predictions, Reason
from ..names import says_output


def remarks(predictions: Predictions, plan: Plan) -> Iterator[str]:
    yield from _passed_over(plan)
    if not plan.is_chosen("weight") and (weight := plan.name_of("weight")):
        yield f"Rows are weighted by {quoted(weight)}, going by its name."
    if not plan.is_chosen("count") and (count := plan.name_of("count")):
        yield f"Each row stands for as many cases as {quoted(count)} says, going by its name."
    for role in predictions.roles:
        if role.why == Reason.VALUES:
            yield f"{quoted(role.column)} was guessed to be the {role.role}, from its values alone."
    if not plan.is_chosen("truth") and not is_plainly_named(plan.truth) and not plan["predicted"]:
        for score in [column for column in plan["scores"][:1] if surely_decides(column, plan.truth)]:
            yield f"A threshold on {quoted(score.name)} gives {quoted(plan.truth.name)} exactly. Is that the truth?"
    positive = predictions.positive
    if positive is not None and (basis := POSITIVE_GUESSES.get(predictions.positive_reason)):
        yield f"{quoted(predictions.classes[positive])} was guessed to be the positive class: {basis}."
    if len(plan.outputs) > 1 and not plan.is_chosen("scores") and plan["scores"]:
        yield f"Taken to be different models: {listed(model.name for model in predictions.models)}."
    if positive is not None and len(predictions.classes) == 2 and not predictions.labels:
        yield from filter(None, (implied_threshold(model, positive) for model in predictions.models))


def _passed_over(plan: Plan) -> Iterator[str]:
    if not plan.is_chosen("scores"):
        named = [column for column in plan.free() if says_output(column.own_name) and len(column.values)]
        # Not the type tag that Spark writes beside its probabilities.
        if unused := [column.name for column in named if (column.values % 1).any() or len(set(column.values)) > 2]:
            yield f"Not used as scores, though the names suggest it: {listed(unused)}."
    possible = {"weight": known.POSSIBLE_WEIGHT_NAMES, "count": known.POSSIBLE_COUNT_NAMES, "split": known.SPLIT_NAMES}
    for role, names in possible.items():
        for column in called(plan, names) if role not in plan.roles else ():
            if role == "split" or column.is_numeric:
                yield f"{quoted(column.name)} was not used as a {role}. If it is one, choose it as the {role}."
