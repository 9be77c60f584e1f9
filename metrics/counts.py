"""What a threshold metric sees: the four cells of the matrix, and what the user says is at stake."""

import math
from dataclasses import dataclass
from typing import Literal, Self

from numpy.typing import ArrayLike

from .arrays import Floats, floats
from .errors import InputError

Cell = Literal["tn", "fp", "fn", "tp"]
CELLS: tuple[Cell, ...] = ("tn", "fp", "fn", "tp")


@dataclass(frozen=True, eq=False)
class Counts:
    """One confusion matrix or an array of them. Floats, as products of counts in the billions overflow integers."""

    tn: Floats
    fp: Floats
    fn: Floats
    tp: Floats

    @classmethod
    def of(cls, *, tn: ArrayLike, fp: ArrayLike, fn: ArrayLike, tp: ArrayLike) -> Self:
        return cls(floats(tn), floats(fp), floats(fn), floats(tp))

    def sum_of(self, cells: tuple[Cell, ...]) -> Floats:
        first, *rest = (getattr(self, cell) for cell in cells)
        return floats(sum(rest, first))

    @property
    def positives(self) -> Floats:
        return self.tp + self.fn

    @property
    def negatives(self) -> Floats:
        return self.tn + self.fp

    @property
    def flagged(self) -> Floats:
        return self.tp + self.fp

    @property
    def unflagged(self) -> Floats:
        return self.tn + self.fn

    @property
    def total(self) -> Floats:
        return self.positives + self.negatives


@dataclass(frozen=True)
class Stakes:
    """What each outcome is worth, in the user's own unit, and how F-beta weighs recall against precision."""

    beta: float = 2.0
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    value_tp: float = 0.0
    value_tn: float = 0.0

    def __post_init__(self) -> None:
        if not 0.01 <= self.beta <= 100:
            raise InputError(f"Beta must be between 0.01 and 100, not {self.beta:g}.")
        amounts = {
            "cost of a false alarm": self.cost_fp,
            "cost of a miss": self.cost_fn,
            "value of a catch": self.value_tp,
            "value of a correct pass": self.value_tn,
        }
        for name, amount in amounts.items():
            if not (math.isfinite(amount) and amount >= 0):
                raise InputError(f"The {name} cannot be negative or infinite; it is {amount:g}.")


EVEN_STAKES = Stakes()
