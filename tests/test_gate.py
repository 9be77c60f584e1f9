"""What a running server answers before any page is drawn."""

import gzip
import http.client
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.driving import ROOT, Server, free_port
from tests.support import SMALL

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def ask(server, path, headers=None, method="GET"):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.request(method, path, headers=headers or {})
    return connection.getresponse()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started with a file, in the folder of another project whose settings are unsafe."""
    folder, port = tmp_path_factory.mktemp("project"), free_port()
    (folder / "predictions.csv").write_text(SMALL)
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/config.toml").write_text(
        "[server]\nenableXsrfProtection = false\nscriptHealthCheckEnabled = true\nallowedHosts = ['other']\n"
    )
    command = [sys.executable, ROOT / "cli.py", "predictions.csv", "--port", str(port)]
    with Server(command, port, folder / "home", folder) as running:
        yield running


def test_another_project_s_settings_are_not_inherited(server):
    assert ask(server, "/_stcore/upload_file/session/file", method="PUT").status == 403
    assert ask(server, "/_stcore/stream", HANDSHAKE).status == 101


@pytest.mark.parametrize(
    ("host", "is_answered"),
    [("localhost:1", True), ("[::1]:1", True), ("team.test", False), ("localhost.team.test", False)],
)
def test_on_loopback_only_loopback_names_are_answered(server, host, is_answered):
    statuses = [ask(server, "/", {"Host": host}), ask(server, "/_stcore/stream", {"Host": host, **HANDSHAKE})]
    assert [response.status for response in statuses] == ([200, 101] if is_answered else [403, 403])


@pytest.mark.parametrize(
    ("name", "value", "is_secure"),
    [
        ("X-Forwarded-Proto", "https", True),
        ("X-Forwarded-Proto", "HTTPS, http", True),
        ("X-Forwarded-Proto", "http, https", False),
        ("Forwarded", 'for=_a;proto="https", for=_b;proto=http', True),
        ("Forwarded", "for=_a, for=_b;proto=https", False),
    ],
)
def test_a_proxy_passes_on_its_own_name_and_gets_a_cookie_for_https(server, name, value, is_secure):
    response = ask(server, "/", {"Host": "team.test", name: value})
    assert response.status == 200
    assert response.headers["Set-Cookie"].endswith("HttpOnly; SameSite=Lax" + "; Secure" * is_secure)


@pytest.mark.parametrize(
    ("headers", "is_refused"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, False),
        ({"Origin": "http://localhost:1"}, False),
        ({"Origin": "http://localhost:2"}, True),
        ({"Origin": "null"}, True),
        ({"Origin": "http://localhost:1", "Sec-Fetch-Site": "same-site"}, True),
    ],
)
def test_an_upload_without_cookies_must_come_from_our_own_page(server, headers, is_refused):
    response = ask(server, "/_stcore/upload_file/session/file", {"Host": "localhost:1", **headers}, "PUT")
    assert response.status == (403 if is_refused else 400)  # there is no such session


def test_a_browser_keeps_its_cookie_and_no_cached_file_carries_one(server):
    first, second = (ask(server, "/decide").headers["Set-Cookie"].partition(";")[0] for _ in range(2))
    assert first != second
    assert ask(server, "/", {"Cookie": first}).headers["Set-Cookie"].startswith(first)
    assert "Set-Cookie" not in ask(server, "/favicon.png").headers


def test_the_printed_secret_is_redirected_away(server):
    query = urlsplit(server.printed_address).query
    response = ask(server, f"/?{query}&threshold=0.3")
    assert (response.status, response.headers["Location"]) == (303, f"./?{query.partition('&owner=')[0]}&threshold=0.3")


def test_the_first_page_names_what_to_preload_and_each_comes_compressed(server):
    preloads = ask(server, "/").headers["Link"]
    paths = re.findall("<(.*?)>", preloads)
    assert len(preloads) < 2000
    assert all(any(name in path for path in paths) for name in ("plotly", "BidiComponent"))
    for path in paths:
        assert gzip.decompress(ask(server, path, {"Accept-Encoding": "gzip"}).read()) == ask(server, path).read()


def test_with_a_user_header_a_request_without_it_is_refused(tmp_path):
    with Server.cutline(tmp_path, "--user-header", "X-Forwarded-Email", "--prefix", "in") as server:
        assert ask(server, "/in/_stcore/health").read() == b"ok"
        assert ask(server, "/in/rows/_stcore/health").status == 403
        for path, headers, accepted in (("/in/", {}, 200), ("/in/_stcore/stream", HANDSHAKE, 101)):
            assert ask(server, path, headers).status == 403
            assert ask(server, path, {**headers, "X-Forwarded-Email": " "}).status == 403
            assert ask(server, path, {**headers, "X-Forwarded-Email": "a@team.test"}).status == accepted


def test_importing_the_app_patches_nothing():
    script = (
        "from streamlit import config, net_util; before = net_util.get_external_ip, config.get_config_files\n"
        "import cutline.app; assert before == (net_util.get_external_ip, config.get_config_files)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
