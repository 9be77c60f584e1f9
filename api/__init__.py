"""Cutline from Python: a thin door on the analysis that the dashboard and the command use."""

from .evaluation import evaluate
from .result import Result

__all__ = ["Result", "evaluate", "panel"]


def panel(result: Result, key: str | None = None) -> float | None:
    """Draw the live panel in your own Streamlit app, and return the threshold at which it rests.

    That is None where each group has its own, the least confidence among many classes, and NaN without a slider.
    Give each a `key` if panels come and go, or change places, between runs.
    """
    from cutline.components.hosts.embed import panel as embedded

    return embedded(result.analysis, key)
