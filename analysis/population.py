"""Which rows are counted, and what population they are to stand for."""

from dataclasses import dataclass, replace

from cutline.metrics import InputError, Sweep
from cutline.metrics.curves.restating import AS_OBSERVED, Multipliers
from cutline.metrics.curves.sweeps import restating_scales
from cutline.predictions.errors import listed, quoted
from cutline.predictions.labels import key
from cutline.predictions.model import Split

from .settings import Settings

Parts = tuple[str, ...]  # values of the split column; none stands for every row


class EmptySelectionError(InputError):
    """No row is left in view."""


@dataclass(frozen=True)
class Population:
    where: tuple[str, ...] = ()
    parts: Parts = ()
    prevalence: float | None = None
    volume: float | None = None
    plausible: tuple[float, ...] = ()  # where the prevalence is an estimate, the ends of its interval

    def extremes(self, seen: Sweep) -> tuple[Multipliers, ...]:
        return tuple(replace(self, prevalence=end).multipliers(seen) for end in self.plausible)

    def multipliers(self, seen: Sweep) -> Multipliers:
        if self.prevalence is None and self.volume is None:
            return AS_OBSERVED
        return Multipliers(*restating_scales(seen.positives.total, seen.negatives.total, self.prevalence, self.volume))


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
