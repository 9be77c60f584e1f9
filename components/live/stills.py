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
        name: _still(payload["figures"][name], title, payload["columns"], resting)
        for name, title in _CHART.findall(payload["html"])
    }


def _still(figure: Figure, title: str, columns: dict[str, list[Any]], resting: dict[str, Any]) -> Figure:
    def filled(trace: Trace) -> Trace:
        if "columns" not in trace:
            return trace
        x, y = trace.pop("columns")
        return trace | {"x": columns[x], "y": columns[y], "customdata": columns["threshold"]}

    def looked_up(trace: Trace) -> Trace:
        place = {side: [resting[at] if isinstance(at, str) else at for at in trace[side]] for side in "xy"}
        return {"showlegend": False, "cliponaxis": False} | trace | place

    saved, layout = figure["saved"], figure["layout"]
    uprights = [shape | dict.fromkeys(("x0", "x1"), resting[shape["x0"]]) for shape in saved["shapes"]]
    uprights = [shape for shape in uprights if shape["x0"] is not None]
    return {
        "data": [*map(filled, figure["data"]), *map(looked_up, figure["live"] + saved["data"])],
        "layout": layout | {"shapes": layout.get("shapes", []) + uprights, "showlegend": True},
        "heading": {"title": title, "caption": saved["remarks"]},
    }


def in_light_colours(value: Any, *, is_colour: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: in_light_colours(item, is_colour="color" in key) for key, item in value.items()}
    if isinstance(value, list):
        return [in_light_colours(item, is_colour=is_colour) for item in value]
    return palette().get(value, value) if is_colour else value


@cache
def palette() -> dict[str, str]:
    return dict(_LIGHT_COLOUR.findall(stylesheet()))
