"""Find each model's columns: its scores, and its predicted label."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cutline.metrics import InputError

from .. import conventions as known
from ..columns import Column
from ..errors import AmbiguousError, listed
from ..labels import key
from ..limits import MAX_MODELS
from ..names import is_called, mentions, says_id, says_output, says_truth, unique_names
from ..plan import BY_NAME, CHOSEN, Output, Plan, Shape, Why
from ..schema import Choices
from .class_columns import class_outputs
from .companions import find_predicted, is_class_list, paired, with_class_list
from .evidence import grades, is_unrelated, shows_no_lead
from .lone_scores import is_feature, is_metadata, is_rival, models_among, refuse_unmatched_classes, scores_by_values

_NOT_OUTPUTS = known.WEIGHT_NAMES | known.POSSIBLE_WEIGHT_NAMES | known.ATTRIBUTE_NAMES | known.MODEL_NAMES


def add_outputs(plan: Plan, truth: Column, free: Sequence[Column], labels: frozenset[str], choices: Choices) -> None:
    columns = {column.name: column for column in free}
    if choices.predicted is None:
        unchosen = [column for column in free if column.name not in (choices.scores or ())]
        predicted = find_predicted(unchosen, labels, truth)
    else:
        predicted = [columns.pop(choices.predicted)] if choices.predicted else []
    numeric = [column for column in columns.values() if column not in predicted and _may_be_score(column)]
    if choices.scores is None:
        outputs = _recognised(plan, truth, numeric, labels, predicted)
    else:
        outputs = _chosen([columns[name] for name in choices.scores], numeric, labels, truth.own_name)
    plan.why |= {column.name: CHOSEN if choices.predicted else BY_NAME for column in predicted}
    if not outputs and not predicted:
        raise _nothing_found(free)
    outputs = [with_class_list(output, columns) for output in outputs]
    outputs = paired(outputs, predicted, columns, bool(choices.predicted))
    if len(outputs) > MAX_MODELS:
        raise InputError(f"There are {len(outputs):,} models' columns; at most {MAX_MODELS} can be compared.")
    plan.outputs = _named_apart(outputs, columns)


def _nothing_found(free: Sequence[Column]) -> InputError:
    if not free:
        return InputError("There is no column of scores or predicted labels beside the truth.")
    names = [column.name for column in free]
    field = "scores" if any(map(_may_be_score, free)) else "predicted"
    message = f"No score or predicted label was found among {listed(names)}. Which holds the model's output?"
    return AmbiguousError(message, field, names)


def _may_be_score(column: Column) -> bool:
    return (
        column.is_numeric
        or (column.is_vector and not is_class_list(column))
        or (column.is_empty and says_output(column.name))
    )


def _chosen(chosen: Sequence[Column], numeric: Sequence[Column], labels: frozenset[str], truth: str) -> list[Output]:
    names = [column.name for column in chosen]
    outputs = []
    for family in class_outputs([column for column in numeric if not column.is_vector], labels, truth):
        if family.shape == Shape.NAMED and (
            pairs := [pair for pair in zip(family.columns, family.classes, strict=True) if pair[0] in names]
        ):
            columns, classes = zip(*pairs, strict=True)
            outputs.append(
                replace(family, name=family.name if len(pairs) > 1 else columns[0], columns=columns, classes=classes)
            )
        elif set(family.columns) <= set(names):
            outputs.append(family)
    taken = {name for output in outputs for name in output.columns}
    singles = [column for column in chosen if column.name not in taken]
    refuse_unmatched_classes(singles, labels)
    outputs += map(_single, singles)
    return sorted(outputs, key=lambda output: min(map(names.index, output.columns)))


def _single(column: Column) -> Output:
    return Output(column.name, Shape.VECTOR if column.is_vector else Shape.ONE, (column.name,))


def _recognised(
    plan: Plan, truth: Column, numeric: Sequence[Column], labels: frozenset[str], predicted: list[Column]
) -> list[Output]:
    numeric = [
        column for column in numeric if not says_id(column.name) and not _is_about_truth(column, truth, predicted)
    ]
    numeric = [column for column in numeric if not is_called(column.name, _NOT_OUTPUTS)]
    families = class_outputs([column for column in numeric if not column.is_vector], labels, plan.truth)
    taken = {name for family in families for name in family.columns}
    plan.why |= dict.fromkeys(taken, Why("Its name says which class it is for."))
    named = [column for column in numeric if column.name not in taken and says_output(column.own_name)]
    vectors = [_single(column) for column in named if column.is_vector]
    outputs: list[Output] = []
    for file in sorted({column.file for column in numeric}):
        here = {column.name for column in numeric if column.file == file}
        per_class = _without_repeats([output for output in families + vectors if output.columns[0] in here])
        singles = [column for column in named if column.file == file and not column.is_vector]
        singles = [
            column
            for column in singles
            if not is_metadata(column, truth) and not is_feature(column, numeric, predicted, truth)
        ]
        if per_class:
            singles = [column for column in singles if is_rival(column, per_class, labels)]
        outputs += per_class + [_single(column) for column in (singles if per_class else models_among(singles, labels))]
    plan.why |= {name: plan.why.get(name, BY_NAME) for output in outputs for name in output.columns}
    used = {name for output in outputs for name in output.columns}
    if unused := [column.name for column in named if column.name not in used and not _is_minor(column)]:
        plan.notes.append(f"Not used as scores, though the names suggest it: {listed(unused)}.")
    if not outputs and (outputs := list(map(_single, scores_by_values(numeric, predicted, truth)))):
        plan.why |= {output.columns[0]: Why("It is the only column whose values fit.") for output in outputs}
    return _likeliest_first(outputs, numeric, truth)


def _is_about_truth(column: Column, truth: Column, predicted: list[Column]) -> bool:
    if says_truth(column.own_name):
        return key(column.own_name) not in truth.labels  # a column for the class True
    is_output = bool(predicted) and says_output(column.own_name) and not column.is_vector
    return is_output and all(grades(column, truth, each) for each in predicted)


def _likeliest_first(outputs: list[Output], numeric: Sequence[Column], truth: Column) -> list[Output]:
    """In the file's order, except that noise, which may be a feature, does not lead."""
    order = [column.name for column in numeric]

    def place(output: Output) -> tuple[bool, int]:
        first = order.index(output.columns[0])
        column = numeric[first]
        if len(outputs) == 1 or output.shape != Shape.ONE:
            return False, first
        is_among_features = column.file == truth.file and any(other.file != truth.file for other in numeric)
        return is_unrelated(column, truth) or (is_among_features and shows_no_lead(column, truth)), first

    return sorted(outputs, key=place)


def _is_minor(column: Column) -> bool:
    """Such as the raw output and the type tag that Spark writes beside its probabilities."""
    return column.is_vector or (len(column.labels) <= 2 and not column.is_fractional)


def _without_repeats(outputs: list[Output]) -> list[Output]:
    """Logits beside probabilities are the same model twice."""
    cooked = [output for output in outputs if not mentions(output.columns[0], known.LOGIT_WORDS)]
    whole = [output for output in cooked if len(output.columns) > 1 or output.shape == Shape.VECTOR]
    return whole or cooked or outputs


def _named_apart(outputs: list[Output], columns: Mapping[str, Column]) -> list[Output]:
    def with_file(output: Output) -> str:
        column = columns[output.columns[0]] if len(output.columns) > 1 else None
        return output.name + column.name.removeprefix(column.own_name) if column else output.name

    names = unique_names(map(with_file, outputs))
    return [replace(output, name=name) for output, name in zip(outputs, names, strict=True)]
