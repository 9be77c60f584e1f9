"""Who is asking: a browser by its cookie, a person by a sign-in proxy's header, or else a single tab."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from cutline.store.database import new_id
from cutline.store.owners import digest

COOKIE = "cutline_owner"
USER_HEADER_SETTING = "CUTLINE_USER_HEADER"
ONLY_THIS_TAB = (
    "Cutline's cookie does not arrive here, so what you load or share is yours only until this tab is closed or "
    "reloaded. Its numbers still open after that, but you cannot see its rows, change it or delete it."
)


@dataclass(frozen=True)
class Visitor:
    id: str = ""  # a digest; empty for one who cannot be told from others, and so owns nothing
    name: str = ""
    is_tab: bool = False  # no cookie arrives: a host strips it, or the page is in another site's frame


def user_header() -> str:
    return os.environ.get(USER_HEADER_SETTING, "")


def secret_in(cookies: Mapping[str, str]) -> str:
    secret = cookies.get(COOKIE, "")
    return secret if re.fullmatch("[0-9a-f]{32}", secret) else ""


def identify(headers: Mapping[str, str], cookies: Mapping[str, str]) -> Visitor:
    if header := user_header():
        # A header's bytes arrive as Latin-1, and proxies write names in UTF-8.
        sent = headers.get(header, "").strip()
        return Visitor(digest(f"person {sent}"), sent.encode("latin-1").decode(errors="replace")) if sent else Visitor()
    secret = secret_in(cookies)
    return Visitor(digest(f"browser {secret}")) if secret else Visitor()


def current_visitor() -> Visitor:
    visitor = identify(st.context.headers, st.context.cookies)
    if visitor.id:
        return visitor
    return Visitor(digest(f"tab {st.session_state.setdefault('tab', new_id())}"), is_tab=True)
