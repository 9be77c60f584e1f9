"""Which rows, which model, which class and which scale. A Selection is the key under which results are cached."""

from dataclasses import dataclass

from cutline.metrics import InputError
from cutline.metrics.recalibration import Calibrator
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key
from cutline.predictions.model import Predictions, Split

from .conditions import parse_conditions
from .settings import Settings

Parts = tuple[str, ...]  # values of the split column; none stands for every row


class EmptySelectionError(InputError):
    """No row is left in view."""


@dataclass(frozen=True)
class Recalibration:
    method: str
    parts: Parts  # the rows that it is fitted on, whatever the filter
    is_out_of_fold: bool  # as those are the rows reported on
    saved: Calibrator | None = None  # from a decision, in place of any fit


@dataclass(frozen=True)
class Selection:
    model: str
    positive: int | None  # None: all of more than two classes
    reverse: bool = False
    recalibration: Recalibration | None = None
    where: tuple[str, ...] = ()
    parts: Parts = ()


def parts_reported(predictions: Predictions, settings: Settings) -> Parts:
    """The test rows, else the validation rows, else all but the training rows, unless the user says otherwise."""
    split = predictions.split
    if settings.report_on:
        return (_part(split, settings.report_on),)
    if split is None or _counts_every_part(predictions, settings):
        return ()
    if held_out := split.test or split.validation:
        return (held_out,)
    return tuple(name for name in split.parts.names if name not in split.training) if split.training else ()


def parts_chosen_on(predictions: Predictions, settings: Settings) -> Parts:
    """The validation rows, else those reported on."""
    split = predictions.split
    if settings.choose_on:
        return (_part(split, settings.choose_on),)
    if split and split.validation and not _counts_every_part(predictions, settings):
        return (split.validation,)
    return parts_reported(predictions, settings)


def part_name(split: Split | None, part: str) -> str:
    """A part that the file calls 0 is still the test part."""
    if split and part in split.training:
        return "training"
    if split and part in (split.validation, split.test):
        return "test" if part == split.test else "validation"
    return f"“{part}”"


def _counts_every_part(predictions: Predictions, settings: Settings) -> bool:
    """A filter on the split column says for itself which parts are wanted."""
    assert predictions.split is not None
    filtered = {condition.column for condition in parse_conditions(settings.where, predictions)}
    return settings.all_parts or predictions.split.column in filtered


def _part(split: Split | None, name: str) -> str:
    if split is None:
        raise InputError(
            f"No column tells training, validation and test rows apart, so there is no part {quoted(name)}."
        )
    for part in split.parts.names:
        if key(part) == key(name):
            return part
    raise InputError(f"{quoted(split.column)} has no part {quoted(name)}. Its parts are {listed(split.parts.names)}.")
