"""What a threshold metric sees: the four cells of the matrix, and what the user says is at stake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, floats
from .errors import InputError
from .prices import Price, parse_price

Cell = Literal["tn", "fp", "fn", "tp"]
CELLS: tuple[Cell, ...] = ("tn", "fp", "fn", "tp")


@dataclass(frozen=True, eq=False)
class Counts:
    """One confusion matrix or an array of them. Floats, as products of counts in the billions overflow integers."""

    tn: Floats
    fp: Floats
    fn: Floats
    tp: Floats
    amounts: "Counts | None" = None  # the same matrix in summed amounts
    at_review: "Counts | None" = None  # the matrix of a lower threshold, from which cases go to a reviewer
    probability: Floats | None = None  # the threshold, where the scores are probabilities

    @classmethod
    def of(cls, *, tn: ArrayLike, fp: ArrayLike, fn: ArrayLike, tp: ArrayLike) -> Self:
        return cls(floats(tn), floats(fp), floats(fn), floats(tp))

    @classmethod
    def stacked(cls, each: Sequence["Counts"]) -> Self:
        """Along a new first axis. One that has no review band stands beside the others with an empty one."""
        tn, fp, fn, tp = (floats([getattr(counts, cell) for counts in each]) for cell in CELLS)
        amounts = [counts.amounts for counts in each if counts.amounts]
        at_review = probability = None
        if any(counts.at_review for counts in each):
            at_review = cls.stacked([counts.at_review or counts for counts in each])
        if any(counts.probability is not None for counts in each):
            unknown = np.full(tp.shape[1:], np.nan)
            probability = floats([unknown if counts.probability is None else counts.probability for counts in each])
        return cls(tn, fp, fn, tp, cls.stacked(amounts) if amounts else None, at_review, probability)

    def mapped(self, function: Callable[[Floats], ArrayLike]) -> "Counts":
        """With the function applied to each cell, of cases and of amounts alike: to pick, or to sum."""
        tn, fp, fn, tp = (floats(function(getattr(self, cell))) for cell in CELLS)
        amounts, at_review = (part.mapped(function) if part else None for part in (self.amounts, self.at_review))
        return Counts(tn, fp, fn, tp, amounts, at_review)

    def with_positives_of(self, other: "Counts") -> "Counts":
        """These negatives, beside the other's positives."""
        amounts = self.amounts.with_positives_of(other.amounts) if self.amounts and other.amounts else None
        return Counts(self.tn, self.fp, other.fn, other.tp, amounts)

    @property
    def after_review(self) -> "Counts":
        """The final calls, if reviewers flag each positive that they see and pass each negative."""
        return self.with_positives_of(self.at_review) if self.at_review else self

    @property
    def reviewed(self) -> Floats:
        return self.at_review.flagged - self.flagged if self.at_review else np.zeros_like(self.tp)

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


LARGEST_STAKE = 1e15  # times any count and any amount, this stays far from overflow
# The field of Stakes that holds each cell's fixed sum. Its share of the amount is `share_` and the cell.
FIXED_FIELDS: dict[Cell, str] = {"fp": "cost_fp", "fn": "cost_fn", "tp": "value_tp", "tn": "value_tn"}
_STAKE_NAMES: dict[Cell, str] = {
    "fp": "cost of a false alarm",
    "fn": "cost of a miss",
    "tp": "value of a catch",
    "tn": "value of a correct pass",
}


@dataclass(frozen=True)
class Stakes:
    """What each outcome is worth, in the user's own unit, and how F-beta weighs recall against precision."""

    beta: float = 2.0
    cost_fp: float = 1.0
    cost_fn: float = 1.0
    value_tp: float = 0.0
    value_tn: float = 0.0
    share_fp: float = 0.0  # of the case's amount, on top of the fixed sum
    share_fn: float = 0.0
    share_tp: float = 0.0
    share_tn: float = 0.0
    cost_review: float | None = None  # for each case reviewed; None where no price was given

    def __post_init__(self) -> None:
        if not 0.01 <= self.beta <= 100:
            raise InputError(f"Beta must be between 0.01 and 100, not {self.beta:g}.")
        stakes = [(name, part) for cell, name in _STAKE_NAMES.items() for part in self.price(cell)]
        for name, stake in [*stakes, ("cost of a review", self.cost_review or 0)]:
            if not 0 <= stake <= LARGEST_STAKE:
                raise InputError(f"The {name} cannot be negative or above {LARGEST_STAKE:g}; it is {stake:g}.")

    def price(self, cell: Cell) -> Price:
        return Price(getattr(self, FIXED_FIELDS[cell]), getattr(self, f"share_{cell}"))

    @property
    def has_shares(self) -> bool:
        return any(self.price(cell).share for cell in CELLS)

    @property
    def miss(self) -> Price:
        """How much worse it is to miss a positive than to catch it."""
        return Price(self.cost_fn + self.value_tp, self.share_fn + self.share_tp)

    @property
    def false_alarm(self) -> Price:
        """How much worse it is to flag a negative than to pass it."""
        return Price(self.cost_fp + self.value_tn, self.share_fp + self.share_tn)


def price_fields(name: str, text: str | float) -> dict[str, float]:
    """The fields of Stakes that an option sets: `cost_fn` of `15+100%` is a `cost_fn` of 15 and a `share_fn` of 1."""
    fixed, share = parse_price(text)
    return {name: fixed, f"share_{name.rpartition('_')[2]}": share}


def priced(counts: Counts, cell: Cell, price: Price) -> Floats:
    """What the cases of one cell come to; NaN for a share of amounts that there are none of."""
    fixed: Floats = price.fixed * getattr(counts, cell)
    if not price.share:
        return fixed
    return floats(fixed + price.share * getattr(counts.amounts, cell, np.nan))


EVEN_STAKES = Stakes()
