"""Columns that hold a score for each class, matched by name."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from .. import conventions as known
from ..join.columns import Column
from ..labels import key, match, polarity, tidy
from ..names import (
    NUMBER_WORDS,
    OUTPUT_WORDS,
    is_conventional,
    mentions,
    own_words,
    says_output,
    subject,
    words,
)
from ..plan import Output, Plan, Shape
from .evidence import add_up, lead, positive_label

_JOINT = re.compile(r"(?=-\d)|[\s_.:=(\[/-]|(?<=[^\W\d])(?=\d)|(?<=[a-z])(?=[A-Z])")
_FEWEST_LETTERS = 3
_STEM_WORDS = OUTPUT_WORDS | {"class", "label"}


@dataclass(frozen=True)
class Named:
    stem: tuple[str, ...]  # the name's other words, which the columns of one model share
    label: str
    prefix: str = ""  # as written, where the class ends the name


def _splits(name: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to cut a name into a class and the rest, and whether the class comes last."""
    joints = list(_JOINT.finditer(name))[:12]
    yield name, "", True
    for joint in joints:
        rest = name[joint.end() :]
        yield rest[:-1].strip("'\"") if rest.endswith((")", "]")) else rest, name[: joint.end()], True
    for joint in reversed(joints):
        yield name[: joint.start()], name[joint.start() :], False
    for first in joints:
        for last in joints:
            if first.end() < last.start():
                yield name[first.end() : last.start()], f"{name[: first.end()]} {name[last.start() :]}", False


@lru_cache(maxsize=64)
def _by_letters(labels: frozenset[str]) -> dict[str, str | None]:
    """For `p_on_time` and the class `on time`. None where two classes differ only in their signs."""
    found: dict[str, str | None] = {}
    for label in labels:
        letters = "".join(words(label))
        found[letters] = None if letters in found else label
    return {letters: label for letters, label in found.items() if letters and not letters.isdigit()}


@lru_cache(maxsize=4096)
def class_in_name(name: str, labels: frozenset[str], any_stem: bool = False) -> Named | None:
    for part, rest, is_last in _splits(name):
        stem = words(rest)
        if part.isdigit() and not known.NUMBERED_WORDS.isdisjoint(stem):  # top1_score and score_v1 are for no class
            continue
        if not part or (rest and not any_stem and _STEM_WORDS.isdisjoint(stem)):
            continue
        label = match(part, labels) or _by_letters(labels).get("".join(words(part)))
        if label is None and any_stem and len(part) >= _FEWEST_LETTERS:  # `neg, neu, pos`
            label = next((each for each in sorted(labels) if each.startswith(key(part))), None)
        if label is None or (not rest and key(part) != label and len(part) == 1):
            continue
        if key(part) in ("y", "t", "f", "n") and (key(part) != label or not is_last):  # y_score is not for "yes"
            continue
        if not known.NEGATIONS.isdisjoint(stem[-1:] if is_last else stem):
            others = labels - {label}
            label = next(iter(others)) if len(others) == 1 else f"not {label}"
            return Named(tuple(word for word in stem if word not in known.NEGATIONS), label)
        return Named(stem, label, rest if is_last else "")
    return None


def class_outputs(numeric: Sequence[Column], plan: Plan) -> list[Output]:
    """By their names; but where those leave columns standing alone that add up to 1, the values overrule them."""
    labels, truth = plan.labels, plan.truth.own_name
    outputs = _by_names(numeric, labels, truth)
    outputs = [output for output in outputs if not _pull_one_way(output, plan)]
    if truth.isdigit():  # the header only numbers the columns
        outputs = [each for each in outputs if len(each.columns) > 1 or not each.columns[0].isdigit()]
    for find in (_shares_of_classes, _with_complements, _under_other_names):
        taken = {name for output in outputs if len(output.columns) > 1 for name in output.columns}
        found = find([column for column in numeric if column.name not in taken], plan)
        taken = {name for output in found for name in output.columns}
        outputs = [output for output in outputs if taken.isdisjoint(output.columns)] + found
    return outputs


def _pull_one_way(output: Output, plan: Plan) -> bool:
    """`score_1` and `score_2` are two models, and not two classes, if both rise with one class."""
    columns = [plan.sample[name] for name in output.columns]
    if len(columns) < 2 or len(plan.labels) != 2 or mentions(columns[0].own_name, known.LOGIT_WORDS) or add_up(columns):
        return False
    return any(all(lead(column, plan.truth, label).is_real for column in columns[:2]) for label in plan.labels)


def _by_names(numeric: Sequence[Column], labels: frozenset[str], truth: str) -> list[Output]:
    families: dict[tuple[int, tuple[str, ...]], dict[Column, Named]] = {}
    about = set(subject(truth))
    for column in numeric:
        if about and set(own_words(column.own_name)) == about and not about <= labels - {"0", "1"}:
            continue  # the 0 of `part_0_pred`, beside `part_0_gt`, is no class
        if named := _against(column, labels, truth) or class_in_name(column.own_name, labels):
            families.setdefault((column.file, named.stem), {})[column] = named
    matched = {column for family in families.values() for column in family}
    others = [column for column in numeric if column not in matched]
    numbered = [output for output in _numbered(numeric) if not _is_named_by(output, families.values(), labels)]
    taken = {name for output in numbered for name in output.columns}
    named_outputs = [_output(family, others, labels) for family in families.values()]
    return [output for output in named_outputs if output and taken.isdisjoint(output.columns)] + numbered


def _shares_of_classes(numeric: Sequence[Column], plan: Plan) -> list[Output]:
    """Columns that add up to 1 are one model, whatever else their names say: `X0, X1`, or `P (Churn=No)`."""
    labels, truth = plan.labels, plan.truth.own_name
    families: dict[tuple[int, tuple[str, ...]], dict[str, Column]] = {}
    for column in numeric:
        if (named := class_in_name(column.own_name, labels, any_stem=True)) and column.is_fractional:
            families.setdefault((column.file, named.stem), {}).setdefault(named.label, column)
    return [
        Output(_model_name(stem, truth), Shape.NAMED, tuple(each.name for each in family.values()), tuple(family))
        for (_, stem), family in families.items()
        if family.keys() == labels and add_up(list(family.values()))
    ]


def _with_complements(numeric: Sequence[Column], plan: Plan) -> list[Output]:
    """Of two that add up to 1, one may say enough: `p_churn` beside `p_stay`. If neither does, the truth may show."""
    fractional = [column for column in numeric if column.is_fractional]
    labels, truth = plan.labels, plan.truth.own_name
    found: list[Output] = []
    for pair in pairwise(fractional if len(labels) == 2 else ()):
        is_free = not found or pair[0].name not in found[-1].columns
        is_numbered = all("".join(words(column.own_name)[-1:]).isdigit() for column in pair)  # p0 and p1, for 1 and 2
        if not is_free or is_numbered or not add_up(pair):
            continue
        said = [_class_of_two(column, labels, truth) for column in pair]
        if said[0] == said[1] and (positive := positive_label(plan.truth)):
            is_named = all(says_output(each.own_name) and own_words(each.own_name) for each in pair)
            is_negated = mentions(pair[0].own_name, known.NEGATIONS) != mentions(pair[1].own_name, known.NEGATIONS)
            if is_negated or (is_named and not plan["predicted"]):
                said = [positive if lead(column, plan.truth, positive).is_good else None for column in pair]
        if said[0] != said[1]:
            both = tuple(label or min(labels - set(said)) for label in said)
            shared = [word for word in words(pair[0].own_name) if word in words(pair[1].own_name)]
            found.append(Output(_model_name(shared, truth), Shape.NAMED, tuple(each.name for each in pair), both))
    return found


def _under_other_names(numeric: Sequence[Column], plan: Plan) -> list[Output]:
    """`p_cat, p_dog, p_fox` for the classes 0, 1 and 2. Of two, only predicted labels can show which is which."""
    named = [column for column in numeric if says_output(column.own_name) and column.is_fractional]
    named = [column for column in named if own_words(column.own_name)]
    is_whole = len(named) == len(plan.labels) and (len(named) > 2 or plan["predicted"]) and add_up(named)
    return [Output("scores", Shape.NUMBERED, tuple(column.name for column in named))] if is_whole else []


def _class_of_two(column: Column, labels: frozenset[str], truth: str) -> str | None:
    if named := _against(column, labels, truth) or class_in_name(column.own_name, labels):
        return named.label
    return match("1", labels) if own_words(column.own_name) == subject(truth) != () else None


def _against(column: Column, labels: frozenset[str], truth: str) -> Named | None:
    """`p_not_fraud`, where the truth is a yes or no called `is_fraud`."""
    about, own = set(subject(truth)), set(own_words(column.own_name))
    stem = tuple(word for word in words(column.own_name) if word not in about | known.NEGATIONS)
    is_against = about and stem and own > about and own - known.NEGATIONS == about
    return Named(stem, label) if is_against and (label := match("0", labels)) else None


def _model_name(stem: Sequence[str], truth: str) -> str:
    own = [word for word in own_words("_".join(stem)) if word not in subject(truth)]
    return "_".join(own or stem) or "scores"


def _is_named_by(output: Output, families: Collection[dict[Column, Named]], labels: frozenset[str]) -> bool:
    """Numbers in names are classes, unless they miss a class: p0, p1 and p2 for the classes 1, 2 and 3."""
    found = {named.label for family in families for column, named in family.items() if column.name in output.columns}
    return found >= labels - known.MISSING_OR_CLASS or len(found) == len(output.columns)


def _numbered(numeric: Sequence[Column]) -> Iterator[Output]:
    runs: dict[tuple[int, str], dict[int, Column]] = {}
    for column in numeric:
        found = re.fullmatch(r"(.*?)(\d{1,5})\]?", column.own_name)
        if found and (not found[1] or not _STEM_WORDS.isdisjoint(words(found[1]))):
            runs.setdefault((column.file, found[1]), {})[int(found[2])] = column
    for (_, stem), run in runs.items():
        columns = [run[number] for number in sorted(run)]
        is_complete = len(run) > 1 and min(run) <= 1 and max(run) - min(run) == len(run) - 1
        if is_complete and (add_up(columns) or not known.LOGIT_WORDS.isdisjoint(words(stem))):
            yield Output(stem.strip("_. [") or "scores", Shape.NUMBERED, tuple(column.name for column in columns))


def _output(family: dict[Column, Named], others: Sequence[Column], labels: frozenset[str]) -> Output | None:
    first = next(iter(family.values()))
    classes = {column: named.label for column, named in family.items()}
    if len(set(classes.values())) < len(classes):  # a repeated column
        classes = {column: label for label, column in {v: k for k, v in reversed(classes.items())}.items()}
    file = next(iter(family)).file
    siblings = [column for column in others if column.file == file and _is_sibling(column, first)]
    if siblings and _are_unseen_classes(list(classes), siblings, first):
        classes |= {column: tidy(column.own_name[len(first.prefix) :].rstrip(")]")) for column in siblings}
    elif _are_numbered_models(list(classes), siblings, labels, first) or _is_coincidence(list(classes), others, first):
        return None
    are_votes = bool(first.stem) and all(column.is_probability for column in classes)
    if not (are_votes or NUMBER_WORDS.intersection(first.stem) or any(column.is_fractional for column in classes)):
        return None  # they are labels, or the truth one-hot
    names = tuple(column.name for column in classes)
    name = names[0] if len(names) == 1 else _model_name(first.stem, "")
    return Output(name, Shape.NAMED, names, tuple(classes.values()))


def _is_coincidence(family: list[Column], others: Sequence[Column], named: Named) -> bool:
    """The 0 of `score_v0`, the "no" of `no_show_risk`, or the 1 of a `score.1` that stands beside `score`."""
    if len(family) > 1 or not (named.label.isdigit() or polarity(named.label) is not None):
        return False
    if any(words(column.own_name) == named.stem for column in others):
        return True
    return bool(own_words("_".join(named.stem[-1:] if named.prefix else named.stem)))


def _is_sibling(column: Column, named: Named) -> bool:
    """Perhaps the column of a class that the truth happens to lack."""
    if not named.stem:
        return column.is_probability and column.is_fractional and not is_conventional(column.name)
    is_alike = bool(named.prefix) and column.own_name.startswith(named.prefix)
    return is_alike and bool(own_words(column.own_name[len(named.prefix) :]))


def _are_unseen_classes(family: list[Column], siblings: list[Column], named: Named) -> bool:
    if add_up([*family, *siblings]):
        return True
    is_per_class = len(family) > 2 or (len(family) == 2 and not known.LOGIT_WORDS.isdisjoint(named.stem))
    return is_per_class and bool(named.stem) and not add_up(family)


def _are_numbered_models(family: list[Column], siblings: list[Column], labels: frozenset[str], named: Named) -> bool:
    """score_1 and score_2 are two models if they rise together, or if there is no class 2."""
    if not named.stem or add_up(family) or len(labels) > 2:
        return False
    if len(family) == 1:
        suffixes = [column.own_name[len(named.prefix) :] for column in siblings]
        return any(suffix.isdigit() or len(suffix) == 1 for suffix in suffixes)
    one, other = family[0].numbers, family[1].numbers
    both = ~np.isnan(one + other)
    if not (family[0].is_probability and family[1].is_probability and both.any()):
        return False
    return bool(np.dot(one[both] - one[both].mean(), other[both] - other[both].mean()) > 0)
