"""Find the column that holds the truth. A prediction is never taken for it, nor a mark for being right."""

from collections.abc import Sequence

import numpy as np

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..join.columns import Column
from ..labels import polarity
from ..names import is_called, is_coded, mentions, own_words, says_id, says_output, says_truth, subject, words
from .class_columns import class_in_name
from .evidence import agreement, is_recoding, marks_agreement, share_labels, skill
from .plan import Plan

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
    is_alone = not any(is_called(column.own_name, known.LIKELY_TRUTH_NAMES) for column in _candidates(plan))

    def is_echoed(column: Column) -> bool:
        about = subject(column.own_name)
        if not about or about not in scored or not column.may_be_labels:
            return False
        return about in predicted or (is_alone and len(column.labels - known.MISSING_OR_CLASS) <= 2)

    return _only(plan, list(filter(is_echoed, _candidates(plan))))


def loosely_named(plan: Plan) -> list[Column]:
    """`label`, `target` and `class` also name predictions and features, as `gold_member` does."""
    free = [column for column in _candidates(plan) if column is not _label_with_confidence(plan)]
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
    two_valued = [column for column in fitting if len(column.labels - known.MISSING_OR_CLASS) <= 2]
    is_feature = len(two_valued) == 1 and None in map(polarity, two_valued[0].labels)  # such as m and f
    if pipeline:
        fitting = [column for column in fitting if share_labels(column, pipeline)]
    else:
        echoed = [column for column in fitting if _is_echoed(column, plan)]
        fitting = echoed or (two_valued if two_valued and not is_feature else fitting)
        fitting = [column for column in fitting if mentions(column.own_name, known.LIKELY_TRUTH_NAMES)] or fitting
    if found := _only(plan, fitting):
        return found
    names = [column.name for column in plan.free()]
    if not names:
        raise HalfError("There is no column left to hold the truth.", "truth", names)
    message = f"No truth column was found among {listed(names)}."
    if pipeline:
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
    named = [column for column in plan.free() if mentions(column.own_name, known.PREDICTED_WORDS)]
    return plan["predicted"] or [column for column in named if column.may_be_labels]


def _may_be_classes(column: Column) -> bool:
    """Unlike an `obs` that numbers the observations."""
    return not column.is_fractional and not (column.is_unique and len(column.cells) > 3)


def _is_other_text(column: Column, plan: Plan) -> bool:
    """A `reference` that has none of the predicted labels, where another column has them."""
    predicted = _predicted(plan)
    if not predicted or not is_called(column.own_name, known.LOOSE_TRUTH_NAMES):
        return False
    return not _is_echoed(column, plan) and any(
        _is_echoed(other, plan) for other in possible_truths(plan) if mentions(other.name, known.LIKELY_TRUTH_NAMES)
    )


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
        best = _in_the_model_s_terms(first, plan)
        if all(
            column.text.equals(first.text) or best is not first or is_coded(column.name, first.name)
            for column in others
        ):
            return [best]
    names = [column.name for column in candidates]
    raise AmbiguousError(f"The truth could be any of {listed(names)}. Which is it?", "truth", names)


def _in_the_model_s_terms(truth: Column, plan: Plan) -> Column:
    """A model predicts `indexedLabel`, which numbers the classes of `label` anew."""
    codings = [
        truth,
        *(each for each in _candidates(plan) if is_coded(each.name, truth.name) and is_recoding(each, truth)),
    ]
    said = _predicted(plan) or [column.likeliest for column in _outputs(plan) if column.is_vector]
    return max(codings, key=lambda column: agreement(column, said[0])) if said and len(codings) > 1 else truth


def _is_grade(column: Column, plan: Plan) -> bool:
    """It equals "another column equals the prediction". Among yes and no, each of the two does so for the other."""
    if column.labels and column.labels <= known.GRADE_WORDS and not _is_echoed(column, plan):
        return any(other is not column for other in possible_truths(plan))
    if len(column.labels) > 2 or is_plainly_named(column) or is_called(column.own_name, known.LIKELY_TRUTH_NAMES):
        return False

    def fit(each: Column, said: Column) -> tuple[bool, bool, float]:
        return not mentions(each.own_name, known.GRADE_WORDS), bool(each.labels & said.labels), skill(each, said).size

    predicted = _predicted(plan) or [each.likeliest for each in _outputs(plan) if each.is_vector or each.is_probability]
    others = [other for other in possible_truths(plan) if other is not column][:50] if predicted else []
    pairs = ((other, said) for said in predicted[:5] for other in others if marks_agreement(column, other, said))
    return any(not other.has_two_labels or fit(other, said) > fit(column, said) for other, said in pairs)


def _is_echoed(candidate: Column, plan: Plan) -> bool:
    """Whether its labels turn up as predictions, or in the names of score columns."""
    if any(share_labels(candidate, other) for other in _predicted(plan)):
        return True
    return any(class_in_name(other.own_name, candidate.labels) and other.is_fractional for other in plan.free("scores"))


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
