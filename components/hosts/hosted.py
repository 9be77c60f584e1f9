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
        return first_page(analysis)
    is_one_of_many = len(analysis.predictions.classes) > 2 or analysis.label is not None
    way_back = [Section(_BACK)] if is_one_of_many else []
    return Panel([*way_back, *steering(analysis), overview(analysis), pins()], threshold_track(analysis))
