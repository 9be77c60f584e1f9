"""A decision's checks, one after another."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec
from markupsafe import Markup

from cutline.components.markup import render
from cutline.metrics import InputError
from cutline.metrics.over_time.goal_check import LimitCheck

from . import words
from .checks import Check

Checks = dict[str, Check]  # by their cases, in order
_Stored = TypeVar("_Stored")
_MOST_DOTS = 24


def packed(check: Check) -> str:
    return msgspec.json.encode(check).decode()


def packed_for_link(checks: Checks, decision: str) -> str:
    """`decision` is its key."""
    return msgspec.json.encode({decision: checks}).decode()


def checks_in(stored: Mapping[str, str]) -> Checks:
    """By their own dates where all have some, and else in the order of their making."""
    checks = [(cases, _unpacked(text, Check)) for cases, text in stored.items()]
    is_dated = all(check.dates for _, check in checks)
    return dict(sorted(checks, key=lambda each: each[1].dates[::-1]) if is_dated else checks)


def checks_of_link(text: str, decision: str) -> Checks:
    return _unpacked(text or "{}", dict[str, Checks]).get(decision, {})


def _unpacked(text: str, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise InputError("This history was written by a newer Cutline. Upgrade Cutline to open it.") from error


def period_of(check: Check) -> str:
    """A month, two dates, or for want of dates the file's name."""
    if not check.dates:
        return check.results.name
    first, last = check.dates
    return first[:7] if first[:7] == last[:7] else f"{first} to {last}"


def history(checks: Checks, *, in_view: str = "", is_owner: bool = False) -> Markup:
    limits = [each.limit for each in next(iter(checks.values())).limits]
    latest = list(checks.values())[-_MOST_DOTS:]
    charts = [_heights([check.limits[place] for check in latest]) for place in range(len(limits))]
    values = {"in_view": in_view, "is_owner": is_owner, "words": words, "period_of": period_of}
    return render("check_history", checks=checks, latest=latest, limits=limits, charts=charts, **values)


def _heights(checked: list[LimitCheck]) -> tuple[float, list[float | None]]:
    """Of the limit's line and of each dot, from 0 to 1."""
    values = [each.value for each in checked]
    known = [checked[0].limit.bound, *(value for value in values if value is not None)]
    low, span = min(known), max(known) - min(known)

    def height(value: float) -> float:
        return round((value - low) / span, 3) if span else 0.5

    return height(known[0]), [None if value is None else height(value) for value in values]
