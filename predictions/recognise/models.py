"""Put each model's columns together. Recognised and chosen columns go the same way, so choosing changes nothing."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import AmbiguousError, listed
from ..join.columns import Column
from ..limits import MAX_MODELS
from ..names import OUTPUT_WORDS, ends_with, is_called, mentions, own_words, unique_names, words
from ..plan import Output, Plan, Shape
from .class_columns import class_outputs
from .evidence import ENOUGH_ROWS, SOME_ROWS, add_up, decides, is_recoding


def form_models(plan: Plan) -> None:
    outputs = _paired([with_class_list(output, plan) for output in _by_model(plan)], plan)
    names = unique_names(_name_with_file(output, plan) for output in outputs)
    set_outputs(plan, [replace(output, name=name) for output, name in zip(outputs, names, strict=True)])
    plan.roles["predicted"] = tuple(dict.fromkeys(output.predicted for output in outputs if output.predicted))


def set_outputs(plan: Plan, outputs: Sequence[Output]) -> None:
    if len(outputs) > MAX_MODELS:
        raise InputError(f"There are {len(outputs):,} models' columns; at most {MAX_MODELS} can be compared.")
    plan.outputs = [replace(each, logits=each.columns if _are_logits(each, plan) else ()) for each in outputs]


def _by_model(plan: Plan) -> list[Output]:
    chosen = plan["scores"]
    places = {column.name: place for place, column in enumerate(chosen)}
    numeric = [each for each in plan.free("scores") if (each.name in places or each.is_numeric) and not each.is_vector]
    outputs = []
    for family in class_outputs(numeric, plan) if chosen else ():
        if pairs := [pair for pair in zip(family.columns, family.classes, strict=False) if pair[0] in places]:
            columns, classes = zip(*pairs, strict=True)
            name = family.name if len(pairs) > 1 else columns[0]
            outputs.append(replace(family, name=name, columns=columns, classes=classes))
        elif places.keys() >= set(family.columns):
            outputs.append(family)
    taken = {name for output in outputs for name in output.columns}
    singles = [column for column in chosen if column.name not in taken]
    if add_up(singles):
        names = [column.name for column in singles]
        raise AmbiguousError(
            f"{listed(names)} add up to 1, but their names do not match the classes {listed(sorted(plan.labels))}. "
            "Which is the score for the positive class?",
            "scores",
            plan.on_offer(names),
            [replace(plan.choices, truth=plan.truth.name, scores=(name,)) for name in names[:3]],
        )
    outputs += map(Output.of, singles)
    return sorted(outputs, key=lambda output: min(places[name] for name in output.columns))


def is_class_list(column: Column) -> bool:
    return ends_with(column.own_name, known.CLASS_LIST_WORDS) and column.is_list


def with_class_list(output: Output, plan: Plan) -> Output:
    def home(column: Column) -> tuple[int, str]:
        return column.file, column.own_name.rpartition(".")[0]

    if output.shape != Shape.VECTOR:
        return output
    vector = plan.sample[output.columns[0]]
    lists = (column.name for column in plan.free() if is_class_list(column) and home(column) == home(vector))
    return replace(output, class_list=next(lists, None))


def may_be_confidence(column: Column) -> bool:
    lowest, highest = column.values.min(), column.values.max()
    is_high = 0.5 <= lowest <= highest <= 1 or 50 <= lowest <= highest <= 100
    return bool(is_high) or is_called(column.own_name, known.CONFIDENCE_NAMES)


def _paired(outputs: Sequence[Output], plan: Plan) -> list[Output]:
    """Each model with the predicted label that is named like it, or is alone with it. Other labels are models too."""
    predicted, is_chosen = plan["predicted"], plan.is_chosen("predicted")
    scores = [plan.sample[output.columns[0]] for output in outputs]

    def partner(output: Output, score: Column) -> Column | None:
        near = [column for column in predicted if column.file == score.file]
        found = [each for each in near if own_words(each.own_name) in (own_words(score.own_name), words(output.name))]
        if not found and sum(other.file == score.file for other in scores) == 1:
            found = [column for column in near if plan.choices.is_confidence or _may_belong(column, output, score)]
        found.sort(key=lambda column: not column.labels & plan.labels)
        return found[0] if found and all(is_recoding(column, found[0]) for column in found[1:]) else None

    partners = list(map(partner, outputs, scores))
    if outputs and is_chosen and len(predicted) == 1 and not any(partners):
        is_its_own = predicted[0].file == scores[0].file and _may_belong(predicted[0], outputs[0], scores[0])
        partners[0] = predicted[0] if is_its_own or plan.choices.is_confidence else None
    used = [label for label in partners if label]
    others = [column for column in predicted if column not in used]
    if outputs and not is_chosen:
        others = [column for column in others if _is_another_model_s(column, used, scores)]
    names = [label.name if label else None for label in partners]
    models = [replace(output, predicted=name) for output, name in zip(outputs, names, strict=True)]
    return models + [Output(column.name, Shape.LABELS, predicted=column.name) for column in others]


def _may_belong(predicted: Column, output: Output, score: Column) -> bool:
    """Not `baseline_pred` to `forest_prob`, unless a threshold on the one gives the other."""
    if output.shape != Shape.ONE or not score.is_numeric or may_be_confidence(score) or len(predicted.labels) > 2:
        return True
    one, other = set(own_words(predicted.own_name)), set(own_words(score.own_name))
    return not one or not other or not one.isdisjoint(other) or decides(score, predicted)


def _is_another_model_s(column: Column, used: Sequence[Column], scores: Sequence[Column]) -> bool:
    """`pred_b` beside `score_a`; not `pred_name` beside `pred`, nor `pred_at_30` that a threshold gives."""
    if all(score.file != column.file for score in scores):
        return True
    is_same = any(is_recoding(column, other) for other in used)
    is_derived = any(decides(score, column) for score in scores if score.is_numeric)
    return bool(own_words(column.own_name)) and not (len(column.cells) > SOME_ROWS and (is_same or is_derived))


def _are_logits(output: Output, plan: Plan) -> bool:
    """`logit` and `margin` are, even between 0 and 1. In `prob_logit`, or beside `score_forest`, it names a model."""
    columns = [plan.sample[name] for name in output.columns]
    if not columns or not mentions(name := columns[0].own_name, known.LOGIT_WORDS - {"raw"}):
        return False
    first = columns[0]
    if output.is_lone and mentions(name, frozenset({"logprob", "logprobs"})):
        return False  # even odds are not at 0
    if add_up(columns) or (first.is_vector and first.adds_up_to_one):
        return False
    if len(columns) > 1 or not first.is_probability:
        return True
    is_a_score = mentions(name, OUTPUT_WORDS - known.LOGIT_WORDS)
    if not mentions(name, frozenset({"logit", "logits"})):
        return not is_a_score and not own_words(name)
    fills_the_range = len(first.values) >= ENOUGH_ROWS and first.values.min() < 0.1 and first.values.max() > 0.5
    is_a_model = "logit" in words(name) and (len(plan["scores"]) > 1 or (is_a_score and fills_the_range))
    return not is_a_model and not mentions(name, known.PROBABILITY_WORDS)


def _name_with_file(output: Output, plan: Plan) -> str:
    column = plan.sample[output.columns[0]] if len(output.columns) > 1 else None
    return output.name + column.name.removeprefix(column.own_name) if column else output.name
