"""Streamlit widgets that show a value from the address and report a change to it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from . import address


def controlled(
    widget: Callable[..., Any], label: str, value: Any, on_change: Callable[[Any], None], /, **options: Any
) -> None:
    key = options.pop("key", label)
    st.session_state[key] = value

    def report() -> None:
        if key in st.session_state:  # not if the page has changed meanwhile
            on_change(st.session_state[key])

    widget(label, key=key, on_change=report, **options)


def setting(widget: Callable[..., Any], label: str, name: str, value: Any = ..., /, **options: Any) -> None:
    """A widget for one field of Settings. `value` is shown in place of the field, where the data fills that in."""
    shown = getattr(address.current().settings, name) if value is ... else value
    controlled(widget, label, shown, lambda new: address.change({name: new}), key=name, **options)
