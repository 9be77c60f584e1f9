"""What a notebook and someone else's Streamlit app share: which panel they show, and how it is kept in step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.switching import switched
from cutline.metrics import InputError
from cutline.topics.pages import first_page
from cutline.topics.threshold.pins import pins
from cutline.topics.threshold.slider import steering, threshold_track
from cutline.topics.threshold.view import overview

from ..live.panel import Panel, Section, panel_for

_IN_VIEW = Markup('<p class="cl-muted"><b>{}</b> · {}</p>')
_BACK = Markup('<p><button type="button" class="is-link" data-open="">← Back to all</button></p>')


@dataclass(frozen=True)
class Hosted:
    analysis: Analysis
    confirmed: int = 0  # the number of the browser's last message
    refusal: str = ""

    def after(self, changes: Mapping[str, Any]) -> Self:
        confirmed = changes.get("sent", 0)
        try:
            changed = replace(self.analysis, settings=switched(self.analysis, changes))
        except InputError as error:
            return replace(self, confirmed=confirmed, refusal=str(error))
        return replace(self, analysis=changed, confirmed=confirmed, refusal="")

    @property
    def panel(self) -> Panel:
        return panel_for(_first_screen, self.analysis)

    def cursor(self, panel: Panel) -> dict[str, Any]:
        return panel.cursor(self.analysis) | {"panel": panel.id, "confirmed": self.confirmed, "refusal": self.refusal}


def _first_screen(analysis: Analysis) -> Panel:
    if analysis.positive is None:
        page = first_page(analysis)
        return replace(page, sections=[_in_view(analysis), *page.sections])
    is_one_of_many = len(analysis.predictions.classes) > 2 or analysis.label is not None
    way_back = [Section(_BACK)] if is_one_of_many else []
    sections = [_in_view(analysis), *way_back, *steering(analysis), overview(analysis), pins()]
    return Panel(sections, threshold_track(analysis))


def _in_view(analysis: Analysis) -> Section:
    """The dashboard says this in its line above the panel."""
    facts = [f"model {analysis.model.name}"] if len(analysis.predictions.models) > 1 else []
    facts.append(analysis.rows_label)
    if analysis.predictions.dropped:
        facts.append(f"{analysis.predictions.dropped:,} left out")
    if analysis.settings.is_restated and analysis.positive is not None:
        facts.append("restated")
    return Section(_IN_VIEW.format(analysis.predictions.name, " · ".join(facts)))
