"""Given the truth, the columns that could be a model's predicted labels or its scores, and how each weighs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import conventions as known
from ..join.columns import Column
from ..labels import is_number, key, match, polarity
from ..names import is_called, is_coded, is_named_after, mentions, own_words, says_output, says_truth, words
from ..plan import Output, Plan
from . import vetoes
from .class_columns import class_outputs
from .evidence import (
    SOME_ROWS,
    add_up,
    decides,
    is_recoding,
    lead,
    marks_agreement,
    positive_label,
    restates,
    share_labels,
    skill,
    surely_decides,
)
from .models import is_class_list, may_be_confidence
from .pool import Pool
from .weighing import FIT, MARGIN, MATCH, Reading, contenders

PLAIN, NAMED, LOOSE, ECHO = 5.0, 3.0, 1.0, 2.0
_WEIGHED = 100
_SURE_WORDS = known.PREDICTED_WORDS | known.PROBABILITY_WORDS | known.ALGORITHM_WORDS | {"decision", "model"}


def named_labels(pool: Pool) -> list[Column]:
    """Predicted labels that are named so, or named as the truth is, or else `label` where that is not the truth."""
    truth, classes = pool.plan.truth, pool.plan.labels

    def fitting(columns: list[Column]) -> list[Column]:
        return [column for column in columns if _holds_labels(column, truth, classes)]

    named = fitting([each for each in pool.named_outputs if each in pool.columns])
    named = [column for column in named if not vetoes.is_about_an_output(column, truth)]
    named = [column for column in named if any(match(label, classes) for label in column.labels)] or named
    named = [column for column in named if not any(_grades(column, truth, other) for other in named)]
    if named := pool.about(truth, named):
        return sorted(named, key=lambda column: column.is_constant)  # a baseline does not lead
    if namesakes := fitting([each for each in pool.columns if each.own_name.casefold() == truth.own_name.casefold()]):
        return namesakes
    either = fitting([column for column in pool.columns if is_called(column.own_name, known.EITHER_SIDE_NAMES)])
    either = [column for column in either if not _is_the_truth_again(column, truth)]
    return [column for column in either if not (pool.named_outputs and skill(truth, column).is_chance)][:1]


def unnamed_labels(pool: Pool) -> list[Column]:
    """Those that hold the truth's classes. Features say 0 and 1 too, so for those it takes more."""
    truth, classes = pool.plan.truth, pool.plan.labels
    others = [each for each in pool.possible_outputs if not says_truth(each.name) and not each.is_row_number]
    if len(pool.columns) == 1:
        others = [column for column in others if not column.is_numeric or column.labels <= classes]
        return [column for column in others if _holds_labels(column, truth, classes)]
    others = [column for column in others if not vetoes.names_cases(column)]
    sharing = [each for each in others if each.may_be_labels and share_labels(truth, each)]
    sharing = [column for column in sharing if not is_recoding(column, truth)]
    alike = [column for column in sharing if column.labels <= classes]
    if any(not is_number(label) and polarity(label) is None for label in classes):
        found = alike or [column for column in sharing if column.labels > classes]  # it may also say "unsure"
        return sorted(found, key=lambda column: column.is_constant)
    alike = [column for column in alike if not any(_grades(column, truth, other) for other in alike)]
    if starts := {words(each.own_name)[:1] for each in alike if mentions(each.own_name, known.ALGORITHM_WORDS)}:
        return [column for column in alike if words(column.own_name)[:1] in starts]  # M3 too, beside M1_LR
    is_alone = len(alike) == 1 and not any(column.is_fractional for column in others)
    return alike if is_alone and (len(classes) > 2 or skill(truth, alike[0]).is_real) else []


def _holds_labels(column: Column, truth: Column, classes: frozenset[str]) -> bool:
    name, said = column.own_name, words(column.own_name)
    if mentions(name, known.PROBABILITY_WORDS) or not column.may_be_labels or (column.values % 1).any():
        return False
    is_named = mentions(name, known.PREDICTED_WORDS)
    if column.is_numeric:
        is_a_model_s = said[0] in known.PREDICTED_WORDS and not mentions(name, known.SCORE_WORDS)  # pred_logit
        if mentions(name, known.LOGIT_WORDS | (known.SCORE_WORDS - {"output"})) and not is_a_model_s:
            return False
    own = column.labels - known.MISSING_OR_CLASS
    strangers = sum(match(label, classes) is None for label in own)
    if column.is_numeric and len(classes) <= 2 < len(own):  # else they are whole-number scores
        return strangers == 1 or len(truth.labels) < 2 or (is_named and mentions(name, known.CLASS_LIST_WORDS))
    return strangers < len(column.labels) or is_named


def _grades(column: Column, truth: Column, other: Column) -> bool:
    is_plainer = len(own_words(other.own_name)) < len(own_words(column.own_name))
    return is_plainer and marks_agreement(column, truth, other)


def _is_the_truth_again(column: Column, truth: Column) -> bool:
    return (len(column.cells) > SOME_ROWS or is_coded(truth.name, column.name)) and is_recoding(column, truth)


def possible_scores(pool: Pool) -> list[Column]:
    plan = pool.plan
    truth, predicted = plan.truth, plan["predicted"]

    def is_about_labels(column: Column) -> bool:
        """Such as the true class's probability, a mark for being right, or the predicted class's number."""
        name = column.own_name
        if says_truth(name) or (words(name)[:1] == ("true",) and len(plan.labels) > 2):
            return key(name) not in plan.labels  # a column for the class True
        if not predicted or not says_output(name) or column.is_vector:
            return False
        if not column.is_fractional and any(is_recoding(column, each) for each in predicted):
            return len(plan.labels) > 2 or mentions(name, known.PREDICTED_WORDS)
        return all(vetoes.is_graded_score(column, truth, each) for each in predicted)

    found = [each for each in pool.possible_outputs if each.is_numeric or (each.is_vector and not is_class_list(each))]
    found = [each for each in found if not vetoes.is_about_an_output(each, truth) and not is_about_labels(each)]
    chances = [column for column in found if column.is_fractional and column.is_probability]
    true = [column for column in chances if words(column.own_name)[:1] == ("true",) and "true" not in plan.labels]
    if len(true) == 1 < len(chances) and not any(add_up([*true, each]) for each in chances):
        found.remove(*true)  # a simulation's own chances
    return pool.about(truth, found)


def per_class(columns: Sequence[Column], plan: Plan) -> list[Output]:
    """The models that have a score for each class, or for one by name. Logits beside probabilities are no other."""
    found = class_outputs([column for column in columns if not column.is_vector], plan)
    found += [Output.of(column) for column in columns if column.is_vector and says_output(column.own_name)]
    cooked = [output for output in found if not mentions(output.columns[0], known.LOGIT_WORDS | {"log"})]
    return [output for output in cooked if not output.is_lone] or cooked or found


def score_reading(column: Column, plan: Plan, others: Sequence[Column] = ()) -> Reading:
    truth, predicted = plan.truth, plan["predicted"]
    names = _name_points(column, truth, others)
    gave_labels = any((decides if names > LOOSE else surely_decides)(column, labels) for labels in predicted)
    fit = lead(column, truth, None if names else positive_label(truth))
    return Reading(column, names, fit, MATCH * gave_labels - MATCH * column.is_constant)


def _name_points(column: Column, truth: Column, others: Sequence[Column]) -> float:
    name, said = column.own_name, words(column.own_name)
    is_chance = column.is_fractional and column.is_probability
    if column.is_fractional and (name.casefold() == truth.own_name.casefold() or words(truth.own_name)[:-1] == said):
        return PLAIN  # a competition's submission, or `win` beside `win_outcome`
    if not says_output(name):
        return NAMED * (is_chance and _is_an_algorithm_s(column))
    starts = [words(each.own_name)[0] for each in others if own_words(each.own_name)]
    names_a_model = "logit" in said[1:] and said[0] in starts  # score_logit, beside score_forest
    if not own_words(name) and not names_a_model:
        return PLAIN
    is_sure = column.is_probability or mentions(name, _SURE_WORDS) or said[0] in ("score", "logit")
    return (NAMED if is_sure else LOOSE) + ECHO * is_named_after(name, truth.own_name)


def _is_an_algorithm_s(column: Column) -> bool:
    """`xgb` or `rf_2_prob`, but not `forest_cover`."""
    own = {word for word in own_words(column.own_name) if not word.isdigit()}
    return bool(own) and own <= known.ALGORITHM_WORDS


def lone_scores(columns: Sequence[Column], plan: Plan) -> list[list[Reading]]:
    """The contenders for the score, each with the models that would be compared with it."""
    columns = [column for column in columns if not column.is_vector]
    named = [column for column in columns if says_output(column.own_name)]
    if any(not vetoes.is_derived(column) and _name_points(column, plan.truth, ()) > LOOSE for column in named):
        columns = [column for column in columns if not vetoes.is_derived(column)]
    candidates = _candidates(columns, plan)
    readings = [score_reading(each, plan, named) for each in candidates if _name_points(each, plan.truth, named)]
    if not any(reading.points >= FIT + 2 * MARGIN and reading.names >= NAMED for reading in readings):
        readings = [score_reading(column, plan, named) for column in candidates]  # else no values could win
    are_all_chances = all(column.is_fractional and column.is_probability for column in columns)
    is_blind = len(readings) > 1 and not plan["predicted"] and not any(reading.names for reading in readings)

    kits: list[list[Reading]] = []
    for reading in sorted(readings, key=lambda each: (-each.points, not each.column.is_probability)):
        if not is_blind and _is_feature(reading, plan):
            continue
        if kit := next((kit for kit in kits if _are_fellows(kit[0], reading, are_all_chances)), None):
            kit.append(reading)
        elif is_blind or not any(restates(reading.column, kit[0].column) for kit in kits):
            kits.append([reading])
    if is_blind:  # the one that fits best may only be the best feature
        return kits
    leaders = {replace(kit[0], names=max(each.names for each in kit)): kit for kit in kits}
    return [leaders[leader] for leader in contenders(list(leaders))]


def _candidates(columns: Sequence[Column], plan: Plan) -> list[Column]:
    """Those that are named as scores, and probabilities. Other numbers only where nothing else could be the output."""
    named = [each for each in columns if says_output(each.own_name) or _name_points(each, plan.truth, ())]
    fractional = [column for column in columns if column.is_fractional and column not in named]
    if len(plan.labels) > 2 and not plan["predicted"] and not plan.choices.positive and len(plan.free()) > 1:
        return named  # one number cannot score several classes
    chances = [column for column in fractional if column.is_probability]
    if named or chances or any(mentions(each.own_name, known.PREDICTED_WORDS) for each in plan.free("predicted")):
        return named + chances[:_WEIGHED]
    is_alone = len(columns) == 1 and not any(is_called(each.name, known.AMOUNT_NAMES) for each in plan.free())
    return fractional[:_WEIGHED] or [column for column in columns if is_alone and not column.is_running]


def _is_feature(reading: Reading, plan: Plan) -> bool:
    """A score that is not surely named must have given the file's predicted labels, or at least fit the truth."""
    column, predicted = reading.column, plan["predicted"]
    if not predicted:
        is_in_doubt = reading.skill.fewest >= SOME_ROWS and not column.is_probability
        is_unfit = reading.skill.is_chance or (is_in_doubt and not reading.names and not reading.skill.is_real)
        return reading.names <= LOOSE and is_unfit
    if reading.match > 0:
        return not reading.names and not column.is_probability
    leads = [lead(column, labels) for labels in predicted]
    if reading.names <= LOOSE:
        return not (column.is_probability and reading.skill.is_good and any(each.size > 0.9 for each in leads))
    is_unrelated = all(each.is_chance for each in leads) and not reading.skill.is_real
    return is_unrelated and not may_be_confidence(column)


def _are_fellows(leader: Reading, other: Reading, are_all_chances: bool) -> bool:
    """Whether they are two models to compare, and not rivals for one role."""
    one, two = leader.column, other.column
    if not leader.names or not other.names:
        are_good = leader.skill.is_good and other.skill.is_good and leader.names == other.names
        return are_all_chances and are_good and not add_up([one, two])
    first, second = sorted((words(one.own_name), words(two.own_name)), key=len)
    if PLAIN in (leader.names, other.names) and not (own_words(one.own_name) and own_words(two.own_name)):
        is_alike = (one.is_probability, one.is_fractional) == (two.is_probability, two.is_fractional)
        is_copy = np.array_equal(one.numbers, two.numbers, equal_nan=True)
        is_named_alike = second[: len(first)] == first or _is_an_algorithm_s(one) or _is_an_algorithm_s(two)
        return is_named_alike and is_alike and not is_copy
    if leader.names > other.names and other.skill.is_chance:  # it is for something else
        return False
    are_named_alike = first[0] == second[0] or (first[-1] == second[-1] and min(leader.names, other.names) >= NAMED)
    return are_named_alike or (one.is_probability and two.is_probability)
