"""Recognition. The user's choices stand; the truth and the outputs go to the clear winner, or become a question."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..join.files import Files
from ..labels import polarity
from ..model import Reason
from ..names import find_column, is_named_after, own_words, says_id, says_output, words
from ..plan import Layout, Output, Plan
from ..schema import ROLES, Choices
from . import context, many_labels, outputs, tallies, truths, vetoes
from .evidence import ENOUGH_ROWS, SOME_ROWS, Skill, decides, is_right, share_labels
from .models import form_models, may_be_confidence
from .pool import Pool, has_classes
from .spread import is_in_blocks, spread
from .truths import Truths
from .weighing import FIT, MARGIN, Reading, contenders

_EXCLUSIVE = ("truth", "scores", "predicted", "weight", "count", "id", "model", "split")
_DICTIONARY = r"""\s*\[?\{\s*(['"].+?['"]|\d+)\s*:"""
_SHOWN = 3  # readings, in a question


def recognise(files: Files, choices: Choices) -> Plan:
    """From the first rows. Where those leave a doubt, from rows all through the data."""
    chosen = _as_chosen(files, choices)
    tallies.refuse_a_matrix(chosen)
    chosen.assign("split", context.split(chosen)[:1], Reason.PARTS)
    chosen.assign("count", context.numbers_called(chosen, known.COUNT_NAMES)[:1], Reason.NAME)
    has_more = bool(files.id or chosen["count"]) or not all(table.is_whole for table in files.tables)
    plan = chosen.copy()
    try:
        readings = _settle(plan)
        is_in_doubt = has_more and _rests_on_too_little(plan, readings)
    except AmbiguousError:
        if not has_more:
            raise
        is_in_doubt = True
    if is_in_doubt:
        plan = chosen.copy(_wider_sample(chosen))
        _settle(plan)
    plan.sample = files.columns
    context.assign_the_rest(plan)
    return plan


def _settle(plan: Plan) -> list[Reading]:
    """The truth and the outputs. It returns the truths that were weighed."""
    readings = [] if plan["truth"] else _settle_truth(plan)
    if plan.layout != Layout.CLASS:
        many_labels.form_models(plan)
    if not plan.outputs:
        _settle_outputs(plan)
        form_models(plan)
    return readings


def _settle_truth(plan: Plan) -> list[Reading]:
    pool = Pool(plan)
    weighed = Truths(pool)
    if columns := many_labels.truth_columns(pool):
        plan.assign("truth", columns, Reason.ECHOED)
        return []
    readings = weighed.readings()
    close = contenders(readings)
    if not close:
        names = [column.name for column in pool.columns]
        message = f"No truth column was found among {listed(names)}." if names else "No column is left for the truth."
        message = " ".join([message, *weighed.passed_over[:1], "If another file has it, load the two together."])
        raise HalfError(f"{message} If not, which is it?", "truth", names)
    best, names = close[0], [reading.column.name for reading in close]
    if len(close) > 1:
        message = f"The truth could be any of {listed(names)}. Which is it?"
        raise AmbiguousError(message, "truth", plan.on_offer(names), _completed(plan, close))
    is_named = truths.name_points(best.column) >= truths.MARKED or weighed.is_echoed(best.column)
    if not is_named and (best.skill.is_chance or best.match < 0):
        raise HalfError(
            f"No column is named as the truth, and the model's output does not fit {quoted(names[0])}. "
            "If another file has the truth, load the two together. If not, which is it?",
            "truth",
            plan.on_offer(names),
            _completed(plan, close),
        )
    by_name = Reason.NAME if best.names else Reason.VALUES
    plan.assign("truth", [best.column], Reason.ECHOED if weighed.is_echoed(best.column) else by_name)
    return readings


def _completed(plan: Plan, close: Sequence[Reading]) -> list[Choices]:
    """The likeliest truths, each with the outputs that would go with it."""
    found = []
    for reading in close[:_SHOWN]:
        trial = plan.copy()
        trial.assign("truth", [reading.column], Reason.CHOSEN)
        trial.choices = replace(plan.choices, truth=reading.column.name)
        try:
            _settle(trial)
            found.append(replace(trial.choices, scores=trial.roles["scores"], predicted=trial.roles["predicted"]))
        except AmbiguousError as error:
            found += error.readings[:1]
        except InputError:
            continue
    return found


def _settle_outputs(plan: Plan) -> None:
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
    """Where there is no score, or one that says nothing without them. Beside an unnamed score, either may be it."""
    score = next(iter(plan["scores"]), None)
    if score is None or (len(plan["scores"]) == 1 and score.is_fractional and may_be_confidence(score)):
        plan.assign("predicted", outputs.unnamed_labels(Pool(plan)), Reason.VALUES)
        return
    if plan.reasons["scores", score.name] != Reason.VALUES:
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
    for file, own in sorted(by_file.items()):
        if file == plan.truth.file and len(by_file) > 1:
            own = [column for column in own if outputs.score_reading(column, plan).names >= outputs.NAMED]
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
        readings = [replace(plan.choices, truth=plan.truth.name, scores=answer) for answer in answers[:_SHOWN]]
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
            f"order, and not for classes. Choose {quoted(label)} as the predicted label, and {quoted(score)} as the "
            "score, which is confidence in it.",
            "scores",
            plan.on_offer([score]),
            [replace(plan.choices, truth=plan.truth.name, scores=(score,), predicted=(label,), is_confidence=True)],
        )


def _refuse_labels_chosen_as_scores(plan: Plan) -> None:
    for column in plan["scores"]:
        is_no_score = column.may_be_labels and (not column.is_numeric or len(column.labels) > 2)
        if is_no_score and column.labels <= plan.truth.labels and not plan.choices.positive:
            raise AmbiguousError(
                f"{quoted(column.name)} holds the truth's classes, not scores. Choose it as the predicted label.",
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
    return HalfError(message, role, dict.fromkeys([*labels, *names]), readings if len(readings) <= _SHOWN else ())


def _rests_on_too_little(plan: Plan, readings: Sequence[Reading]) -> bool:
    """Whether other rows might give another reading. Most files are spared the second pass."""
    if plan.layout != Layout.CLASS:
        return False
    truth, used = plan.truth, plan["scores"] + plan["predicted"]
    has_a_score = any(column.is_fractional for column in used)
    if _thin_outputs(plan.free("scores", "predicted"), has_a_score):
        return True
    is_yes_or_no = None not in map(polarity, truth.labels.union(*(each.labels for each in plan["predicted"])))
    are_plain = not any(own_words(each.own_name) for each in used) and (is_yes_or_no or not plan["predicted"])
    if is_in_blocks(truth) and not are_plain:
        return True
    best = next((reading for reading in readings if reading.column is truth), None)
    if best is None or best.skill.is_real or (best.skill.fewest >= ENOUGH_ROWS and not plan["count"]):
        return False
    has_a_rival = any(each.names + FIT > best.points - MARGIN for each in readings if each is not best)
    return has_a_rival or best.names < truths.MARKED


def _thin_outputs(columns: Sequence[Column], has_a_score: bool) -> list[Column]:
    """A model may have no score in the first rows, and a sorted `prediction` can begin with a thousand 0s."""
    named = [column for column in columns if says_output(column.own_name) and not column.is_list]
    whole = [each for each in named if each.is_numeric and not each.is_fractional and not each.cells.dtype.is_integer()]
    return [each for each in named if each.is_empty or (each in whole and not has_a_score and is_in_blocks(each))]


def _wider_sample(plan: Plan) -> dict[str, Column]:
    pool = Pool(plan)
    ranked = [each for each in Truths(pool).candidates if has_classes(each) or each.is_empty]
    ranked = plan["truth"] or [each for each in ranked if truths.name_points(each) or not vetoes.names_cases(each)]
    if not ranked:
        return plan.files.columns
    leading = [ranked[0], *(each for each in ranked[1:_SHOWN] if truths.name_points(each))]
    has_outputs = bool(pool.named_outputs)
    numbers = [each for each in pool.columns if each.is_fractional and (each.is_probability or not has_outputs)]
    labels = [each for each in pool.columns if each.may_be_labels and not vetoes.names_cases(each)]
    thin = _thin_outputs(pool.named_outputs, has_a_score=False)
    return spread(plan, leading, thin, [*pool.named_outputs, *numbers, *labels])


def _as_chosen(files: Files, choices: Choices) -> Plan:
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
