"""Give the outputs their roles, once the truth has its own; or say why that cannot be done."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.metrics import InputError

from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..model import Reason
from ..names import is_named_after, own_words, says_id, says_output, words
from ..plan import Output, Plan
from ..schema import ROLES
from . import outputs, vetoes
from .evidence import SOME_ROWS, Skill, decides, is_right, share_labels
from .models import may_be_confidence
from .pool import Pool
from .weighing import FIT, MARGIN, SHOWN, Reading

_DICTIONARY = r"""\s*\[?\{\s*(['"].+?['"]|\d+)\s*:"""


def settle_outputs(plan: Plan) -> None:
    _refuse_labels_chosen_as_scores(plan)
    plan.assign("predicted", outputs.named_labels(Pool(plan)), Reason.NAME)
    if "scores" not in plan.roles:
        _settle_scores(plan)
    if "predicted" not in plan.roles and not plan.choices.scores:
        _settle_unnamed_labels(plan)
    if not plan["scores"] and not plan["predicted"]:  # one that is empty will be refused for that
        plan.assign("scores", [each for each in Pool(plan).named_outputs if each.is_empty][:1], Reason.NAME)
    if not plan["scores"] and not plan["predicted"]:
        raise _no_output(plan)
    plan.roles.setdefault("scores", ())
    _ask_about_ranks(plan)


def _settle_unnamed_labels(plan: Plan) -> None:
    """Where there is no score, or one that says nothing without them. Beside an unsure score, either may be it."""
    score = next(iter(plan["scores"]), None)
    if score is None or (len(plan["scores"]) == 1 and score.is_fractional and may_be_confidence(score)):
        plan.assign("predicted", outputs.unnamed_labels(Pool(plan)), Reason.VALUES)
        return
    if len(plan["scores"]) > 1 or score.is_vector or outputs.score_reading(score, plan).names > outputs.LOOSE:
        return
    if names := tuple(each.name for each in outputs.unnamed_labels(Pool(plan)) if not decides(score, each)):
        neither = replace(plan.choices, truth=plan.truth.name, scores=(), predicted=())
        readings = [replace(neither, scores=plan.roles["scores"]), replace(neither, predicted=names)]
        message = f"The model's output could be {quoted(score.name)} or {listed(names)}. Which is the score, if any?"
        raise AmbiguousError(message, "scores", plan.on_offer([score.name]), readings)


def _settle_scores(plan: Plan) -> None:
    """Each file has its own, but one that holds the truth and features may have none."""
    columns = outputs.possible_scores(Pool(plan))
    by_file = {file: [each for each in columns if each.file == file] for file in {each.file for each in columns}}
    kept: list[tuple[Reading, Output]] = []
    for file, own in sorted(by_file.items(), key=lambda item: (item[0] == plan.truth.file, item[0])):
        if file == plan.truth.file and len(by_file) > 1:
            elsewhere = {reading.column.own_name for reading, _ in kept}
            named = [column for column in own if outputs.score_reading(column, plan).names >= outputs.NAMED]
            own = [column for column in own if column in named or column.own_name in elsewhere]
        kept += _models_among(own, plan)
    if not plan["predicted"] and not any(reading.names for reading, _ in kept):
        _refuse_text_for_scores(plan)
    _ask_about_a_taken_score(plan, [reading for reading, _ in kept])

    def rank(model: tuple[Reading, Output]) -> tuple[float, ...]:
        """First one that is named after the truth, or gave the file's only labels. Noise is last."""
        reading = model[0]
        gave_the_labels = len(plan["predicted"]) == 1 and reading.match > 0
        is_noise = reading.skill.is_chance or reading.column.is_constant
        is_for_this = is_named_after(reading.column.own_name, plan.truth.own_name)
        return is_noise, not is_for_this, not gave_the_labels, places[reading.column.name]

    places = {name: place for place, name in enumerate(plan.sample)}
    kept.sort(key=rank)
    plan.assign("scores", [plan.sample[name] for _, output in kept for name in output.columns], Reason.NAME)
    for reading, output in kept:
        reason = Reason.CLASS_IN_NAME if output.classes else Reason.NAME if reading.names else Reason.VALUES
        plan.reasons |= {("scores", name): reason for name in output.columns}


def _models_among(columns: list[Column], plan: Plan) -> list[tuple[Reading, Output]]:
    if families := outputs.per_class(columns, plan):
        found = [(Reading(plan.sample[each.columns[0]], outputs.PLAIN, Skill()), each) for each in families]
        others = _beside(families, columns, plan)
        return found + [(outputs.score_reading(column, plan), Output.of(column)) for column in others]
    kits = outputs.lone_scores(columns, plan)
    answers = [tuple(reading.column.name for reading in kit) for kit in kits]
    if len(kits) == 1 and plan["predicted"] and kits[0][0].names <= outputs.LOOSE and kits[0][0].match <= 0:
        answers.append(())  # it all but gives the predicted labels, as a feature may
    if len(answers) > 1:
        names = [name for answer in answers for name in answer]
        either = listed(names) if all(answers) else f"{listed(names)}, or there may be only predicted labels"
        readings = [replace(plan.choices, truth=plan.truth.name, scores=answer) for answer in answers[:SHOWN]]
        message = f"The score could be {'any of ' * (len(names) > 1)}{either}. Which is it?"
        raise AmbiguousError(message, "scores", plan.on_offer(names), readings)
    return [(reading, Output.of(reading.column)) for kit in kits for reading in kit]


def _beside(families: Sequence[Output], columns: Sequence[Column], plan: Plan) -> list[Column]:
    """A second model's score, beside a first whose one column happens to name a class."""
    if len(plan.labels) > 2 or not all(family.is_lone for family in families):
        return []
    taken = {family.columns[0] for family in families}
    said = {word for name in taken for word in words(name)}
    named = [each for each in columns if each.name not in taken and says_output(each.own_name)]
    alike = [each for each in named if said & set(words(each.own_name)) and own_words(each.own_name)]
    return [column for column in alike if column.is_probability and not vetoes.is_derived(column)]


def _ask_about_a_taken_score(plan: Plan, kept: Sequence[Reading]) -> None:
    """Choosing the score as the weight must not hand its role to some other column."""
    if plan.is_chosen("predicted"):
        return
    best = max((reading.points for reading in kept), default=outputs.LOOSE + FIT * bool(plan["predicted"]))
    for role in filter(plan.is_chosen, ("weight", "count", "id", "groups")):
        for column in plan[role]:
            if column.is_fractional and outputs.score_reading(column, plan).points >= best + MARGIN / 2:
                message = f"{quoted(column.name)} looks like the score, but was chosen as the {ROLES[role].option}."
                likeliest = [reading.column.name for reading in kept]
                raise AmbiguousError(f"{message} Which column is the score?", "scores", plan.on_offer(likeliest))


def _ask_about_ranks(plan: Plan) -> None:
    """`prob_1` and `prob_2` may be for the first and the second choice, which are never the same class."""
    scores = [each for each in plan["scores"] if each.is_fractional]
    if plan.is_chosen("scores") or len(scores) < 2 or len(plan.labels) < 3 or len(scores[0].cells) < SOME_ROWS:
        return
    if len({len(each.cells) for each in scores}) > 1 or (np.diff([each.numbers for each in scores], axis=0) > 0).any():
        return
    labels = [each for each in plan.free("predicted") if each.may_be_labels and share_labels(plan.truth, each)]
    if len(labels) > 1 and labels[0].file == labels[1].file and not is_right(labels[0], labels[1]).any():
        label, score = labels[0].name, scores[0].name
        raise AmbiguousError(
            f"{listed((each.name for each in scores), 3)} fall in every row, so they are for the model's choices in "
            f"order, and not for classes. Choose {quoted(label)} as the predicted label (--predicted), and "
            f"{quoted(score)} as the score (--score), which is confidence in it (--confidence).",
            "scores",
            plan.on_offer([score]),
            [replace(plan.choices, truth=plan.truth.name, scores=(score,), predicted=(label,), is_confidence=True)],
        )


def _refuse_labels_chosen_as_scores(plan: Plan) -> None:
    for column in plan["scores"]:
        is_no_score = column.may_be_labels and (not column.is_numeric or len(column.labels) > 2)
        if is_no_score and column.labels <= plan.truth.labels and not plan.choices.positive:
            raise AmbiguousError(
                f"{quoted(column.name)} holds the truth's classes, not scores. "
                "Choose it as the predicted label (--predicted).",
                "predicted",
                plan.on_offer([column.name]),
                [replace(plan.choices, scores=(), predicted=(column.name,))],
            )


def _refuse_text_for_scores(plan: Plan) -> None:
    for column in plan.free():
        if says_output(column.own_name) and not column.is_numeric and (column.values % 1).any():
            text = column.text.filter(np.isnan(column.numbers)).drop_nulls().mode().min()
            share = 1 - len(column.values) / column.filled
            raise InputError(
                f"{quoted(column.name)} cannot be the score: {share:.0%} of its first cells are not numbers, "
                f"such as {quoted(text)}. Empty those cells to leave their rows out."
            )


def _no_output(plan: Plan) -> InputError:
    """It names the choice that will work."""
    free = [column for column in plan.free() if not says_id(column.name)]
    names = [column.name for column in plan.free()]
    if nested := next((column for column in free if re.match(_DICTIONARY, column.first)), None):
        return InputError(
            f"{quoted(nested.name)} holds a dictionary in each cell. Give each of its keys a column, as "
            "pandas.json_normalize does, or save the table as Parquet or JSON."
        )
    labels = [column.name for column in free if column.may_be_labels and share_labels(plan.truth, column)]
    role = "scores" if not labels and any(column.is_numeric or column.is_vector for column in free) else "predicted"
    among = f"among {listed(names)}. Which holds the model's output?" if names else "beside the truth."
    message = f"No score or predicted label was found {among} If another file has it, load the two together."
    readings = [replace(plan.choices, truth=plan.truth.name, predicted=(name,)) for name in labels]
    return HalfError(message, role, dict.fromkeys([*labels, *names]), readings if len(readings) <= SHOWN else ())
