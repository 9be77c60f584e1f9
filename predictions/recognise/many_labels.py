"""Files where a case can have several labels: a column for each, sets in a cell, or indicator vectors."""

from collections.abc import Iterable, Sequence

import numpy as np

from .. import conventions as known
from ..errors import HalfError, listed
from ..join.columns import Column
from ..labels import is_fraction, key, polarity
from ..names import (
    NUMBER_WORDS,
    ends_with,
    is_called,
    mentions,
    own_words,
    part_named,
    says_id,
    says_truth,
    subject,
    words,
)
from ..plan import Layout, Output, Plan, Shape
from .models import is_class_list, set_outputs, with_class_list
from .pool import Pool
from .truths import LIKELY, name_points
from .vetoes import is_thresholded

Family = dict[str, Column]  # one model's columns, by label
_NO_ANSWER = known.IGNORE_LABELS | known.MISSING_OR_CLASS


def truth_columns(pool: Pool) -> list[Column]:
    """Two or more columns of yes and no, each with an output that is named after it."""
    plan = pool.plan
    if any(name_points(each) >= LIKELY and (each.may_be_labels or each.holds_sets) for each in pool.columns):
        return []
    outputs = _outputs(pool)
    mentioned = {word for column in outputs for word in words(column.own_name)}
    named = [column for column in plan.free() if not pool.is_output(column) and not part_named(column.own_name)]
    named = [column for column in named if column not in outputs]
    named = [column for column in named if set(subject(column.own_name) or [""]) <= mentioned and _is_flag(column)]
    truths = {label_of(column): column for column in named}
    families = _families(outputs, truths).values()
    scores = max(families, key=len, default={})
    paired = [truths[label] for label in scores]
    if 2 * sum(is_thresholded(truths[label], score) for label, score in scores.items()) > len(scores):
        return []  # they are models' predicted labels
    is_one_truth = len(paired) > 1 and all(each.has_two_labels and each.text.equals(paired[0].text) for each in paired)
    is_apart = len(truths) == len(named) and not is_one_truth
    if len(paired) > 1 and is_apart:
        return [column for column in named if column in paired]
    marked = [each for each in plan.free() if says_truth(each.own_name) and subject(each.own_name) and _is_flag(each)]
    return marked if len(marked) > 1 and is_one_hot(marked) else []


def is_one_hot(truths: Sequence[Column]) -> bool:
    """Then each case has one class after all, and a model may give just that."""
    if len(truths) == 1:
        return truths[0].holds_indicators and all(sum(map(bool, map(polarity, items))) == 1 for items in truths[0].sets)
    is_on = [[bool(polarity(label)) for label in column.keys] for column in truths]
    return len({column.file for column in truths}) == 1 and bool((np.sum(is_on, axis=0) == 1).all())


def label_of(truth: Column) -> str:
    """As the header writes it: `Severe Toxic` in `true Severe Toxic`."""
    about, name = subject(truth.own_name), truth.own_name
    start, end = name.casefold().find(about[0]), name.casefold().rfind(about[-1]) + len(about[-1])
    return name[start:end] if words(name[start:end]) == about else "_".join(about)


def form_models(plan: Plan) -> None:
    """Predicted labels are a model by themselves only where there are no scores, or if they were chosen."""
    outputs = _outputs(Pool(plan))
    in_a_cell = [each for each in outputs if each.is_list or each.holds_sets or not (each.is_numeric or _is_flag(each))]
    in_a_cell = [column for column in in_a_cell if column.is_list or not column.is_empty]
    labels = list(map(label_of, plan["truth"])) if plan.layout == Layout.COLUMNS else plan.truth.set_labels
    families = _families([column for column in outputs if column not in in_a_cell], labels)
    scored: list[Output] = []
    predicted: list[Output] = []
    for (_, stem, is_score), family in families.items():
        family = family if plan.layout == Layout.COLUMNS else _with_rare_labels(family, stem, outputs)
        if len(family) >= len(labels) or len(families) == 1:
            first = next(iter(family.values()))
            name = (
                "_".join(own_words("_".join(stem)) or stem) or ("scores" if is_score else "predicted")
            ) + first.name.removeprefix(first.own_name)
            names = tuple(column.name for column in family.values())
            shape = Shape.NAMED if is_score else Shape.FLAGS
            (scored if is_score else predicted).append(Output(name, shape, names, tuple(family)))
    for column in in_a_cell:
        if column.is_vector and (column in plan["scores"] or _holds_scores(column)):
            scored.append(with_class_list(Output(column.name, Shape.VECTOR, (column.name,)), plan))
        elif column in plan["predicted"] or _holds_labels(column, labels):
            predicted.append(Output(column.name, Shape.LABELS, predicted=column.name))
    used = predicted if not scored or plan["predicted"] else []
    set_outputs(plan, scored + used)
    if not plan.outputs and is_one_hot(plan["truth"]):
        plan.labels = frozenset(map(key, labels))
        return
    if not plan.outputs:
        raise HalfError(
            f"Each case can have several labels ({listed(labels, 5)}), but no predicted labels were found, nor a "
            "score named after each label. If another file has them, load the two together.",
            "scores",
            (column.name for column in plan.free()),
        )
    plan.roles["scores"] = tuple(name for output in scored for name in output.columns)
    plan.roles["predicted"] = tuple(name for each in used for name in each.columns or [str(each.predicted)])


def _outputs(pool: Pool) -> list[Column]:
    plan = pool.plan
    if chosen := plan["scores"] + plan["predicted"]:
        return chosen
    truths = plan["truth"] or [each for each in plan.free() if subject(each.own_name) != own_words(each.own_name)]
    about = {subject(column.own_name) for column in truths}
    free = [column for column in plan.free() if not says_truth(column.own_name) and not says_id(column.own_name)]

    def is_output(column: Column) -> bool:
        """In a file of its own, such as a competition's submission, it may have the truth's name."""
        if pool.is_output(column) or is_called(column.own_name, known.EITHER_SIDE_NAMES - {"labels"}):
            return not is_class_list(column) and not ends_with(column.own_name, known.METADATA_WORDS)
        if column.file in plan.files.of_outputs or any(each.own_name == column.own_name for each in plan["truth"]):
            return True
        is_likely = len(plan.files.tables) > 1 or bool(plan["truth"]) or words(column.own_name) in about
        return is_likely and column.is_fractional and column.is_probability

    return list(filter(is_output, free))


def _is_flag(column: Column) -> bool:
    return (
        column.text.n_unique() <= 10 and bool(column.labels) and None not in map(polarity, column.labels - _NO_ANSWER)
    )


def _holds_scores(vector: Column) -> bool:
    is_named = mentions(vector.own_name, NUMBER_WORDS)
    return is_named or any(is_fraction(item) for items in vector.sets[:50] for item in items)


def _holds_labels(column: Column, labels: Sequence[str]) -> bool:
    return not {key(label) for label in labels}.isdisjoint(map(key, column.set_labels))


def _families(outputs: Iterable[Column], labels: Iterable[str]) -> dict[tuple[int, tuple[str, ...], bool], Family]:
    """By file, by the rest of their names, and by whether they are scores. `severe_toxic` is not `toxic`."""
    by_words = {words(label): label for label in labels}
    families: dict[tuple[int, tuple[str, ...]], Family] = {}
    for column in outputs:
        said = words(column.own_name)
        spans = ((at, at + size) for size in range(len(said), 0, -1) for at in range(len(said) - size, -1, -1))
        if span := next((span for span in spans if said[span[0] : span[1]] in by_words), None):
            stem, label = said[: span[0]] + said[span[1] :], by_words[said[span[0] : span[1]]]
            families.setdefault((column.file, stem), {})[label] = column
    return {
        (file, stem, not NUMBER_WORDS.isdisjoint(stem) or not all(map(_is_flag, family.values()))): family
        for (file, stem), family in families.items()
    }


def _with_rare_labels(family: Family, stem: tuple[str, ...], outputs: Sequence[Column]) -> Family:
    """A label that the first rows lack still has its column."""
    label, first = next(iter(family.items()))
    prefix = first.own_name[: -len(label)] if words(first.own_name[: -len(label)]) == stem else None
    alike = [each for each in outputs if prefix is not None and each.own_name.startswith(prefix)]
    rare = [each for each in alike if each not in family.values() and each.file == first.file and each.is_numeric]
    return family | {column.own_name.removeprefix(prefix or ""): column for column in rare}
