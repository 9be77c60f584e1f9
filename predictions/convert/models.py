"""Settle the classes, and tie each model's scores and labels to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import AmbiguousError, counted, listed, quoted
from ..labels import Spellings, code_type, is_fraction, is_number, key, match, natural_order, polarity, tidy
from ..limits import MAX_CLASSES
from ..model import Label, Model, ScoreColumn
from ..names import is_called
from ..schema import Choices
from .class_order import classes_by_place
from .classes import LabelColumn, in_terms_of, mismatch, other_class
from .confidence import as_fraction, is_confidence
from .positive import chosen_class
from .scores import Scores

_MANY_NUMBERS = 20


class Judged(NamedTuple):
    """The fields of Predictions that hold the truth and the models."""

    classes: tuple[str, ...]
    truth: Array
    models: tuple[Model, ...]
    labels: Mapping[str, Label]
    truth_values: tuple[str, ...] = ()


@dataclass(eq=False)
class Draft:
    name: str
    scores: Scores | None
    predicted: LabelColumn | None
    predicted_header: str
    is_confidence: bool = False

    @property
    def has_lone_score(self) -> bool:
        return self.scores is not None and len(self.scores.columns) == 1 and not self.is_confidence


def assemble(truth: LabelColumn, drafts: list[Draft], choices: Choices, notes: list[str]) -> Judged:
    names = dict(truth.names)
    if len(names) == 2 and any(_gives_only(draft, names) for draft in drafts):
        for draft in drafts:
            _count_strangers_as_wrong(draft, truth, notes)
    for draft in drafts:
        _match_scores(draft, truth, names, notes)
        _match_predicted(draft, names, choices, notes)
    if len(names) > MAX_CLASSES:
        raise InputError(f"There are {len(names):,} classes; the limit is {MAX_CLASSES:,}.")
    if len(names) == 1:
        other = _missing_class(names, drafts, choices)
        notes.append(f"Only the class {listed(names.values())} occurs, so the other is called {quoted(other)}.")
        names[key(other)] = other
    classes = natural_order(names.values())
    truth_values = tuple(classes)
    places = {key(name): place for place, name in enumerate(classes)}
    for draft in drafts:
        _settle_confidence(draft, places, choices, notes)
    if len(classes) > 2 and any(draft.has_lone_score for draft in drafts):
        classes, places = _one_against_the_rest(classes, drafts, choices, notes)
    models = tuple(_model(draft, classes, places, notes) for draft in drafts)
    codes = truth.codes(places).astype(code_type(len(classes)), copy=False)
    return Judged(tuple(classes), codes, models, {}, truth_values)


def _gives_only(draft: Draft, names: dict[str, str]) -> bool:
    is_narrow = draft.scores is None or len(draft.scores.columns) <= len(names)
    return is_narrow and (draft.predicted is None or draft.predicted.names.keys() <= names.keys())


def _count_strangers_as_wrong(draft: Draft, truth: LabelColumn, notes: list[str]) -> None:
    """Models share their classes, so one's `invalid` would be a class of all. Leaving it out would flatter it."""
    said, names = draft.predicted, truth.names
    if said is None or draft.scores or mismatch(said, names) or not (strangers := said.names.keys() - names.keys()):
        return
    is_strange = said.codes(dict.fromkeys(strangers, 0)) == 0
    texts, actual = said.spelled.texts, truth.codes({label: place for place, label in enumerate(names)})
    wrong = np.where(actual < 0, len(texts) + 2, len(texts) + 1 - actual.astype(np.int32))
    spelled = Spellings([*texts, *names.values(), ""], np.where(is_strange, wrong, said.spelled.codes))
    draft.predicted = replace(said, spelled=spelled, names=names, written=[*said.written, *names.values(), ""])
    notes.append(
        f"{quoted(said.column)} gives {listed(sorted(said.names[label] for label in strangers), 3)}, which is never "
        f"the truth, in {counted(int(is_strange.sum()))}. There it counts as giving the wrong class; "
        "choose it as the only model to see such answers apart."
    )


def _match_scores(draft: Draft, truth: LabelColumn, names: dict[str, str], notes: list[str]) -> None:
    if draft.scores is None:
        return
    labels = draft.scores.classes
    if not labels and len(draft.scores.columns) > 1:
        is_comparable = draft.predicted and not mismatch(draft.predicted, names)
        labels = classes_by_place(draft.scores, truth, draft.predicted if is_comparable else None, notes)
    keys = [match(label, names) or key(label) for label in labels]
    if len(keys) > 1 and set(keys).isdisjoint(names):
        raise InputError(
            f"The scores are for the classes {listed(labels)}, but the truth has {listed(names.values())}."
        )
    names |= {label: tidy(name) for label, name in zip(keys, labels, strict=True) if label not in names}
    draft.scores = replace(draft.scores, classes=tuple(keys))


def _match_predicted(draft: Draft, names: dict[str, str], choices: Choices, notes: list[str]) -> None:
    if draft.predicted is None:
        return
    predicted = draft.predicted if draft.predicted.names.keys() <= names.keys() else in_terms_of(draft.predicted, names)
    problem = mismatch(predicted, names)
    if any(is_fraction(label) and label not in names for label in predicted.names):
        problem = f"{quoted(predicted.column)} holds fractions, so it is not a column of predicted labels, but a score."
    if problem and (draft.scores is None or choices.predicted or _may_be_confidence(draft.scores, choices)):
        raise InputError(problem)
    draft.predicted = None if problem else predicted
    if problem:
        notes.append(f"{quoted(predicted.column)} was not used, as it does not hold the truth's classes.")
    elif strangers := {label: name for label, name in predicted.names.items() if label not in names}:
        notes.append(f"Predicted, but never the truth: {listed(natural_order(strangers.values()))}.")
        names |= strangers


def _may_be_confidence(scores: Scores, choices: Choices) -> bool:
    if scores.classes or choices.is_confidence is not None:
        return bool(choices.is_confidence)
    return is_called(scores.columns[0].column, known.CONFIDENCE_NAMES) or np.nanmin(scores.columns[0].values) >= 0.5


def _missing_class(names: dict[str, str], drafts: list[Draft], choices: Choices) -> str:
    (only,) = names.values()
    if polarity(only) is not None or key(only) == "-1":
        return other_class(only)
    for draft in drafts:
        named = draft.scores and re.fullmatch(
            r"(?i)(?:p|prob|proba|probability|\.pred)_(.+)", draft.scores.columns[0].column
        )
        if named and draft.scores and not draft.scores.classes:
            draft.scores = replace(draft.scores, classes=(key(named[1]),))
            return tidy(named[1])
    return tidy(choices.positive) if choices.positive and key(choices.positive) != key(only) else other_class(only)


def _settle_confidence(draft: Draft, places: dict[str, int], choices: Choices, notes: list[str]) -> None:
    if draft.scores is None or len(draft.scores.columns) > 1 or choices.is_confidence is False:
        return
    column = draft.scores.columns[0]
    if draft.predicted is None:
        if choices.is_confidence and not draft.scores.classes:
            raise InputError(f"To read {quoted(column.column)} as confidence, a column of predicted labels is needed.")
        return
    if not choices.is_confidence and draft.scores.classes:
        return
    draft.is_confidence = choices.is_confidence or is_confidence(column, draft.predicted.codes(places), len(places))
    if draft.is_confidence:
        notes.append(
            f"{quoted(column.column)} was read as confidence in the predicted label, not as one class's score."
        )


def _one_against_the_rest(
    classes: list[str], drafts: list[Draft], choices: Choices, notes: list[str]
) -> tuple[list[str], dict[str, int]]:
    lone = [draft.scores for draft in drafts if draft.scores and draft.has_lone_score]
    named = {label for scores in lone for label in scores.classes}
    column = quoted(lone[0].columns[0].column)
    if len(named) > 1 or len(lone) < len(drafts):
        raise InputError(f"There are {len(classes):,} classes, but {column} scores only one, unlike the other scores.")
    if not named and not choices.positive and len(classes) > _MANY_NUMBERS and all(map(is_number, classes)):
        raise InputError(
            f"The truth has {len(classes):,} different numbers, as in a regression. Choose another column (--truth)."
        )
    if not named and not choices.positive:
        message = f"There are {len(classes):,} classes ({listed(classes)}) but only one score. Which is {column} for?"
        raise AmbiguousError(message, "positive", classes)
    wanted = named.pop() if named else str(choices.positive)
    if match(wanted, [key(name) for name in classes]) is None:
        wanted = wanted.removeprefix("not ")
    one = classes[chosen_class(wanted, classes)]
    rest = f"not {one}"
    others = listed(name for name in classes if name != one)
    notes.append(f"{column} scores only {quoted(one)}, so the classes {others} count together as {quoted(rest)}.")
    pair = natural_order([one, rest])
    return pair, {key(name): pair.index(one if name == one else rest) for name in classes}


def _model(draft: Draft, classes: list[str], places: dict[str, int], notes: list[str]) -> Model:
    model = Model(draft.name)
    if draft.predicted:
        model = Model(
            draft.name,
            predicted=draft.predicted.codes(places),
            predicted_column=draft.predicted.column,
            predicted_header=draft.predicted_header,
            predicted_spellings=draft.predicted.spellings_of(places),
        )
    if draft.scores is None:
        return model
    columns = draft.scores.columns
    if np.isnan(columns[0].values[:100]).all() and np.isnan(columns[0].values).all():
        raise InputError(f"{quoted(columns[0].column)} has no usable score in any row.")
    if draft.is_confidence and model.predicted is not None:
        return replace(model, confidence=as_fraction(columns[0], model.predicted, notes))
    if not draft.scores.classes:
        return replace(model, score=columns[0])
    by_class = {places[label]: column for label, column in zip(draft.scores.classes, columns, strict=True)}
    if 1 < len(by_class) < len(classes):
        by_class |= _never_predicted(by_class, classes, notes)
    elif len(by_class) > 2 and (np.sum([column.values[:1000] for column in columns], axis=0) < 0.95).any():
        notes.append(f"The scores in {quoted(draft.name)} add up to less than 1, so a class may lack its column.")
    return replace(model, class_scores=dict(sorted(by_class.items())))


def _never_predicted(by_class: dict[int, ScoreColumn], classes: list[str], notes: list[str]) -> dict[int, ScoreColumn]:
    """Where the probabilities already add up to 1, a class without a column has none."""
    lacking = [place for place in range(len(classes)) if place not in by_class]
    names = listed(classes[place] for place in lacking)
    total = sum(column.values for column in by_class.values())
    if np.nanmax(np.abs(total - 1)) > 0.021:
        raise InputError(f"There are score columns for some classes, but none for {names}.")
    notes.append(f"No column scores {names}; the others add up to 1, so the probability there is 0.")
    return dict.fromkeys(lacking, ScoreColumn("", np.asarray(total) * 0, derivation="always 0", is_indirect=True))
