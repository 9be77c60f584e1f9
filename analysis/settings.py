"""Everything a user can set. The address bar, a shared link and the command's options are spellings of this."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self

import msgspec

from cutline.metrics import InputError, Stakes
from cutline.metrics.goals import parse_goal
from cutline.metrics.registry import METRICS
from cutline.metrics.sweeps import restating_scales
from cutline.predictions.model import Predictions

NamedThresholds = tuple[tuple[str, float], ...]
MOST_PINS = 9  # one for each digit key
LONGEST_TEXT = 500


class Shelved(NamedTuple):
    """What was set for a model and a class that are not on the slider now."""

    positive: str
    model: str
    reverse: bool = False
    threshold: float | None = None
    pins: NamedThresholds = ()

    @property
    def view(self) -> tuple[str, str]:
        return self.positive, self.model


@dataclass(frozen=True)
class Settings:
    """An empty text, or None, leaves the choice to the data."""

    positive: str = ""
    model: str = ""
    reverse: bool = False
    threshold: float | None = None
    pins: NamedThresholds = ()
    shelf: tuple[Shelved, ...] = ()
    called: tuple[tuple[str, str], ...] = ()  # a class as the file has it, and as people are to read it
    cells: Literal["count", "row", "column", "total"] = "count"
    positives_first: bool = False
    presented: tuple[str, ...] = ("precision", "recall", "f1")

    goal: str = ""
    reason: str = ""
    beta: float = Stakes.beta
    cost_fp: float = Stakes.cost_fp
    cost_fn: float = Stakes.cost_fn
    value_tp: float = Stakes.value_tp
    value_tn: float = Stakes.value_tn
    unit: str = ""
    prevalence: float | None = None
    other_prevalences: tuple[tuple[str, float], ...] = ()  # by class
    volume: float | None = None

    rival: str = ""
    match: Literal["recall", "flagged_share", "own"] = "recall"
    group: str = ""
    group_page: int = 1
    confidence: float | None = None
    cell: str = ""  # whose rows are listed: "fp", or "3,7" for a pair of class indexes

    def __post_init__(self) -> None:
        _ = self.stakes
        restating_scales(1, 1, self.prevalence, self.volume)
        if self.goal:
            parse_goal(self.goal)
        thresholds = [self.threshold, self.confidence, *(entry.threshold for entry in self.shelf)]
        if not all(math.isfinite(t or 0) for t in (*thresholds, *(t for _, t in self.pins))):
            raise InputError("A threshold must be a finite number.")
        if len(self.pins) > MOST_PINS:
            raise InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        texts = (self.reason, self.unit, *(name for name, _ in self.pins), *dict(self.called).values())
        if max(map(len, texts)) > LONGEST_TEXT:
            raise InputError(f"A reason, unit or name can have up to {LONGEST_TEXT} characters.")
        if unknown := set(self.presented) - set(METRICS):
            raise InputError(f"There is no score named {min(unknown)!r}.")

    @property
    def stakes(self) -> Stakes:
        return Stakes(self.beta, self.cost_fp, self.cost_fn, self.value_tp, self.value_tn)

    @property
    def has_costs(self) -> bool:
        return self.goal == "cost" or self.stakes != Stakes(self.beta)

    @property
    def is_restated(self) -> bool:
        return self.prevalence is not None or self.volume is not None

    @property
    def steady(self) -> Self:
        """Without what changes from moment to moment: the key under which slow work is cached."""
        passing = ("threshold", "confidence", "pins", "cells", "positives_first", "presented", "reason", "cell")
        return self.without(passing)

    def without(self, names: Iterable[str]) -> Self:
        """With these fields back at their defaults."""
        return replace(self, **{name: getattr(DEFAULTS, name) for name in names})

    def with_positive_of(self, predictions: Predictions) -> Self:
        """Among many classes, one that was named when the file was read opens against the rest."""
        if len(predictions.classes) == 2 or predictions.positive is None:
            return self
        return replace(self, positive=predictions.classes[predictions.positive])

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """With these fields changed, given as values or as `spelled` writes them. Other names are ignored."""
        values = dict(vars(self))
        for field in fields(self):
            if field.name in changes:
                value = changes[field.name]
                try:
                    is_spelled_list = isinstance(value, str) and isinstance(field.default, tuple)
                    value = json.loads(value) if is_spelled_list else value
                    values[field.name] = msgspec.convert(value, field.type, strict=False)
                except (ValueError, RecursionError, msgspec.ValidationError) as error:
                    raise InputError(f"{str(value)[:40]!r} is not a usable value for {field.name}.") from error
        return type(self)(**values)

    def spelled(self, base: "Settings | None" = None) -> dict[str, str]:
        """The fields that differ from `base`, as text. Without a base, all of them."""
        return {
            name: value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
            for name, value in vars(self).items()
            if base is None or value != getattr(base, name)
        }


DEFAULTS = Settings()
