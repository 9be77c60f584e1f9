"""Cutline: judge a classifier and choose its threshold.

>>> result = cutline.evaluate(df, goal="recall>=0.9")
>>> result.threshold, result.matrix, result.scores
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import Result, evaluate, panel
    from .metrics import InputError

__all__ = ["InputError", "Result", "evaluate", "panel"]


def __getattr__(name: str) -> object:
    """Loaded on first use, so that the import costs nothing."""
    if name == "metrics":
        return import_module(".metrics", __name__)
    if name in __all__:
        return getattr(import_module(".metrics" if name == "InputError" else ".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "metrics"]
