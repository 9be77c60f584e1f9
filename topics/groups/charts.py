"""A dot and an interval for each group, which follow the slider."""

import textwrap

import numpy as np

from cutline.components.formatting import exact_text
from cutline.components.live.figures import (
    UNIT_RANGE,
    figure,
    figure_axis,
    live_dots,
    live_intervals,
    marker,
    plain,
    unit_axis,
)
from cutline.components.live.panel import Figure
from cutline.metrics.arrays import Floats, floats
from cutline.metrics.registry import METRICS

from .rates import Audit

_RARE = 0.1
_STRETCHED_TICKS = (0, 0.001, 0.01, 0.05, 0.2, 0.5, 1)
_LINE = 24  # characters


def is_stretched(key: str, groups: Audit) -> bool:
    """With rare positives, a useful threshold flags so little that every dot would sit at zero."""
    if key not in ("fpr", "flagged_share"):
        return False
    return bool(np.average(groups.fixed["prevalence"], weights=groups.fixed["cases"]) < _RARE)


def stretched(shares: Floats) -> Floats:
    return floats(np.round(np.cbrt(shares), 3))


def rate_chart(key: str, groups: Audit, shown: list[int]) -> Figure:
    places, name = list(range(len(shown))), METRICS[key].name
    x, end = unit_axis(name), ""
    if is_stretched(key, groups):
        ticks = {"tickvals": stretched(floats(_STRETCHED_TICKS)), "ticktext": list(map(exact_text, _STRETCHED_TICKS))}
        x, end = figure_axis(f"{name} (stretched)", range=UNIT_RANGE, **ticks), "@"
    labels = tick_labels([groups.names[index] for index in shown])
    y = figure_axis("", range=(len(shown) - 0.5, -0.5), tickvals=places, ticktext=labels, fixedrange=True)

    ends = [(f"g{place}.{key}.low{end}", f"g{place}.{key}.high{end}") for place in places]
    live = [live_intervals(places, ends, upright=False)]
    live.append(live_dots([f"g{place}.{key}{end}" for place in places], places))
    return figure([], x, y, [marker(f"{key}.standard")], live)


def tick_labels(names: list[str]) -> list[str]:
    """Two lines at most. A longer name loses its middle, and is numbered if that makes it look like another."""
    half = _LINE - 1
    short = [name if len(name) <= 2 * half else f"{name[:half]}…{name[-half:]}" for name in names]
    short = [f"{name} ({place})" if short.count(name) > 1 else name for place, name in enumerate(short, 1)]
    return [
        "<br>".join(map(plain, textwrap.wrap(name, max(_LINE, len(name) // 2 + 6)))) or plain(name) for name in short
    ]
