"""A page for a projector: the slider, its answer and its main picture."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import escape

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Panel, Section
from cutline.components.markup import render
from cutline.metrics.registry import METRICS

from .decide.view import for_a_room
from .pages import PAGE_VIEWS, views_for
from .threshold.pins import pins
from .threshold.slider import steering, threshold_track
from .threshold.view import overview
from .trend.timeline import NoTrendError


@dataclass(frozen=True)
class Presentation:
    """Builds the panel for one page. Equal for equal pages, so that the panel is cached."""

    path: str = ""

    def __call__(self, analysis: Analysis) -> Panel:
        if self.path == "" and analysis.positive is not None:
            # With costs, that number is always on show.
            metrics = [key for key in METRICS if key != "cost" or not analysis.settings.has_costs]
            sections = [*steering(analysis), overview(analysis, is_presenting=True), pins()]
            return Panel([self._stage(analysis, metrics), *sections], threshold_track(analysis), "is-presenting")
        try:
            page = for_a_room(analysis) if self.path == "decide" else PAGE_VIEWS[self.path].build(analysis)
        except NoTrendError:  # the Trend page says why, and has the control that mends it
            return presentation(analysis)
        style = f"{page.style} is-presenting {'is-staged' if self.path else ''}"
        return Panel([self._stage(analysis, []), *page.sections], page.track, style)

    def _stage(self, analysis: Analysis, metrics: list[str]) -> Section:
        pages = {path: view.title for path, view in views_for(analysis).items()}
        if analysis.positive is None:
            pages[""] = "All labels" if analysis.predictions.labels else "All classes"
        html = render("presenting", path=self.path, pages=pages, metrics=metrics, has_pins=analysis.has_threshold)
        return Section(html, slots=lambda resting: {"title": escape(_title(resting))})


presentation = Presentation()


def presentation_for(analysis: Analysis) -> Callable[[Analysis], Panel]:
    staged = analysis.settings.staged
    return Presentation(staged) if staged in views_for(analysis) else presentation


def _title(analysis: Analysis) -> str:
    title = analysis.title or analysis.predictions.name
    return f"{title} · {analysis.scope}" if analysis.scope else title
