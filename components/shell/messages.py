"""Messages that can quote a user's file. Streamlit's own alerts would read them as Markdown."""

import streamlit as st
from markupsafe import Markup


def notice(message: str) -> None:
    st.html(Markup('<div class="cl"><p class="cl-notice" role="alert">{}</p></div>').format(message))


def say(text: str) -> None:
    st.html(Markup('<div class="cl"><p>{}</p></div>').format(text))


def tell_next_run(message: str) -> None:
    st.session_state["message"] = message


def show_waiting_message() -> None:
    if message := st.session_state.pop("message", ""):
        notice(message)
