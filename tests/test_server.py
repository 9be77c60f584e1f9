import socket

import pytest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from cutline.components.shell.export.sharing import public_site
from cutline.components.shell.internals import stop_outside_look_ups


def test_a_foreign_origin_sets_off_no_outside_look_up(monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError

    stop_outside_look_ups()
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert attempts == []


@pytest.mark.parametrize(
    ("site", "listening_on", "wanted"),
    [
        ("http://localhost:8501", "127.0.0.1", ("http://localhost:8501", True)),
        ("http://localhost:8501/x", "0.0.0.0", ("http://desk:8501/x", False)),
        ("https://tools.invalid/cutline", "127.0.0.1", ("https://tools.invalid/cutline", False)),
    ],
)
def test_a_link_uses_an_address_that_others_can_reach(monkeypatch, site, listening_on, wanted):
    monkeypatch.setattr(socket, "gethostname", lambda: "desk")
    assert public_site(site, listening_on) == wanted
