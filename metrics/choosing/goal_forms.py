"""What a threshold is chosen for, as text and in plain words."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..arrays import Floats, Mask
from ..counts import EVEN_STAKES, Counts, Stakes
from ..curves.search import NOISE
from ..errors import InputError
from ..prices import NUMBER, from_digits, in_digits
from ..registry import ALL_METRICS, CURVE_METRICS, METRICS
from ..vocabulary import in_sentence


class LimitForm(NamedTuple):
    sign: str
    is_share: bool  # else a number of cases
    clause: str


OPTIMISED = ("cost", "f1", "fbeta", "mcc", "balanced_accuracy", "youden", "accuracy", "kappa")
MOST_LIMITS = 8
LIMITS = {
    "recall": LimitForm(">=", True, "catching at least {} of positives{sure}"),
    "amount_recall": LimitForm(">=", True, "catching at least {} of the positives' amount"),
    "precision": LimitForm(">=", True, "with at least {} of flags right"),
    "specificity": LimitForm(">=", True, "leaving at least {} of negatives alone"),
    "fpr": LimitForm("<=", True, "flagging at most {} of negatives"),
    "false_alarms": LimitForm("<=", False, "with at most {} false alarm{s}"),
    "flagged": LimitForm("<=", False, "flagging at most {} case{s}"),
    "flagged_share": LimitForm("<=", True, "flagging at most {} of cases"),
}
RECALLS = ("recall", "amount_recall")  # the limits that a lower threshold helps to keep
CAUGHT = (*RECALLS, "fnr", "caught", "missed")  # what a reviewer finds counts in these
_CELL_NAMES = {"false_alarms": "fp", "caught": "tp", "missed": "fn"}
_COUNT_NAMES = {"flagged": "number flagged", "false_alarms": "number of false alarms"}
_AS_SHARE = {"flagged": "flagged_share"}
_FORM = re.compile(rf"(\w+)(?:(>=|<=)({NUMBER})(%?)(?:@({NUMBER})(%?))?)?", re.ASCII)
_CHOICES = f"Use one of {', '.join(OPTIMISED)}, or a limit such as recall>=0.9, precision>=0.8 or flagged<=100."


@dataclass(frozen=True)
class Goal:
    """A metric to optimise or, with a bound, a limit to keep."""

    key: str
    bound: float | None = None
    confidence: float | None = None  # how surely a recall bound must hold on new data, such as 0.95
    limits: tuple["Goal", ...] = ()  # further ones, which must hold too

    def __post_init__(self) -> None:
        if len(self.limits) > MOST_LIMITS:
            raise InputError(f"A goal can have up to {MOST_LIMITS} further limits.")
        if unbounded := [limit for limit in self.limits if limit.bound is None]:
            raise InputError(
                f"Only one thing can be optimised, and it comes first. After {self}, "
                f"give limits such as flagged<=100, not {unbounded[0]}."
            )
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
            sign, is_share, *_ = LIMITS[self.key]
            example = 100 if not is_share else 0.9 if sign == ">=" else 0.05
            raise InputError(f"The goal {self.key} needs a limit, as in {self.key}{sign}{example}.")
        if self.key in ALL_METRICS | CURVE_METRICS and self.key not in OPTIMISED:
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
    def bounds(self) -> tuple["Goal", ...]:
        """Every limit that must hold, the goal's own first."""
        return self.limits if self.bound is None else (replace(self, limits=()), *self.limits)

    @property
    def words(self) -> str:
        further = " and ".join(limit.clause for limit in self.limits)
        return f"{self._aim}, {'' if self.bound is None else 'and '}{further}" if further else self._aim

    @property
    def _aim(self) -> str:
        if self.key in RECALLS:
            return f"Catch {self.clause.removeprefix('catching ')}, with as few false alarms as possible"
        if self.bound is not None:
            return f"Catch as many positives as possible, {self.clause}"
        name = METRICS[self.key].name
        name = name.lower() if self.key.endswith("accuracy") else name
        return "Keep the total cost as low as possible" if self.key == "cost" else f"Get the highest {name}"

    @property
    def clause(self) -> str:
        """The limit in words, to follow a comma."""
        sure = f" with {in_digits(self.confidence, 2)}% confidence" if self.confidence else ""
        return LIMITS[self.key].clause.format(self.bound_words, sure=sure, s="" if self.bound == 1 else "s")

    @property
    def bound_words(self) -> str:
        assert self.bound is not None
        return f"{in_digits(self.bound, 2)}%" if LIMITS[self.key].is_share else in_digits(self.bound, style=",f")

    def __str__(self) -> str:
        if self.bound is None:
            return self.key
        sure = f"@{in_digits(self.confidence, 2)}" if self.confidence else ""
        return f"{self.key}{LIMITS[self.key].sign}{in_digits(self.bound)}{sure}"

    def is_kept_by(self, values: Floats) -> Mask:
        """Whether each of the goal's values is within its bound. Meeting it exactly counts, whatever the rounding."""
        assert self.bound is not None
        if LIMITS[self.key].sign == ">=":
            return values >= self.bound * (1 - NOISE)
        return values <= self.bound * (1 + NOISE)


def parse_goal(text: str, limits: Iterable[str] = ()) -> Goal:
    """Read `f1`, `cost`, `recall>=0.9`, `recall >= 90% @ 95`, `flagged<=100` and the like, with any further limits."""
    return replace(_parse_one(text), limits=tuple(map(_parse_one, limits)))


def _parse_one(text: str) -> Goal:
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
    confidence = from_digits(sure, percent=bool(sure_percent) or float(sure) > 1) if sure else None
    return Goal(key, from_digits(number, percent=bool(percent)), confidence)


def quantity(key: str, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
    """A metric, a cell by either name, `flagged` or `reviewed`."""
    if key in ALL_METRICS:
        return ALL_METRICS[key](counts, stakes)
    values: Floats = getattr(counts, _CELL_NAMES.get(key, key))
    return values


def as_read(key: str, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
    """A quantity as people read it, and as a limit holds it: what reviewers find is caught."""
    return quantity(key, counts.after_review if key in CAUGHT else counts, stakes)


def quantity_name(key: str) -> str:
    """A limit's quantity, as it is called within a sentence."""
    return _COUNT_NAMES.get(key) or in_sentence(ALL_METRICS[key].name)


def goal_values(goal: Goal, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Floats:
    """The quantity that the goal optimises or bounds."""
    return as_read(goal.key, counts, stakes)
