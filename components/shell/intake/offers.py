"""The likeliest answers to a question about a file, each with the matrix that it would give."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.analysis import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import DEFAULTS
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError, listed
from cutline.predictions.model import Predictions
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source

from .role_changes import as_choice, columns_in

_MOST_OFFERS = 3
_MOST_CLASSES = 5  # for a small matrix
_MOST_BYTES = 50 * 1024**2  # as the files are read once for each answer
_ESSENTIAL = ("truth", "scores", "predicted")
_ANSWERS: dict[str, dict[str, tuple[str, Any]]] = {  # each candidate's words, and its value in Choices
    "day_first": {"true": ("Day first", True), "false": ("Month first", False)},
    "blank_amounts": {"zero": ("Zero", "zero"), "unknown": ("Unknown: take the mean of the class", "unknown")},
    "is_confidence": {
        "confidence": ("Confidence in the predicted label", True),
        "score": ("A class's chance or score", False),
    },
    "no_truth": {"": ("None: each is a class", ())},
}


@dataclass(frozen=True)
class Offer:
    lines: tuple[tuple[str, str], ...]  # each a role or "", and what fills it
    said: Choices
    classes: tuple[str, ...] = ()
    matrix: list[list[float]] | None = None


def answer_in_words(field: str, candidate: str) -> str:
    return _ANSWERS[field][candidate][0] if candidate in _ANSWERS.get(field, ()) else candidate or "None"


def answer_as_choice(field: str, candidate: str) -> Any:
    if candidate in _ANSWERS.get(field, ()):
        return _ANSWERS[field][candidate][1]
    if field in ROLES:
        return as_choice(field, (candidate,) if candidate else ())
    return (candidate,) if field == "no_truth" else candidate


def offers_for(sources: Sequence[Source], said: Choices, question: AmbiguousError) -> tuple[Offer, ...]:
    """The reader's own readings; or where there are few candidates, one for each."""
    field, readings = question.field, question.readings[:_MOST_OFFERS]
    if readings:
        offers = [_of_reading(sources, said, reading, readings) for reading in readings]
    elif 1 < len(question.candidates) <= _MOST_OFFERS and field not in _ESSENTIAL:
        offers = [_of_candidate(sources, said, field, candidate) for candidate in question.candidates]
    else:
        return ()
    if len(offers) > 1 and all(offer.matrix == offers[0].matrix for offer in offers):  # they would not help to choose
        return tuple(replace(offer, matrix=None) for offer in offers)
    return tuple(offers)


def _of_candidate(sources: Sequence[Source], said: Choices, field: str, candidate: str) -> Offer:
    answered = replace(said, **{field: answer_as_choice(field, candidate)})
    return _with_matrix(Offer((("", answer_in_words(field, candidate)),), answered), _read(sources, answered))


def _of_reading(sources: Sequence[Source], said: Choices, reading: Choices, readings: Sequence[Choices]) -> Offer:
    """Only what the card shows is said, if that is enough, so that the rest is still known to be a guess."""
    differing = [field for field in vars(reading) if len({getattr(each, field) for each in readings}) > 1]
    filled = [field for field in _ESSENTIAL if columns_in(reading, field)]
    said = replace(said, **{field: getattr(reading, field) for field in (*filled, *differing)})
    found = _read(sources, said)
    if not found or any(getattr(reading, field) not in (None, getattr(found.choices, field)) for field in _ESSENTIAL):
        said, found = reading, _read(sources, reading)
    roles = {field: columns_in(found.choices if found else reading, field) for field in ROLES}
    shown = [field for field, columns in roles.items() if columns and field in (*_ESSENTIAL, *differing)]
    lines = tuple((ROLES[field].title, listed(roles[field], 3).replace('"', "")) for field in shown)
    return _with_matrix(Offer(lines, said), found)


def _read(sources: Sequence[Source], said: Choices) -> Predictions | None:
    if sum(source.size for source in sources) <= _MOST_BYTES:
        with suppress(InputError):  # it is said if this answer is chosen
            return read_predictions(sources, said)
    return None


def _with_matrix(offer: Offer, predictions: Predictions | None) -> Offer:
    """As the first page would show it."""
    if predictions is None or predictions.labels or len(predictions.classes) > _MOST_CLASSES:
        return offer
    analysis = Analysis(Dataset(predictions), DEFAULTS)
    if not analysis.rows:
        return offer
    if analysis.positive is None:
        return replace(offer, classes=predictions.classes, matrix=analysis.many_class.matrix.tolist())
    return replace(offer, classes=analysis.names, matrix=analysis.point.matrix)
