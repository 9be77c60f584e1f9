"""Find the score columns, and put each model's columns together."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import HalfError, listed, quoted
from ..formats.file_table import SAMPLE_ROWS
from ..join.columns import Column, sum_to_one
from ..labels import key
from ..limits import MAX_MODELS
from ..model import Reason
from ..names import (
    OUTPUT_WORDS,
    is_called,
    is_named_after,
    is_runner_up,
    mentions,
    own_words,
    says_id,
    says_output,
    says_truth,
    unique_names,
    words,
)
from .class_columns import class_in_name, class_outputs
from .companions import about_the_truth, is_class_list, paired, with_class_list
from .evidence import decides, grades, is_recoding, lead, marks_agreement, share_labels
from .extras import called
from .lone_scores import is_feature, is_metadata, is_rival, models_among, refuse_unmatched_classes, which_score
from .plan import Output, Plan, Shape

_DICTIONARY = r"""\s*\[?\{\s*(['"].+?['"]|\d+)\s*:"""
_FEW_ROWS = 15
_NOT_OUTPUTS = (
    known.WEIGHT_NAMES | known.POSSIBLE_WEIGHT_NAMES | known.ATTRIBUTE_NAMES | known.MODEL_NAMES | known.AMOUNT_NAMES
)


def named_as_scores(plan: Plan) -> list[Column]:
    numeric, truth = _candidates(plan), plan.truth
    families = class_outputs([column for column in numeric if not column.is_vector], plan)
    taken = {name for family in families for name in family.columns}
    named = [column for column in numeric if column.name not in taken and says_output(column.own_name)]
    vectors = [_single(column) for column in named if column.is_vector]
    outputs: list[Output] = []
    for file in sorted({column.file for column in numeric}):
        here = [output for output in families + vectors if plan.files.columns[output.columns[0]].file == file]
        per_class = _without_repeats(here)
        singles = [column for column in named if column.file == file and not column.is_vector]
        singles = [
            column for column in singles if not is_metadata(column, truth) and not is_feature(column, numeric, plan)
        ]
        if per_class:
            singles = [column for column in singles if is_rival(column, per_class, plan.labels)]
        outputs += per_class + list(map(_single, singles if per_class else models_among(singles, plan.labels)))
    found = [plan.files.columns[name] for output in _likeliest_first(outputs, numeric, plan) for name in output.columns]
    return found + [column for column in named if column not in found and _starts_later(column, found, plan)]


def _starts_later(column: Column, others: Sequence[Column], plan: Plan) -> bool:
    """A model that is named like another, and has no score in the first rows."""
    if not column.is_empty or not any(set(words(column.own_name)) & set(words(each.own_name)) for each in others):
        return False
    text = replace(column, cells=plan.files.scan(column.file, [column.own_name])[column.own_name]).text
    return replace(column, cells=text.filter(text.str.contains(r"\d")).head(SAMPLE_ROWS)).is_fractional


def namesakes(plan: Plan) -> list[Column]:
    """A competition's submission names its probabilities as the truth is named."""
    alike = [column for column in plan.free() if column.own_name.casefold() == plan.truth.own_name.casefold()]
    return [column for column in alike if column.is_fractional]


def by_values(plan: Plan) -> list[Column]:
    if not plan["predicted"]:
        _refuse_text_for_scores(plan)
    numeric = [column for column in _candidates(plan) if not is_metadata(column, plan.truth)]
    fractional = [column for column in numeric if column.is_fractional]
    likely = [column for column in fractional if column.is_probability]
    if predicted := plan["predicted"]:  # a feature may look like a probability, but would not have decided the labels
        likely = [column for column in likely if len(column.values) >= 4 and decides(column, predicted[0])]
        return likely if len(likely) == 1 else []
    is_alone = len(numeric) == 1 and not called(plan, known.AMOUNT_NAMES)
    likely = likely or fractional or [column for column in numeric if is_alone and not column.is_running]
    if len({column.file for column in likely}) < len(likely):
        are_models = likely == numeric and len(likely) <= MAX_MODELS and not sum_to_one(likely)  # as xgb and lgbm are
        if not (are_models and all(each.is_probability and lead(each, plan.truth).is_good for each in likely)):
            raise which_score(likely)
    leads = {column: lead(column, plan.truth) for column in likely}
    # A feature is likelier than a useless model, unless there are too few rows to tell or it runs from 0 to 1.
    return [
        column
        for column, found in leads.items()
        if not found.is_chance and (found.is_real or found.fewest < _FEW_ROWS or column.is_probability)
    ]


def form_models(plan: Plan) -> None:
    """The same for recognised columns as for chosen ones, so that choosing what was recognised changes nothing."""
    if not plan["scores"] and not plan["predicted"]:
        raise _nothing_found(plan)
    outputs = [with_class_list(output, plan) for output in _by_model(plan)]
    outputs = paired(outputs, plan)
    if len(outputs) > MAX_MODELS:
        raise InputError(f"There are {len(outputs):,} models' columns; at most {MAX_MODELS} can be compared.")
    names = unique_names(_name_with_file(output, plan) for output in outputs)
    plan.outputs = [
        replace(output, name=name, logits=logits_of(output, plan)) for output, name in zip(outputs, names, strict=True)
    ]
    plan.roles["predicted"] = tuple(dict.fromkeys(output.predicted for output in outputs if output.predicted))
    for output in outputs:
        if output.shape == Shape.NAMED and not plan.is_chosen("scores"):
            plan.reasons |= {("scores", name): Reason.CLASS_IN_NAME for name in output.columns}


def _by_model(plan: Plan) -> list[Output]:
    chosen = plan["scores"]
    places = {column.name: place for place, column in enumerate(chosen)}
    numeric = [each for each in plan.free("scores") if (each.name in places or each.is_numeric) and not each.is_vector]
    outputs = []
    for family in class_outputs(numeric, plan) if chosen else ():
        pairs = [pair for pair in zip(family.columns, family.classes, strict=False) if pair[0] in places]
        if pairs:
            columns, classes = zip(*pairs, strict=True)
            name = family.name if len(pairs) > 1 else columns[0]
            outputs.append(replace(family, name=name, columns=columns, classes=classes))
        elif places.keys() >= set(family.columns):
            outputs.append(family)
    taken = {name for output in outputs for name in output.columns}
    singles = [column for column in chosen if column.name not in taken]
    refuse_unmatched_classes(singles, plan.labels)
    outputs += map(_single, singles)
    return sorted(outputs, key=lambda output: min(places[name] for name in output.columns))


def _single(column: Column) -> Output:
    return Output(column.name, Shape.VECTOR if column.is_vector else Shape.ONE, (column.name,))


def _candidates(plan: Plan) -> list[Column]:
    def may_be_score(column: Column) -> bool:
        is_unfilled = says_output(column.name) and column.is_empty
        return column.is_numeric or (column.is_vector and not is_class_list(column)) or is_unfilled

    def is_about_labels(column: Column) -> bool:
        """Such as the true class's probability, a mark for being right, or the predicted class's number."""
        name = column.own_name
        if says_truth(name):
            return key(name) not in plan.labels  # a column for the class True
        if mentions(name, known.TRUTH_WORDS) and len(plan.labels) > 2 and not class_in_name(name, plan.labels):
            return True
        if not predicted or not says_output(name) or column.is_vector:
            return False
        if not column.is_fractional and any(is_recoding(column, each) for each in predicted):
            return len(plan.labels) > 2 or mentions(name, known.PREDICTED_WORDS)
        return all(grades(column, plan.truth, each) or marks_agreement(column, plan.truth, each) for each in predicted)

    predicted = plan["predicted"]
    named = [each for each in plan.free() if not says_id(each.name) and not is_called(each.name, _NOT_OUTPUTS)]
    named = [column for column in named if not is_runner_up(column.own_name)]
    found = [column for column in named if may_be_score(column) and not is_about_labels(column)]
    return about_the_truth(_without_true_chances(found, plan), plan)


def _without_true_chances(columns: list[Column], plan: Plan) -> list[Column]:
    """A simulation's `true_probability` is no model's, unless the class is called True or nothing else could be."""
    chances = [column for column in columns if words(column.own_name)[:1] == ("true",) and column.is_fractional]
    if len(chances) != 1 or "true" in plan.labels:
        return columns
    others = [each for each in columns if each is not chances[0] and each.is_fractional and each.is_probability]
    is_rivalled = others and not any(sum_to_one([*chances, each]) for each in others)
    return [column for column in columns if column is not chances[0]] if is_rivalled else columns


def _refuse_text_for_scores(plan: Plan) -> None:
    for column in plan.free():
        if says_output(column.own_name) and not column.is_numeric and (column.values % 1).any():
            text = column.text.filter(np.isnan(column.numbers)).drop_nulls().mode().min()
            share = 1 - len(column.values) / column.filled
            raise InputError(
                f"{quoted(column.name)} cannot be the score: {share:.0%} of its first cells are not numbers, "
                f"such as {quoted(text)}. Empty those cells to leave their rows out."
            )


def _nothing_found(plan: Plan) -> InputError:
    """It names the choice that will work."""
    free = [column for column in plan.free() if not says_id(column.name)]
    names = [column.name for column in plan.free()]
    if nested := next((column for column in free if re.match(_DICTIONARY, column.first)), None):
        return InputError(
            f"{quoted(nested.name)} holds a dictionary in each cell. Give each of its keys a column, as "
            "pandas.json_normalize does, or save the table as Parquet or JSON."
        )
    has_labels = any(share_labels(plan.truth, column) for column in free if column.may_be_labels)
    role = "scores" if not has_labels and any(column.is_numeric or column.is_vector for column in free) else "predicted"
    among = f"among {listed(names)}. Which holds the model's output?" if names else "beside the truth."
    message = f"No score or predicted label was found {among} If another file has it, load the two together."
    return HalfError(message, role, names)


def _likeliest_first(outputs: list[Output], numeric: Sequence[Column], plan: Plan) -> list[Output]:
    """First one that is named after the truth, or gave the file's only labels. Noise, perhaps a feature, is last."""
    if len(outputs) < 2:
        return outputs
    order = {column.name: place for place, column in enumerate(numeric)}
    truth, predicted = plan.truth, plan["predicted"]

    def place(output: Output) -> tuple[bool, bool, bool, int]:
        first = order[output.columns[0]]
        column = numeric[first]
        is_for_another = not is_named_after(column.own_name, truth.own_name)
        if output.shape != Shape.ONE:
            return column.is_constant, is_for_another, True, first
        is_among_features = column.file == truth.file and any(other.file != truth.file for other in numeric)
        found = lead(column, truth)
        is_noise = found.is_chance or (is_among_features and found.is_ruled_out) or column.is_constant
        gave_the_labels = len(predicted) == 1 and not own_words(predicted[0].name) and decides(column, predicted[0])
        return is_noise, is_for_another, not gave_the_labels, first

    places = {output: place(output) for output in outputs}
    has_its_own = any(not any(found[:2]) for found in places.values())
    kept = [output for output in outputs if not (has_its_own and all(places[output][:2]))]
    return sorted(kept, key=places.__getitem__)


def _without_repeats(outputs: list[Output]) -> list[Output]:
    """Logits beside probabilities are the same model twice."""
    cooked = [output for output in outputs if not mentions(output.columns[0], known.LOGIT_WORDS | {"log"})]
    whole = [output for output in cooked if len(output.columns) > 1 or output.shape == Shape.VECTOR]
    return whole or cooked or outputs


def logits_of(output: Output, plan: Plan) -> tuple[str, ...]:
    """`logit` and `margin` are, even between 0 and 1. In `prob_logit`, or beside `score_forest`, it names a model."""
    columns = [plan.files.columns[name] for name in output.columns]
    if not columns or not mentions(name := columns[0].own_name, known.LOGIT_WORDS - {"raw"}):
        return ()
    if len(columns) == 1 and not columns[0].is_vector and mentions(name, frozenset({"logprob", "logprobs"})):
        return ()  # even odds are not at 0
    if sum_to_one(columns) or (columns[0].is_vector and columns[0].adds_up_to_one):
        return ()
    if not all(column.is_probability for column in columns) or len(columns) > 1:
        return output.columns
    is_a_score = mentions(name, OUTPUT_WORDS - known.LOGIT_WORDS)
    if not mentions(name, frozenset({"logit", "logits"})):
        return () if is_a_score or own_words(name) else output.columns
    is_a_model = len(plan["scores"]) > 1 or (is_a_score and _fills_the_unit_range(columns[0]))
    return () if mentions(name, known.PROBABILITY_WORDS) or (is_a_model and "logit" in words(name)) else output.columns


def _fills_the_unit_range(column: Column) -> bool:
    """Logits would hardly come so near to both 0 and 1, and never pass them."""
    return len(column.values) >= 50 and column.values.min() < 0.1 and column.values.max() > 0.5


def _name_with_file(output: Output, plan: Plan) -> str:
    column = plan.files.columns[output.columns[0]] if len(output.columns) > 1 else None
    return output.name + column.name.removeprefix(column.own_name) if column else output.name
