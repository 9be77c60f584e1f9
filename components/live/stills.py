"""A panel's figures standing still: plain Plotly figures, with every column and colour filled in."""

import json
import re
from functools import cache
from typing import Any

from cutline.analysis.analysis import Analysis

from ..markup import stylesheet
from .figures import Trace
from .panel import Figure, Panel, encode

_CHART = re.compile(r'data-figure="([^"]+)" role="figure" aria-label="([^"]*)"')
_LIGHT_COLOUR = re.compile(r"(--cl-[\w-]+): light-dark\((#\w+),")


def stills(panel: Panel, analysis: Analysis) -> dict[str, Figure]:
    """Each figure at the resting threshold, with its title under "heading". Colours are still variables."""
    payload = json.loads(panel.payload)
    resting = {name: values[0] for name, values in json.loads(encode(panel.resting_columns(analysis))).items()}
    return {
        name: _still(payload["figures"][name], payload["columns"], resting) | {"heading": {"title": title}}
        for name, title in _CHART.findall(payload["html"])
    }


def _still(figure: Figure, columns: dict[str, list[Any]], resting: dict[str, Any]) -> Figure:
    def filled(trace: Trace) -> Trace:
        if "columns" not in trace:
            return trace
        x, y = trace.pop("columns")
        return trace | {"x": columns[x], "y": columns[y], "customdata": columns["threshold"]}

    def looked_up(trace: Trace) -> Trace:
        place = {side: [resting[at] if isinstance(at, str) else at for at in trace[side]] for side in "xy"}
        return trace | place | {"showlegend": False, "cliponaxis": False}

    markers, layout = figure["markers"], figure["layout"]
    dots = [
        {"mode": "markers", "x": [dot["x"]], "y": [dot["y"]], "marker": {"size": 16, "color": dot["colour"]}}
        for dot in markers
        if dot["y"]
    ]
    upright = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": "--cl-muted", "width": 1}}
    uprights = [
        upright | dict.fromkeys(("x0", "x1"), resting[line["x"]]) for line in markers if _is_upright(line, resting)
    ]
    layout |= {"shapes": layout.get("shapes", []) + uprights} | ({"showlegend": True} if len(dots) > 1 else {})
    return {"data": [*map(filled, figure["data"]), *map(looked_up, figure["live"] + dots)], "layout": layout}


def _is_upright(marker: dict[str, Any], resting: dict[str, Any]) -> bool:
    return not marker["y"] and resting[marker["x"]] is not None


def in_light_colours(value: Any, *, is_colour: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: in_light_colours(item, is_colour="color" in key) for key, item in value.items()}
    if isinstance(value, list):
        return [in_light_colours(item, is_colour=is_colour) for item in value]
    return _palette().get(value, value) if is_colour else value


@cache
def _palette() -> dict[str, str]:
    return dict(_LIGHT_COLOUR.findall(stylesheet()))
