"""A figure's description as PowerPoint's own scatter chart, whose numbers can be edited."""

import math
from dataclasses import dataclass
from typing import Any

from pptx.chart.data import XyChartData
from pptx.enum.chart import (
    XL_AXIS_CROSSES,
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.enum.dml import MSO_LINE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.shapes.placeholder import ChartPlaceholder
from pptx.util import Pt

from ...live.figures import Trace, unmarked
from ...live.panel import Figure
from ..terminal import printable
from .fitting import Room, clipped
from .theme import fill_with, theme_colour

Point = tuple[float | None, float | None]

_SIZE = 12
_DASHES = {"dot": MSO_LINE.SQUARE_DOT, "dash": MSO_LINE.DASH, "dashdot": MSO_LINE.DASH_DOT}
# PowerPoint's "star" is an asterisk, which is hard to see.
_SYMBOLS = {"star": XL_MARKER_STYLE.DIAMOND, "diamond-open": XL_MARKER_STYLE.SQUARE}
_PLOT_AREA = {"x": 0.17, "y": 0.14, "w": 0.79, "h": 0.69}  # fixed, so that tick labels of our own have room


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    step: float | None


def draw_chart(placeholder: Any, figure: Figure) -> None:
    layout = figure["layout"]
    traces = [each for trace in figure["data"] for each in (*_error_bars(trace), trace) if _has_points(each)]
    x, y = (_span(layout[f"{side}axis"], [v for trace in traces for v in _known(trace, side)]) for side in "xy")
    traces += [shape | {"x": [shape["x0"]] * 2, "y": [y.low, y.high]} for shape in layout.get("shapes", ())]
    traces += _ticks(layout["xaxis"], "x", x, y.low) + _ticks(layout["yaxis"], "y", y, x.low)
    traces.sort(key=lambda trace: -len(_points(trace)))  # LibreOffice drops a series that comes before a longer one
    title = printable(unmarked(figure["heading"]["title"]))

    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    for trace in traces:
        name = clipped(printable(unmarked(trace.get("name") or "Values")), _SIZE, Room(0.37 * placeholder.width.pt, 15))
        series = data.add_series(f" {name}")  # without the space, the chart's sheet would run "=…" as a formula
        for point in _points(trace):
            series.add_data_point(*point)
    holder: Any = ChartPlaceholder(placeholder.element, placeholder._parent)
    frame = holder.insert_chart(XL_CHART_TYPE.XY_SCATTER_LINES, data)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", title)
    chart = frame.chart
    chart.has_title, chart.font.size = False, Pt(_SIZE)
    chart.font.color.theme_color = theme_colour("--cl-muted")
    for series, trace in zip(chart.plots[0].series, traces, strict=True):
        _style(series, trace)
    _set_axis(chart.category_axis, layout["xaxis"], x, "")
    _set_axis(chart.value_axis, layout["yaxis"], y, title)
    _set_legend(chart, traces)
    _fix_plot_area(chart)


def _known(trace: Trace, side: str) -> list[float]:
    return [value for value in trace[side] if value is not None]


def _has_points(trace: Trace) -> bool:
    return any(None not in point for point in zip(trace["x"], trace["y"], strict=True))


def _points(trace: Trace) -> list[Point]:
    """A gap keeps an x, as a missing one would make PowerPoint number the points 1, 2, 3."""
    points: list[Point] = []
    last_x, last_y = _known(trace, "x")[0], None
    for x, y in zip(trace["x"], trace["y"], strict=True):
        if x is None or y is None:
            x, y = last_x, None
        elif trace.get("line", {}).get("shape") == "hv" and last_y is not None and last_y != y and last_x != x:
            points.append((x, last_y))
        if not points or points[-1] != (x, y):
            points.append((x, y))
        last_x, last_y = x, y
    return points


def _error_bars(trace: Trace) -> list[Trace]:
    if not (bars := trace.get("error_y")):
        return []
    xs, ys = [], []
    for x, y, up, down in zip(trace["x"], trace["y"], bars["array"], bars["arrayminus"], strict=True):
        if None not in (y, up, down):
            xs += [x, x, None]
            ys += [y - down, y + up, None]
    return [{"name": "95% interval", "x": xs, "y": ys, "line": {"color": bars["color"], "width": 1}}]


def _ticks(axis: dict[str, Any], side: str, span: Span, at: float) -> list[Trace]:
    """An axis has evenly spaced numbers only, so other ticks are the labels of a series that is not drawn."""
    if "ticktext" not in axis:
        return []
    along = [tick for tick in axis["tickvals"] if tick <= span.high]
    other, texts = [at] * len(along), axis["ticktext"][: len(along)]
    x, y = (along, other) if side == "x" else (other, along)
    place = XL_LABEL_POSITION.BELOW if side == "x" else XL_LABEL_POSITION.LEFT
    return [{"name": "Ticks", "mode": "none", "showlegend": False, "x": x, "y": y, "ticks": (texts, place)}]


def _span(axis: dict[str, Any], values: list[float]) -> Span:
    """PowerPoint counts ticks from an axis's start, so both ends are made round."""
    if axis.get("type") == "log":
        powers = [math.log10(value) for value in values if value > 0]
        return Span(10.0 ** math.floor(min(powers)), 10.0 ** math.ceil(max(powers)), None)
    values = [*values, 0] if axis.get("rangemode") == "tozero" or not values else values
    low, high = axis.get("range") or (min(values), max(values))
    if "ticktext" in axis:
        # The page keeps room for wherever the slider may go, and a slide needs none.
        above = [tick for tick in axis["tickvals"] if tick > max(values)]
        return Span(low, 1.02 * above[0] if above and axis["tickvals"][0] == 0 else high, None)
    rough = (high - low) / 6 or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    if "range" in axis:  # the page pads it, so that no dot is cut in half
        padding, drawn = 0.05 * (high - low), [value for value in values if low <= value <= high]
        low, high = min([low + padding, *drawn]), max([high - padding, *drawn])
    first, last = math.floor(round(low / step, 9)), math.ceil(round(high / step, 9))
    return Span(round(first * step, 12), round(max(last, first + 1) * step, 12), step)


def _style(series: Any, trace: Trace) -> None:
    mode, series.smooth = trace.get("mode", "lines"), False
    series.marker.style = XL_MARKER_STYLE.NONE
    if "fill" in trace:  # a scatter chart has no areas, so this is its outline
        fill_with(series.format.line.fill, trace["fillcolor"], 0.5)
        series.format.line.width = Pt(0.75)
    elif mode == "lines":
        line, style = series.format.line, trace["line"]
        fill_with(line.fill, style["color"], trace.get("opacity", 1))
        line.width, line.dash_style = Pt(style["width"]), _DASHES.get(style.get("dash"), MSO_LINE.SOLID)
    else:
        series.format.line.fill.background()
    if mode == "markers":
        marker, style = series.marker, trace["marker"]
        marker.style = _SYMBOLS.get(style.get("symbol"), XL_MARKER_STYLE.CIRCLE)
        marker.size = round(style["size"] * (1 if style.get("symbol") == "star" else 0.75))
        fill_with(marker.format.fill, style["color"])
        fill_with(marker.format.line.fill, style.get("line", style)["color"])
    texts, place = trace.get("ticks", ((), None))
    for at, text in enumerate(texts):
        label = series.points[at].data_label
        label.text_frame.text, label.position = printable(unmarked(text)), place
        _mute(label.text_frame)
    for shown in series._element.xpath("c:dLbls/*[starts-with(local-name(), 'show')]"):
        shown.set("val", "0")


def _mute(text_frame: Any) -> None:
    for run in text_frame.paragraphs[0].runs:
        run.font.size, run.font.bold = Pt(_SIZE), False
        run.font.color.theme_color = theme_colour("--cl-muted")


def _set_axis(axis: Any, described: dict[str, Any], span: Span, otherwise: str) -> None:
    axis.minimum_scale, axis.maximum_scale, axis.major_unit = span.low, span.high, span.step
    axis.major_tick_mark, axis.crosses = XL_TICK_MARK.NONE, XL_AXIS_CROSSES.MINIMUM
    axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    fill_with(axis.format.line.fill, "--cl-muted", 0.4)
    axis.has_major_gridlines = "ticktext" not in described
    if axis.has_major_gridlines:
        fill_with(axis.major_gridlines.format.line.fill, "--cl-grid")
    axis.tick_labels.number_format = _number_format(described, span)
    if title := unmarked(described["title"]["text"]) or otherwise:
        axis.axis_title.text_frame.text = printable(title)
        _mute(axis.axis_title.text_frame)
    if described.get("type") == "log":
        axis._element.scaling.insert(0, parse_xml(f'<c:logBase {nsdecls("c")} val="10"/>'))


def _number_format(described: dict[str, Any], span: Span) -> str:
    if "ticktext" in described:
        return '"       ";"       "'  # blanks, which keep the axis's title clear of our own ticks
    if described.get("tickformat", "").endswith("%"):
        return "0%" if (span.step or 1) >= 0.01 else "0.0##%"
    return "#,##0" if (span.step or span.low) >= 1 else "General"


def _set_legend(chart: Any, traces: list[Trace]) -> None:
    names = [trace.get("showlegend", True) and trace.get("name") for trace in traces]
    is_listed = [bool(name) and names.index(name) == at for at, name in enumerate(names)]
    chart.has_legend = any(is_listed)
    if not chart.has_legend:
        return
    chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
    for index in reversed(range(len(traces))):
        if not is_listed[index]:
            entry = f'<c:legendEntry {nsdecls("c")}><c:idx val="{index}"/><c:delete val="1"/></c:legendEntry>'
            chart.legend._element.legendPos.addnext(parse_xml(entry))


def _fix_plot_area(chart: Any) -> None:
    area = chart._chartSpace.chart.plotArea
    for automatic in area.xpath("c:layout"):
        area.remove(automatic)
    modes = '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    place = "".join(f'<c:{name} val="{share}"/>' for name, share in _PLOT_AREA.items())
    area.insert(0, parse_xml(f"<c:layout {nsdecls('c')}><c:manualLayout>{modes}{place}</c:manualLayout></c:layout>"))
