"""The main view for a projector."""

from markupsafe import escape

from cutline.analysis.core import Analysis

from ..live.panel import Panel, Section
from ..markup import render
from .classes import all_classes
from .steering import steering, threshold_track
from .threshold import overview, pins


def presentation(analysis: Analysis) -> Panel:
    stage = Section(
        render("presenting", has_scores=analysis.positive is not None, has_pins=analysis.has_threshold),
        slots=lambda resting: {"title": escape(resting.title or resting.predictions.name)},
    )
    if analysis.positive is None:
        classes = all_classes(analysis)
        return Panel([stage, *classes.sections], classes.track, f"{classes.style} is-presenting")
    sections = [stage, *steering(analysis), overview(analysis, is_presenting=True), pins()]
    return Panel(sections, threshold_track(analysis), "is-presenting")
