"""The refusal that a choice would settle, and the wording that refusals share."""

from collections.abc import Iterable

from cutline.metrics import InputError

from .schema import Choices


class AmbiguousError(InputError):
    """The file can be read in more than one way. Setting `field` of Choices to one of `candidates` settles it.

    `readings` are the likeliest answers, best first, if there are any: the file can be read with each as it stands.
    """

    def __init__(self, message: str, field: str, candidates: Iterable[str], readings: Iterable[Choices] = ()) -> None:
        super().__init__(message)
        self.field = field
        self.candidates = tuple(candidates)
        self.readings = tuple(readings)


class HalfError(AmbiguousError):
    """The file seems to hold only the truth, or only predictions. `field` is the half that another file may have."""


def quoted(text: object) -> str:
    shown = " ".join(str(text).split())
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'


def listed(names: Iterable[object], at_most: int = 8) -> str:
    shown = [quoted(name) for name in names]
    if len(shown) > at_most:
        shown = [*shown[:at_most], f"{len(shown) - at_most:,} more"]
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
