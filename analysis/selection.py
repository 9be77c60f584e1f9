"""Which rows, which model, which class and which scale. A Selection is the key under which results are cached."""

from dataclasses import dataclass

from cutline.metrics import InputError
from cutline.metrics.recalibration import Calibrator
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key
from cutline.predictions.model import Split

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


def parts_reported(split: Split | None, settings: Settings, filtered: Parts = ()) -> Parts:
    """The test rows, else the validation rows, else all but the training rows, unless the user says otherwise.

    `filtered` are the parts that a filter on the split column leaves.
    """
    if settings.report_on:
        return (_part(split, settings.report_on),)
    if split is None or filtered or settings.all_parts:
        return filtered
    if held_out := split.test or split.validation:
        return (held_out,)
    return tuple(name for name in split.parts.names if name not in split.training) if split.training else ()


def parts_chosen_on(split: Split | None, settings: Settings, reported: Parts) -> Parts:
    """The validation rows, unless there are none, or they are among those reported on."""
    if settings.choose_on:
        return (_part(split, settings.choose_on),)
    if split and split.validation and reported and split.validation not in reported:
        return (split.validation,)
    return reported


def part_name(split: Split | None, part: str) -> str:
    """A part that the file calls 0 is still the test part."""
    if split and part in split.training:
        return "training"
    if split and part in (split.validation, split.test):
        return "test" if part == split.test else "validation"
    return f"“{part}”"


def _part(split: Split | None, name: str) -> str:
    if split is None:
        raise InputError(
            f"No column tells training, validation and test rows apart, so there is no part {quoted(name)}."
        )
    for part in split.parts.names:
        if key(part) == key(name):
            return part
    raise InputError(f"{quoted(split.column)} has no part {quoted(name)}. Its parts are {listed(split.parts.names)}.")
