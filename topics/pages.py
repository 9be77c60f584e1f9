"""The view of each page that has pictures, for Present and for saving them."""

from collections.abc import Callable
from typing import NamedTuple

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Panel

from .calibration.view import probabilities
from .classes.view import all_classes
from .decide.view import decision
from .groups.view import audit
from .labels.view import all_labels
from .models.view import comparison
from .threshold.view import dashboard
from .trend.timeline import has_trend
from .trend.view import trend


class PageView(NamedTuple):
    title: str
    build: Callable[[Analysis], Panel]
    applies: Callable[[Analysis], bool]


def first_page(analysis: Analysis) -> Panel:
    if analysis.positive is not None:
        return dashboard(analysis)
    return all_labels(analysis) if analysis.predictions.labels else all_classes(analysis)


def _has_groups(analysis: Analysis) -> bool:
    return bool(analysis.predictions.groups) and not (analysis.positive is None and analysis.predictions.labels)


PAGE_VIEWS = {
    "": PageView("Threshold", first_page, lambda _: True),
    "decide": PageView("Decide", decision, lambda analysis: analysis.has_threshold and bool(analysis.settings.goal)),
    "models": PageView(
        "Models", comparison, lambda analysis: analysis.positive is not None and len(analysis.predictions.models) > 1
    ),
    "groups": PageView("Groups", audit, _has_groups),
    "trend": PageView("Trend", trend, has_trend),
    "calibration": PageView("Calibration", probabilities, lambda analysis: analysis.has_threshold),
}


def views_for(analysis: Analysis) -> dict[str, PageView]:
    return {path: view for path, view in PAGE_VIEWS.items() if view.applies(analysis)}
