"""The rules that find the truth. A prediction is never taken for it, nor a mark for being right."""

from collections.abc import Sequence
from itertools import combinations

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..labels import polarity
from ..names import is_called, is_coded, mentions, own_words, says_output, says_truth, subject
from .class_columns import class_in_name
from .clues import Clues, is_plainly_named
from .evidence import decides, is_recoding, marks_agreement, share_labels
from .plan import Plan

_WEIGHED = 50  # with more candidates than this, the user is asked
_MANY_NUMBERS = 20
_SURELY_A_COPY = 20  # rows


def graded_labels(plan: Plan) -> list[Column]:
    """The prediction among `answer, response, score`, where the last says whether the first two agree."""
    clues = Clues(plan)
    is_named = any(
        each.is_fractional or each.is_list or mentions(each.name, known.PREDICTED_WORDS) for each in clues.outputs
    )
    if is_named or plan["scores"] or len(columns := plan.free("truth")) > _WEIGHED:
        return []
    columns = [
        each for each in columns if each.may_be_labels and not each.is_unique and len(each.cells) > _SURELY_A_COPY
    ]
    for one, other, mark in combinations(columns[:12], 3):
        if (
            mark.has_two_labels
            and mark not in plan["truth"]
            and share_labels(one, other)
            and marks_agreement(mark, one, other)
        ):
            is_second_true = other in plan["truth"] or says_truth(other.name) or says_output(one.name)
            is_second_true |= is_called(other.name, known.LIKELY_TRUTH_NAMES - {"response"}) and not says_truth(
                one.name
            )
            said = one if is_second_true else other
            return [] if said in plan["truth"] or says_truth(mark.name) else [said]
    return []


def plainly_named(plan: Plan) -> list[Column]:
    clues = Clues(plan)
    found = [column for column in clues.candidates if is_plainly_named(column) and _may_be_classes(column)]
    return _only([column for column in found if not clues.is_other_text(column)], clues)


def named_by_an_output(plan: Plan) -> list[Column]:
    """`is_match` beside `predicted_match`; or, with no `label` to be had, `dropout` beside `dropout_proba`."""
    clues = Clues(plan)
    named = {own_words(column.own_name) for column in clues.outputs} - {()}
    predicted = {own_words(each.own_name) for each in clues.outputs if mentions(each.own_name, known.PREDICTED_WORDS)}
    likely = [column for column in clues.candidates if is_called(column.own_name, known.LIKELY_TRUTH_NAMES)]

    def is_derived(column: Column) -> bool:
        return any(each.is_fractional and decides(each, column) for each in clues.outputs)

    def fits(column: Column) -> bool:
        if not column.may_be_labels or (likely and _has_many_numbers(column)):
            return False
        if subject(column.own_name) in predicted:
            return True
        if is_derived(column) and any(each is not column and each.has_two_labels for each in clues.possible):
            return False
        return len(column.labels - known.MISSING_OR_CLASS) <= 2 and all(map(is_derived, likely))

    return _only([column for column in clues.candidates if subject(column.own_name) in named and fits(column)], clues)


def loosely_named(plan: Plan) -> list[Column]:
    """`label`, `target` and `class` also name predictions and features, as `gold_member` does."""

    def is_output(column: Column) -> bool:
        if column is clues.pipeline_label or (column.labels and column.labels <= known.OUTCOME_LABELS):  # TP and FN
            return True
        return is_called(column.own_name, known.EITHER_SIDE_NAMES) and clues.is_the_model_s(column)

    clues = Clues(plan)
    named = [column for column in clues.candidates if says_truth(column.name)]
    likely = [each for each in clues.candidates if is_called(each.own_name, known.LIKELY_TRUTH_NAMES)]
    likely = list(dict.fromkeys([*likely, *filter(_may_be_classes, named)]))
    likely = [column for column in likely if not is_output(column) and not clues.is_other_text(column)]
    whole = [column for column in likely if not column.is_fractional]
    few = [column for column in whole if not says_truth(column.name) or not _has_many_numbers(column)]
    if found := _only(few or whole, clues):
        _refuse_either_side(found[0], clues)
        return found
    soft = likely or [column for column in named if column.is_fractional or not clues.possible]
    if soft and not any(
        each.has_two_labels and class_in_name(soft[0].own_name, each.labels) for each in clues.possible
    ):
        return _only(soft, clues)  # to be refused for what it holds
    return []


def by_values(plan: Plan) -> list[Column]:
    clues = Clues(plan)
    pipeline, derived = clues.pipeline_label, list(filter(clues.is_the_model_s, clues.possible))
    fitting = [column for column in clues.possible if column is not pipeline and column not in derived]
    fitting = _without_grades(fitting, clues)
    two_valued = [column for column in fitting if len(column.labels - known.MISSING_OR_CLASS) <= 2]
    is_feature = len(two_valued) == 1 and None in map(polarity, two_valued[0].labels)  # such as m and f
    if pipeline:
        fitting = [column for column in fitting if share_labels(column, pipeline)]
    else:
        fitting = list(filter(clues.is_echoed, fitting)) or (two_valued if two_valued and not is_feature else fitting)
        for signs in (known.LIKELY_TRUTH_NAMES, known.JUDGE_WORDS):
            fitting = [column for column in fitting if mentions(column.own_name, signs)] or fitting
        fitting = [column for column in fitting if _has_a_namesake(column, plan)] or fitting
        fitting = clues.only_one_that_fits(fitting) or fitting
    if found := _only(fitting, clues):
        return found
    names = [column.name for column in plan.free()]
    message = f"No truth column was found among {listed(names)}." if names else "No column is left to hold the truth."
    if derived:
        message += f" {quoted(derived[0].name)} looks like a predicted label, as a threshold on the score gives it."
    elif pipeline:
        message += f" {quoted(pipeline.name)} looks like a predicted label, as no score beside it is under 0.5."
    raise HalfError(f"{message} If another file has it, load the two together. If not, which is it?", "truth", names)


def _has_a_namesake(column: Column, plan: Plan) -> bool:
    """A competition's submission names its answers as the solution does, and lacks the solution's other columns."""
    return any(each.own_name == column.own_name and each.file in plan.files.of_outputs for each in plan.free())


def _may_be_classes(column: Column) -> bool:
    """Unlike an `obs` that numbers the observations."""
    return not column.is_fractional and not (column.is_unique and len(column.cells) > 3)


def _has_many_numbers(column: Column) -> bool:
    """As an age has."""
    return column.is_numeric and len(column.labels) > _MANY_NUMBERS


def _without_grades(candidates: Sequence[Column], clues: Clues) -> list[Column]:
    return [column for column in candidates if len(candidates) > _WEIGHED or not clues.is_grade(column)]


def _only(candidates: Sequence[Column], clues: Clues) -> list[Column]:
    """One of them, if the values leave one; else a question."""
    candidates = _without_grades(candidates, clues)
    with_outputs = {column.file for column in clues.outputs} or clues.plan.files.of_outputs
    candidates = [column for column in candidates if column.file not in with_outputs] or candidates
    if len(candidates) > 1:
        candidates = list(filter(clues.is_echoed, candidates)) or candidates
    if not candidates:
        return []
    first, *others = candidates
    is_repeated_name = all(column.own_name.startswith(first.own_name + " (") for column in others)
    if (is_repeated_name or len(first.cells) > _SURELY_A_COPY) and all(is_recoding(each, first) for each in others):
        codings = [each for each in clues.candidates if is_coded(each.name, first.name) and is_recoding(each, first)]
        if all(column.text.equals(first.text) or column in codings for column in others) or clues.is_echoed(first):
            return [clues.in_the_model_s_terms(list(dict.fromkeys([*candidates, *codings])))]
    names = [column.name for column in candidates]
    raise AmbiguousError(f"The truth could be any of {listed(names)}. Which is it?", "truth", names)


def _refuse_either_side(named: Column, clues: Clues) -> None:
    if not is_called(named.own_name, known.EITHER_SIDE_NAMES) or clues.outputs:
        return
    rivals = [other.name for other in clues.possible if other is not named and share_labels(named, other)]
    if rivals and not any(column.is_fractional for column in clues.candidates):
        names = [*rivals, named.name]
        message = f"{quoted(named.name)} could be the truth or the prediction. Which of {listed(names)} is the truth?"
        raise AmbiguousError(message, "truth", names)
