"""Everything a user can set. The address bar, a shared link and the command's options are spellings of this."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

import msgspec

from cutline.metrics import InputError, Stakes
from cutline.metrics.choosing.requirements import parse_requirement
from cutline.metrics.curves.sweeps import restating_scales
from cutline.metrics.goals import parse_goal
from cutline.metrics.registry import ALL_METRICS
from cutline.metrics.slices.groups import GROUP_METRICS
from cutline.metrics.vocabulary import Vocabulary
from cutline.predictions.model import Predictions

from .decision_file import parse_decision
from .policy import Pin

MOST_PINS = 9  # one for each digit key
MOST_HELD_CUTS = 600  # groups' own, in all pins together, as an address must hold them
MOST_CONDITIONS = 200
LONGEST_TEXT = 500

Dialect = Literal["postgres", "duckdb", "spark", "bigquery", "snowflake"]


class Tie(Enum):
    """What a setting depends on. When that changes, it no longer holds."""

    MOMENT = auto()  # it changes often, and no panel is built again for it
    SCALE = auto()
    SCORE = auto()
    CLASS = auto()
    ROWS = auto()
    PARTS = auto()
    GROUPS = auto()
    AMOUNTS = auto()


class Shelved(NamedTuple):
    """What was set for a model and a class that are not on the slider now."""

    positive: str
    model: str
    reverse: bool = False
    threshold: float | None = None
    pins: tuple[Pin, ...] = ()
    review_from: float | None = None

    @property
    def view(self) -> tuple[str, str]:
        return self.positive, self.model


@dataclass(frozen=True)
class Settings:
    """An empty text, or None, leaves the choice to the data."""

    where: Annotated[tuple[str, ...], Tie.ROWS] = ()
    report_on: Annotated[str, Tie.PARTS] = ""
    choose_on: Annotated[str, Tie.PARTS] = ""
    all_parts: Annotated[bool, Tie.PARTS] = False  # count training, validation and test rows together
    labelled_by: Literal["", "score", "class", "chance"] = ""  # how the rows that have a truth were picked
    margin: Annotated[float | None, Tie.MOMENT] = None  # to which more truths are to narrow the intervals

    positive: Annotated[str, Tie.CLASS] = ""  # a class, or one of many labels
    model: Annotated[str, Tie.SCORE] = ""
    reverse: Annotated[bool, Tie.SCALE] = False
    recalibrate: Annotated[Literal["", "isotonic", "sigmoid"], Tie.SCALE] = ""
    threshold: Annotated[float | None, Tie.SCALE, Tie.MOMENT] = None
    review_from: Annotated[float | None, Tie.SCALE, Tie.MOMENT] = None
    pins: Annotated[tuple[Pin, ...], Tie.SCALE, Tie.MOMENT] = ()
    shelf: Annotated[tuple[Shelved, ...], Tie.SCORE] = ()
    other_scales: Annotated[tuple[tuple[str, tuple[Shelved, ...]], ...], Tie.SCALE] = ()  # of the other recalibrations
    called: Annotated[tuple[tuple[str, str], ...], Tie.CLASS] = ()  # the file's name, then people's
    vocabulary: Vocabulary = ""
    cells: Annotated[Literal["count", "row", "column", "total"], Tie.MOMENT] = "count"
    positives_first: Annotated[bool, Tie.MOMENT] = False
    presented: Annotated[tuple[str, ...], Tie.MOMENT] = ("precision", "recall", "f1")
    staged: Annotated[str, Tie.MOMENT] = ""  # the page whose picture Present shows

    goal: str = ""
    limits: tuple[str, ...] = ()  # further to the goal
    reason: Annotated[str, Tie.MOMENT] = ""
    decision: str = ""  # one made on other data, as its file has it
    dialect: Annotated[Dialect, Tie.MOMENT] = "postgres"  # of the SQL rule
    require: tuple[str, ...] = ()
    beta: float = Stakes.beta
    cost_fp: float = Stakes.cost_fp
    cost_fn: float = Stakes.cost_fn
    value_tp: float = Stakes.value_tp
    value_tn: float = Stakes.value_tn
    share_fp: Annotated[float, Tie.AMOUNTS] = 0.0  # of the case's amount, on top of the fixed sum
    share_fn: Annotated[float, Tie.AMOUNTS] = 0.0
    share_tp: Annotated[float, Tie.AMOUNTS] = 0.0
    share_tn: Annotated[float, Tie.AMOUNTS] = 0.0
    cost_review: float | None = None
    review_limit: float | None = None
    unit: str = ""
    prevalence: Annotated[float | None, Tie.CLASS] = None
    other_prevalences: Annotated[tuple[tuple[str, float], ...], Tie.CLASS] = ()  # by class
    volume: float | None = None

    rank_by: Annotated[str, Tie.MOMENT] = ""
    rival: Annotated[str, Tie.SCORE, Tie.MOMENT] = ""  # the model in use, which the best is tested against
    set_aside: Annotated[tuple[str, ...], Tie.SCORE] = ()  # models left out of the comparison
    model_names: Annotated[tuple[tuple[str, str], ...], Tie.SCORE] = ()  # the file's name, then people's
    match: Literal["recall", "flagged_share", "own"] = "recall"
    group: Annotated[str, Tie.GROUPS] = ""
    crossed: Annotated[str, Tie.GROUPS] = ""  # a second column to group by
    reference: Annotated[str, Tie.GROUPS] = ""
    per_group: Annotated[bool, Tie.GROUPS] = False
    held: Annotated[Pin | None, Tie.SCALE, Tie.GROUPS] = None  # groups' cuts that no longer follow the goal
    group_metric: tuple[str, ...] = ()  # those that groups are compared on
    group_sort: str = ""
    group_page: Annotated[int, Tie.GROUPS] = 1
    segments: bool = False  # whether a report searches for weak spots
    spots: str = ""  # the weak spots that a link's author chose to share
    period: Literal["", "day", "week", "month", "quarter"] = ""
    confidence: Annotated[float | None, Tie.SCALE, Tie.MOMENT] = None
    cell: Annotated[str, Tie.MOMENT] = ""  # whose rows are listed: "fp", or "3,7" among many classes
    search: Annotated[str, Tie.ROWS, Tie.MOMENT] = ""
    sort: Annotated[str, Tie.SCORE, Tie.MOMENT] = ""  # a column, after "-" for descending
    changed: Annotated[str, Tie.SCALE, Tie.MOMENT] = ""  # two pins or models, whose rows differ

    def __post_init__(self) -> None:
        _ = self.stakes
        restating_scales(1, 1, self.prevalence, self.volume)
        if self.goal:
            parse_goal(self.goal, self.limits)
        if self.decision:
            parse_decision(self.decision)
        for limit in self.require:
            parse_requirement(limit)
        if not 0 <= (self.review_limit or 0) < math.inf:
            raise InputError(f"The limit on reviews cannot be negative or infinite; it is {self.review_limit:g}.")
        if self.margin is not None and not 0.0001 <= self.margin < 0.5:
            raise InputError(f"A margin must be from 0.0001 up to 0.5 (0.03 means 3 points), not {self.margin:g}.")
        if max(len(self.where), len(self.limits), len(self.require)) > MOST_CONDITIONS:
            raise InputError(f"A filter or a goal can have up to {MOST_CONDITIONS} conditions.")
        pinned = [*self.pins, *filter(None, [self.held])]
        thresholds = [self.threshold, self.review_from, self.confidence, *(entry.threshold for entry in self.shelf)]
        if not all(math.isfinite(t or 0) for t in (*thresholds, *(t for pin in pinned for t in pin.thresholds))):
            raise InputError("A threshold must be a finite number.")
        if len(self.pins) > MOST_PINS:
            raise InputError(f"There is room for {MOST_PINS} pins. Remove one first.")
        if sum(len(pin.group_cuts) for pin in self.pins) > MOST_HELD_CUTS:
            raise InputError(f"The pins can hold up to {MOST_HELD_CUTS} groups' own thresholds in all.")
        if any(bool(pin.group_cuts) != (1 <= len(pin.group_columns) <= 2) for pin in pinned):
            raise InputError("A pin with a threshold for each group needs one or two columns of groups.")
        texts = (
            self.reason,
            self.unit,
            self.search,
            *self.where,
            *(pin.name for pin in self.pins),
            *dict(self.called + self.model_names).values(),
        )
        if max(map(len, texts)) > LONGEST_TEXT:
            raise InputError(f"A reason, unit, name, search or condition can have up to {LONGEST_TEXT} characters.")
        if unknown := set(self.presented) - set(ALL_METRICS):
            raise InputError(f"There is no metric named {min(unknown)!r}.")
        if unknown := set(self.group_metric) - set(GROUP_METRICS):
            raise InputError(f"Groups can be compared on {', '.join(GROUP_METRICS)}, but not on {min(unknown)!r}.")

    @property
    def stakes(self) -> Stakes:
        return Stakes(**{field.name: getattr(self, field.name) for field in fields(Stakes)})

    @property
    def has_costs(self) -> bool:
        return self.goal == "cost" or self.stakes != Stakes(self.beta)

    @property
    def most_reviews(self) -> float | None:
        """None unless the goal sets both thresholds. Reviews that have a limit and no price are free."""
        if self.cost_review is None and self.review_limit is None:
            return None
        if not self.goal or parse_goal(self.goal).key != "cost":
            return None
        return math.inf if self.review_limit is None else self.review_limit

    @property
    def is_restated(self) -> bool:
        return self.prevalence is not None or self.volume is not None

    @property
    def steady(self) -> Self:
        """Without what changes from moment to moment: the key under which slow work is cached."""
        return self.untied(Tie.MOMENT)

    def untied(self, *ties: Tie) -> Self:
        """Without the fields that depend on any of these."""
        return self.without(name for tie in ties for name in _TIED[tie])

    def without(self, names: Iterable[str]) -> Self:
        """With these fields back at their defaults."""
        return replace(self, **{name: getattr(DEFAULTS, name) for name in names})

    def with_positive_of(self, predictions: Predictions) -> Self:
        """Among many classes, one that was named when the file was read opens against the rest."""
        if predictions.labels and predictions.choices.positive in predictions.labels:
            return replace(self, positive=str(predictions.choices.positive))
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
                    is_spelled_list = isinstance(value, str) and (
                        isinstance(field.default, tuple) or field.name == "held"
                    )
                    value = json.loads(value) if is_spelled_list else value
                    values[field.name] = msgspec.convert(value, field.type, strict=False)
                except (ValueError, RecursionError, msgspec.ValidationError) as error:
                    raise InputError(f"{str(value)[:40]!r} is not a usable value for {field.name}.") from error
        return type(self)(**values)

    def spelled(self, base: "Settings | None" = None) -> dict[str, str]:
        """The fields that differ from `base`, as text. Without a base, all of them."""
        return {
            name: value
            if isinstance(value, str)
            else json.dumps(_short(value), separators=(",", ":"), ensure_ascii=False)
            for name, value in vars(self).items()
            if base is None or value != getattr(base, name)
        }


def _short(value: object) -> object:
    if isinstance(value, Pin):
        return value.short
    return [_short(each) for each in value] if isinstance(value, tuple) else value


DEFAULTS = Settings()
_TIED = {tie: [field.name for field in fields(Settings) if tie in get_args(field.type)] for tie in Tie}
