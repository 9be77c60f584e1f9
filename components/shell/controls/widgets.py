"""Streamlit widgets that show a value from the address and report a change to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import streamlit as st
from markupsafe import Markup

from cutline.components.shell import address
from cutline.metrics import InputError

from .typed_numbers import number_text, read_number


class _Refusal(NamedTuple):
    in_force: str
    typed: str
    message: str


@dataclass
class _Control:
    key: str
    value: Any
    on_change: Callable[[Any], None]
    is_edited: bool = False  # since it was last drawn


def controlled(
    widget: Callable[..., Any], label: str, value: Any, on_change: Callable[[Any], None], /, **options: Any
) -> None:
    name = options.pop("key", label)
    control = _controls().setdefault(name, _Control(name, value, on_change))
    if value != control.value and not control.is_edited:
        # A widget in a closed menu misses its new value, and would go on sending the old one as if it were an edit.
        control.key = f"{name} anew" if control.key == name else name
    control.value, control.on_change, control.is_edited = value, on_change, False
    st.session_state[control.key] = value
    widget(label, key=control.key, on_change=_report, args=(name, control.key), **options)


def _controls() -> dict[str, _Control]:
    controls: dict[str, _Control] = st.session_state.setdefault("controls", {})
    return controls


def _report(name: str, key: str) -> None:
    st.session_state["edits"] = st.session_state.get("edits", 0) + 1  # a click that leaves the page waits for this
    if key in st.session_state:  # not if the page has changed meanwhile
        control = _controls()[name]
        control.is_edited = True
        control.on_change(st.session_state[key])


def setting(widget: Callable[..., Any], label: str, name: str, value: Any = ..., /, **options: Any) -> None:
    """A widget for one field of Settings. `value` is shown in place of the field, where the data fills that in."""
    shown = getattr(address.current().settings, name) if value is ... else value
    controlled(widget, label, shown, lambda new: address.change({name: new}), key=name, **options)


def checked_field(label: str, text: str, on_change: Callable[[str], None], /, **options: Any) -> None:
    """A text field. Where `on_change` raises InputError, what was typed stays, with the reason under it."""
    key = options.pop("key", label)
    refusals: dict[str, _Refusal] = st.session_state.setdefault("refusals", {})
    if key in refusals and (refusals[key].in_force != text or _controls()[key].key not in st.session_state):
        del refusals[key]

    def check(typed: str) -> None:
        refusals.pop(key, None)
        try:
            on_change(typed.strip())
        except InputError as error:
            refusals[key] = _Refusal(text, typed, str(error))

    refusal = refusals.get(key)
    with st.container(width=options.pop("width", "stretch"), gap="xxsmall"):
        controlled(st.text_input, label, refusal.typed if refusal else text, check, key=key, **options)
        if refusal:
            refuse_beside(refusal.message)


def refuse_beside(message: str) -> None:
    st.html(Markup('<div class="cl"><p class="cl-refusal" role="alert">{}</p></div>').format(message))


def number_field(
    label: str,
    value: float | None,
    on_change: Callable[[Any], None],
    /,
    *,
    percent: bool = False,
    whole: bool = False,
    optional: bool = False,
    **options: Any,
) -> None:
    """With `percent`, the value is a share and the field shows a percentage. If `optional`, emptying it gives None."""

    def read(text: str) -> None:
        if not text and not optional:
            raise InputError("Type a number.")
        on_change(read_number(text, percent=percent, whole=whole) if text else None)

    checked_field(label, number_text(value, percent=percent), read, autocomplete="off", **options)


def number_setting(label: str, name: str, /, **options: Any) -> None:
    """A number field for one field of Settings."""
    value = getattr(address.current().settings, name)
    number_field(label, value, lambda new: address.change_or_refuse({name: new}), key=name, **options)
