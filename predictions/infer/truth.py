"""Find the column that holds the truth. A prediction is never taken for it, nor a mark for being right."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..labels import polarity
from ..names import is_called, is_coded, mentions, own_words, says_id, says_output, says_truth, subject, words
from .class_columns import class_in_name
from .evidence import POOR, agreement, decides, fit, is_recoding, marks_agreement, share_labels, surely_decides
from .plan import Plan

_COMPARED = 50  # columns
_ROWS_TO_TELL = 20
_OTHER_ROLES = (
    known.GROUP_NAMES
    | known.ATTRIBUTE_NAMES
    | known.MODEL_NAMES
    | known.DIAGNOSTIC_NAMES
    | known.WEIGHT_NAMES
    | known.POSSIBLE_WEIGHT_NAMES
    | known.COUNT_NAMES
    | known.POSSIBLE_COUNT_NAMES
    | known.AMOUNT_NAMES
)


def plainly_named(plan: Plan) -> list[Column]:
    """Such as `y_true` or `actual`."""
    found = [column for column in _candidates(plan) if is_plainly_named(column) and _may_be_classes(column)]
    return _only(plan, [column for column in found if not _is_other_text(column, plan)])


def named_by_an_output(plan: Plan) -> list[Column]:
    """`is_match` beside `predicted_match`, or `target_dropout` beside `dropout_proba`."""
    outputs = _outputs(plan)
    predicted = {own_words(each.own_name) for each in outputs if mentions(each.own_name, known.PREDICTED_WORDS)}
    scored = {own_words(each.own_name) for each in outputs}
    likely = [column for column in _candidates(plan) if is_called(column.own_name, known.LIKELY_TRUTH_NAMES)]
    is_alone = all(any(each.is_fractional and decides(each, column) for each in outputs) for column in likely)

    def is_echoed(column: Column) -> bool:
        about = subject(column.own_name)
        if not about or about not in scored or not column.may_be_labels:
            return False
        return about in predicted or (is_alone and len(column.labels - known.MISSING_OR_CLASS) <= 2)

    return _only(plan, list(filter(is_echoed, _candidates(plan))))


def loosely_named(plan: Plan) -> list[Column]:
    """`label`, `target` and `class` also name predictions and features, as `gold_member` does."""
    pipeline = _label_with_confidence(plan)
    free = [column for column in _candidates(plan) if column is not pipeline]
    free = [
        each for each in free if not (is_called(each.own_name, known.EITHER_SIDE_NAMES) and _is_the_model_s(each, plan))
    ]
    likely = [column for column in free if is_called(column.own_name, known.LIKELY_TRUTH_NAMES)]
    likely = [each for each in likely if not (each.labels and each.labels <= known.OUTCOME_LABELS)]  # TP and FN
    likely += [each for each in free if says_truth(each.name) and _may_be_classes(each) and each not in likely]
    likely = [column for column in likely if not _is_other_text(column, plan)]
    if found := _only(plan, [column for column in likely if not column.is_fractional]):
        _refuse_either_side(found[0], plan)
        return found
    named = [column for column in free if says_truth(column.name)]
    soft = likely or [column for column in named if column.is_fractional or not possible_truths(plan)]
    if soft and not any(class_in_name(soft[0].own_name, each.labels) for each in free if each.has_two_labels):
        return _only(plan, soft)  # to be refused for what it holds
    return []


def by_values(plan: Plan) -> list[Column]:
    pipeline = _label_with_confidence(plan)
    fitting = [column for column in possible_truths(plan) if column is not pipeline]
    fitting = [column for column in fitting if not _is_the_model_s(column, plan) and not _is_grade(column, plan)]
    two_valued = [column for column in fitting if len(column.labels - known.MISSING_OR_CLASS) <= 2]
    is_feature = len(two_valued) == 1 and None in map(polarity, two_valued[0].labels)  # such as m and f
    if pipeline:
        fitting = [column for column in fitting if share_labels(column, pipeline)]
    else:
        echoed = [column for column in fitting if _is_echoed(column, plan)]
        fitting = echoed or (two_valued if two_valued and not is_feature else fitting)
        fitting = [column for column in fitting if mentions(column.own_name, known.LIKELY_TRUTH_NAMES)] or fitting
        fitting = _the_only_one_that_fits(fitting, plan) or fitting
    if found := _only(plan, fitting):
        return found
    names = [column.name for column in plan.free()]
    if not names:
        raise HalfError("There is no column left to hold the truth.", "truth", names)
    message = f"No truth column was found among {listed(names)}."
    if own := [column.name for column in possible_truths(plan) if _is_the_model_s(column, plan)]:
        message += f" {quoted(own[0])} looks like a predicted label, as a threshold on the score gives it."
    elif pipeline:
        message += f" {quoted(pipeline.name)} looks like a predicted label, as no score beside it is under 0.5."
    raise HalfError(
        f"{message} Which holds the true class? If another file does, load the two together.", "truth", names
    )


def is_plainly_named(column: Column) -> bool:
    fillers = known.FILLER_WORDS - {"is"}  # is_true may say whether the prediction was right
    extra = set(words(column.own_name)) - known.TRUTH_WORDS - fillers - known.LIKELY_TRUTH_NAMES
    return says_truth(column.own_name) and (len(words(column.own_name)) == 1 or not extra)


def possible_truths(plan: Plan) -> list[Column]:
    """The columns whose values could be the truth."""
    named = [each for each in _candidates(plan) if not says_id(each.name) and not is_called(each.name, _OTHER_ROLES)]
    return [each for each in named if not (each.is_unique and len(each.cells) > 2) and each.may_be_labels]


def _candidates(plan: Plan) -> list[Column]:
    return [column for column in plan.free() if not says_output(column.own_name) and not column.is_list]


def _outputs(plan: Plan) -> list[Column]:
    return plan["scores"] + plan["predicted"] or [column for column in plan.free() if says_output(column.own_name)]


def _predicted(plan: Plan) -> list[Column]:
    named = [column for column in plan.free() if says_output(column.own_name) and column.may_be_labels]
    sure = [column for column in named if mentions(column.own_name, known.PREDICTED_WORDS)]
    return plan["predicted"] or sure or [each for each in named if not each.is_numeric or each.has_two_labels]


def _is_the_model_s(column: Column, plan: Plan) -> bool:
    """A `flagged` that is just a threshold on the score, with scores crowding both sides of it."""
    for score in [each for each in _outputs(plan)[:_COMPARED] if surely_decides(each, column)]:
        values = np.sort(score.values)
        below = int((column.keys == column.keys[np.nanargmin(score.numbers)]).sum())
        if below < len(values) and values[below] - values[below - 1] < 0.1 * (values[-1] - values[0]):
            return len(values) >= _ROWS_TO_TELL
    return False


def _the_only_one_that_fits(candidates: Sequence[Column], plan: Plan) -> list[Column]:
    """A feature can fit the outputs better than the truth does, so every other must be plainly unrelated to them."""
    outputs = [column for column in _outputs(plan) if column.is_fractional][:1] or _predicted(plan)[:1]
    fits = {column: fit(column, output) for column in candidates for output in outputs if len(candidates) > 1}
    related = [column for column, found in fits.items() if not (found.is_ruled_out and found.size < POOR)]
    return related if len(related) == 1 and fits[related[0]].is_good else []


def _may_be_classes(column: Column) -> bool:
    """Unlike an `obs` that numbers the observations."""
    return not column.is_fractional and not (column.is_unique and len(column.cells) > 3)


def _is_other_text(column: Column, plan: Plan) -> bool:
    """A `reference` that has none of the predicted labels, or says one thing throughout, beside a `human_label`."""
    is_blank = len(column.labels) < 2 and all(polarity(label) is None for label in column.labels)
    if not (is_blank or is_called(column.own_name, known.LOOSE_TRUTH_NAMES)) or _is_echoed(column, plan):
        return False
    named = [each for each in _candidates(plan) if each is not column and mentions(each.name, known.LIKELY_TRUTH_NAMES)]
    if any(each.may_be_labels and _is_echoed(each, plan) for each in named):
        return True
    return is_blank and any(each.has_two_labels for each in named) and len(plan.files.labels_of(column)) < 2


def _only(plan: Plan, candidates: Sequence[Column]) -> list[Column]:
    """One of them, if the values leave one; else a question."""
    candidates = [column for column in candidates if not _is_grade(column, plan)]
    with_outputs = {column.file for column in _outputs(plan)}
    candidates = [column for column in candidates if column.file not in with_outputs] or candidates
    if len(candidates) > 1:
        candidates = [column for column in candidates if _is_echoed(column, plan)] or candidates
    if not candidates:
        return []
    first, *others = candidates
    is_repeated_name = all(column.own_name.startswith(first.own_name + " (") for column in others)
    if (is_repeated_name or len(first.cells) > 20) and all(is_recoding(column, first) for column in others):
        codings = [each for each in _candidates(plan) if is_coded(each.name, first.name) and is_recoding(each, first)]
        is_plain = all(column.text.equals(first.text) or column in codings for column in others)
        if is_plain or _is_echoed(first, plan):
            return [_in_the_model_s_terms(list(dict.fromkeys([*candidates, *codings])), plan)]
    names = [column.name for column in candidates]
    raise AmbiguousError(f"The truth could be any of {listed(names)}. Which is it?", "truth", names)


def _in_the_model_s_terms(codings: Sequence[Column], plan: Plan) -> Column:
    """Of columns that have the same classes under other names or numbers, as `label` and `indexedLabel` do."""
    if len(codings) == 1:
        return codings[0]
    said = _predicted(plan) or [column.likeliest for column in _outputs(plan) if column.is_vector]

    def merit(coding: Column) -> tuple[bool, float]:
        return _names_scores(coding, plan), max((agreement(coding, each) for each in said), default=0)

    return max(codings, key=merit)


def _is_grade(column: Column, plan: Plan) -> bool:
    """It equals "another column equals the prediction". Of two yes-or-no columns, each does so for the other."""
    if column.labels and column.labels <= known.GRADE_WORDS and not _is_echoed(column, plan):
        return any(other is not column for other in possible_truths(plan))
    if len(column.labels) > 2 or is_plainly_named(column):
        return False
    names = list(plan.files.columns)

    def is_likelier(other: Column, said: Column) -> bool:
        """A truth is spelled as the predictions are, and a grade is added after both."""
        is_alike = [bool(each.labels & said.labels) for each in (other, column)]
        if len(other.labels) > 2 or is_alike[0] != is_alike[1]:
            return is_alike[0]
        if any(mentions(each.own_name, known.GRADE_WORDS) for each in (other, column)):
            return mentions(column.own_name, known.GRADE_WORDS)
        is_later = names.index(column.name) > names.index(other.name)
        return is_later and not is_called(column.own_name, known.LIKELY_TRUTH_NAMES)

    predicted = _predicted(plan) or [each.likeliest for each in _outputs(plan) if each.is_vector or each.is_probability]
    others = [each for each in possible_truths(plan)[:_COMPARED] if each is not column] if predicted else []
    pairs = ((other, said) for said in predicted[:5] for other in others if marks_agreement(column, other, said))
    return any(is_likelier(other, said) for other, said in pairs)


def _is_echoed(candidate: Column, plan: Plan) -> bool:
    """Whether its labels turn up as predictions, or in the names of score columns."""
    return any(share_labels(candidate, other) for other in _predicted(plan)) or _names_scores(candidate, plan)


def _names_scores(candidate: Column, plan: Plan) -> bool:
    columns = plan.free("scores")
    return any(class_in_name(other.own_name, candidate.labels) and other.is_fractional for other in columns)


def _refuse_either_side(named: Column, plan: Plan) -> None:
    if not is_called(named.own_name, known.EITHER_SIDE_NAMES) or _outputs(plan):
        return
    rivals = [other.name for other in possible_truths(plan) if other is not named and share_labels(named, other)]
    if rivals and not any(column.is_fractional for column in plan.free()):
        names = [*rivals, named.name]
        message = f"{quoted(named.name)} could be the truth or the prediction. Which of {listed(names)} is the truth?"
        raise AmbiguousError(message, "truth", names)


def _label_with_confidence(plan: Plan) -> Column | None:
    """A `label` beside a `score` that is never under a half is what a pipeline predicted."""
    columns = plan.free()
    score = next((column for column in columns if words(column.own_name) in (("score",), ("confidence",))), None)
    if score is None or not score.is_probability or not score.is_fractional:
        return None
    beside = [column for column in columns if column.file == score.file]
    label = next((column for column in beside if words(column.own_name) == ("label",)), None)
    if label is None or any(mentions(column.own_name, known.PREDICTED_WORDS) for column in beside):
        return None
    steps = np.diff(score.values)
    is_top_of_sorted_file = len(steps) > 500 and bool((steps <= 0).all())
    is_long_enough = len(score.values) >= 8 or any(name.startswith("label_") for name in label.labels)
    least = 1 / max(2, len(label.labels))
    return label if is_long_enough and score.values.min() >= least and not is_top_of_sorted_file else None
