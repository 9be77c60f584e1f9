"""The decision file: what was decided, why, and on what evidence. It holds no rows."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import msgspec

from cutline.metrics import InputError
from cutline.metrics.over_time.shift import Estimate, Flags, Spread
from cutline.metrics.probabilities.recalibration import Calibrator
from cutline.predictions.errors import quoted
from cutline.predictions.schema import ROLES

from .policy import Pin

FORMAT = "cutline decision"
VERSION = 2  # version 1 has some of the same keys, with the same meanings
MOST_BYTES = 1_000_000

# The fields of Settings that each section keeps, and those of Choices that `roles` keeps beside the columns.
GOAL = ("goal", "limits", "reason", "review_limit", "beta", "prevalence", "volume")
COSTS = (
    *("cost_fp", "cost_fn", "value_tp", "value_tn"),
    *("share_fp", "share_fn", "share_tp", "share_tn"),
    *("cost_review", "unit"),
)
ROWS = ("where", "all_parts", "called", "labelled_by")
PARTS = ("report_on", "choose_on", "where")
READING = ("is_confidence", "day_first", "blank_amounts", "no_truth", "expected_truths")


class SavedPolicy(msgspec.Struct, frozen=True, omit_defaults=True):
    positive: str
    score: str  # as applied, such as "1 − p_ok"
    form: str
    is_probability: bool  # before any recalibration
    threshold: float
    model: str = ""  # in a long file
    reverse: bool = False
    reversed_rivals: tuple[str, ...] = ()  # other models of a long file, which is read with all of them
    review_from: float | None = None
    group_columns: tuple[str, ...] = ()
    by_group: dict[str, float] = {}
    review_by_group: dict[str, float] = {}  # any other group is reviewed from `review_from`
    other_groups: tuple[str, ...] = ()  # those that were there, and in which the goal settled nothing
    recalibration: Calibrator | None = None

    def __post_init__(self) -> None:
        """People edit the file. msgspec reports these as it does a wrong type."""
        if self.review_from is not None and self.review_from > max([self.threshold, *self.by_group.values()]):
            raise ValueError("review_from is above the threshold")
        if bool(self.by_group) != (1 <= len(self.group_columns) <= 2):
            raise ValueError("by_group needs one or two group_columns")
        if strays := self.review_by_group.keys() - self.by_group.keys():
            raise ValueError(f"{quoted(min(strays))} is in review_by_group and not in by_group")
        if (fit := self.recalibration) and fit.method == "isotonic":
            is_rising = all(list(points) == sorted(points) for points in (fit.scores, fit.chances))
            if not (is_rising and len(fit.scores) == len(fit.chances) > 0):
                raise ValueError("the recalibration needs as many chances as scores, both ascending")

    @property
    def as_pin(self) -> Pin:
        cuts = tuple((name, at, self.review_by_group.get(name)) for name, at in self.by_group.items())
        return Pin("", self.threshold, self.review_from, self.group_columns, cuts)


class SavedResults(msgspec.Struct, frozen=True, omit_defaults=True):
    """As observed, however they were restated. From `unlabelled` to `flags`, they are a Sample's."""

    name: str
    date: str
    rows: str
    fingerprint: str
    is_weighted: bool
    matrix: tuple[tuple[float, float], tuple[float, float]]
    roc_auc: float | None
    unlabelled: float = 0
    unlabelled_flagged: float | None = 0
    in_money: dict[str, Estimate] = {}
    spreads: dict[str, Spread] = {}  # none for independent rows without dates, or in older files
    flags: Flags | None = None
    months: float | None = None  # that the dates cover, if one at least
    scores_from: dict[float, float] = {}  # the share of all cases from each of these scores up, before recalibration

    def __post_init__(self) -> None:
        if self.flags and not 0 <= self.flags.flagged <= self.flags.cases:
            raise ValueError("flags cannot be negative, nor more than their cases")
        spreads = [*self.spreads.values(), *([self.flags.spread] if self.flags else [])]
        if any(spread.worth <= 0 or min(spread) < 0 for spread in spreads):
            raise ValueError("a spread cannot be negative, nor its first number zero")
        shares = [1, *(self.scores_from[cut] for cut in sorted(self.scores_from)), 0]
        if shares != sorted(shares, reverse=True):
            raise ValueError("the shares in scores_from must fall as the score rises")


class SavedDecision(msgspec.Struct, frozen=True, omit_defaults=True):
    format: str
    version: int
    roles: dict[str, str | bool | tuple[str, ...]]  # by the fields of Choices
    policy: SavedPolicy
    goal: dict[str, Any]  # these three by the fields of Settings
    costs: dict[str, Any]
    rows: dict[str, Any]
    results: SavedResults
    parts: dict[str, Any] = {}  # of the split, where they were chosen by hand

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


class _Heading(msgspec.Struct):
    format: str = ""
    version: int = 0


@lru_cache(maxsize=16)
def parse_decision(text: str) -> SavedDecision:
    if len(text) > MOST_BYTES:
        raise InputError(f"This is not a Cutline decision: one has at most {MOST_BYTES:,} characters.")
    try:
        heading = msgspec.json.decode(text, type=_Heading)
        if heading.format != FORMAT:
            raise InputError("This is not a Cutline decision. Save one from Export (or with --format decision).")
        if heading.version > VERSION:
            raise InputError("This decision was written by a newer Cutline. Upgrade Cutline to apply it.")
        return msgspec.json.decode(text, type=SavedDecision)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"The decision cannot be read: {error}.") from error


def is_decision(start: bytes) -> bool:
    return f'"{FORMAT}"'.encode() in start


def read_decision(file: bytes) -> SavedDecision:
    """People edit the file, and a misspelt key would leave its default in force.

    One that an address or a link holds is only parsed: it must keep opening, whatever was let through then.
    """
    text = file[: 4 * MOST_BYTES].decode("utf-8-sig", errors="replace")  # editors on Windows put a mark first
    saved, written = parse_decision(text), msgspec.json.decode(text)
    fit = written["policy"].get("recalibration") or {}
    _refuse_unknown_keys("", written, SavedDecision.__struct_fields__)
    _refuse_unknown_keys("recalibration", fit, [field.name for field in fields(Calibrator)])
    for section, keys in _KEYS.items():
        _refuse_unknown_keys(section, written.get(section, {}), keys)
    if fit.get("method") == "sigmoid" and not ({"slope", "intercept"} <= fit.keys() and fit["slope"] >= 0):
        raise InputError("The decision cannot be read: a sigmoid needs an intercept, and a slope of 0 or more.")
    return saved


_KEYS = {
    "roles": (*ROLES, *READING),
    "policy": SavedPolicy.__struct_fields__,
    "goal": GOAL,
    "costs": COSTS,
    "rows": ROWS,
    "parts": PARTS,
    "results": SavedResults.__struct_fields__,
}


def _refuse_unknown_keys(section: str, written: Mapping[str, Any], keys: Collection[str]) -> None:
    for unknown in sorted(written.keys() - set(keys)):
        place = f" in {quoted(section)}" if section else ""
        hint = "".join(f" Did you mean {quoted(near)}?" for near in get_close_matches(unknown, keys, 1))
        raise InputError(f"The decision has an unknown key, {quoted(unknown)}{place}.{hint}")
