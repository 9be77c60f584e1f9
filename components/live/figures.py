"""Plotly figures as plain dictionaries.

Beyond Plotly's own keys: a colour may be a stylesheet variable such as "--cl-right"; a trace's "columns" name the
panel columns that are its x and y; and a figure's "markers" and "live" traces are moved by the slider without
redrawing. What is "saved" stands in for the markers in a picture, where it has a legend.
"""

import re
from collections.abc import Sequence
from html import escape, unescape
from typing import Any

from numpy.typing import ArrayLike

from cutline.analysis.policy import Policy
from cutline.metrics.curves.axis import Axis

from ..formatting import coordinates, tick_text
from .captions import policy_text
from .panel import Figure

Trace = dict[str, Any]
Coordinate = str | float | None  # a panel column, a fixed number (a category's index), or a gap
UNIT_RANGE = (-0.02, 1.03)
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def plain(text: str) -> str:
    """Plotly renders some HTML tags in any text."""
    return escape(text, quote=False)


def unmarked(text: str) -> str:
    """Plotly's text as plain text."""
    return unescape(re.sub(r"<[^>]*>", "", text.replace("<br>", "\n")))


def series_colour(index: int) -> str:
    return f"--cl-series-{index % 6}"


def series_line(index: int) -> dict[str, Any]:
    """Dashes as well as colours, for print and for colour-blind readers."""
    return {"color": series_colour(index), "width": 2.2, "dash": _DASHES[(index + index // 6) % 6]}


def figure_axis(title: str, **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": plain(title), "standoff": 6, "font": {"color": "--cl-muted"}},
        "gridcolor": "--cl-grid",
        "tickfont": {"color": "--cl-muted"},
        "zeroline": False,
        "automargin": True,
        **options,
    }


def unit_axis(title: str) -> dict[str, Any]:
    return figure_axis(title, range=UNIT_RANGE, nticks=6)


def threshold_axis(axis: Axis, title: str = "Threshold") -> dict[str, Any]:
    """Laid out like the slider."""
    ticks = axis.ticks(5)
    labels = [tick_text(axis.sign * tick + 0.0) for tick in ticks]
    return figure_axis(title, range=(-0.01, 1.01), tickvals=coordinates(axis.position(ticks)), ticktext=labels)


def line(name: str, index: int, hover: str, *, shape: str = "linear", **data: Any) -> Trace:
    """`data` is columns=(x, y), or x, y and the thresholds as customdata."""
    return {
        "mode": "lines",
        "name": plain(name),
        "showlegend": bool(name),
        "line": {**series_line(index), "shape": shape, "simplify": False},
        "hovertemplate": f"Threshold %{{customdata}}<br>{hover}<extra></extra>",
        **data,
    }


def guide(name: str, x: ArrayLike, y: ArrayLike, dash: str = "dot") -> Trace:
    line_style = {"color": "--cl-muted", "width": 1.2, "dash": dash}
    return {
        "mode": "lines",
        "name": name,
        "x": coordinates(x),
        "y": coordinates(y),
        "line": line_style,
        "hoverinfo": "skip",
    }


def star(x: float, y: float, best: Policy, sign: int) -> Trace:
    return {
        "mode": "markers",
        "name": "Best for the goal",
        "x": [x],
        "y": [y],
        "text": [plain(policy_text(best, sign))],
        "meta": {} if best.group_cuts else {"cut": [at for at in best.cut if at is not None]},
        "marker": {"symbol": "star", "size": 17, "color": "--cl-best"},
        "hovertemplate": "Best for the goal: %{text}<extra></extra>",
        "cliponaxis": False,
    }


def marker(x: str, y: str | None = None, index: int = 0) -> dict[str, Any]:
    """A dot, or with no y an upright line."""
    return {"x": x, "y": y, "colour": series_colour(index)}


def live_dots(x: Sequence[Coordinate], y: Sequence[Coordinate], index: int = 0, *, hollow: bool = False) -> Trace:
    colour = series_colour(index)
    style = {"color": "--cl-card", "line": {"color": colour, "width": 2}} if hollow else {"color": colour}
    return {"mode": "markers", "x": list(x), "y": list(y), "marker": {"size": 8, **style}}


def live_line(x: Sequence[Coordinate], y: Sequence[Coordinate], index: int = 0) -> Trace:
    return {"mode": "lines", "x": list(x), "y": list(y), "line": {"color": series_colour(index), "width": 1.6}}


def live_intervals(
    at: Sequence[Coordinate], ends: Sequence[tuple[Coordinate, Coordinate]], index: int = 0, *, upright: bool = True
) -> Trace:
    """A bar from low to high at each place on the other axis."""
    places = [each for place in at for each in (place, place, None)]
    spans = [each for low, high in ends for each in (low, high, None)]
    x, y = (places, spans) if upright else (spans, places)
    return live_line(x, y, index) | {"line": {"color": series_colour(index), "width": 4}, "opacity": 0.35}


def figure(
    traces: list[Trace],
    x: dict[str, Any],
    y: dict[str, Any],
    markers: list[dict[str, Any]] | None = None,
    live: Sequence[Trace] = (),
) -> Figure:
    """Plotly does not see the `live` traces, so their axes need a range."""
    above = {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"}
    return {
        "data": traces,
        "markers": markers or [],
        "live": list(live),
        "saved": _saved(markers or []),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "legend": {**above, "bgcolor": "rgba(0,0,0,0)", "font": {"color": "--cl-muted"}},
            "margin": {"l": 44, "r": 12, "t": 8, "b": 38},
            "font": {"color": "--cl-text"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "--cl-page", "bordercolor": "--cl-muted", "font": {"color": "--cl-text"}},
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": "--cl-muted", "activecolor": "--cl-text"},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
        },
    }


def _saved(markers: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """Its "remarks" are lines for the caption, such as a curve's area."""
    dots: list[Trace] = [
        {"mode": "markers", "x": [dot["x"]], "y": [dot["y"]], "marker": {"size": 16, "color": dot["colour"]}}
        for dot in markers
        if dot["y"]
    ]
    upright: Trace = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "--cl-muted", "width": 1}}
    uprights: list[Trace] = [upright | {"x0": each["x"], "x1": each["x"]} for each in markers if not each["y"]]
    if at_threshold := dots or [each for each in uprights if each["x0"] == "position"]:
        at_threshold[0] |= {"name": "At the threshold", "showlegend": True}
    return {"data": dots, "shapes": uprights, "remarks": []}
