"""The columns that go with a model's scores: its predicted label, and the list that names its classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse

from .. import conventions as known
from ..join.columns import Column
from ..labels import is_fraction, is_number, match, polarity
from ..names import (
    Part,
    ends_with,
    is_called,
    is_coded,
    is_runner_up,
    mentions,
    own_words,
    part_named,
    says_output,
    says_truth,
    subject,
    words,
)
from .evidence import decides, is_recoding, marks_agreement, share_labels, skill
from .lone_scores import may_be_confidence
from .plan import Output, Plan, Shape

_SURELY_A_COPY = 30  # rows


def named_as_predicted(plan: Plan) -> list[Column]:
    truth, labels = plan.truth, plan.labels
    named = _fitting(plan, lambda name: says_output(name) and not _is_about_the_prediction(name, truth))
    named = [column for column in named if any(match(label, labels) for label in column.labels)] or named
    named = [column for column in named if not any(_grades(column, truth, other) for other in named)]
    named.sort(key=lambda column: column.is_constant)  # a baseline does not lead
    namesakes = _fitting(plan, lambda name: name.casefold() == truth.own_name.casefold())
    either = _fitting(plan, lambda name: is_called(name, known.EITHER_SIDE_NAMES))

    def is_the_truth_again(column: Column) -> bool:
        return (len(column.cells) > _SURELY_A_COPY or is_coded(truth.name, column.name)) and is_recoding(column, truth)

    return about_the_truth(named, plan) or namesakes or list(filterfalse(is_the_truth_again, either))[:1]


def lone_labels(plan: Plan) -> list[Column]:
    """The only other column; or, where nothing is named as an output, those that have the truth's classes."""
    free = plan.free()
    if len(free) == 1:
        return [column for column in _fitting(plan, bool) if not column.is_numeric or column.labels <= plan.labels]
    if plan["scores"] or any(says_output(each.name) or (each.is_fractional and each.is_probability) for each in free):
        return []
    alike = [each for each in free if not says_truth(each.name) and not each.is_unique and each.may_be_labels]
    sharing = [each for each in alike if share_labels(plan.truth, each) and not is_recoding(each, plan.truth)]
    alike = [column for column in sharing if column.labels <= plan.labels]
    if any(not is_number(label) and polarity(label) is None for label in plan.labels):
        found = alike or [column for column in sharing if column.labels > plan.labels]  # it may also say "unsure"
        return sorted(found, key=lambda column: column.is_constant)
    is_telling = len(alike) == 1 and not any(column.is_fractional for column in free)  # features say 0 and 1 too
    return alike if is_telling and (len(plan.labels) > 2 or skill(plan.truth, alike[0]).is_real) else []


def about_the_truth(columns: list[Column], plan: Plan) -> list[Column]:
    """Beside the truths `toxic` and `threat`, `prob_toxic` is no output for `threat`."""
    if part := part_named(plan.truth.own_name):  # nor `pred_train` for `y_test`
        columns = [column for column in columns if part_named(column.own_name) in (None, part)] or columns
    columns = _held_out(columns)
    own = set(subject(plan.truth.own_name))
    named = {column: set(own_words(column.own_name)) for column in columns if says_output(column.own_name)}
    is_paired = bool(own) and any(own <= said for said in named.values())
    mentioned = set().union(*named.values())
    others = [(each, set(subject(each.own_name))) for each in plan.free() if not says_output(each.own_name)]
    others = [(each, about) for each, about in others if about and about <= mentioned and about != own]
    scores = [column for column in named if column.is_fractional]
    others = [  # what a threshold gives is a prediction, and no other truth
        (each, about)
        for each, about in others
        if is_paired or says_truth(each.name) or not any(about <= named[one] and decides(one, each) for one in scores)
    ]
    subjects = [
        about
        for each, about in others
        if each.may_be_labels and (is_paired or each.has_two_labels or says_truth(each.name))
    ]

    def is_for_another(said: set[str]) -> bool:
        return any(about <= said and not (own and own <= said and not own < about) for about in subjects)

    kept = [column for column in columns if not is_for_another(named.get(column, set()))]
    return kept if is_paired or plan.is_chosen("truth") or any(column in named for column in kept) else columns


def _held_out(columns: list[Column]) -> list[Column]:
    """Beside `pred_test`, `pred_train` is no second model, but the same one on rows that it has seen."""
    parts = {column: part_named(column.own_name) for column in columns if says_output(column.own_name)}
    if Part.TRAINING not in parts.values():
        return columns
    reported = next((part for part in (Part.TEST, Part.VALIDATION) if part in parts.values()), None)
    return [column for column in columns if not reported or parts.get(column) in (None, reported)]


def _fitting(plan: Plan, is_candidate: Callable[[str], bool]) -> list[Column]:
    """Names first, as values are slow to look at in a wide file."""
    named = [column for column in plan.free() if is_candidate(column.own_name)]
    has_a_score = any(says_output(column.own_name) and column.is_fractional for column in plan.free("scores"))
    return [column for column in named if _may_be_named_so(column, plan.labels) and _fits(column, plan, has_a_score)]


def _is_about_the_prediction(name: str, truth: Column) -> bool:
    """As `prediction_correct` and `model_version` are, and `predicted_year` is not."""
    if is_runner_up(name) or (mentions(name, known.GRADE_WORDS) and "predicted" not in words(name)[:1]):
        return words(name)[-1] not in words(truth.own_name)
    if "predicted" in words(name) or words(name)[-1] in words(truth.own_name):
        return False
    return ends_with(name, known.METADATA_WORDS) and not mentions(name, known.PREDICTED_WORDS)


def _grades(column: Column, truth: Column, other: Column) -> bool:
    is_plainer = len(own_words(other.own_name)) < len(own_words(column.own_name))
    return is_plainer and marks_agreement(column, truth, other)


def _may_be_named_so(column: Column, labels: frozenset[str]) -> bool:
    name = column.own_name
    if is_called(name, known.MODEL_NAMES) or mentions(name, known.PROBABILITY_WORDS):
        return False
    if not column.is_numeric:
        return True
    names_a_class = mentions(name, known.PREDICTED_WORDS) and {"0", "1"} >= labels and words(name)[-1] == "0"
    is_a_model_s = words(name)[0] in known.PREDICTED_WORDS and not mentions(name, known.SCORE_WORDS)  # pred_logit
    return (is_a_model_s or not mentions(name, known.LOGIT_WORDS | known.SCORE_WORDS)) and not names_a_class


def _fits(column: Column, plan: Plan, has_a_score: bool) -> bool:
    if not column.may_be_labels or (column.values % 1).any():
        return False
    may_be_the_score = column.is_numeric and not column.cells.dtype.is_integer() and not has_a_score
    labels = plan.files.labels_of(column) if may_be_the_score else column.labels
    if any(map(is_fraction, labels)):  # a sorted `prediction` can begin with a thousand 0s
        return False
    classes = plan.files.labels_of(plan.truth) if len(labels) > max(2, len(column.labels)) else plan.labels
    own = labels - known.MISSING_OR_CLASS
    strangers = sum(match(label, classes) is None for label in own)
    if column.is_numeric and len(classes) <= 2 < len(own):
        is_a_class = all(mentions(column.own_name, each) for each in (known.PREDICTED_WORDS, known.CLASS_LIST_WORDS))
        return strangers == 1 or is_a_class  # else they are whole-number scores
    is_named = mentions(column.own_name, known.PREDICTED_WORDS) and not ends_with(column.own_name, known.METADATA_WORDS)
    return strangers < len(labels) or is_named


def is_class_list(column: Column) -> bool:
    return ends_with(column.own_name, known.CLASS_LIST_WORDS) and column.is_list


def with_class_list(output: Output, plan: Plan) -> Output:
    def home(column: Column) -> tuple[int, str]:
        return column.file, column.own_name.rpartition(".")[0]

    if output.shape != Shape.VECTOR:
        return output
    vector = plan.files.columns[output.columns[0]]
    lists = (column.name for column in plan.free() if is_class_list(column) and home(column) == home(vector))
    return replace(output, class_list=next(lists, None))


def paired(outputs: Sequence[Output], plan: Plan) -> list[Output]:
    """Each model with the predicted label that is named like it, or is alone with it. Other labels are models too."""
    predicted = plan["predicted"]
    scores = [plan.files.columns[output.columns[0]] for output in outputs]

    def partner(output: Output, score: Column) -> Column | None:
        near = [column for column in predicted if column.file == score.file]
        found = [each for each in near if own_words(each.own_name) in (own_words(score.own_name), words(output.name))]
        if not found and sum(other.file == score.file for other in scores) == 1:
            found = [column for column in near if plan.choices.is_confidence or _may_belong(column, output, score)]
        is_one = len(found) == 1 or (found and all(is_recoding(column, found[0]) for column in found))
        return found[0] if is_one else None

    partners = list(map(partner, outputs, scores))
    if outputs and plan.is_chosen("predicted") and len(predicted) == 1 and not any(partners):
        is_its_own = predicted[0].file == scores[0].file and _may_belong(predicted[0], outputs[0], scores[0])
        partners[0] = predicted[0] if is_its_own or plan.choices.is_confidence else None
    models = [
        replace(each, predicted=label.name if label else None) for each, label in zip(outputs, partners, strict=True)
    ]
    used = [label for label in partners if label]
    others = [column for column in predicted if column not in used]
    if outputs and not plan.is_chosen("predicted"):
        others = [column for column in others if _is_another_model_s(column, used, scores)]
    return models + [Output(column.name, Shape.LABELS, predicted=column.name) for column in others]


def _may_belong(predicted: Column, output: Output, score: Column) -> bool:
    """Not `baseline_pred` to `forest_prob`, unless a threshold on the one gives the other."""
    if output.shape != Shape.ONE or not score.is_numeric or may_be_confidence(score) or len(predicted.labels) > 2:
        return True
    one, other = set(own_words(predicted.own_name)), set(own_words(score.own_name))
    return not one or not other or not one.isdisjoint(other) or decides(score, predicted)


def _is_another_model_s(column: Column, used: Sequence[Column], scores: Sequence[Column]) -> bool:
    """`pred_b` beside `score_a`; not `pred_name` beside `pred`, nor `pred_at_30` that a threshold gives."""
    is_same = any(is_recoding(column, other) for other in used if len(column.cells) > _SURELY_A_COPY)
    is_derived = any(
        decides(score, column) for score in scores if score.is_numeric and len(column.cells) > _SURELY_A_COPY
    )
    is_elsewhere = all(score.file != column.file for score in scores)
    return is_elsewhere or (bool(own_words(column.own_name)) and not is_same and not is_derived)
