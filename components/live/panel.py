"""A panel is sections of HTML whose numbers are columns, with one entry for each slider stop."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from markupsafe import Markup

from cutline.analysis.core import Analysis
from cutline.analysis.two_class import LABEL_THRESHOLD
from cutline.metrics import Sweep
from cutline.metrics.arrays import Array, Floats, floats
from cutline.metrics.axis import Axis, slider_stops

from ..formatting import coordinates

Columns = dict[str, Array]
Figure = dict[str, Any]
MOST_STOPS = 1300
MOST_BYTES = 850_000
_FEWEST_STOPS = 60
_BYTES_PER_NUMBER = 5


def _nothing(_: object) -> dict[str, Any]:
    return {}


@dataclass(frozen=True)
class Section:
    html: Markup
    columns: Callable[[Floats], Columns] = _nothing
    figures: Mapping[str, Figure] = field(default_factory=dict)
    resting: Callable[[Floats], Columns] = _nothing  # too slow for every stop: filled in where the slider rests
    slots: Callable[[Analysis], Mapping[str, Markup]] = _nothing  # HTML that is made anew when the slider rests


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
    id: str = field(default_factory=lambda: secrets.token_hex(8))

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
                "id": self.id,
                "style": self.style,
                "setting": self.track and self.track.setting,
                "html": "".join(section.html for section in self.sections),
                "figures": _merged(section.figures for section in self.sections),
                "columns": self._columns(stops, at_rest=at_rest),
            }
        )

    def cursor(self, analysis: Analysis) -> dict[str, Any]:
        """The exact numbers where the slider rests, first, and at each pin."""
        settings = analysis.settings
        resting = self.track.resting_at(analysis) if self.track else LABEL_THRESHOLD
        pins = settings.pins if self.track and self.track.setting == "threshold" else ()
        return {
            "panel": self.id,
            "columns": self._columns(floats([resting, *(threshold for _, threshold in pins)]), at_rest=True),
            "slots": {name: str(html) for name, html in _merged(s.slots(analysis) for s in self.sections).items()},
            "settings": {name: getattr(settings, name) for name in ("cells", "positives_first", "pins", "presented")},
        }

    def _columns(self, stops: Floats, *, at_rest: bool = False) -> Columns:
        columns = _merged(section.columns(stops) for section in self.sections)
        if at_rest:
            columns |= _merged(section.resting(stops) for section in self.sections)
        position = self.track.axis.position(stops) if self.track else stops
        return columns | {"threshold": stops, "position": coordinates(position)}


def encode(value: object) -> bytes:
    """JSON in which NaN is null."""
    return msgspec.json.encode(value, enc_hook=_plain)


def _plain(value: Array) -> Any:
    is_whole = value.dtype.kind == "f" and bool((abs(value) < 2**53).all() and (np.rint(value) == value).all())
    return (value.astype(np.int64) if is_whole or value.dtype == bool else value).tolist()


def _merged(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: value for part in parts for name, value in part.items()}
