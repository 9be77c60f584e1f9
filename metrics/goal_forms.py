"""What a threshold is chosen for, as text and in plain words."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from .arrays import Floats, Mask
from .counts import EVEN_STAKES, Counts, Stakes
from .errors import InputError
from .registry import CURVE_METRICS, METRICS
from .search import NOISE


class Limit(NamedTuple):
    sign: str
    is_share: bool  # else a number of cases
    words: str


OPTIMISED = ("cost", "f1", "fbeta", "mcc", "balanced_accuracy", "youden", "accuracy", "kappa")
LIMITS = {
    "recall": Limit(">=", True, "Catch at least {} of positives{sure}, with as few false alarms as possible"),
    "precision": Limit(">=", True, "Catch as many positives as possible, with at least {} of flags right"),
    "specificity": Limit(">=", True, "Catch as many positives as possible, leaving at least {} of negatives alone"),
    "fpr": Limit("<=", True, "Catch as many positives as possible, flagging at most {} of negatives"),
    "false_alarms": Limit("<=", False, "Catch as many positives as possible, with at most {} false alarm{s}"),
    "flagged": Limit("<=", False, "Catch as many positives as possible, flagging at most {} case{s}"),
    "flagged_share": Limit("<=", True, "Catch as many positives as possible, flagging at most {} of cases"),
}
_AS_SHARE = {"flagged": "flagged_share"}
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_FORM = re.compile(rf"(\w+)(?:(>=|<=)({_NUMBER})(%?)(?:@({_NUMBER})(%?))?)?", re.ASCII)
_CHOICES = f"Use one of {', '.join(OPTIMISED)}, or a limit such as recall>=0.9, precision>=0.8 or flagged<=100."


def _written(number: float, shift: int = 0, style: str = "f") -> str:
    """Every digit and no more, so that 0.07 is 7% and not 7.000000000000001%."""
    return format(Decimal(repr(float(number) + 0.0)).scaleb(shift).normalize(), style)


@dataclass(frozen=True)
class Goal:
    """A score to optimise or, with a bound, a limit to keep."""

    key: str
    bound: float | None = None
    confidence: float | None = None  # how surely a recall bound must hold on new data, such as 0.95

    def __post_init__(self) -> None:
        if self.bound is None:
            self._check_optimised()
        else:
            self._check_limit(self.bound)
        if self.confidence is not None and self.key != "recall":
            raise InputError("Only a recall goal can be given a confidence, as in recall>=0.9@95.")
        if self.confidence is not None and not 0.5 <= self.confidence <= 0.9999:
            raise InputError(f"The confidence must be from 50% to 99.99%, not {self.confidence * 100:g}%.")

    def _check_optimised(self) -> None:
        if self.key in LIMITS:
            sign, is_share, _ = LIMITS[self.key]
            example = 100 if not is_share else 0.9 if sign == ">=" else 0.05
            raise InputError(f"The goal {self.key} needs a limit, as in {self.key}{sign}{example}.")
        if self.key in METRICS | CURVE_METRICS and self.key not in OPTIMISED:
            raise InputError(
                f"{self.key} cannot be a goal, as it does not weigh one mistake against the other. {_CHOICES}"
            )
        if self.key not in OPTIMISED:
            raise InputError(f"There is no goal named {self.key!r}. {_CHOICES}")

    def _check_limit(self, bound: float) -> None:
        if self.key not in LIMITS:
            raise InputError(f"A limit can be set on {', '.join(LIMITS)}, but not on {self.key!r}.")
        if LIMITS[self.key].is_share and not 0 <= bound <= 1:
            raise InputError(f"The limit on {self.key} must be from 0 to 1 (or 0% to 100%), not {bound:g}.")
        if not 0 <= bound < math.inf:
            raise InputError(f"The limit on {self.key} cannot be negative or infinite; it is {bound:g}.")

    @property
    def confident(self) -> bool:
        return self.confidence is not None

    @property
    def words(self) -> str:
        if self.bound is None:
            name = METRICS[self.key].name
            name = name.lower() if self.key.endswith("accuracy") else name
            return "Keep the total cost as low as possible" if self.key == "cost" else f"Get the highest {name}"
        limit = LIMITS[self.key]
        amount = f"{_written(self.bound, 2)}%" if limit.is_share else _written(self.bound, style=",f")
        sure = f" with {_written(self.confidence, 2)}% confidence" if self.confidence else ""
        return limit.words.format(amount, sure=sure, s="" if self.bound == 1 else "s")

    def __str__(self) -> str:
        if self.bound is None:
            return self.key
        sure = f"@{_written(self.confidence, 2)}" if self.confidence else ""
        return f"{self.key}{LIMITS[self.key].sign}{_written(self.bound)}{sure}"

    def is_kept_by(self, values: Floats) -> Mask:
        """Whether each of the goal's values is within its bound. Meeting it exactly counts, whatever the rounding."""
        assert self.bound is not None
        if LIMITS[self.key].sign == ">=":
            return values >= self.bound * (1 - NOISE)
        return values <= self.bound * (1 + NOISE)


def parse_goal(text: str) -> Goal:
    """Read `f1`, `cost`, `recall>=0.9`, `recall >= 90% @ 95`, `flagged<=100` and the like."""
    tidy = re.sub(r"\s*([<>=@%]+)\s*", r"\1", text.strip().lower().replace("≥", ">=").replace("≤", "<="))
    form = _FORM.fullmatch(re.sub(r"\s+", "_", tidy))
    if not form:
        raise InputError(f"The goal {text!r} cannot be read. {_CHOICES}")
    key, sign, number, percent, sure, sure_percent = form.groups()
    if not sign:
        return Goal(key)
    key = _AS_SHARE.get(key, key) if percent else key
    if key in LIMITS and sign != LIMITS[key].sign:
        raise InputError(f"A limit on {key} is written with {LIMITS[key].sign}, not {sign}.")
    if key == "false_alarms" and percent:
        raise InputError(f"false_alarms is a number of cases. For a share of the negatives, write fpr<={number}%.")
    confidence = _read(sure, bool(sure_percent) or float(sure) > 1) if sure else None
    return Goal(key, _read(number, bool(percent)), confidence)


def _read(number: str, percent: bool) -> float:
    return float(Decimal(number).scaleb(-2 if percent else 0))


def quantity(key: str, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
    """A score of METRICS, a cell, `flagged` or `false_alarms`."""
    if key in METRICS:
        return METRICS[key](counts, stakes)
    values: Floats = getattr(counts, "fp" if key == "false_alarms" else key)
    return values


def goal_values(goal: Goal, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
    """The quantity that the goal optimises or bounds."""
    return quantity(goal.key, counts, stakes)
