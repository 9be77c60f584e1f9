"""Buttons that act in the browser: one saves a file, and one copies a text, on plain http too."""

from typing import Literal

from ..live.panel import encode
from .panels import component


def button(label: str, *, width: Literal["content", "stretch"] = "content", **action: str | bool) -> None:
    component("button")(data=encode({"label": label, "width": width, **action}), width=width)


def copyable(text: str, label: str = "Copy") -> None:
    """The text in a box, beside its button. Streamlit's own does nothing on plain http."""
    button(label, text=text, shows_text=True, width="stretch")
