"""Messages that can quote a user's file. Streamlit's own alerts would read them as Markdown."""

import re

import streamlit as st
from markupsafe import Markup


def notice(message: str) -> None:
    st.html(Markup('<div class="cl"><p class="cl-notice" role="alert">{}</p></div>').format(message))


def in_page_words(error: Exception) -> str:
    """Without what a refusal adds in brackets for the command, as in "Choose another column (--truth)"."""
    return re.sub(r" \((?:or [a-z ]+)?--[a-z -]+\)", "", str(error))


def say(text: str) -> None:
    st.html(Markup('<div class="cl"><p>{}</p></div>').format(text))


def literal(text: str, longest: int = 40) -> str:
    """A user's text inside a label, which Streamlit reads as Markdown. In a code span, nothing is read as more."""
    shown = " ".join(text.split())
    shown = shown if len(shown) <= longest else f"{shown[: longest // 2]}…{shown[-(longest // 2 - 1) :]}"
    fence = "`" * (1 + max(map(len, re.findall("`+", shown)), default=0))
    return f"{fence} {shown} {fence}"


def tell_next_run(message: str) -> None:
    st.session_state["message"] = message


def show_waiting_message() -> None:
    if message := st.session_state.pop("message", ""):
        notice(message)
