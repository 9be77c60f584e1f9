"""A panel is sections of HTML whose numbers are columns, with one entry for each slider stop."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, thresholds_of
from cutline.analysis.settings import MOST_PINS
from cutline.analysis.two_class import LABEL_THRESHOLD
from cutline.metrics import Sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.choosing.goal_forms import CAUGHT
from cutline.metrics.curves.axis import Axis, slider_stops
from cutline.metrics.vocabulary import using

from ..formatting import coordinates
from .captions import caption

Columns = dict[str, Array]
Figure = dict[str, Any]
MOST_STOPS = 1300
MOST_BYTES = 850_000
_SHOWN_SETTINGS = ("cells", "positives_first", "pins", "model_names", "presented", "staged", "vocabulary")
_CAUGHT = frozenset(CAUGHT)
_OWN = "each group’s own"
_FEWEST_STOPS = 60
_BYTES_PER_NUMBER = 5


def _nothing(_: object) -> dict[str, Any]:
    return {}


class BothHandles(NamedTuple):
    """A column at the review handle, plus or minus a column at the threshold."""

    lower: str
    sign: Literal[-1, 0, 1] = 0
    upper: str = ""

    def of(self, lower: Columns, upper: Columns) -> Array:
        """As band.js does it during a drag."""
        return np.round(lower[self.lower] + self.sign * upper[self.upper], 12) if self.sign else lower[self.lower]


@dataclass(frozen=True)
class Section:
    html: Markup
    columns: Callable[[At], Columns] = _nothing  # never asked for a band, which is the difference of two policies
    figures: Mapping[str, Figure] = field(default_factory=dict)
    resting: Callable[[At], Columns] = _nothing  # too slow for every stop: filled in where the slider rests
    slots: Callable[[Analysis], Mapping[str, Markup]] = _nothing  # HTML that is made anew when the slider rests
    late: Callable[[Analysis], Mapping[str, Markup]] = _nothing  # slots that the rest of the page need not wait for
    band: Mapping[str, BothHandles] = field(default_factory=dict)  # further columns while there is a review band
    paired: Callable[[Analysis], Columns] = _nothing  # exact numbers for the two handles where they rest


@dataclass(frozen=True)
class Track:
    curve: Sweep
    axis: Axis
    resting_at: Callable[[Analysis], float]
    marks: tuple[float, ...]  # thresholds that must be stops
    setting: str = "threshold"  # the field of Settings that the slider sets

    def stops(self, limit: int = MOST_STOPS) -> Floats:
        return np.union1d(slider_stops(self.curve, self.axis, max(limit, _FEWEST_STOPS)), self.marks)


@dataclass(frozen=True, eq=False)
class Panel:
    """Built from steady settings, so that it is sent once. What changes on a release travels in its cursor."""

    sections: Sequence[Section]
    track: Track | None
    style: str = ""

    @cached_property
    def id(self) -> str:
        """The same for the same content, so that the browser keeps a panel that was only built again."""
        return hashlib.blake2b(self.payload, digest_size=8).hexdigest()

    @cached_property
    def payload(self) -> bytes:
        return self.within(MOST_BYTES)

    def within(self, most_bytes: int, *, at_rest: bool = False) -> bytes:
        """The panel as JSON. A view with many columns, or very long numbers, gets fewer stops."""
        if self.track is None:
            return self._encoded(floats([LABEL_THRESHOLD]), at_rest)
        width = len(self._columns(floats(self.track.marks[:1]), at_rest=at_rest))
        limit = min(MOST_STOPS, most_bytes // (width * _BYTES_PER_NUMBER))
        while len(payload := self._encoded(self.track.stops(limit), at_rest)) > most_bytes and limit > _FEWEST_STOPS:
            limit = limit * 7 // 8
        return payload

    def _encoded(self, stops: Floats, at_rest: bool) -> bytes:
        return encode(
            {
                "most_pins": MOST_PINS,
                "style": self.style,
                "setting": self.track and self.track.setting,
                "html": "".join(section.html for section in self.sections),
                "figures": _merged(section.figures for section in self.sections),
                "columns": self._columns(stops, at_rest=at_rest),
            }
        )

    def cursor(self, analysis: Analysis, *, is_whole: bool = True) -> dict[str, Any]:
        """The exact numbers where the slider rests, first, and at each pin and the review handle."""
        settings, stops, found = analysis.settings, [self._resting(analysis)], dict[str, Any]()
        if self._sets_threshold:
            cuts = [analysis.cut, *(policy.cut for _, policy in analysis.pins)]
            stops += [at for cut in cuts for at in cut if at is not None and at != stops[0]]
            found = {"review_from": analysis.cut.review_from, "paired": self._paired(analysis)}
            if analysis.policy.group_cuts:
                found["groups"] = {"pin": analysis.as_pin, "columns": self.resting_columns(analysis)}
        columns = self._columns(floats(stops), at_rest=True)
        with using(settings.vocabulary):
            slots = _merged(section.slots(analysis) for section in self.sections)
        return {
            "columns": columns,
            "band": self._band(columns),
            "review_from": None,
            "paired": {},
            **found,
            "caption": caption(analysis),
            "slots": {name: str(html) for name, html in slots.items()} | (self.late(analysis) if is_whole else {}),
            "settings": {name: getattr(settings, name) for name in _SHOWN_SETTINGS},
        }

    def late(self, analysis: Analysis) -> dict[str, str]:
        """The slots that only a whole cursor has."""
        with using(analysis.settings.vocabulary):
            slots = _merged(section.late(analysis) for section in self.sections)
        return {name: str(html) for name, html in slots.items()}

    def resting_columns(self, analysis: Analysis) -> Columns:
        """What is on screen while nothing moves."""
        if not self._sets_threshold:
            return self._columns(floats([self._resting(analysis)]), at_rest=True)
        policy = analysis.policy
        shown = self._columns(policy.flags_alone, at_rest=True)
        if policy.has_band:
            lower = self._columns(policy.reviews_as_flags, at_rest=True)
            shown |= {name: terms.of(lower, shown) for name, terms in self._band(shown).items()}
            shown |= self._paired(analysis) | {"band": np.array([True])}
        if policy.group_cuts:
            shown |= {"per_group": np.array([True]), "position": floats([np.nan]), "threshold": np.array([_OWN])}
            shown["own_bands"] = np.array([analysis.settings.most_reviews is not None])
        return shown

    @property
    def _sets_threshold(self) -> bool:
        return self.track is not None and self.track.setting == "threshold"

    def _band(self, names: Iterable[str]) -> dict[str, BothHandles]:
        """What reviewers find is caught, so each column of what is caught is looked up at the review handle."""
        caught = {name: BothHandles(name) for name in names if not _CAUGHT.isdisjoint(name.split("."))}
        return caught | _merged(section.band for section in self.sections)

    def _paired(self, analysis: Analysis) -> Columns:
        return _merged(section.paired(analysis) for section in self.sections)

    def _resting(self, analysis: Analysis) -> float:
        return self.track.resting_at(analysis) if self.track else LABEL_THRESHOLD

    def _columns(self, at: At, *, at_rest: bool = False) -> Columns:
        columns, stops = _merged(section.columns(at) for section in self.sections), thresholds_of(at)
        if at_rest:
            columns |= _merged(section.resting(at) for section in self.sections)
        position = self.track.axis.position(stops) if self.track else stops
        return columns | {"threshold": stops, "position": coordinates(position)}


def panel_for(build: Callable[[Analysis], Panel], analysis: Analysis) -> Panel:
    """Built once for the rows in view and the steady settings."""

    def built() -> Panel:
        with using(analysis.settings.vocabulary):
            panel = build(analysis.steady)
            _ = panel.id
        return panel

    if analysis.positive is None and analysis.predictions.labels:
        return built()  # each label has a cache, and all of them together have none
    judged = analysis.many_class if analysis.positive is None else analysis.two_class
    return judged.memo((build, analysis.settings.steady), built)


def encode(value: object) -> bytes:
    """JSON in which NaN is null."""
    return msgspec.json.encode(value, enc_hook=_plain)


def _plain(value: Array) -> Any:
    is_whole = value.dtype.kind == "f" and bool((abs(value) < 2**53).all() and (np.rint(value) == value).all())
    return (value.astype(np.int64) if is_whole or value.dtype == bool else value).tolist()


def _merged(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: value for part in parts for name, value in part.items()}
