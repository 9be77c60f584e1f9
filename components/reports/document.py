"""One HTML file in which the sliders are still live. It holds counts, and no row, id or other column."""

from markupsafe import Markup

from cutline.analysis.core import Analysis

from ..formatting import counted
from ..live.panel import Panel, Section, encode
from ..live.script import bundle, plotly_path
from ..markup import render, stylesheet
from ..views.calibration import reliability_and_gains
from ..views.classes import all_classes
from ..views.decide import answer, evidence, signed_record
from ..views.groups import by_group, other_groups
from ..views.models import side_by_side
from ..views.record import record
from ..views.steering import heading, steering, threshold_track
from ..views.threshold import details, overview, pins
from .summary import left_out

_MOST_PANEL_BYTES = 2_000_000


def html_report(analysis: Analysis, note: str = "") -> bytes:
    predictions = analysis.predictions
    panels = [] if analysis.positive is None else [_at_the_threshold(analysis)]
    if len(predictions.classes) > 2:
        panels.append(all_classes(analysis))
    source = f" from {predictions.name}" if analysis.title else ""
    about = [f"{counted(analysis.rows, 'row')}{source}, as of {analysis.dated.isoformat()}.", *left_out(analysis)]
    return _page(
        analysis,
        note=note,
        about=" ".join(about),
        panels=[_embedded(panel, analysis) for panel in panels],
        plotly=_script(plotly_path().read_text(encoding="utf-8")),
        script=_script(bundle("offline.js")),
    )


def record_page(analysis: Analysis) -> bytes:
    return _page(analysis, panels=[], body=record(analysis))


def _page(analysis: Analysis, **values: object) -> bytes:
    title = analysis.title or analysis.predictions.name
    return render("document", title=title, css=Markup(stylesheet()), **values).encode()


def _at_the_threshold(analysis: Analysis) -> Panel:
    predictions = analysis.predictions
    sections: list[Section] = [*steering(analysis), overview(analysis), pins(), details(analysis)]
    if len(predictions.models) > 1:
        sections += [heading("Models"), side_by_side(analysis)]
    if predictions.groups:
        sections += [heading("Groups"), by_group(analysis), other_groups(analysis)]
    if analysis.has_threshold:
        sections += [heading("Probabilities and gains"), reliability_and_gains(analysis)]
    if analysis.has_threshold and analysis.goal:
        sections += [heading("Decision"), answer(analysis), evidence(analysis), signed_record()]
    return Panel(sections, threshold_track(analysis))


def _embedded(panel: Panel, analysis: Analysis) -> Markup:
    payload, cursor = panel.within(_MOST_PANEL_BYTES, at_rest=True), encode(panel.cursor(analysis))
    text = (b'{"payload":%b,"cursor":%b}' % (payload, cursor)).decode()
    return Markup(text.replace("<", "\\u003c"))  # so that no name can close the script element


def _script(source: str) -> Markup:
    return Markup(source.replace("</script", "<\\/script").replace("<!--", "\\x3C!--"))
